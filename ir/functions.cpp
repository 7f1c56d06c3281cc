#include "ir/functions.h"

#include "ir/external_code.h"

namespace ktrc::ir {

extern "C" {
#define FUNCTION(name, result, traits, fold, ...) fold __VA_ARGS__
#define FOLD(thunk) rt::Thunk thunk;
#define NO_FOLD()
#define VALUE(type)
#define OPTIONAL(type)
#define PLAN(factory) rt::PlanFactory factory;
#define OBJECT()
#define STATE()
#include "all_signatures.inc"
}

// The same rows are now read again, with other meanings.
#undef FOLD
#undef NO_FOLD
#undef VALUE
#undef OPTIONAL
#undef PLAN
#undef OBJECT
#undef STATE
#undef FUNCTION
#define FOLD(thunk) thunk
#define NO_FOLD() nullptr
#define VALUE(type) {Parameter::Value, Type::type},
#define OPTIONAL(type) {Parameter::OptionalValue, Type::type},
#define PLAN(factory) {Parameter::Plan, {}, factory},
#define OBJECT() {Parameter::Object},
#define STATE() {Parameter::State},
#define FUNCTION(name, result, traits, fold, ...)                                                                      \
  static constexpr std::initializer_list<Parameter> name##_parameters = {__VA_ARGS__};
#include "all_signatures.inc"

const Function *findFunction(std::string_view name) {
  using enum Function::Trait;
#undef FUNCTION
#define FUNCTION(name, result, traits, fold, ...) {#name, Type::result, traits, fold, name##_parameters},
  static constexpr Function table[] = {
#include "all_signatures.inc"
  };
  for (const Function &function : table)
    if (function.name == name)
      return &function;
  return findExternalFunction(name);
}

} // namespace ktrc::ir
