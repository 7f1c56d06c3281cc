#pragma once

#include "runtime/json/document.h"
#include "runtime/json/path.h"

namespace ktrc::rt::json {

/// Appends what the path selects. With `leafToNull`, an object that lacks the path's last name gives a null.
void select(const Path &path, Element root, bool leafToNull, std::vector<Found> &out);

} // namespace ktrc::rt::json
