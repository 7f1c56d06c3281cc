#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// A <condition> element, as Filter rows and Join rows have it, over the columns of `rows`. Never null.
ExprPtr readCondition(Step &step, Xml condition, const Rows &rows);

/// The form that PDI 2 wrote: <key> elements under `parent`, of which any may hold.
ExprPtr readKeyConditions(Step &step, Xml parent, const Rows &rows);

/// Routes the rows to the steps that send_true_to and send_false_to name. With neither, those that pass go on.
void sendTrueAndFalse(Step &step, const Rows &rows, ExprPtr condition);

} // namespace ktrc::frontend
