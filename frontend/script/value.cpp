#include "frontend/script/value.h"

namespace ktrc::frontend::script {

std::optional<int64_t> Value::literalWithin(int64_t low, int64_t high) const {
  for (int64_t candidate = low; candidate <= high && isLiteral(Number); ++candidate)
    if (expr->scalar.number() == static_cast<double>(candidate))
      return candidate;
  return std::nullopt;
}

ExprPtr Value::isNullOrUndefined() const { return nullable && expr ? ir::isNull(expr) : ir::boolean(isNullish()); }
ExprPtr Value::isUndefined() const { return undefinedIf ? undefinedIf : ir::boolean(kind == Undefined); }

Value Value::asPrimitive() const {
  Value result = *this;
  result.kind = kind == JavaString ? String : kind;
  return result;
}

Value Value::present() const {
  Value result = *this;
  result.nullable = false, result.undefinedIf = nullptr;
  return result;
}

Value Value::absent() const { return isNullish() ? *this : Value{Null, nullptr, true, false, undefinedIf}; }

std::vector<ExprPtr *> Value::parts() {
  std::vector<ExprPtr *> found;
  if (expr && kind != Pattern)
    found.push_back(&expr);
  if (undefinedIf)
    found.push_back(&undefinedIf);
  return found;
}

static bool isTrue(const ExprPtr &constant) {
  return constant->kind == ir::Expr::Constant && constant->scalar.boolean();
}

ExprPtr choose(const ExprPtr &condition, ExprPtr then, ExprPtr otherwise) {
  if (condition->isConstant() || then == otherwise)
    return isTrue(condition) ? then : otherwise;
  return ir::ifElse(condition, std::move(then), std::move(otherwise));
}

ExprPtr negation(const ExprPtr &condition) {
  return condition->kind == ir::Expr::Constant ? ir::boolean(!isTrue(condition)) : ir::logicalNot(condition);
}

Value::Kind commonElement(Value::Kind a, Value::Kind b) {
  return a == b || b == Value::Undefined ? a : a == Value::Undefined ? b : Value::Mixed;
}

} // namespace ktrc::frontend::script
