// XPath 1.0, with the functions that PDI's engine adds, as a checked syntax tree.
#pragma once

#include "runtime/base/settings.h"

namespace ktrc::frontend::xpath {

enum class ValueType : uint8_t { Nodes, String, Number, Boolean };

struct Expr;

struct PathStep {
  std::string axis;
  /// "node", "text", "comment" or "processing-instruction", or empty for a test of the name.
  std::string nodeType;
  /// An empty name is `*`. For a processing instruction it is the target.
  std::string prefix, name;
  std::vector<Expr> predicates;
};

struct Expr {
  enum Kind : uint8_t {
    /// A String or a Number, in `text`.
    Literal,
    Variable,
    /// The function that `text` names. Its operands are converted to the types that it takes.
    Call,
    /// The operator in `text`, with two operands, or one for `-`.
    Operation,
    /// The nodes of the first operand for which the second, a predicate, holds.
    Filter,
    /// `steps`, from the operand if there is one, or else from the root or the context node.
    Path,
  };

  Kind kind;
  ValueType type;
  std::string text;
  std::vector<Expr> operands;
  std::vector<PathStep> steps;
  bool isAbsolute = false;

  bool is(Kind wanted, std::string_view name) const { return kind == wanted && text == name; }
};

/// Throws rt::Error. The path may use only the given variables, which are Strings.
Expr parse(std::string_view text, const std::vector<std::string> &variables = {});

/// Turns each test of an element's name without a prefix into `*[name()='x']`, which holds in any default namespace.
void ignoreDefaultNamespaces(Expr &expr);

/// The text for the `query_xml` operator. Every conversion to or from a Number in it is a call of a function.
std::string print(const Expr &expr);

/// The settings of rt::xml::Paths, if all the paths can be followed in one pass. `prune` has the names in the prune
/// path.
std::optional<rt::Settings> planOnePass(const Expr &loop, const std::vector<Expr> &fields,
                                        const std::vector<std::string> &prune, bool namespaceAware);

} // namespace ktrc::frontend::xpath
