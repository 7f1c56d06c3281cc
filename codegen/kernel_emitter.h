#pragma once

#include "codegen/builder.h"
#include "codegen/plan_writer.h"

namespace ktrc::codegen {

/// Each gives the address of an rt::Kernel.
Reg emitKernel(Builder &b, PlanWriter &plan, const ir::Module &module, const Pipelines &pipelines, size_t node);
Reg emitGlobals(Builder &b, PlanWriter &plan, const ir::Module &module);

} // namespace ktrc::codegen
