#pragma once

#include "frontend/rows.h"

#include <map>

namespace ktrc::frontend {

/// What a mapping step shares with the input and output steps of the file that it calls.
struct MappingCall {
  ir::Op invoke;
  /// By the name of the inner step: the caller's rows for each MappingInput, and its view of each MappingOutput's.
  std::map<std::string, Rows> inputs;
  std::map<std::string, std::vector<Rows>> outputs;
};

} // namespace ktrc::frontend
