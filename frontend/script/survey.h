// What can be told about any JavaScript program from its tokens alone, before it is given to the interpreter.
#pragma once

#include "frontend/script/syntax.h"
#include "frontend/step.h"

namespace ktrc::frontend::survey {

struct Token {
  enum Kind : uint8_t { Name, String, Literal, Sign };
  Kind kind;
  /// A String's is without its quotes.
  std::string_view text;
  /// From 1, within the script.
  int line;
};

using script::Names;

class Script {
public:
  /// From the element that holds the text, which may be absent.
  explicit Script(Xml element = {});

  const std::string &text() const { return element_.text(); }
  /// The text in standard JavaScript, line for line: Rhino's `for each` becomes a plain loop. Empty without tokens.
  std::string program() const;
  const std::vector<Token> &tokens() const { return tokens_; }
  /// Whether the name occurs other than as a member.
  bool uses(std::string_view name) const;
  /// Whether it occurs as any name, or as a string.
  bool mentions(std::string_view name) const;
  /// Whether the tokens from `index` on are these names and signs.
  bool reads(size_t index, std::initializer_list<std::string_view> texts) const;
  bool contains(std::initializer_list<std::string_view> texts) const;

  /// Adds the names that the script gives a meaning to.
  void addDefinitions(Names &names) const;
  /// A compile error for bad syntax, and for what the interpreter lacks. With `checksMethods`, also for a call of a
  /// method that nothing has.
  void check(const Names &defined, bool checksMethods, bool inJob = false) const;
  /// For the script that runs on each of the rows. In differences.cpp.
  void warnOfDifferences(const Step &step, const Rows &rows, const Script &start) const;
  /// Reports at a line of the script.
  void report(const Step &step, ir::Diagnostic::Severity severity, int line, std::string message) const;

private:
  bool is(size_t index, std::string_view text) const;
  /// Whether the token is one of the words, which are separated by spaces.
  bool isAny(size_t index, std::string_view words) const;
  bool isVariable(size_t index) const { return tokens_[index].kind == Token::Name && !is(index - 1, "."); }
  bool isWritten(size_t index) const;
  bool endsOperand(size_t index) const;
  ir::Position positionOf(int line) const;
  [[noreturn]] void fail(int line, std::string message, rt::ExitCode code) const;
  /// The nearest bracket before the token that is not closed before it. Beyond the tokens if there is none.
  size_t opener(size_t index, std::string_view open, std::string_view close) const;
  void warn(const Step &step, size_t index, std::string_view fault, std::string_view when = "") const;
  void warnOfWrappedFields(const Step &step, const Rows &rows) const;
  void warnOfLateStatus(const Step &step) const;

  Xml element_;
  std::vector<Token> tokens_;
};

} // namespace ktrc::frontend::survey
