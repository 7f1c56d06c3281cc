// Data grid: its cells are a table of texts, converted as the rows are made.
#include "frontend/values/convert.h"
#include "frontend/values/password_fields.h"

#include <ranges>

namespace ktrc::frontend {

static Settings readCells(const Step &step) {
  const std::vector<Xml> fields = step["fields"].all("field");
  Settings lines = Settings::list();
  for (Xml line : step["data"].all("line")) {
    Settings cells = Settings::list();
    for (const auto [field, item] : std::views::zip(fields, line.all("item")))
      cells.push(item.text().empty() ? Settings() : Settings(withheldText(step, field["name"].text(), item.text())));
    lines.push(std::move(cells));
  }
  return lines;
}

static void lowerDataGrid(Step &step) {
  Call table(step, "table", {{"rows", readCells(step)}});
  Rows rows = table.output();
  Assignments conversions;
  for (Xml field : step["fields"].all("field")) {
    Column column{field["name"].text(), readType(step, field["type"]).value_or(Type::String), readFormat(field)};
    const ExprPtr cell = table.result(column.name, Type::String);
    if (column.name.empty())
      continue;
    const NullRules rules{ir::string(field["field_null_if"].text())};
    const ExprPtr value = field["set_empty_string"].flag() ? emptyValue(column.type)
                                                           : parseWithNulls(step, restoredText(step, column.name, cell),
                                                                            column.type, column.format, rules);
    column.stored = conversions.define(column.name, ir::blame(value, column.name));
    rows.append(std::move(column));
  }
  table.finish();
  step.apply(rows, std::move(conversions));
  step.output(rows);
}

KTRC_STEP("DataGrid", lowerDataGrid, RunsWithoutRows);

} // namespace ktrc::frontend
