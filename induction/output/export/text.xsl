<?xml version="1.0" encoding="UTF-8"?>
<!-- A node's text as a reader sees it. Where that is not its string value, the page's XML says so. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="* | @*" mode="shown">
    <xsl:param name="hidden"/>
    <xsl:param name="after"/>
    <xsl:variable name="shown" select="string(@data-induction-text | self::*[not(@data-induction-text)])"/>
    <xsl:choose>
      <xsl:when test="not(self::*)">
        <xsl:value-of select="."/>
      </xsl:when>
      <xsl:when test="$hidden and @data-induction-whole and not($shown and contains($shown, $after))">
        <xsl:value-of select="@data-induction-whole"/>
      </xsl:when>
      <xsl:otherwise>
        <xsl:value-of select="$shown"/>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>
  <xsl:template match="text()" mode="shown">
    <xsl:value-of select="concat(normalize-space(), following-sibling::node()[1]/@data-induction-cents)"/>
  </xsl:template>

  <!-- As a piece of a joined text. -->
  <xsl:template match="*" mode="spaced">
    <xsl:value-of select="@data-induction-piece"/>
  </xsl:template>
  <xsl:template match="text()[following-sibling::node()[1]/@data-induction-cents]" mode="spaced">
    <xsl:value-of select="concat(substring(' ', 1 div not(normalize-space(substring(., 1, 1)))), normalize-space())"/>
  </xsl:template>

  <!-- The text of the page or of a post. -->
  <xsl:template name="passage">
    <xsl:param name="text"/>
    <xsl:param name="probe" select="false()"/>
    <xsl:value-of select="substring($text, 1 div $probe)"/>
    <xsl:if test="not($probe)">
      <xsl:call-template name="write">
        <xsl:with-param name="name" select="'text'"/>
        <xsl:with-param name="list" select="concat($text, $END)"/>
      </xsl:call-template>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
