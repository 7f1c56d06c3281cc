"""The entries that check and transform XML files."""

from pathlib import Path

from jobs import fails, fields, holds, result_files_are, run, succeeds, write

SHEET = """<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
<xsl:param name="who"/><xsl:template match="/"><b who="{$who}"><xsl:value-of select="a"/></b></xsl:template>
</xsl:stylesheet>"""
ALL = {"fields": fields({"source_filefolder": "in", "wildcard": r".*\.xml"}), "include_subfolders": True}
XSLT = {"xslfilename": "sheet.xsl", "outputfilename": "out.xml"}

write({"in/good.xml": "<a>é</a>", "in/sub/bad.xml": "<a>", "in/notes": "<", "sheet.xsl": SHEET})
run(succeeds("XML_WELL_FORMED", **{**ALL, "include_subfolders": False}),
    fails("XML_WELL_FORMED", resultfilenames="only_bad_formed_filenames", **ALL),
    result_files_are("bad.xml"),
    succeeds("XML_WELL_FORMED", success_condition="success_if_bad_formed_files_less", nr_errors_less_than=2, **ALL),
    holds("errors == 0 && lines_written == 1 && lines_rejected == 1"),
    succeeds("XSLT", xmlfilename="in/good.xml", parameters={"parameter": {"name": "who", "field": "${WHO}"}},
             outputproperties={"outputproperty": {"name": "encoding", "value": "ISO-8859-1"}}, **XSLT),
    fails("XSLT", xmlfilename="in/sub/bad.xml", **XSLT),
    succeeds("XSLT", xmlfilename="in/good.xml", iffileexists=1, **XSLT),
    fails("XSLT", xmlfilename="in/good.xml", iffileexists=2, **XSLT),
    options=["-DWHO=it's"])
assert Path("out.xml").read_bytes() == b'<?xml version="1.0" encoding="ISO-8859-1"?><b who="it\'s">\xe9</b>'
