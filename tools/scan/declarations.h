// Reads annotated function declarations with libTooling. runtime/value/function.h gives the rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ktrc::scan {

struct Parameter {
  enum class Role { Value, OptionalValue, Plan, Object, State, Frame, Output };
  Role role;
  /// A name of rt::Type for a value; otherwise the qualified C++ class.
  std::string type;
};

struct Declaration {
  std::string name, qualifiedName, resultType;
  std::vector<Parameter> parameters;
  bool mayBeNull = false, canFail = false, hasEffect = false, writes = false, isInline = false;
};

/// Nothing if the header has errors, which Clang has then reported.
std::optional<std::vector<Declaration>> readDeclarations(const std::string &header,
                                                         const std::vector<std::string> &flags);

} // namespace ktrc::scan
