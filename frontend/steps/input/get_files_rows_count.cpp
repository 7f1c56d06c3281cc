// Get files rows count.
#include "frontend/files/file_list.h"
#include "frontend/job/result_files.h"
#include "frontend/steps/input/text_fields.h"

namespace ktrc::frontend {

static std::string readSeparator(const Step &step) {
  // Old files have the names of CR and LF the wrong way round.
  const Xml format = step["rowseparator_format"];
  if (format.is("LINEFEED") || format.is("CR"))
    return "\n";
  if (format.is("CARRIAGERETURN") || format.is("LF"))
    return "\r";
  return format.is("TAB") ? "\t" : step["row_separator"].text();
}

static void lowerGetFilesRowsCount(Step &step) {
  const bool namedByRows = step["filefield"].flag();
  const Rows names = namedByRows ? step.input() : Rows();
  if (names.unknownLayout)
    return;
  Call counter(step, "count_rows",
               {{"separator", readSeparator(step)},
                {"crlf", step["rowseparator_format"].is("CRLF")},
                {"counts_unended", step["smartCount"].flag()},
                {"to_result", resultSetting(step)},
                {"files", namedByRows ? Settings() : readFileList(step["file"])}});
  if (namedByRows)
    counter.input(names, {valueAs(step, names[step["filename_Field"]], Type::String)});
  Rows rows = counter.output();
  const ExprPtr rowCount = counter.result("rows", Type::Integer), fileCount = counter.result("files", Type::Integer);
  if (namedByRows)
    rows = counter.carry(0, names);
  counter.finish();
  step.add(rows, {step.bind(step["rows_count_fieldname"].text()), Type::Integer, counterFormat}, rowCount);
  if (step["files_count"].flag())
    step.add(rows, {step.bind(step["files_count_fieldname"].text()), Type::Integer, counterFormat}, fileCount);
  step.output(rows);
}

KTRC_STEP("GetFilesRowsCount", lowerGetFilesRowsCount, RunsWithoutRows);

} // namespace ktrc::frontend
