// The interface between the engine and generated code.
#pragma once

#include "runtime/engine/batch.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

class Journal;
class Operator;
struct OperatorSetup;
struct Plan;

struct KernelCall {
  Frame *frame;
  const Batch *input;
  Batch *const *outputs;
  /// The values computed once, when the run starts.
  Value *globals;
  const Object *objects;
  /// How many rows came to this kernel before the batch.
  int64_t rowsBefore;
  /// Added to a row's index to give its position among the rows that the source has just made. Negative if the rows
  /// do not come straight from the source.
  int64_t positionBase;
  /// The rows that have passed each counted stream. The first is the input, which the engine counts.
  int64_t *counts;
  /// On failure: which of the plan's `checks` failed, and the position of the row.
  int64_t failedCheck, failedPosition;
};

/// Runs a fused pipeline over one batch. False if a row failed.
using Kernel = bool(KernelCall &call);
using OperatorFactory = Operator *(const OperatorSetup &setup);

/// A compiled transformation, job or job entry. Codegen lays this out as seven pointers.
struct Program {
  /// Settings in their text form; docs/architecture.md describes them.
  const char *plan;
  Kernel *computeGlobals;
  Kernel *const *kernels;
  OperatorFactory *const *operators;
  ObjectFactory *const *objects;
  /// One for each of the plan's `parts`.
  const Program *const *parts;
  /// Null without logging tables. A weak symbol would not do, as a host runs the plans of its guests.
  Journal *(*openJournal)(const Plan &plan, Journal *outer);
};

} // namespace ktrc::rt
