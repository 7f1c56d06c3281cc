#include "frontend/steps/calculator/calculation.h"

#include <algorithm>

namespace ktrc::frontend::calculator {

static ExprPtr constant(const Calculation &line) {
  const Xml text = line.xml["field_a"];
  if (text.text().empty())
    text.fail(rt::cat("the constant ", rt::quote(line.xml["field_name"].text()), " has no value"));
  return ir::string(text.text());
}

static ExprPtr firstNotNull(const Calculation &line) {
  const Type type = line.a().type;
  return ir::coalesce(line.as(type, line.a()), line.as(type, line.b()));
}

static std::vector<Function> allFunctions() {
  std::vector<Function> all = {{"CONSTANT", Type::String, constant},
                               {"COPY_FIELD", std::nullopt, [](const Calculation &line) { return line.a().stored; }},
                               {"NVL", std::nullopt, firstNotNull}};
  for (const std::vector<Function> &family : {arithmeticFunctions(), dateFunctions(), textFunctions()})
    all.insert(all.end(), family.begin(), family.end());
  return all;
}

static const Function &functionOf(const Step &step, Xml line) {
  static const std::vector<Function> functions = allFunctions();
  const Xml name = line["calc_type"];
  // A line without a function gives null.
  static const Function none{"-", std::nullopt, [](const Calculation &line) { return ir::null(line.resultType); }};
  if (name.text().empty() || name.is(none.name))
    return none;
  const auto found = std::ranges::find_if(functions, [&](const Function &each) { return name.is(each.name); });
  if (found == functions.end())
    step.notSupported(name, rt::cat("the calculation ", rt::quote(name.text())));
  return *found;
}

/// The column of a line, still null.
static Column resultOf(const Step &step, Xml line) {
  const std::string &name = line["field_name"].text();
  if (name.empty())
    line.fail("a calculation has no name for its field");
  const std::optional<Type> named = readType(step, line["value_type"]);
  const std::optional<Type> type = named ? named : functionOf(step, line).defaultType;
  if (!type)
    line["value_type"].fail(rt::cat("the calculation of ", rt::quote(name), " needs a value type"));
  Format format{.mask = line["conversion_mask"].text(),
                .decimal = line["decimal_symbol"].text(),
                .grouping = line["grouping_symbol"].text(),
                .currency = line["currency_symbol"].text(),
                .length = static_cast<int>(line["value_length"].integer(-1)),
                .precision = static_cast<int>(line["value_precision"].integer(-1))};
  // Files from before there were masks.
  if (!line["conversion_mask"] && (named == Type::Integer || named == Type::Number)) {
    format.mask = named == Type::Integer ? "0" : "0.0";
    format.decimal = line["decimal_symbol"].textOr(".");
    format.grouping = line["grouping_symbol"].textOr(",");
  }
  return {name, *type, format, ir::null(*type)};
}

static void lowerCalculator(Step &step) {
  Rows rows = step.input();
  Rows kept = rows;
  const std::vector<Xml> lines = step.xml().all("calculation");
  // A line may name a later one, and then reads null.
  size_t index = rows.columns.size();
  for (const Xml line : lines)
    rows.append(resultOf(step, line));

  WallTimes wallTimes;
  for (const Xml line : lines) {
    Column result = resultOf(step, line);
    ExprPtr value = functionOf(step, line).lower(Calculation(step, line, rows, wallTimes, result.type));
    // The length and precision play no part in the conversion.
    Format conversion = result.format;
    conversion.length = conversion.precision = -1;
    const bool isConstant = value->isConstant();
    value = ir::blame(convert(step, value, conversion, result.type), result.name);
    // A date depends on the run's zone, so it cannot be folded.
    const bool isInstant = result.type == Type::Date || result.type == Type::Timestamp;
    result.stored = isConstant && isInstant ? step.once(result.name, value) : step.compute(rows, result.name, value);
    rows.columns[index++].stored = result.stored;
    if (!line["remove"].flag())
      kept.append(std::move(result));
  }
  rows.columns = std::move(kept.columns);
  step.output(rows);
}

KTRC_STEP("Calculator", lowerCalculator, Stateless);

} // namespace ktrc::frontend::calculator
