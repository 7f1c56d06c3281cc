#include "frontend/job/result_files.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

static void lowerZipFile(Step &step) {
  Rows rows = step.input();
  const auto nameIn = [&](std::string_view tag, bool isUsed = true) {
    return isUsed ? ir::coalesce(valueAs(step, rows[step[tag]], Type::String), ir::string("")) : ir::string("");
  };
  const bool keepsFolder = step["keepsourcefolder"].flag();
  const Settings zipping{{"updates", step["overwritezipentry"].flag()},
                         {"keeps_folder", keepsFolder},
                         {"creates_folder", step["createparentfolder"].flag()},
                         {"then", rt::asciiLower(step["operation_type"].text())}};
  Assignments work;
  work.define(
      "zipped",
      ir::call("zip_file", {nameIn("sourcefilenamefield"), nameIn("targetfilenamefield"),
                            nameIn("baseFolderField", keepsFolder && !step["baseFolderField"].text().empty()),
                            nameIn("movetofolderfield", step["operation_type"].is("move")), ir::options(zipping)}));
  step.applyOrReject(rows, std::move(work), "ZipFile001", ir::null(Type::String));
  offerResultFile(step, rows, nameIn("targetfilenamefield"));
  step.output(rows);
}

KTRC_STEP("ZipFile", lowerZipFile, ChangesWorld);

} // namespace ktrc::frontend
