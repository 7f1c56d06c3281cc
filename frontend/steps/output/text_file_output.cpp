#include "frontend/files/encoding.h"
#include "frontend/files/output_file.h"
#include "frontend/steps/output/text_line.h"
#include "frontend/steps/output/write_text.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

static std::string readCompression(const Step &step) {
  const Xml compression = step["compression"];
  if (compression.text().empty())
    return step["file"]["zipped"].flag() ? "zip" : "";
  for (const char *format : {"gzip", "zip", "snappy", "hadoop-snappy"})
    if (compression.is(format))
      return format;
  if (!compression.is("None"))
    step.notSupported(compression, rt::cat("the compression ", rt::quote(compression.text())));
  return {};
}

static void lowerTextFileOutput(Step &step) {
  const Xml file = step["file"];
  if (file["is_command"].flag())
    step.notSupported(file["is_command"], "writing to a command");
  const bool namedByField = step["fileNameInField"].flag();
  if (!namedByField && file["name"].text().empty())
    file["name"].fail("the output file has no name");

  const Rows rows = step.input();
  const TextLine line(step, rows, TextLine::File);
  Settings settings{{"file", readOutputFile(step, file).set("create_folder", step["create_parent_folder"].flag(true))},
                    {"encoding", readEncoding(step, step["encoding"])},
                    {"compression", readCompression(step)},
                    {"header", step["header"].flag() ? line.header() : ""},
                    {"footer", step["footer"].flag() ? line.header() : ""},
                    {"frames_are_lines", true},
                    {"ending", step["endedLine"].text()},
                    {"opens_at_start", !file["do_not_open_new_file_init"].flag()}};
  if (const int64_t lines = rt::toInteger(step.bind(file["splitevery"].text())).value_or(0); lines > 0)
    settings.set("numbers", {{"from", 0}}).set("split", namedByField ? 0 : lines);

  ExprPtr name;
  if (namedByField)
    name = rows.unknownLayout ? ir::null(Type::String) : valueAs(step, rows[step["fileNameField"]], Type::String);
  step.output(writeText(step, rows, std::move(settings), line.pieces(), name));
}

KTRC_STEP("TextFileOutput", lowerTextFileOutput, RunsWithoutRows);
KTRC_STEP("TextFileOutputLegacy", lowerTextFileOutput, RunsWithoutRows);

} // namespace ktrc::frontend
