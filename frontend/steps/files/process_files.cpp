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
  step.output(rows);
}

KTRC_STEP("ProcessFiles", lowerProcessFiles, ChangesWorld);

} // namespace ktrc::frontend
