// Turns plain Modified JavaScript into expressions. docs/steps/compiled-scripts.md describes the subset.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// Adds and retypes the columns as the step's fields say. Gives the variable that fills each column, or "".
std::vector<std::string> declareFields(const Step &step, Rows &rows);

/// Emits all the work of a ScriptValueMod step and updates `rows`. If the script is beyond the compiled subset, emits
/// nothing and names the construct in `whyNot`.
bool compileScript(Step &step, Rows &rows, std::string &whyNot);

} // namespace ktrc::frontend
