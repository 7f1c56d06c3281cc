// The syntax of the part of JavaScript that is compiled.
#pragma once

#include <string>
#include <vector>

namespace ktrc::frontend::script {

/// Thrown at anything that is left to the interpreter, which also reports the errors in a script.
struct Declined {
  std::string construct;
  int line = 0;
};

struct Node {
  enum Kind : uint8_t {
    Number,
    String,
    /// Also `true`, `false` and `null`.
    Name,
    /// The operator is `text`.
    Unary,
    Binary,
    Conditional,
    /// Sets the variable `text`.
    Assign,
    /// The first child's value, taken before the second is evaluated.
    Postfix,
    /// The property `text` of the child.
    Member,
    /// What is called, then the arguments.
    Call,

    Block,
    /// Declares `text`, with an Assign or no child.
    Var,
    If,
    /// The subject, then the clauses.
    Switch,
    /// A Block, then the value to match, which the default lacks.
    Clause,
    Break,
    Return,
    Throw,
    /// Named `text`: the parameters' Names, then a Block.
    Function,
  };

  Kind kind;
  int line;
  std::string text;
  std::vector<Node> children;
  double number = 0;
};

/// Gives a Block.
Node parse(std::string_view source);

} // namespace ktrc::frontend::script
