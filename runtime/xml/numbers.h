// XPath's numbers, as PDI's engine reads and compares them.
#pragma once

#include "runtime/numbers/decimal.h"

#include <cmath>

namespace ktrc::rt::xml {

inline double numberOf(Text text) { return readJavaNumber(text).value_or(NAN); }

/// `op` is one of XPath's six comparisons.
inline bool compares(double a, std::string_view op, double b) {
  return op == "!=" ? a != b : (a < b && op[0] == '<') || (a > b && op[0] == '>') || (a == b && op.back() == '=');
}

} // namespace ktrc::rt::xml
