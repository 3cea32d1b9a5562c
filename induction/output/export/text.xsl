<?xml version="1.0" encoding="UTF-8"?>
<!-- An element's text as a reader sees it, as in page/blocks.py. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <!-- On one line. -->
  <xsl:template match="text() | @* | *[not(*)]" mode="shown">
    <xsl:value-of select="."/>
  </xsl:template>
  <xsl:template match="*" mode="shown">
    <xsl:apply-templates select="." mode="line"/>
  </xsl:template>
  <xsl:template match="*" mode="line">
    <xsl:variable name="tag" select="concat(' ', name(), ' ')"/>
    <xsl:variable name="gap" select="substring(' ', 1 div contains($block-tags, $tag))"/>
    <xsl:value-of select="$gap"/>
    <xsl:if test="not(contains($invisible-tags, $tag))">
      <xsl:apply-templates mode="line"/>
      <xsl:value-of select="$gap"/>
    </xsl:if>
  </xsl:template>

  <!-- The sign of a heading's permanent link shows only under the pointer. -->
  <xsl:template match="a[not(*) and starts-with(@href, '#') and string-length() = 1
      and contains('¶#§🔗&#x200B;', .)]" mode="line"/>
  <xsl:template match="a[not(*) and starts-with(@href, '#') and string-length() = 1
      and contains('¶#§🔗&#x200B;', .)]" mode="runs"/>

  <!-- As a piece of a joined text. -->
  <xsl:template match="*" mode="spaced">
    <xsl:if test="not(contains($invisible-tags, concat(' ', name(), ' ')))">
      <xsl:variable name="line">
        <xsl:apply-templates select="." mode="shown"/>
      </xsl:variable>
      <xsl:variable name="whole" select="translate(., $spaces, $blanks)"/>
      <xsl:variable name="block" select="contains($block-tags, concat(' ', name(), ' '))"/>
      <xsl:variable name="opens" select="$whole and not(normalize-space(substring($whole, 1, 1)))"/>
      <xsl:variable name="closes" select="$whole and not(normalize-space(substring($whole, string-length($whole))))"/>
      <xsl:value-of select="concat(substring(' ', 1 div ($block or $opens)),
          normalize-space(translate($line, $spaces, $blanks)), substring(' ', 1 div ($block or $closes)))"/>
    </xsl:if>
  </xsl:template>

  <!--
    As runs of text. Each opens with $BREAK, a mark of where it stands, and $TEXT. The mark is P inside a
    <pre>, and then, in a table's cell, the identities of the row and of the cell.
  -->
  <xsl:template match="*" mode="runs">
    <xsl:param name="skip"/>
    <xsl:param name="box" select="/.."/>
    <xsl:variable name="tag" select="concat(' ', name(), ' ')"/>
    <xsl:variable name="block" select="contains($block-tags, $tag)"/>
    <xsl:variable name="inner" select="(.)[$block or not($box)] | $box[not($block)]"/>
    <xsl:variable name="hidden" select="contains($invisible-tags, $tag) or count(. | $skip) = count($skip)"/>
    <xsl:choose>
      <xsl:when test="self::br and ancestor::pre and not($hidden)">
        <xsl:text>&#10;</xsl:text>
      </xsl:when>
      <xsl:otherwise>
        <xsl:apply-templates select="$inner[$block or not($box)]" mode="run"/>
        <xsl:apply-templates select="node()[not($hidden)]" mode="runs">
          <xsl:with-param name="skip" select="$skip"/>
          <xsl:with-param name="box" select="$inner"/>
        </xsl:apply-templates>
        <xsl:apply-templates select="$box[$block]" mode="run"/>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>
  <xsl:template match="*" mode="run">
    <xsl:value-of select="concat($BREAK, substring('P', 1 div boolean(ancestor-or-self::pre)), ':')"/>
    <xsl:if test="self::td or self::th">
      <xsl:value-of select="concat(generate-id(..), ' ', generate-id())"/>
    </xsl:if>
    <xsl:value-of select="$TEXT"/>
  </xsl:template>

  <!-- Runs as one paragraph a line, up to the line $until and less the lines whose numbers are in $omit. -->
  <xsl:template name="passage">
    <xsl:param name="runs"/>
    <xsl:param name="until" select="''"/>
    <xsl:param name="omit" select="''"/>
    <xsl:param name="probe" select="false()"/>
    <xsl:variable name="lines">
      <xsl:call-template name="pieces">
        <xsl:with-param name="text" select="string($runs)"/>
        <xsl:with-param name="step" select="'trim'"/>
      </xsl:call-template>
    </xsl:variable>
    <xsl:variable name="stop" select="concat($TEXT, $until, $TEXT)"/>
    <xsl:variable name="kept">
      <xsl:call-template name="pieces">
        <xsl:with-param name="text" select="substring-before(concat($lines, $stop), $stop)"/>
        <xsl:with-param name="step" select="'omit'"/>
        <xsl:with-param name="omit" select="concat(' ', $omit, ' ')"/>
      </xsl:call-template>
    </xsl:variable>
    <xsl:variable name="text">
      <xsl:call-template name="pieces">
        <xsl:with-param name="text" select="substring-after($kept, $TEXT)"/>
        <xsl:with-param name="separator" select="$TEXT"/>
        <xsl:with-param name="step" select="'join'"/>
      </xsl:call-template>
    </xsl:variable>
    <xsl:value-of select="substring($text, 1 div $probe)"/>
    <xsl:if test="not($probe)">
      <xsl:call-template name="write">
        <xsl:with-param name="name" select="'text'"/>
        <xsl:with-param name="list" select="concat($text, $END)"/>
      </xsl:call-template>
    </xsl:if>
  </xsl:template>

  <!-- Does one step on each piece of a text. It halves the text, for processors limit the depth of calls. -->
  <xsl:template name="pieces">
    <xsl:param name="text"/>
    <xsl:param name="step"/>
    <xsl:param name="separator" select="$BREAK"/>
    <xsl:param name="omit" select="''"/>
    <xsl:param name="number" select="1"/>
    <xsl:choose>
      <xsl:when test="contains($text, $separator)">
        <xsl:variable name="half" select="floor(string-length($text) div 2)"/>
        <xsl:variable name="from" select="$half * contains(substring($text, $half + 1), $separator)"/>
        <xsl:variable name="tail" select="substring($text, $from + 1)"/>
        <xsl:variable name="left" select="concat(substring($text, 1, $from), substring-before($tail, $separator))"/>
        <xsl:call-template name="pieces">
          <xsl:with-param name="text" select="$left"/>
          <xsl:with-param name="step" select="$step"/>
          <xsl:with-param name="separator" select="$separator"/>
          <xsl:with-param name="omit" select="$omit"/>
          <xsl:with-param name="number" select="$number"/>
        </xsl:call-template>
        <xsl:call-template name="pieces">
          <xsl:with-param name="text" select="substring-after($tail, $separator)"/>
          <xsl:with-param name="step" select="$step"/>
          <xsl:with-param name="separator" select="$separator"/>
          <xsl:with-param name="omit" select="$omit"/>
          <xsl:with-param name="number"
              select="$number + 1 + string-length($left) - string-length(translate($left, $separator, ''))"/>
        </xsl:call-template>
      </xsl:when>
      <xsl:when test="$step = 'trim'">
        <xsl:call-template name="trim">
          <xsl:with-param name="mark" select="substring-before($text, $TEXT)"/>
          <xsl:with-param name="text" select="substring-after($text, $TEXT)"/>
        </xsl:call-template>
      </xsl:when>
      <xsl:when test="$step = 'omit'">
        <xsl:if test="contains($text, $TEXT) and not(contains($omit, concat(' ', $number, ' ')))">
          <xsl:value-of select="concat($text, $BREAK)"/>
        </xsl:if>
      </xsl:when>
      <!-- What is left is joining: the pieces are now lines, and between two lines the marks of both. -->
      <xsl:when test="not(contains($text, $BREAK))">
        <xsl:value-of select="$text"/>
      </xsl:when>
      <xsl:when test="substring-after($text, $BREAK)">
        <xsl:variable name="last" select="substring-after(substring-before($text, $BREAK), ':')"/>
        <xsl:variable name="next" select="substring-after(substring-after($text, $BREAK), ':')"/>
        <xsl:variable name="same-row" select="$last and $last != $next
            and substring-before($last, ' ') = substring-before($next, ' ')"/>
        <xsl:value-of select="substring('&#10;&#9;', 1 + $same-row, 1)"/>
      </xsl:when>
    </xsl:choose>
  </xsl:template>

  <!-- A run that is not blank becomes a line, with its mark on both sides. -->
  <xsl:template name="trim">
    <xsl:param name="mark"/>
    <xsl:param name="text"/>
    <xsl:variable name="plain" select="normalize-space(translate($text, $spaces, $blanks))"/>
    <xsl:variable name="first" select="substring($text, 1, 1)"/>
    <xsl:variable name="last" select="translate(substring($text, string-length($text)), $spaces, $blanks)"/>
    <xsl:variable name="verbatim" select="starts-with($mark, 'P')"/>
    <xsl:variable name="opens" select="$first = '&#10;' or $first = '&#13;'"/>
    <xsl:choose>
      <xsl:when test="not($plain)"/>
      <xsl:when test="$verbatim and ($opens or not(normalize-space($last)))">
        <xsl:call-template name="trim">
          <xsl:with-param name="mark" select="$mark"/>
          <xsl:with-param name="text" select="substring($text, 1 + $opens, string-length($text) - 1)"/>
        </xsl:call-template>
      </xsl:when>
      <xsl:otherwise>
        <xsl:value-of select="concat($mark, $TEXT, substring($text, 1 div $verbatim),
            substring($plain, 1 div not($verbatim)), $TEXT, $mark, $BREAK)"/>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>
</xsl:stylesheet>
