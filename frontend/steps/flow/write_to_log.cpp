#include "frontend/steps/flow/flow.h"

namespace ktrc::frontend {

static std::vector<ExprPtr> entryFor(Step &step, const Rows &rows, const ExprPtr &before) {
  std::vector<ExprPtr> pieces{ir::string("row "), shownInteger(step, ir::call("successor", {before})),
                              ir::string("\n")};
  if (const std::string &message = step["logmessage"].text(); !message.empty())
    pieces.insert(pieces.end(), {step.expand(message), ir::string("\n")});
  std::vector<Column> columns;
  for (Xml field : step["fields"].all("field"))
    columns.push_back(rows[field["name"]]);
  for (const Column &column : columns.empty() ? rows.columns : columns)
    pieces.insert(pieces.end(), {ir::string(step["displayHeader"].flag() ? column.name + " = " : ""),
                                 shownValue(step, column), ir::string("\n")});
  return pieces;
}

static void lowerWriteToLog(Step &step) {
  const Rows rows = step.input();
  Rows logged = rows;
  const ExprPtr before = step.number(logged);
  std::vector<ExprPtr> entry = entryFor(step, logged, before);
  if (step["limitRows"].flag())
    logged =
        step.filter(logged, isBelow(before, ir::integer(std::max<int64_t>(step["limitRowsNumber"].integer(5), 1))));
  // What Pan shows at its default level.
  const std::string level = step["loglevel"].textOr("log_level_basic");
  if (const bool isError = level == "log_level_error";
      isError || level == "log_level_minimal" || level == "log_level_basic")
    Call(step, "log", {{"errors", isError}}).renderedInput(logged, std::move(entry)).finish();
  step.output(rows);
}

KTRC_STEP("WriteToLog", lowerWriteToLog);

} // namespace ktrc::frontend
