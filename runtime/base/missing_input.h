#pragma once

#include "runtime/base/error.h"

namespace ktrc::rt {

/// Nothing is wrong with the file, but a variable's value or a query's columns must come from outside.
struct MissingInput : Error {
  using Error::Error;
};

} // namespace ktrc::rt
