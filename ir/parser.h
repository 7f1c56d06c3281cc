#pragma once

#include "ir/module.h"

namespace ktrc::ir {

/// Reads what `print` writes. Throws a CompileError. The result is not yet verified.
Module parse(const std::string &path, std::string_view text);

} // namespace ktrc::ir
