<?xml version="1.0" encoding="UTF-8"?>
<!--
  The templates that every exported stylesheet shares. They follow wrapper/fields.py.

  XSLT 1.0 has no lists, so a list is a string in which each item ends with a Unicode noncharacter.
  With $probe set, a template writes its values as such a string, so that its caller can see if it has any.
  substring($text, 1 div $test) is $text where the test holds, and empty where it does not.
-->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:note="urn:induction:page:2"
    exclude-result-prefixes="note">
  <xsl:output method="xml" encoding="UTF-8" indent="yes"/>
  <xsl:key name="checked" match="note:value" use="concat(@field, ' ', @text)"/>
  <xsl:key name="found" match="note:found" use="@by"/>

  <xsl:variable name="notes" select="/*/note:notes"/>
  <xsl:variable name="END" select="'&#xFDD0;'"/>
  <xsl:variable name="NEXT" select="'&#xFDD1;'"/>
  <xsl:variable name="DOUBT" select="'&#xFDD2;'"/>

  <!-- One rule: the list of its values. -->
  <xsl:template name="rule">
    <xsl:param name="nodes" select="/.."/>
    <xsl:param name="string" select="''"/>
    <xsl:param name="join" select="false()"/>
    <xsl:param name="after" select="''"/>
    <xsl:param name="before" select="''"/>
    <xsl:param name="split" select="''"/>
    <xsl:param name="part" select="0"/>
    <xsl:param name="through" select="$part"/>
    <xsl:param name="hidden" select="false()"/>
    <xsl:variable name="plain" select="$nodes[$hidden or not(ancestor-or-self::*/@data-induction-hiding)
        or not(self::* or self::text())]"/>
    <xsl:variable name="has-plain" select="boolean($plain[normalize-space()])"/>
    <xsl:variable name="seen" select="$plain
        | $nodes[not($has-plain or ancestor-or-self::*/@data-induction-hiding = 2)]"/>
    <xsl:variable name="found" select="$seen[not($join)]"/>
    <xsl:variable name="joined">
      <xsl:value-of select="$string"/>
      <xsl:apply-templates select="$seen[$join]" mode="spaced"/>
    </xsl:variable>
    <xsl:for-each select="$found | (/)[not($found)]">
      <xsl:variable name="shown">
        <xsl:apply-templates select="(.)[$found]" mode="shown">
          <xsl:with-param name="hidden" select="$hidden"/>
          <xsl:with-param name="after" select="$after"/>
        </xsl:apply-templates>
      </xsl:variable>
      <xsl:variable name="whole" select="normalize-space(translate(concat($joined, $shown), $spaces, $blanks))"/>
      <xsl:variable name="rest" select="substring-after($whole, $after)"/>
      <xsl:variable name="length" select="string-length(substring-before($rest, $before))
          + string-length($rest) * not($before and contains($rest, $before))"/>
      <xsl:variable name="text" select="normalize-space(substring($rest, 1, $length))"/>
      <xsl:choose>
        <xsl:when test="$split">
          <xsl:call-template name="parts">
            <xsl:with-param name="text" select="$text"/>
            <xsl:with-param name="split" select="$split"/>
            <xsl:with-param name="part" select="$part"/>
            <xsl:with-param name="through" select="$through"/>
          </xsl:call-template>
        </xsl:when>
        <xsl:when test="$text">
          <xsl:value-of select="concat($text, $END)"/>
        </xsl:when>
      </xsl:choose>
    </xsl:for-each>
  </xsl:template>

  <!-- Every part of a text, or those from $part through $through as one value; -1 is the last. -->
  <xsl:template name="parts">
    <xsl:param name="text"/>
    <xsl:param name="split"/>
    <xsl:param name="part"/>
    <xsl:param name="through"/>
    <xsl:variable name="list">
      <xsl:call-template name="split">
        <xsl:with-param name="text" select="$text"/>
        <xsl:with-param name="split" select="$split"/>
        <xsl:with-param name="trim" select="not($part)"/>
      </xsl:call-template>
    </xsl:variable>
    <xsl:variable name="count" select="string-length($list) - string-length(translate($list, $END, ''))"/>
    <xsl:variable name="first" select="$part + ($count + 1) * ($part &lt; 0)"/>
    <xsl:variable name="last" select="$through + ($count + 1) * ($through &lt; 0)"/>
    <xsl:variable name="range">
      <xsl:if test="$part and 1 &lt;= $first and $last &lt;= $count">
        <xsl:call-template name="range">
          <xsl:with-param name="list" select="$list"/>
          <xsl:with-param name="split" select="$split"/>
          <xsl:with-param name="first" select="$first"/>
          <xsl:with-param name="last" select="$last"/>
        </xsl:call-template>
      </xsl:if>
    </xsl:variable>
    <xsl:choose>
      <xsl:when test="not($part)">
        <xsl:value-of select="$list"/>
      </xsl:when>
      <xsl:when test="normalize-space($range)">
        <xsl:value-of select="concat(normalize-space($range), $END)"/>
      </xsl:when>
    </xsl:choose>
  </xsl:template>

  <xsl:template name="split">
    <xsl:param name="text"/>
    <xsl:param name="split"/>
    <xsl:param name="trim"/>
    <xsl:variable name="more" select="contains($text, $split)"/>
    <xsl:variable name="item" select="concat(substring-before($text, $split), substring($text, 1 div not($more)))"/>
    <xsl:choose>
      <xsl:when test="not($trim)">
        <xsl:value-of select="concat($item, $END)"/>
      </xsl:when>
      <xsl:when test="normalize-space($item)">
        <xsl:value-of select="concat(normalize-space($item), $END)"/>
      </xsl:when>
    </xsl:choose>
    <xsl:if test="$more">
      <xsl:call-template name="split">
        <xsl:with-param name="text" select="substring-after($text, $split)"/>
        <xsl:with-param name="split" select="$split"/>
        <xsl:with-param name="trim" select="$trim"/>
      </xsl:call-template>
    </xsl:if>
  </xsl:template>

  <xsl:template name="range">
    <xsl:param name="list"/>
    <xsl:param name="split"/>
    <xsl:param name="first"/>
    <xsl:param name="last"/>
    <xsl:if test="$first &lt;= 1 and $last >= 1">
      <xsl:value-of select="concat(substring-before($list, $END), substring($split, 1 div ($last > 1)))"/>
    </xsl:if>
    <xsl:if test="$last > 1">
      <xsl:call-template name="range">
        <xsl:with-param name="list" select="substring-after($list, $END)"/>
        <xsl:with-param name="split" select="$split"/>
        <xsl:with-param name="first" select="$first - 1"/>
        <xsl:with-param name="last" select="$last - 1"/>
      </xsl:call-template>
    </xsl:if>
  </xsl:template>

  <!-- One field. $first is its best rule's list, and $spares the lists of the others, each ended by $NEXT. -->
  <xsl:template name="field">
    <xsl:param name="name"/>
    <xsl:param name="element" select="$name"/>
    <xsl:param name="id" select="''"/>
    <xsl:param name="many" select="false()"/>
    <xsl:param name="required" select="false()"/>
    <xsl:param name="always" select="false()"/>
    <xsl:param name="no-values" select="''"/>
    <xsl:param name="first" select="''"/>
    <xsl:param name="spares" select="''"/>
    <xsl:param name="probe" select="false()"/>
    <xsl:variable name="found">
      <xsl:value-of select="$first"/>
      <xsl:if test="not(string($first))">
        <xsl:call-template name="agreed">
          <xsl:with-param name="lists" select="string($spares)"/>
        </xsl:call-template>
      </xsl:if>
    </xsl:variable>
    <xsl:variable name="head" select="concat(substring-before($found, $END), $END)"/>
    <xsl:variable name="values">
      <xsl:choose>
        <xsl:when test="not(string($found))"/>
        <!-- A list whose items are all the same is unchanged by moving the first to the end. -->
        <xsl:when test="contains($found, $DOUBT)
            or not($many or concat(substring-after($found, $END), $head) = $found)">
          <xsl:value-of select="$DOUBT"/>
        </xsl:when>
        <xsl:otherwise>
          <xsl:call-template name="checked">
            <xsl:with-param name="list" select="concat(substring($found, 1 div $many), substring($head, 1 div not($many)))"/>
            <xsl:with-param name="id" select="$id"/>
            <xsl:with-param name="no-values" select="concat($END, $no-values)"/>
          </xsl:call-template>
        </xsl:otherwise>
      </xsl:choose>
    </xsl:variable>
    <xsl:variable name="doubt" select="contains($values, $DOUBT)
        or not(string($values)) and ($required or $always and not(string($first)))"/>
    <xsl:choose>
      <xsl:when test="$probe and $doubt">
        <xsl:value-of select="$DOUBT"/>
      </xsl:when>
      <xsl:when test="$probe">
        <xsl:value-of select="substring(concat($name, $END, $values), 1 div boolean(string($values)))"/>
      </xsl:when>
      <xsl:otherwise>
        <xsl:call-template name="write">
          <xsl:with-param name="name" select="$name"/>
          <xsl:with-param name="element" select="$element"/>
          <xsl:with-param name="list" select="substring($values, 1 div not($doubt))"/>
        </xsl:call-template>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- The first of the lists that has values, and a doubt if another has different ones. -->
  <xsl:template name="agreed">
    <xsl:param name="lists"/>
    <xsl:param name="chosen" select="''"/>
    <xsl:variable name="list" select="substring-before($lists, $NEXT)"/>
    <xsl:if test="$chosen and $list">
      <xsl:call-template name="within">
        <xsl:with-param name="list" select="concat($list, $chosen)"/>
        <xsl:with-param name="one" select="concat($END, $list)"/>
        <xsl:with-param name="other" select="concat($END, $chosen)"/>
      </xsl:call-template>
    </xsl:if>
    <xsl:choose>
      <xsl:when test="$lists">
        <xsl:call-template name="agreed">
          <xsl:with-param name="lists" select="substring-after($lists, $NEXT)"/>
          <xsl:with-param name="chosen" select="concat($chosen, substring($list, 1 div not($chosen)))"/>
        </xsl:call-template>
      </xsl:when>
      <xsl:otherwise>
        <xsl:value-of select="$chosen"/>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <xsl:template name="within">
    <xsl:param name="list"/>
    <xsl:param name="one"/>
    <xsl:param name="other"/>
    <xsl:variable name="item" select="concat($END, substring-before($list, $END), $END)"/>
    <xsl:choose>
      <xsl:when test="not($list)"/>
      <xsl:when test="contains($one, $item) and contains($other, $item)">
        <xsl:call-template name="within">
          <xsl:with-param name="list" select="substring-after($list, $END)"/>
          <xsl:with-param name="one" select="$one"/>
          <xsl:with-param name="other" select="$other"/>
        </xsl:call-template>
      </xsl:when>
      <xsl:otherwise>
        <xsl:value-of select="$DOUBT"/>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- The list less the texts that mean "no value", with each item as the page's notes convert or refuse it. -->
  <xsl:template name="checked">
    <xsl:param name="list"/>
    <xsl:param name="id"/>
    <xsl:param name="no-values"/>
    <xsl:if test="$list">
      <xsl:variable name="item" select="substring-before($list, $END)"/>
      <xsl:variable name="note" select="key('checked', concat($id, ' ', $item))"/>
      <xsl:choose>
        <xsl:when test="contains($no-values, concat($END, $item, $END))"/>
        <xsl:when test="$note/@refused">
          <xsl:value-of select="$DOUBT"/>
        </xsl:when>
        <xsl:otherwise>
          <xsl:value-of select="concat($note/@value, substring($item, 1 div not($note)), $END)"/>
        </xsl:otherwise>
      </xsl:choose>
      <xsl:call-template name="checked">
        <xsl:with-param name="list" select="substring-after($list, $END)"/>
        <xsl:with-param name="id" select="$id"/>
        <xsl:with-param name="no-values" select="$no-values"/>
      </xsl:call-template>
    </xsl:if>
  </xsl:template>

  <!-- An element for each item of the list, or a nil one if it is empty. -->
  <xsl:template name="write">
    <xsl:param name="name"/>
    <xsl:param name="element" select="$name"/>
    <xsl:param name="list" select="''"/>
    <xsl:element name="{$element}">
      <xsl:if test="$element != $name">
        <xsl:attribute name="name"><xsl:value-of select="$name"/></xsl:attribute>
      </xsl:if>
      <xsl:if test="not(substring-before($list, $END))">
        <xsl:attribute name="xsi:nil">true</xsl:attribute>
      </xsl:if>
      <xsl:value-of select="substring-before($list, $END)"/>
    </xsl:element>
    <xsl:if test="substring-after($list, $END)">
      <xsl:call-template name="write">
        <xsl:with-param name="name" select="$name"/>
        <xsl:with-param name="element" select="$element"/>
        <xsl:with-param name="list" select="substring-after($list, $END)"/>
      </xsl:call-template>
    </xsl:if>
  </xsl:template>

  <!-- One group: the members of the template $id, read in each of the containers. -->
  <xsl:template name="group">
    <xsl:param name="name"/>
    <xsl:param name="element" select="$name"/>
    <xsl:param name="id"/>
    <xsl:param name="containers" select="/.."/>
    <xsl:param name="many" select="false()"/>
    <xsl:param name="required" select="false()"/>
    <xsl:param name="always" select="false()"/>
    <xsl:param name="probe" select="false()"/>
    <xsl:variable name="probes">
      <xsl:for-each select="$containers">
        <xsl:variable name="members">
          <xsl:call-template name="members">
            <xsl:with-param name="id" select="$id"/>
            <xsl:with-param name="probe" select="true()"/>
          </xsl:call-template>
        </xsl:variable>
        <xsl:if test="string($members)">
          <xsl:value-of select="concat($members, $NEXT)"/>
        </xsl:if>
      </xsl:for-each>
    </xsl:variable>
    <xsl:variable name="list" select="translate($probes, $DOUBT, '')"/>
    <xsl:variable name="differ" select="$list and not($many
        or concat(substring-after($list, $NEXT), substring-before($list, $NEXT), $NEXT) = $list)"/>
    <xsl:choose>
      <xsl:when test="$probe and ($differ or not($list) and ($required or $always))">
        <xsl:value-of select="$DOUBT"/>
      </xsl:when>
      <xsl:when test="$probe">
        <xsl:value-of select="translate($probes, $NEXT, $END)"/>
      </xsl:when>
      <xsl:when test="$differ or not($list)">
        <xsl:call-template name="write">
          <xsl:with-param name="name" select="$name"/>
          <xsl:with-param name="element" select="$element"/>
        </xsl:call-template>
      </xsl:when>
      <xsl:otherwise>
        <xsl:variable name="filled">
          <xsl:for-each select="$containers[not($many)]">
            <xsl:variable name="members">
              <xsl:call-template name="members">
                <xsl:with-param name="id" select="$id"/>
                <xsl:with-param name="probe" select="true()"/>
              </xsl:call-template>
            </xsl:variable>
            <xsl:value-of select="substring(concat(position(), ' '), 1 div boolean(string($members)))"/>
          </xsl:for-each>
        </xsl:variable>
        <xsl:for-each select="$containers[$many or position() = substring-before($filled, ' ')]">
          <xsl:call-template name="item">
            <xsl:with-param name="name" select="$name"/>
            <xsl:with-param name="element" select="$element"/>
            <xsl:with-param name="id" select="$id"/>
          </xsl:call-template>
        </xsl:for-each>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- The element for one container or record, unless it holds nothing but what is $ignored. -->
  <xsl:template name="item">
    <xsl:param name="name"/>
    <xsl:param name="element" select="$name"/>
    <xsl:param name="id"/>
    <xsl:param name="ignored" select="''"/>
    <xsl:variable name="members">
      <xsl:call-template name="members">
        <xsl:with-param name="id" select="$id"/>
        <xsl:with-param name="probe" select="true()"/>
      </xsl:call-template>
    </xsl:variable>
    <xsl:if test="translate($members, $ignored, '')">
      <xsl:element name="{$element}">
        <xsl:if test="$element != $name">
          <xsl:attribute name="name"><xsl:value-of select="$name"/></xsl:attribute>
        </xsl:if>
        <xsl:call-template name="members">
          <xsl:with-param name="id" select="$id"/>
        </xsl:call-template>
      </xsl:element>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
