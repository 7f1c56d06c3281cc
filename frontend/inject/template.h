// The called side of metadata injection. Besides the file's name, the call holds:
//
//   inject   {step, file, line, mappings, feeds, reads, drops_rows, writes, runs}: the step that injects, and its
//            place; the template's steps that take its rows and give it theirs, and whether nothing uses those; and
//            whether the result is written, and whether it is run
//   values   for each field that is injected, the list of its texts
//   pending  in place of `values`: why only a run can tell them
//
// A mapping is {step, key, line, is_number}, with a `constant` or with the index of its `values`.
#pragma once

#include "frontend/lowering.h"

namespace ktrc::frontend {

/// What a step hands to its template in a variable, and so not to the compiler, has a name that begins with this.
inline constexpr std::string_view injectedPrefix = "KTRC_INJECTED_";
inline constexpr std::string_view injectedFileVariable = "KTRC_INJECTED_FILE";

/// Replaces the transformation by its injected form, and lowers that. Where the values are pending, it reports what no
/// values could mend, and then throws an rt::MissingInput.
void lowerTemplate(Compilation &compilation, Transformation &transformation, const rt::Settings &call);

/// Lowers the template as a part of the step's own transformation, as if it were a mapping, so that rows pass in and
/// out without being held. False, with nothing done, if it has steps that need a run of their own.
bool inlineTemplate(Step &step, const rt::Settings &call, const std::optional<Rows> &stream);

} // namespace ktrc::frontend
