#pragma once

#include "runtime/engine/site.h"

#include <functional>

namespace ktrc::rt {

/// Tests a quantity against the setting {is, value, least, most}, whose texts may hold variables, and are turned into
/// quantities by `read`. `is` has PDI's words: equal, different, smaller, smallequal, greater, greaterequal, between,
/// inlist or notinlist. With `needs_width`, it is an Error unless `least` is below `most`.
bool meetsThreshold(double quantity, const Settings &threshold, const Variables &variables,
                    const std::function<double(std::string_view)> &read);

/// As Java's Double.parseDouble.
double readQuantity(std::string_view text);
/// As Java splits at commas, which drops empty items at the end.
std::vector<std::string_view> splitAtCommas(std::string_view list);

} // namespace ktrc::rt
