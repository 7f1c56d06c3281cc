#include "frontend/script/compile_script.h"

#include "frontend/script/evaluator.h"
#include "frontend/values/convert.h"
#include "runtime/base/strings.h"

#include <algorithm>

namespace ktrc::frontend {
namespace script {
namespace {

using rt::cat;

struct Program {
  explicit Program(const ScriptTabs &tabs)
      : source(tabs.transform.text()), start(parse(tabs.start.text())), script(parse(source)) {
    if (!parse(tabs.end.text()).children.empty())
      throw Declined{"an end script"};
  }

  std::string_view source;
  Node start, script;
};

ExprPtr toField(Builder &builder, const Value &value, Type type) {
  if (type == Type::String)
    return value.split ? ir::call("ecma_well_formed", {builder.textOrNull(value)}) : builder.textOrNull(value);
  if (value.isNullish())
    return ir::null(type);
  if (value.kind == Value::Date && type == Type::Date)
    return Builder::toDate(value);
  if (value.isPrimitive() && value.expr->type == type)
    return value.expr;
  if (value.kind == Value::Number && type == Type::Integer)
    return ir::call("truncate_to_integer",
                    {ir::ifElse(ir::call("ecma_is_nan", {value.expr}), ir::number(0), value.expr)});
  if (value.kind == Value::Number && type == Type::BigNumber)
    return ir::call("number_to_big_number", {value.expr});
  builder.decline(cat("this conversion to ", rt::typeName(type)));
}

/// A script as work that is not yet emitted.
struct Translation {
  Assignments work;
  /// Nothing unless the script can skip a row.
  ExprPtr goesOn;
  std::vector<Column> columns;
};

Translation translate(const Step &step, const Rows &rows, const Program &program, KeptVariables &kept) {
  const bool compatible = step["compatible"].flag(true);
  Builder builder(step);
  Evaluator evaluator(builder, program.start, program.script, kept);
  for (const Column &column : rows.columns) {
    // PDI defines the fields whose names are in the text of the main script.
    if (!evaluator.mentions(column.name) || !program.source.contains(column.name))
      continue;
    if (column.name == "row" || column.name == "rowMeta")
      builder.decline(cat("a field named '", column.name, "'"));
    if (compatible)
      evaluator.defineObject(column);
    else
      evaluator.define(column.name, builder.share(builder.readField(column), column.name));
  }
  evaluator.run();
  builder.line = 0;

  std::optional<Value> status;
  if (evaluator.mentions("trans_Status"))
    status = evaluator.read("trans_Status");
  if (status && (status->kind != Value::Status || status->nullable))
    builder.decline("this value of trans_Status");

  builder.guard = status ? status->expr : nullptr;
  Rows result = rows;
  const std::vector<std::string> variables = declareFields(step, result);
  for (size_t i = 0; i < variables.size(); ++i) {
    if (variables[i].empty())
      continue;
    Column &column = result.columns[i];
    if (compatible && i < rows.columns.size())
      builder.decline("a replaced field in compatibility mode");
    builder.target = column.name;
    setValue(column, builder.share(toField(builder, evaluator.read(variables[i]), column.type), column.name));
  }
  evaluator.rememberKept();
  // A row that fails keeps what it has done to the variables, and a start script that fails ends the run.
  const auto any = [&](bool ir::Expr::*fact) {
    return std::ranges::any_of(builder.work, [&](const ir::Assignment &work) { return *work.value.*fact; });
  };
  if (step.hasErrorHop() && any(&ir::Expr::canFail) && (any(&ir::Expr::hasState) || !program.start.children.empty()))
    builder.decline("an error hop together with a start script or with state");
  return {std::move(builder.work), status ? status->expr : nullptr, std::move(result.columns)};
}

Translation translate(const Step &step, const Rows &rows) {
  const Program program{ScriptTabs(step)};
  constexpr int mostAttempts = 100;
  KeptVariables kept;
  for (int attempt = 0; attempt < mostAttempts; ++attempt)
    try {
      return translate(step, rows, program, kept);
    } catch (const KeptVariablesGrew &) {
      continue;
    }
  throw Declined{"very many variables that are kept between rows"};
}

void compile(Step &step, Rows &rows) {
  Translation script = translate(step, rows);
  step.applyOrReject(rows, std::move(script.work), "SCR-001", ir::null(Type::String));
  if (script.goesOn)
    rows = step.filter(rows, script.goesOn);
  rows.columns = std::move(script.columns);
}

} // namespace
} // namespace script

ScriptTabs::ScriptTabs(const Step &step) {
  if (!step["script"].text().empty()) {
    transform = step["script"];
    return;
  }
  for (const Xml tab : step["jsScripts"].all("jsScript"))
    if (const int64_t role = tab["jsScript_type"].integer(-1); role >= 0 && role <= 2)
      (role == 0 ? transform : role == 1 ? start : end) = tab["jsScript_script"];
    else
      others.push_back(tab);
}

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

std::optional<script::Declined> compileScript(Step &step, Rows &rows) {
  try {
    script::compile(step, rows);
    return std::nullopt;
  } catch (const script::Declined &declined) {
    return declined;
  }
}

} // namespace ktrc::frontend
