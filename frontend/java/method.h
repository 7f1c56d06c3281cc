// How the class library describes a method. Each file of classes lists its overloads, the narrower ones first.
#pragma once

#include "frontend/java/java.h"

namespace ktrc::frontend::java {

using enum Kind;
using ir::call;
using ir::integer;

/// A call whose overload has been chosen. The receiver, if any, is the first argument.
struct Invocation {
  const SourceText &source;
  const Values &values;
  /// Converted to the types of the parameters.
  std::vector<ExprPtr> arguments;

  const ExprPtr &operator[](size_t index) const { return arguments[index]; }
  ExprPtr text(size_t index) const { return textOf(source, values[index]); }
  const std::string &constant(size_t index, std::string_view what) const {
    if (values[index].expr->kind != ir::Expr::Constant)
      source.notSupported(rt::cat(what, " that is not a literal"));
    return values[index].expr->text;
  }
  /// Of the format that is the receiver.
  Format mask() const;
};
using In = const Invocation &;

struct Method {
  /// "length" for a method of the first parameter, or "Math.abs" for a static one.
  std::string_view name;
  std::vector<Kind> parameters;
  Kind result;
  /// A scalar function of the arguments, or else code that lowers the call.
  struct Body {
    Body(const char *function) : function(function) {}
    template <std::invocable<In> Lower>
    Body(Lower lower) : lower(lower) {}
    const char *function = nullptr;
    ExprPtr (*lower)(In) = nullptr;
  } body;
  bool boxed = false;
};

inline constexpr auto itself = [](In in) { return in[0]; };
inline constexpr auto firstAsText = [](In in) { return in.text(0); };
inline constexpr auto compared = [](In in) {
  return order(in.source, in[0]->type == Type::Date ? Date : in.values[0].kind, in[0], in[1]);
};

/// The value of a MathContext.
ExprPtr context(const ExprPtr &precision, const ExprPtr &mode);

std::vector<Method> stringMethods();
std::vector<Method> builderMethods();
std::vector<Method> characterMethods();
std::vector<Method> numberMethods();
std::vector<Method> decimalMethods();
std::vector<Method> dateMethods();

} // namespace ktrc::frontend::java
