// A cursor over the text of an expression, for the parsers of formulas and of Java.
#pragma once

#include "frontend/step.h"

#include <algorithm>

namespace ktrc::frontend {

class SourceText {
public:
  /// Messages point to `where`. The text must outlive the cursor.
  SourceText(Step &step, Xml where, std::string_view text)
      : step(step), where(where), rest(text), start_(text.data()) {}

  /// What is left, from the next token on.
  std::string_view peek() {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n\f"), rest.size()));
    return rest;
  }
  std::string_view take(size_t count) {
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(taken.size());
    return taken;
  }
  std::string_view takeWhile(bool (*belongs)(char)) {
    size_t count = 0;
    while (count < rest.size() && belongs(rest[count]))
      ++count;
    return take(count);
  }
  /// Digits, with a fraction and an exponent if they follow.
  std::string_view takeNumber() {
    const std::string_view start = peek();
    takeWhile([](char c) { return isDigit(c) || c == '.'; });
    if (rest.starts_with('e') || rest.starts_with('E')) {
      take(rest.find_first_of("+-") == 1 ? 2 : 1);
      takeWhile(isDigit);
    }
    return start.substr(0, start.size() - rest.size());
  }
  bool atNumber() { return !peek().empty() && isDigit(rest[rest.size() > 1 && rest[0] == '.']); }
  bool accept(std::string_view token) { return peek().starts_with(token) && !take(token.size()).empty(); }
  void expect(std::string_view token) {
    if (!accept(token))
      failExpecting(rt::quote(token));
  }
  void expectEnd() {
    if (!peek().empty())
      failExpecting("an operator");
  }
  /// Counts an operand. Passes recurse over expressions, so their size has a limit.
  void countOperand() {
    if (++operands_ > 2000)
      notSupported("an expression with more than 2000 operands");
  }

  [[noreturn]] void failExpecting(std::string_view what) {
    where.fail(rt::cat("expected ", what, peek().empty() ? " at the end" : " before " + rt::quote(rest)));
  }
  [[noreturn]] void notSupported(std::string_view what) const { refuse(rt::cat(what, " is not supported")); }
  /// Says that something is not supported, at the line that the cursor has reached.
  [[noreturn]] void refuse(std::string message) const {
    ir::Position position = where.position();
    if (const auto lines = static_cast<int>(std::count(start_, rest.data(), '\n')))
      position.line += lines, position.column = 1;
    throw ir::CompileError{{ir::Diagnostic::Error, std::move(position), std::move(message), rt::StepUnavailable}};
  }

  static bool isDigit(char c) { return c >= '0' && c <= '9'; }
  static bool isNamePart(char c) {
    return isDigit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' || (c & 0x80) != 0;
  }

  Step &step;
  const Xml where;
  std::string_view rest;

private:
  const char *start_;
  int operands_ = 0;
};

/// The value, or a failure with the message if it is null.
inline ExprPtr required(const ExprPtr &value, std::string_view message) {
  if (value->kind == ir::Expr::Constant)
    return value;
  const ExprPtr null = ir::null(value->type);
  return ir::coalesce(value, ir::ifElse(ir::call("fail", {ir::string(message)}), null, null));
}

} // namespace ktrc::frontend
