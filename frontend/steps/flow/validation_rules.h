#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// One test of one field.
struct Rule {
  /// Never null.
  ExprPtr isBroken;
  Rejection rejection;
};

/// The rules of one <validator_field>, in the order in which PDI tries them. If its allowed values come from another
/// step, `listed` is null for a value that is not among them.
std::vector<Rule> readRules(Step &step, Xml validation, const Rows &rows, const ExprPtr &listed);

} // namespace ktrc::frontend
