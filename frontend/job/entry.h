// How to write a job entry. It is lowered as a transformation of one step, which runs each time that the job reaches
// it, with the job's variables as they are then. So it may use expressions, and any operator. It succeeds unless the
// run fails, or an operator changes the result: see runtime/job/entry.h.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

bool registerEntryType(StepType type);
/// Null if the id is unknown.
const StepType *findEntryType(std::string_view id);
std::vector<std::string> entryTypeIds();

/// Emits an operator without inputs or outputs: an rt::Entry.
void perform(Step &entry, std::string name, Settings settings = {});
/// The entry succeeds if the Boolean is true in every row. With `isError`, a failure counts as an error.
void judge(Step &entry, const Rows &rows, ExprPtr isMet, bool isError = false);

/// Sets a flag of the entry's place in the job: `keeps_errors` to see the error count of the entry before, `passes` to
/// run nothing and keep the result, `unconditional` to follow only such hops, or for the start, `repeats`.
void markEntry(Step &entry, std::string_view flag, bool value = true);

} // namespace ktrc::frontend

/// KTRC_ENTRY("PDI_ENTRY_ID", lowerFunction, traits), at namespace scope. Of the traits only ChangesWorld counts.
#define KTRC_ENTRY(...)                                                                                                \
  [[maybe_unused]] static const bool KTRC_REGISTRATION(__COUNTER__) = ::ktrc::frontend::registerEntryType({__VA_ARGS__})
