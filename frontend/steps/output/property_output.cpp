#include "frontend/files/output_file.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

static void lowerPropertyOutput(Step &step) {
  const Rows rows = step.input();
  std::vector<ExprPtr> arguments{valueAs(step, rows[step["keyfield"]], Type::String),
                                 valueAs(step, rows[step["valuefield"]], Type::String)};
  if (const Xml field = step["fileNameField"]; step["fileNameInField"].flag())
    arguments.push_back(valueAs(step, rows.columns[rows.require(step.bind(field.text()), field)], Type::String));

  Call writer(step, "write_properties",
              {{"file", readOutputFile(step, step["file"])},
               {"comment", step["comment"].text()},
               {"date", {{"mask", "EEE MMM dd HH:mm:ss zzz yyyy"}}}});
  writer.input(rows, std::move(arguments)).output();
  const Rows kept = writer.carry(0, rows);
  writer.finish();
  step.output(kept);
}

KTRC_STEP("PropertyOutput", lowerPropertyOutput);

} // namespace ktrc::frontend
