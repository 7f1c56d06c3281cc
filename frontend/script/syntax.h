// The syntax of JavaScript, without its rarest parts.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace ktrc::frontend::script {

/// Thrown at anything that is left to the interpreter, which also reports the errors in a script.
struct Declined {
  std::string construct;
  int line = 0;
};

using Names = std::set<std::string, std::less<>>;

/// The property that `for each` counts up to. No script can name it.
constexpr std::string_view itemCount = "number of items";

struct Node {
  enum Kind : uint8_t {
    Number,
    String,
    /// `text` is the flags, a slash and the source.
    Pattern,
    Array,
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
    /// The array, then the index.
    Element,
    /// Sets an element: the array, the index and the value.
    Store,
    /// Makes an object of the class `text`, from the children.
    New,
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
    /// Repeats its two children until one of them breaks out. `continue` goes to the second.
    Loop,
    Break,
    Continue,
    Return,
    Throw,
    /// Named `text`: the parameters' Names, then a Block.
    Function,

    // These are never compiled. `text` says what they are.
    /// As a Function, for an expression.
    Closure,
    /// Changes the property or element that is its first child.
    Change,
    /// The Blocks after `try`, `catch` and `finally`.
    Try,
    /// Evaluates its children in order.
    Other,
  };

  Kind kind;
  int line;
  std::string text;
  std::vector<Node> children;
  double number = 0;
};

/// Whether the word is one of those in a list that is separated by spaces.
bool isAmong(std::string_view word, std::string_view words);

/// The names that `var` declares in a program or a function, and a function's parameters.
Names localsOf(const Node &scope);

/// Gives a Block.
Node parse(std::string_view source);

} // namespace ktrc::frontend::script
