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
  constexpr std::string_view prefix = "log_level_";
  const std::string &given = step["loglevel"].text();
  const Settings level{{"level", given.starts_with(prefix) ? given.substr(prefix.size()) : "basic"}};
  Rows logged = step.filter(rows, step.once("is_logged", ir::call("log_shows", {ir::options(level)})));
  const ExprPtr before = step.number(logged);
  std::vector<ExprPtr> entry = entryFor(step, logged, before);
  if (step["limitRows"].flag())
    logged =
        step.filter(logged, isBelow(before, ir::integer(std::max<int64_t>(step["limitRowsNumber"].integer(5), 1))));
  Call(step, "log", level).renderedInput(logged, std::move(entry)).finish();
  step.output(rows);
}

KTRC_STEP("WriteToLog", lowerWriteToLog);

} // namespace ktrc::frontend
