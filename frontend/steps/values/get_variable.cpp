// Get variables: adds texts with their variables expanded to each row, or makes one row of them.
#include "frontend/values/convert.h"
#include "frontend/values/password_fields.h"

namespace ktrc::frontend {

static void lowerGetVariable(Step &step) {
  Rows rows = step.sources().empty() ? step.repeat(1) : step.input();
  if (rows.unknownLayout)
    return;
  const std::vector<Xml> fields = step["fields"].all("field");

  // A field without a length gets that of the longest of all the texts.
  std::vector<ExprPtr> texts;
  ExprPtr longest = ir::integer(-1);
  for (Xml field : fields) {
    const std::string &name = field["name"].text(), text = withheldText(step, name, field["variable"].text());
    texts.push_back(text.empty() ? ir::null(Type::String)
                                 : step.once(name, restoredText(step, name, step.expand(text))));
    longest = ir::call("longer_of", {longest, texts.back()});
  }
  longest = step.once("length", longest);

  for (size_t i = 0; i < fields.size(); ++i) {
    Column column{fields[i]["name"].text(), readType(step, fields[i]["type"]).value_or(Type::String),
                  readFormat(fields[i])};
    const ExprPtr value = ir::blame(convert(step, texts[i], column.format, column.type), column.name);
    if (column.format.length < 0) {
      column.format.length = Format::knownAtRun;
      column.format.lengthAtRun = longest;
    }
    // Without rows a bad value does no harm.
    if (value->canFail) {
      step.add(rows, std::move(column), value);
    } else {
      column.stored = step.once(column.name, value);
      rows.append(std::move(column));
    }
  }
  step.output(rows);
}

KTRC_STEP("GetVariable", lowerGetVariable, RunsWithoutRows);

} // namespace ktrc::frontend
