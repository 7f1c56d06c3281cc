#include "frontend/script/compile_script.h"

#include "frontend/script/evaluator.h"
#include "frontend/values/convert.h"
#include "runtime/base/strings.h"

#include <algorithm>

namespace ktrc::frontend {
namespace script {
namespace {

using rt::cat;

Node parseRowScript(const Step &step) {
  if (step["compatible"].flag(true))
    throw Declined{"compatibility mode"};
  if (!step["script"].text().empty())
    return parse(step["script"].text());
  std::string_view source;
  for (const Xml script : step["jsScripts"].all("jsScript")) {
    const int64_t type = script["jsScript_type"].integer(-1);
    const std::string &text = script["jsScript_script"].text();
    if (type == 0)
      source = text;
    else if (type > 0 && !parse(text).children.empty())
      throw Declined{"a start or end script"};
  }
  return parse(source);
}

Value readField(Builder &builder, const Column &column) {
  const ExprPtr value = valueOf(builder.step, column);
  switch (column.type) {
  case Type::Boolean:
    return {Value::Boolean, value, true};
  case Type::Integer:
    return {Value::Number, ir::blame(ir::call("ecma_from_integer", {value}), column.name), true};
  case Type::Number:
    return {Value::Number, value, true};
  case Type::BigNumber:
    return {Value::Number, ir::call("big_number_to_number", {value}), true};
  case Type::String:
    return {Value::String, value, true};
  case Type::Date:
    return {Value::Date, value, true};
  default:
    builder.decline(cat("the ", rt::typeName(column.type), " field '", column.name, "'"));
  }
}

ExprPtr toField(Builder &builder, const Value &value, Type type) {
  if (type == Type::String)
    return value.split ? ir::call("ecma_well_formed", {builder.textOrNull(value)}) : builder.textOrNull(value);
  if (value.kind == Value::Null || value.kind == Value::Undefined)
    return ir::null(type);
  if (value.kind < Value::Status && value.expr->type == type)
    return value.expr;
  if (value.kind == Value::Number && type == Type::Integer)
    return ir::call("truncate_to_integer",
                    {ir::ifElse(ir::call("ecma_is_nan", {value.expr}), ir::number(0), value.expr)});
  if (value.kind == Value::Number && type == Type::BigNumber)
    return ir::call("number_to_big_number", {value.expr});
  builder.decline(cat("this conversion to ", rt::typeName(type)));
}

bool canFail(const Assignments &work) {
  return std::ranges::any_of(work, [](const ir::Assignment &assignment) { return assignment.value->canFail; });
}

void compile(Step &step, Rows &rows) {
  const Node script = parseRowScript(step);
  Builder builder(step);
  Evaluator evaluator(builder, script);
  for (const Column &column : rows.columns) {
    if (!evaluator.mentions(column.name))
      continue;
    if (column.name == "row" || column.name == "rowMeta")
      builder.decline(cat("a field named '", column.name, "'"));
    evaluator.define(column.name, builder.share(readField(builder, column), column.name));
  }
  evaluator.run();
  builder.line = 0;

  std::optional<Value> status;
  if (evaluator.mentions("trans_Status"))
    status = evaluator.read("trans_Status");
  if (status && (status->kind != Value::Status || status->nullable))
    builder.decline("this value of trans_Status");

  Assignments conversions;
  Rows result = rows;
  const std::vector<std::string> variables = declareFields(step, result);
  for (size_t i = 0; i < variables.size(); ++i) {
    if (variables[i].empty())
      continue;
    Column &column = result.columns[i];
    const ExprPtr value = toField(builder, evaluator.read(variables[i]), column.type);
    setValue(column, conversions.define(column.name, ir::blame(value, column.name)));
  }
  // The description of a rejected row is the interpreter's to word.
  if (step.hasErrorHop() && (canFail(builder.work) || canFail(conversions)))
    builder.decline("an error hop");

  step.applyOrReject(rows, std::move(builder.work), "SCR-001");
  if (status)
    rows = step.filter(rows, status->expr);
  step.apply(rows, std::move(conversions));
  rows.columns = std::move(result.columns);
}

} // namespace
} // namespace script

std::vector<std::string> declareFields(const Step &step, Rows &rows) {
  std::vector<std::string> variables(rows.columns.size());
  for (Xml field : step["fields"].all("field")) {
    const std::string &name = field["name"].text();
    if (name.empty())
      field.fail("a field of the script has no name", rt::ProcessingFailed);
    const std::optional<Type> type = readType(step, field["type"]);
    if (!type)
      field.fail(rt::cat("the field ", rt::quote(name), " has no type"), rt::ProcessingFailed);
    size_t index = rows.columns.size();
    if (field["replace"].flag()) {
      const Xml target = rows.find(name) || field["rename"].text().empty() ? field["name"] : field["rename"];
      index = rows.require(target.text(), target);
      rows.columns[index].type = *type;
    } else {
      rows.append({field["rename"].textOr(name), *type, defaultFormat(step, *type)});
      variables.emplace_back();
    }
    rows.columns[index].format.length = static_cast<int>(field["length"].integer(-1));
    rows.columns[index].format.precision = static_cast<int>(field["precision"].integer(-1));
    variables[index] = name;
  }
  return variables;
}

bool compileScript(Step &step, Rows &rows, std::string &whyNot) {
  try {
    script::compile(step, rows);
    return true;
  } catch (const script::Declined &declined) {
    whyNot = declined.line ? rt::cat(declined.construct, ", in line ", declined.line) : declined.construct;
    return false;
  }
}

} // namespace ktrc::frontend
