// Turns plain Modified JavaScript into expressions. docs/steps/compiled-scripts.md describes the subset.
#pragma once

#include "frontend/script/syntax.h"
#include "frontend/step.h"

namespace ktrc::frontend {

/// The elements that hold a step's scripts. Any may be absent.
struct ScriptTabs {
  explicit ScriptTabs(const Step &step);

  Xml transform, start, end;
  /// The `jsScript` elements without a role.
  std::vector<Xml> others;
};

/// Adds and retypes the columns as the step's fields say. Gives the variable that fills each column, or "".
std::vector<std::string> declareFields(const Step &step, Rows &rows);

/// Emits all the work of a ScriptValueMod step and updates `rows`. If the script is beyond the compiled subset, emits
/// nothing and names the construct.
std::optional<script::Declined> compileScript(Step &step, Rows &rows);

} // namespace ktrc::frontend
