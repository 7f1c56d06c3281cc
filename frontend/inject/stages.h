// A template that takes or gives rows is best compiled together with the steps around it, but its metadata may come
// only from a run. Under `ktrc run` the transformation then runs in two stages. The first is the steps that make the
// metadata, and the injecting step, which calls the file again with what it has collected. That compiles the second
// stage: the step and all the others.
//
// The first stage's module has the link `rest`: {step, taps}. Its call is that of template.h, with this `rest`.
#pragma once

#include "frontend/compilation.h"

#include <set>

namespace ktrc::frontend {

/// Those that make the step's metadata. Nothing if they cannot run apart, as another step needs them.
std::optional<std::set<size_t>> metadataSteps(const Transformation &transformation, size_t injecting);
/// Whether anything takes the rows that the step reads from its template.
bool givesRows(const StepNode &injecting, const std::vector<std::string> &taps);

/// The step whose rows are streamed into the template.
std::optional<size_t> streamedStep(const Transformation &transformation, const StepNode &injecting);

/// Leaves the transformation whole unless it needs two stages.
void keepFirstStage(Compilation &compilation, Transformation &transformation);
void keepSecondStage(Compilation &compilation, Transformation &transformation, const rt::Settings &call);

} // namespace ktrc::frontend
