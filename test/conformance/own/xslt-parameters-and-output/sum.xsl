<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:include href="parts/note.xsl"/>
  <xsl:template match="/"><sum><xsl:value-of select="concat(sum(//n), ' ', $note)"/></sum></xsl:template>
</xsl:stylesheet>
