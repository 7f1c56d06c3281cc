// Process files and Change file encoding.
#include "frontend/files/encoding.h"
#include "frontend/job/result_files.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

static void lowerProcessFiles(Step &step) {
  Rows rows = step.input();
  const bool deletes = step["operation_type"].is("delete");
  const auto nameIn = [&](std::string_view tag) { return valueAs(step, rows[step[tag]], Type::String); };
  const Settings action{{"moves", step["operation_type"].is("move")},
                        {"deletes", deletes},
                        {"overwrites", step["overwritetargetfile"].flag()},
                        {"creates_folder", step["createparentfolder"].flag()},
                        {"simulates", step["simulate"].flag()}};
  Assignments work;
  work.define("processed", ir::call("process_file", {nameIn("sourcefilenamefield"),
                                                     deletes ? ir::null(Type::String) : nameIn("targetfilenamefield"),
                                                     ir::options(action)}));
  step.applyOrReject(rows, std::move(work), "ProcessFiles001", ir::null(Type::String));
  if (!deletes)
    offerResultFile(step, rows, nameIn("targetfilenamefield"));
  step.output(rows);
}

static void lowerChangeFileEncoding(Step &step) {
  if (step["targetencoding"].text().empty())
    step["targetencoding"].fail("no target encoding is chosen");
  Rows rows = step.input();
  const auto nameIn = [&](std::string_view tag) {
    return ir::coalesce(valueAs(step, rows[step[tag]], Type::String), ir::string(""));
  };
  const Settings recoding{{"from", readEncoding(step, step["sourceencoding"])},
                          {"to", readEncoding(step, step["targetencoding"])},
                          {"creates_folder", step["createparentfolder"].flag()}};
  Assignments work;
  work.define("recoded",
              ir::call("recode_file", {nameIn("filenamefield"), nameIn("targetfilenamefield"), ir::options(recoding)}));
  step.applyOrReject(rows, std::move(work), "ChangeFileEncoding001", ir::string(step["filenamefield"].text()));
  if (step["addsourceresultfilenames"].flag())
    addResultFile(step, rows, nameIn("filenamefield"));
  if (step["addtargetresultfilenames"].flag())
    addResultFile(step, rows, nameIn("targetfilenamefield"));
  step.output(rows);
}

KTRC_STEP("ProcessFiles", lowerProcessFiles, ChangesWorld);
KTRC_STEP("ChangeFileEncoding", lowerChangeFileEncoding, ChangesWorld);

} // namespace ktrc::frontend
