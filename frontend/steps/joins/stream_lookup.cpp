#include "frontend/steps/flow/flow.h"
#include "frontend/steps/joins/joining.h"
#include "frontend/values/convert.h"
#include "frontend/values/keys.h"

#include <charconv>

namespace ktrc::frontend {

/// Reads a default as Java does, or else with the field's format or the standard one. Null if none will do.
static ExprPtr parseDefault(const Step &step, std::string_view text, const Column &column) {
  const auto as = [&](const Format &format) { return parse(step, ir::string(text), column.type, format); };
  const ExprPtr withMask =
      ir::attempt(as(column.lazy.value_or(column.format)), ir::attempt(as({}), ir::null(column.type)));
  if (column.type == Type::Date)
    return ir::attempt(as({.mask = "M/d/yy h:mm a", .lenientDate = true}), withMask);
  if (const std::optional<int64_t> integer = rt::toInteger(text); integer && column.type == Type::Integer)
    return ir::integer(*integer);
  double number = 0;
  if (!isNumeric(column.type) ||
      std::from_chars(text.begin() + text.starts_with('+'), text.end(), number).ptr != text.end())
    return withMask;
  return column.type == Type::Number ? ir::number(number) : ir::attempt(as({.decimal = "."}), withMask);
}

/// Null if there is none. A default that cannot be read fails only when it is needed.
static ExprPtr readDefault(Step &step, Xml value, const Column &column) {
  const Xml given = value["default"];
  if (column.type == Type::Boolean && readType(step, value["type"]) == Type::Boolean)
    return ir::boolean(given.is("Y") || given.is("true"));
  if (column.type == Type::String)
    return given.text().empty() ? nullptr : ir::string(given.text());
  const std::string_view text = rt::trimmed(given.text());
  if (text.empty())
    return nullptr;
  return failIfNull(step.once(column.name, parseDefault(step, text, column)),
                    rt::cat("the default ", rt::quote(text), " is not a valid ", typeName(column.type)));
}

/// The ways in which PDI can keep its table differ in what they take for equal.
static ExprPtr keyPiece(const Step &step, const ExprPtr &value, const Column &tableKey) {
  const bool preservesMemory = step["preserve_memory"].flag();
  if (preservesMemory && step["sorted_list"].flag())
    return orderedKey(step, value, tableKey.sort);
  if (!preservesMemory || value->type != Type::String)
    return equalityKey(step, value);
  return ir::with(value, [&](const ExprPtr &text) {
    return ir::concat({equalityKey(step, text), equalityKey(step, ir::isNull(text))}, Type::Binary);
  });
}

static JoinedPart findMatches(Step &step, Rows &rows, const Rows &table) {
  std::vector<ExprPtr> key, tableKey;
  for (Xml pair : step["lookup"].all("key")) {
    const Column &own = rows[pair["name"]], &theirs = table[pair["field"]];
    const ExprPtr converted = theirs.type == Type::String ? compatibleText(step, own) : valueAs(step, own, theirs.type);
    key.push_back(ir::blame(keyPiece(step, converted, theirs), own.name));
    tableKey.push_back(ir::blame(keyPiece(step, valueOf(step, theirs), theirs), theirs.name));
  }
  if (key.empty())
    step["lookup"].fail("no key to look up is given");
  return lookUp(step, rows, ir::concat(key, Type::Binary), table, ir::concat(tableKey, Type::Binary));
}

/// No step can supply the table, so its fields are as the step declares them and nothing is found.
static JoinedPart findNothing(const Step &step) {
  JoinedPart nothing{.presence = ir::null(Type::String)};
  for (Xml value : step["lookup"].all("value")) {
    const Type type = readType(step, value["type"]).value_or(Type::String);
    nothing.rows.append({value["name"].text(), type, {}, ir::null(type)});
  }
  return nothing;
}

static void lowerStreamLookup(Step &step) {
  const Rows table = step.inputFrom(step["from"]);
  Rows rows = step.input();
  if (rows.unknownLayout)
    return;
  const JoinedPart found = table.unknownLayout ? findNothing(step) : findMatches(step, rows, table);
  for (Xml value : step["lookup"].all("value")) {
    Column column = found.rows[value["name"]];
    column.name = value["rename"].textOr(value["name"].text());
    ExprPtr result = column.stored;
    if (const ExprPtr fallback = readDefault(step, value, column)) {
      result = ir::ifElse(ir::isNull(found.presence), fallback, valueOf(step, column));
      column.lazy.reset();
    }
    step.add(rows, std::move(column), result);
  }
  step.output(rows);
}

KTRC_STEP("StreamLookup", lowerStreamLookup);

} // namespace ktrc::frontend
