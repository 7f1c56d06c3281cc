// Add constants. It reads its values with Java's own routines, and not as PDI reads a field.
#include "frontend/values/convert.h"
#include "frontend/values/password_fields.h"

namespace ktrc::frontend {
namespace {

/// PDI keeps one parser for Numbers and one for Dates, so a mask or symbol holds for later fields that have none.
class ConstantReader {
public:
  explicit ConstantReader(const Step &step) : step_(step) {}

  ExprPtr read(Xml field, Type type) {
    const ExprPtr text = constantText(step_, field["name"].text(), field["nullif"].text());
    switch (type) {
    case Type::Integer:
      return ir::call("parse_java_integer", {text});
    case Type::BigNumber:
      return ir::call("parse_java_big_number", {text});
    case Type::Number:
      numbers_ = {.mask = field["format"].textOr(numbers_.mask),
                  .decimal = field["decimal"].textOr(numbers_.decimal),
                  .grouping = field["group"].textOr(numbers_.grouping),
                  .currency = field["currency"].textOr(numbers_.currency)};
      return convert(step_, withoutTrailingBlanks(text), numbers_, type);
    case Type::Date:
      dates_.mask = field["format"].textOr(dates_.mask);
      return convert(step_, withoutTrailingBlanks(text), dates_, type);
    case Type::Timestamp:
      return convert(step_, text, {.trim = Trim::Both}, type);
    default:
      return convert(step_, text, {}, type);
    }
  }

private:
  static ExprPtr withoutTrailingBlanks(const ExprPtr &text) { return trimmed(text, Trim::Right); }

  const Step &step_;
  Format numbers_, dates_{.mask = "M/d/yy h:mm a"};
};

} // namespace

static void lowerConstant(Step &step) {
  Rows rows = step.input();
  ConstantReader reader(step);
  for (Xml field : step["fields"].all("field")) {
    const std::string &name = field["name"].text();
    if (name.empty())
      continue;
    const std::optional<Type> declared = readType(step, field["type"]);
    const bool isEmptyString = field["set_empty_string"].flag();
    if (!declared && !isEmptyString)
      field["type"].fail(rt::cat("the field ", rt::quote(name), " has no type"));

    const Type type = declared.value_or(Type::String);
    const Format given = readFormat(field);
    Column column{name, type, defaultFormat(step, type)};
    column.format.mask = given.mask;
    column.format.length = given.length;
    column.format.precision = given.precision;
    if (isEmptyString || field["nullif"].text().empty())
      column.stored = isEmptyString ? emptyValue(type) : ir::null(type);
    else
      column.stored = step.once(name, ir::blame(reader.read(field, type), name));
    rows.append(std::move(column));
  }
  step.output(rows);
}

KTRC_STEP("Constant", lowerConstant, Stateless);

} // namespace ktrc::frontend
