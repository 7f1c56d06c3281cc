"""Simple evaluation, JavaScript, and the entries that log and wait."""

from jobs import fails, holds, rows, run, succeeds


def test(value, kind, condition, other="", **settings):
    return {"valuetype": "variable", "variablename": "${EMPTY}" + value, "fieldtype": kind, "comparevalue": other,
            "successcondition": condition, "successnumbercondition": condition, **settings}


log = run(
    succeeds("SIMPLE_EVAL", **test("2020-01-02", "datetime", "inlist", "2020-01-01,2020-01-02", mask="yyyy-MM-dd")),
    fails("SIMPLE_EVAL", **test("2020-01-02", "datetime", "notinlist", "2020-01-01,2020-01-02", mask="yyyy-MM-dd")),
    fails("SIMPLE_EVAL", **test("1", "number", "between", minvalue=1, maxvalue=1)),
    holds("errors == 1"),
    succeeds("WRITE_TO_LOG", logsubject="subject", logmessage="shown${EMPTY}", loglevel="Minimal"),
    succeeds("WRITE_TO_LOG", logmessage="hidden", loglevel="Debug"),
    succeeds("MSGBOX_INFO", bodymessage="hidden"),
    succeeds("DELAY", maximumTimeout=0, scaletime=2),
    rows("name:String count:Integer ratio:Number flag:Boolean big:BigNumber",
         ["a", 1, "1.5", "Y", "12345678901234567890.5"], ["", "", "", "", ""], ["c", 3, "2.5", "N", 1]),
    holds("var row = rows[0]; row.getString('NAME', '').equals('a') && row.getInteger(1) == 1 &&"
          "row.getNumber('ratio', 0) == 1.5 && row.getBoolean('flag', false) && row.size() == 5 &&"
          "row.getBigNumber('big', null).toString() == '12345678901234567890.5' &&"
          "rows[1].getString('name', 'none') == 'none' && row.getRowMeta().getValueMeta(2).getName() == 'ratio'"),
    holds("previous_result.getRows().remove(0); previous_result.setNrLinesRead(9); true"),
    holds("rows.length == 2 && rows[1].getString(0, '') == 'c' && lines_read == 9"),
    fails("EVAL", script="parent_job.setVariable('SEEN', 1 + 1); parent_job.setVariable('EMPTY', null);\n"
                         "rows[0].getString('none', '')"),
    holds("parent_job.getVariable('SEEN') == '2' && parent_job.getVariable('EMPTY') == null &&"
          "parent_job.environmentSubstitute('${SEEN}!') == '2!' && parent_job.getJobname() == 'main' &&"
          "parent_job.getParentJob() == null && !previous_result.getResult()"),
    holds("parent_job.setParameterValue('DAY', new java.text.SimpleDateFormat('yyyy').format(new java.util.Date(0)));"
          "parent_job.activateParameters(); _entry_.logBasic('from ' + _entry_.getName());"
          "previous_result.setRows(new java.util.ArrayList()); true"),
    holds("rows.length == 0 && parent_job.getVariable('DAY') == '1970'"),
    parameters={"parameter": {"name": "DAY"}}, options=["-DEMPTY="])
assert "subject - shown" in log and "hidden" not in log and "from entry14" in log, log
assert "line 2 of the script: Error: the row has no field 'none'" in log, log
