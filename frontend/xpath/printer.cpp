#include "frontend/xpath/xpath.h"

#include <utility>

namespace ktrc::frontend::xpath {

using rt::cat;

void ignoreDefaultNamespaces(Expr &expr) {
  for (Expr &operand : expr.operands)
    ignoreDefaultNamespaces(operand);
  for (PathStep &step : expr.steps) {
    for (Expr &predicate : step.predicates)
      ignoreDefaultNamespaces(predicate);
    if (step.nodeType.empty() && step.prefix.empty() && !step.name.empty() && step.axis != "attribute" &&
        step.axis != "namespace")
      step.predicates.insert(step.predicates.begin(), parse(cat("name()='", std::exchange(step.name, ""), "'")));
  }
}

static std::string printText(const std::string &text) {
  const char *quote = !text.contains('\'') ? "'" : "\"";
  return cat(quote, text, quote);
}

static std::string printStep(const PathStep &step) {
  std::string text = cat(step.axis, "::");
  if (step.nodeType.empty())
    text += cat(step.prefix, step.prefix.empty() ? "" : ":", step.name.empty() ? "*" : step.name);
  else
    text += cat(step.nodeType, "(", step.name.empty() ? "" : printText(step.name), ")");
  for (const Expr &predicate : step.predicates)
    text += cat("[", print(predicate), "]");
  return text;
}

/// Whether it is a comparison that reads a String or a node as a Number.
static bool comparesAsNumbers(const Expr &operation) {
  const ValueType left = operation.operands[0].type, right = operation.operands[1].type;
  if (left == ValueType::Boolean || right == ValueType::Boolean || (left == ValueType::Number && right == left))
    return false;
  if (operation.text.starts_with('<') || operation.text.starts_with('>'))
    return true;
  return operation.text.ends_with('=') && (left == ValueType::Number || right == ValueType::Number);
}

std::string print(const Expr &expr) {
  std::vector<std::string> parts;
  for (const Expr &operand : expr.operands)
    parts.push_back(print(operand));
  switch (expr.kind) {
  case Expr::Literal:
    if (expr.type == ValueType::String)
      return printText(expr.text);
    // libxml2 reads only short whole numbers exactly.
    return expr.text.size() <= 15 && expr.text.find('.') == expr.text.npos ? expr.text
                                                                           : cat("number('", expr.text, "')");
  case Expr::Variable:
    return "$" + expr.text;
  case Expr::Call:
    return cat(expr.text, "(", rt::join(parts, ", "), ")");
  case Expr::Operation:
    if (parts.size() == 1)
      return cat("(-", parts[0], ")");
    if (comparesAsNumbers(expr))
      return cat("compare-numbers(", parts[0], ", '", expr.text, "', ", parts[1], ")");
    return cat("(", parts[0], " ", expr.text, " ", parts[1], ")");
  case Expr::Filter:
    return cat("(", parts[0], ")[", parts[1], "]");
  case Expr::Path:
    if (expr.steps.empty())
      return "(/)";
    if (!parts.empty())
      parts[0] = cat("(", parts[0], ")");
    for (const PathStep &step : expr.steps)
      parts.push_back(printStep(step));
    return cat(expr.isAbsolute ? "/" : "", rt::join(parts, "/"));
  }
  __builtin_unreachable();
}

} // namespace ktrc::frontend::xpath
