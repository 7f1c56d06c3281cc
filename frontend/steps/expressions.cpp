// The steps that evaluate a user's expressions: Formula, User defined Java expression and Java filter.
#include "frontend/formula/formula.h"
#include "frontend/java/java.h"
#include "frontend/steps/strings/text_steps.h"
#include "frontend/values/condition.h"

namespace ktrc::frontend {
namespace {

/// Lowers an expression over the rows to a value of the `declared` type, which goes into a column of the `target` type.
using Language = ExprPtr(SourceText &source, const Rows &rows, Type declared, Type target);

/// Each expression sees the results of those before it, and null in the fields of the rest.
void lowerExpressions(Step &step, Language &language, std::string_view errorCode) {
  RowEdits edits(step, step.input());
  Rows &rows = edits.output();
  struct Line {
    Xml text;
    Type declared;
    size_t column;
  };
  std::vector<Line> lines;
  for (const Xml line : step.xml().all("formula")) {
    const Xml name = line["field_name"], replaced = line["replace_field"];
    const std::optional<Type> type = readType(step, line["value_type"]);
    if (name.text().empty())
      name.fail("the expression has no field name");
    if (!type && replaced.text().empty())
      step.notSupported(line["value_type"], rt::cat("the field ", rt::quote(name.text()), " without a type"));
    const size_t index =
        replaced.text().empty() ? rows.columns.size() : edits.input().require(replaced.text(), replaced);
    if (replaced.text().empty())
      rows.append({name.text(), *type, defaultFormat(step, *type), ir::null(*type)});
    Column &column = rows.columns[index];
    column.format.length = static_cast<int>(line["value_length"].integer(-1));
    column.format.precision = static_cast<int>(line["value_precision"].integer(-1));
    lines.push_back({line["formula_string"], type.value_or(column.type), index});
  }
  for (const Line &line : lines) {
    SourceText source(step, line.text, line.text.text());
    const Column &column = rows.columns[line.column];
    edits.replace(line.column, ir::blame(language(source, rows, line.declared, column.type), column.name));
  }
  edits.finish(errorCode);
}

ExprPtr formulaResult(SourceText &source, const Rows &rows, Type, Type target) {
  return formula::result(source, formula::parse(source, rows), target);
}

/// PDI converts nothing but an int, and finds a mismatch only when a row has a value.
ExprPtr javaResult(SourceText &source, const Rows &rows, Type declared, Type target) {
  using enum java::Kind;
  const java::Value value = java::parse(source, rows);
  if (value.kind == Null)
    return ir::null(target);
  if (value.kind == Number)
    source.notSupported("a Number as the result, without doubleValue() or longValue(),");
  const bool isFieldClass = value.kind == Boolean || (value.kind >= Int && value.kind <= Bytes && value.kind != Float);
  if (isFieldClass && (value.expr->type == declared || (value.kind == Timestamp && declared == Type::Date)))
    return value.expr->type == target ? value.expr
                                      : convert(source.step, value.expr, defaultFormat(source.step, declared), target);
  const std::string message =
      rt::cat("the expression gives a ", value.typeName(), ", but the field is declared as ", typeName(declared));
  source.step.warn(source.where, message);
  return failUnlessNull(value.expr, target, message);
}

void lowerJavaFilter(Step &step) {
  const Rows rows = step.input();
  const std::string text = step.bind(step["condition"].text());
  SourceText source(step, step["condition"], text);
  const java::Value condition = java::parse(source, rows);
  if (condition.kind != java::Kind::Boolean)
    source.where.fail(rt::cat("the condition must be a boolean, not ", condition.typeName()));
  sendTrueAndFalse(step, rows, java::as(java::Kind::Boolean, condition));
}

void lowerFormula(Step &step) { lowerExpressions(step, formulaResult, "Formula001"); }
void lowerJanino(Step &step) { lowerExpressions(step, javaResult, "UJE001"); }

} // namespace

KTRC_STEP("Formula", lowerFormula, Stateless);
KTRC_STEP("Janino", lowerJanino, Stateless);
KTRC_STEP("JavaFilter", lowerJavaFilter, Stateless);

} // namespace ktrc::frontend
