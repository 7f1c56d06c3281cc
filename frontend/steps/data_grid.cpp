#include "frontend/values/convert.h"

namespace ktrc::frontend {

static void lowerDataGrid(Step &step) {
  const std::vector<Xml> fields = step["fields"].all("field");
  Settings lines = Settings::list();
  for (Xml line : step["data"].all("line")) {
    Settings cells = Settings::list();
    for (Xml item : line.all("item"))
      cells.push(item.text().empty() ? Settings() : Settings(item.text()));
    lines.push(std::move(cells));
  }

  Call table(step, "table", {{"rows", std::move(lines)}});
  Rows rows = table.output();
  Assignments conversions;
  for (Xml field : fields) {
    Column column{field["name"].text(), readType(step, field["type"]).value_or(Type::String), readFormat(field)};
    const ExprPtr cell = table.result(column.name, Type::String);
    column.stored = conversions.define(column.name, parse(step, cell, column.type, column.format));
    rows.append(std::move(column));
  }
  table.finish();
  step.apply(rows, std::move(conversions));
  step.output(rows);
}

KTRC_STEP("DataGrid", lowerDataGrid, RunsWithoutRows);

} // namespace ktrc::frontend
