#pragma once

#include "ir/module.h"

namespace ktrc::ir {

/// The text form, which `parse` reads back.
std::string print(const Module &module);

} // namespace ktrc::ir
