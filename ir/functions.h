// The table of scalar functions, made at build time from the declarations in runtime/functions.
#pragma once

#include "runtime/value/function.h"

#include <span>

namespace ktrc::ir {

using rt::Type;

struct Parameter {
  enum Role : uint8_t { Value, OptionalValue, Plan, Object, State };
  Role role;
  Type type = Type::Boolean;
  rt::PlanFactory *makePlan = nullptr;

  bool takesValue() const { return role == Value || role == OptionalValue; }
};

struct Function {
  enum Trait : unsigned { MayBeNull = 1, CanFail = 2, HasEffect = 4, Writes = 8 };

  std::string_view name;
  Type result;
  unsigned traits;
  /// The function itself, if the compiler may call it on constants.
  rt::Thunk *fold;
  std::span<const Parameter> parameters;

  bool is(Trait trait) const { return traits & trait; }
};

/// Null if there is none of that name.
const Function *findFunction(std::string_view name);

} // namespace ktrc::ir
