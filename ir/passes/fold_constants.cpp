// Evaluates what does not depend on the rows, with the runtime's own functions, and forwards constants and copies.
// A call that would fail is left, so that it fails when a row reaches it.
#include "ir/passes/passes.h"
#include "ir/passes/renaming.h"

namespace ktrc::ir {

static bool isAtom(const ExprPtr &expr) { return expr->isConstant() || expr->kind == Expr::Ref; }

static ExprPtr foldCall(const ExprPtr &expr) {
  const Function &function = *expr->function;
  bool allKnown = function.fold, allPure = true, getsNull = false;
  for (size_t i = 0; i < expr->operands.size(); ++i) {
    const Expr &operand = *expr->operands[i];
    allKnown &= operand.isConstant() || operand.kind == Expr::Options;
    allPure &= operand.isPure();
    getsNull |= operand.kind == Expr::Null && function.parameters[i].role == Parameter::Value;
  }
  if (getsNull && allPure)
    return null(expr->type);
  if (!allKnown)
    return expr;

  std::vector<std::string> plans(expr->operands.size());
  std::vector<rt::Value> arguments;
  for (size_t i = 0; i < plans.size(); ++i) {
    if (rt::PlanFactory *makePlan = function.parameters[i].makePlan)
      makePlan(plans[i], expr->operands[i]->settings);
    arguments.push_back(plans[i].empty() ? expr->operands[i]->value() : rt::Value(rt::Text(plans[i])));
  }
  rt::Frame frame;
  rt::Value result;
  const rt::Outcome outcome = function.fold(frame, frame.joined, result, arguments.data());
  if (outcome != rt::Outcome::Value)
    return outcome == rt::Outcome::Null ? null(expr->type) : expr;
  return constant(expr->type, function.is(Function::Writes) ? rt::Value(frame.joined.current()) : result);
}

/// Flattens nested joins, and merges constants that are side by side.
static std::vector<ExprPtr> foldPieces(const std::vector<ExprPtr> &pieces) {
  // A text that is joined to itself again and again would fill the compiler's memory.
  constexpr size_t longestMerged = 1 << 20;
  std::vector<ExprPtr> result;
  for (const ExprPtr &outer : pieces)
    for (const ExprPtr &piece : outer->kind == Expr::Concat ? outer->operands : std::vector{outer}) {
      if (piece->isConstant() && piece->text.empty())
        continue;
      if (piece->isConstant() && !result.empty() && result.back()->isConstant() && result.back()->type == piece->type &&
          result.back()->text.size() < longestMerged)
        result.back() = constant(piece->type, rt::Text(result.back()->text + piece->text));
      else
        result.push_back(piece);
    }
  return result;
}

static ExprPtr fold(const ExprPtr &expr);

static ExprPtr foldNode(const ExprPtr &expr) {
  const std::vector<ExprPtr> &operands = expr->operands;
  const bool firstKnown = !operands.empty() && operands[0]->isConstant();
  const bool firstNull = firstKnown && operands[0]->kind == Expr::Null;
  switch (expr->kind) {
  case Expr::Call:
    return foldCall(expr);
  case Expr::If:
    return firstKnown ? operands[operands[0]->value().boolean() ? 1 : 2] : expr;
  case Expr::IsNull:
    return firstKnown ? boolean(firstNull) : expr;
  case Expr::Coalesce:
    return firstKnown ? operands[firstNull] : expr;
  case Expr::Try:
    return operands[0]->canFail ? expr : operands[0];
  case Expr::Concat: {
    std::vector<ExprPtr> pieces = foldPieces(operands);
    if (pieces.empty() || (pieces.size() == 1 && pieces[0]->isConstant()))
      return constant(expr->type, rt::Text(pieces.empty() ? "" : pieces[0]->text));
    return concat(std::move(pieces), expr->type);
  }
  case Expr::Let:
    return isAtom(operands[0]) ? fold(Renaming{{{expr->field, operands[0]}}}.apply(operands[1])) : expr;
  default:
    return expr;
  }
}

static ExprPtr fold(const ExprPtr &expr) { return rewrite(expr, foldNode); }

/// Folds the value. True if the assignment is then no longer needed.
static bool forward(Assignment &assignment, Renaming &renaming) {
  assignment.value = fold(renaming.apply(assignment.value));
  if (isAtom(assignment.value) && assignment.field)
    renaming.fields[assignment.field] = assignment.value;
  return isAtom(assignment.value);
}

static void foldOps(std::vector<Op> &ops, Renaming &renaming) {
  for (Op &op : ops) {
    Assignments needed;
    for (Assignment &assignment : op.assignments)
      if (!forward(assignment, renaming))
        needed.push_back(assignment);
    op.assignments.clear();
    renaming.apply(op);
    forEachExpr(op, [](ExprPtr &expr) { expr = fold(expr); });
    op.assignments = std::move(needed);
    for (Input &input : op.inputs)
      if (input.renders)
        input.arguments = foldPieces(input.arguments);
    foldOps(op.body, renaming);
  }
}

void foldConstants(Module &module) {
  Renaming renaming;
  std::vector<Global> needed;
  for (Global &global : module.globals)
    if (!forward(global.assignment, renaming))
      needed.push_back(global);
  module.globals = std::move(needed);
  foldOps(module.ops, renaming);
}

} // namespace ktrc::ir
