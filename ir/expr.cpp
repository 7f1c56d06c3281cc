#include "ir/expr.h"

#include <algorithm>

namespace ktrc::ir {

using rt::Error;

static ExprPtr finish(Expr expr) {
  expr.canFail = expr.function && expr.function->is(Function::CanFail);
  expr.hasEffect = expr.function && expr.function->is(Function::HasEffect);
  expr.hasState = false;
  if (expr.function)
    for (const Parameter &parameter : expr.function->parameters)
      expr.hasState |= parameter.role == Parameter::State;
  for (const ExprPtr &operand : expr.operands) {
    expr.canFail |= operand->canFail;
    expr.hasEffect |= operand->hasEffect;
    expr.hasState |= operand->hasState;
  }
  expr.hasEffect |= expr.hasState;
  if (expr.kind == Expr::Try)
    expr.canFail &= expr.operands[1]->canFail;
  return std::make_shared<const Expr>(std::move(expr));
}

static Type typeOf(const ExprPtr &expr, std::string_view where) {
  if (expr->kind == Expr::Options)
    throw Error(where, " must be a value, not settings");
  return expr->type;
}

static void expectType(const ExprPtr &expr, Type type, std::string_view where) {
  if (typeOf(expr, where) != type)
    throw Error(where, " must be ", typeName(type), ", not ", typeName(expr->type));
}

FieldPtr newField(std::string name, Type type) { return std::make_shared<const Field>(Field{std::move(name), type}); }

ExprPtr null(Type type) { return finish({Expr::Null, type}); }

ExprPtr constant(Type type, rt::Value value) {
  if (value.isNull())
    return null(type);
  return finish(isView(type) ? Expr{.kind = Expr::Constant, .type = type, .text = std::string(value.text())}
                             : Expr{.kind = Expr::Constant, .type = type, .scalar = value});
}

ExprPtr boolean(bool value) { return constant(Type::Boolean, value); }
ExprPtr integer(int64_t value) { return constant(Type::Integer, value); }
ExprPtr number(double value) { return constant(Type::Number, value); }
ExprPtr string(std::string_view value) { return constant(Type::String, value); }
ExprPtr ref(FieldPtr field) { return finish({Expr::Ref, field->type, {}, std::move(field)}); }

ExprPtr options(Settings settings) {
  return finish({.kind = Expr::Options, .type = Type::Binary, .settings = std::move(settings)});
}

ExprPtr call(std::string_view name, std::vector<ExprPtr> arguments) {
  const Function *function = findFunction(name);
  if (!function)
    throw Error("there is no function ", rt::quote(name));
  if (arguments.size() != function->parameters.size())
    throw Error(name, " takes ", function->parameters.size(), " arguments, not ", arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Parameter &parameter = function->parameters[i];
    const std::string where = rt::cat("argument ", i + 1, " of ", name);
    if (parameter.takesValue())
      expectType(arguments[i], parameter.type, where);
    else if (arguments[i]->kind != Expr::Options)
      throw Error(where, " must be settings");
    else if (std::string plan; parameter.makePlan)
      parameter.makePlan(plan, arguments[i]->settings);
  }
  return finish({Expr::Call, function->result, std::move(arguments), nullptr, function});
}

ExprPtr ifElse(ExprPtr condition, ExprPtr then, ExprPtr otherwise) {
  expectType(condition, Type::Boolean, "a condition");
  expectType(otherwise, typeOf(then, "a branch"), "the else branch");
  return finish({Expr::If, then->type, {std::move(condition), std::move(then), std::move(otherwise)}});
}

ExprPtr isNull(ExprPtr value) {
  typeOf(value, "the operand of is_null");
  return finish({Expr::IsNull, Type::Boolean, {std::move(value)}});
}

ExprPtr coalesce(ExprPtr value, ExprPtr fallback) {
  expectType(fallback, typeOf(value, "an operand of coalesce"), "the fallback of coalesce");
  return finish({Expr::Coalesce, value->type, {std::move(value), std::move(fallback)}});
}

ExprPtr attempt(ExprPtr value, ExprPtr fallback) {
  expectType(fallback, typeOf(value, "an operand of try"), "the fallback of try");
  return finish({Expr::Try, value->type, {std::move(value), std::move(fallback)}});
}

ExprPtr concat(std::vector<ExprPtr> pieces, Type type) {
  for (const ExprPtr &piece : pieces)
    if (typeOf(piece, "a piece") != type)
      expectType(piece, Type::String, "a piece to join");
  return finish({Expr::Concat, type, std::move(pieces)});
}

ExprPtr let(FieldPtr field, ExprPtr value, ExprPtr body) {
  expectType(value, field->type, "the value of let");
  return finish({Expr::Let, typeOf(body, "the body of let"), {std::move(value), std::move(body)}, std::move(field)});
}

std::vector<Type> typesOf(const std::vector<ExprPtr> &values) {
  std::vector<Type> types;
  for (const ExprPtr &value : values)
    types.push_back(typeOf(value, "an operand"));
  return types;
}

ExprPtr loop(std::vector<FieldPtr> variables, std::vector<ExprPtr> initial, ExprPtr body) {
  if (!std::ranges::equal(variables, typesOf(initial), {}, &Field::type))
    throw Error("a loop needs one first value for each variable, of its type");
  const Type type = typeOf(body, "the body of a loop");
  initial.push_back(std::move(body));
  return finish({.kind = Expr::Loop, .type = type, .operands = std::move(initial), .variables = std::move(variables)});
}

ExprPtr next(Type type, std::vector<ExprPtr> values) {
  std::vector<Type> layout = typesOf(values);
  return finish({.kind = Expr::Next, .type = type, .operands = std::move(values), .layout = std::move(layout)});
}

ExprPtr record(std::vector<ExprPtr> values) {
  std::vector<Type> layout = typesOf(values);
  return finish(
      {.kind = Expr::Record, .type = Type::Binary, .operands = std::move(values), .layout = std::move(layout)});
}

ExprPtr element(ExprPtr record, size_t index, std::vector<Type> layout) {
  expectType(record, Type::Binary, "a record");
  if (index >= layout.size())
    throw Error("the record has no element ", index);
  const Type type = layout[index];
  return finish({.kind = Expr::Element,
                 .type = type,
                 .operands = {std::move(record)},
                 .scalar = static_cast<int64_t>(index),
                 .layout = std::move(layout)});
}

ExprPtr with(const ExprPtr &value, const std::function<ExprPtr(const ExprPtr &)> &body) {
  if (value->isConstant() || value->kind == Expr::Ref)
    return body(value);
  const FieldPtr field = newField("it", value->type);
  // `body` may assign to what `value` refers to.
  ExprPtr bound = value;
  return let(field, std::move(bound), body(ref(field)));
}

ExprPtr logicalAnd(ExprPtr a, ExprPtr b) { return ifElse(std::move(a), std::move(b), boolean(false)); }
ExprPtr logicalOr(ExprPtr a, ExprPtr b) { return ifElse(std::move(a), boolean(true), std::move(b)); }
ExprPtr logicalNot(ExprPtr value) { return call("logical_not", {std::move(value)}); }

ExprPtr blame(const ExprPtr &expr, std::string_view field) {
  return rewrite(expr, [&](const ExprPtr &node) {
    if (node->kind != Expr::Call || !node->function->is(Function::CanFail) || !node->text.empty())
      return node;
    Expr named = *node;
    named.text = field;
    return finish(std::move(named));
  });
}

ExprPtr rewrite(const ExprPtr &expr, const std::function<ExprPtr(const ExprPtr &)> &change) {
  std::vector<ExprPtr> operands;
  for (const ExprPtr &operand : expr->operands)
    operands.push_back(rewrite(operand, change));
  if (operands == expr->operands)
    return change(expr);
  Expr copy = *expr;
  copy.operands = std::move(operands);
  return change(finish(std::move(copy)));
}

void forEachUse(const Expr &expr, const std::function<void(const FieldPtr &)> &use) {
  if (expr.kind == Expr::Ref) {
    use(expr.field);
  } else if (expr.kind == Expr::Let || expr.kind == Expr::Loop) {
    for (size_t i = 0; i + 1 < expr.operands.size(); ++i)
      forEachUse(*expr.operands[i], use);
    forEachUse(*expr.operands.back(), [&](const FieldPtr &field) {
      if (field != expr.field && !std::ranges::contains(expr.variables, field))
        use(field);
    });
  } else {
    for (const ExprPtr &operand : expr.operands)
      forEachUse(*operand, use);
  }
}

} // namespace ktrc::ir
