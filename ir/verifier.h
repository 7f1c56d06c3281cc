#pragma once

#include "ir/module.h"

namespace ktrc::ir {

/// Throws a CompileError at the origin of the first operator that breaks a rule of the IR.
void verify(const Module &module);

} // namespace ktrc::ir
