// How a function of formulas is defined.
#pragma once

#include "frontend/formula/formula.h"

#include <map>

namespace ktrc::frontend::formula {

using enum Type;
using ir::boolean;
using ir::call;
using ir::integer;

struct Invocation {
  const SourceText &source;
  const Values &values;

  ExprPtr as(Type type, size_t index) const { return formula::as(source, type, values[index]); }
  /// The text of an argument that must be known when compiling.
  const std::string &literal(size_t index, std::string_view what) const;
};
using In = const Invocation &;
using Args = const Exprs &;
using Body = std::function<ExprPtr(Args)>;

struct Function {
  size_t fewest, most;
  std::function<Value(In)> lower;
};
using Functions = std::map<std::string_view, Function>;
inline constexpr size_t many = SIZE_MAX;

/// A function that evaluates and converts every argument. The last `optional` may be left out. With `repeats`, the
/// last type serves for any further arguments.
Function strict(std::vector<Type> types, Body body, size_t optional = 0, bool repeats = false);
/// A strict function that is one of the runtime's.
Function direct(std::vector<Type> types, std::string_view function);
inline ExprPtr orOne(Args a, size_t index) { return index < a.size() ? a[index] : integer(1); }

Functions textFunctions();
Functions dateFunctions();

} // namespace ktrc::frontend::formula
