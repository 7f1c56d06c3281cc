#include "frontend/steps/joins/joining.h"
#include "frontend/values/convert.h"
#include "frontend/values/keys.h"

#include <charconv>
#include <cstdio>

namespace ktrc::frontend {

/// Which of the masks that a default may use fits the shape of the text: Java's short form, the standard, or the
/// field's.
static Format formatOfDate(const std::string &text, const Format &field) {
  const auto hasShape = [&](const char *shape) {
    int length = 0;
    std::sscanf(text.c_str(), shape, &length);
    return length == std::ssize(text);
  };
  if (hasShape("%*2u/%*2u/%*u %*2u:%*2u %*1[AaPp]%*1[Mm]%n"))
    return {.mask = "M/d/yy h:mm a", .lenientDate = true};
  return hasShape("%*4u/%*2u/%*2u %*2u:%*2u:%*2u.%*u%n") ? Format{} : field;
}

/// Null if there is none. A default that cannot be read fails only when it is needed.
static ExprPtr readDefault(const Step &step, Xml value, const Column &column) {
  const Xml given = value["default"];
  if (column.type == Type::Boolean && readType(step, value["type"]) == Type::Boolean)
    return ir::boolean(given.is("Y") || given.is("true"));
  if (column.type == Type::String)
    return given.text().empty() ? nullptr : ir::string(given.text());
  std::string text(rt::trimmed(given.text()));
  if (text.empty())
    return nullptr;

  const std::string_view digits = std::string_view(text).substr(text.starts_with('+'));
  double number = 0;
  const bool isJavaNumber = std::from_chars(digits.begin(), digits.end(), number).ptr == digits.end();
  if (const std::optional<int64_t> integer = rt::toInteger(digits); integer && column.type == Type::Integer)
    return ir::integer(*integer);
  if (isJavaNumber && column.type == Type::Number)
    return ir::number(number);
  const Format &field = column.lazy ? *column.lazy : column.format;
  const Format format = !isNumeric(column.type) ? formatOfDate(text, field)
                        : isJavaNumber          ? Format{.decimal = "."}
                                                : field;
  return parse(step, ir::string(text), column.type, format);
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
