#include "frontend/steps/flow/flow.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

static ExprPtr countInField(const Step &step, const Column &field) {
  return ir::blame(failIfNull(valueAs(step, field, Type::Integer), "the number of clones is null"), field.name);
}

static void lowerCloneRow(Step &step) {
  Rows rows = step.input();
  const ExprPtr clones = step["nrcloneinfield"].flag() ? countInField(step, rows[step["nrclonefield"]])
                                                       : integerSetting(step, step["nrclones"], 0);
  const ExprPtr number = repeatEach(step, rows, clones);
  if (step["addcloneflag"].flag())
    step.add(rows, {newFieldName(step, step["cloneflagfield"]), Type::Boolean}, isBelow(ir::integer(0), number));
  if (step["addclonenum"].flag())
    step.add(rows, {newFieldName(step, step["clonenumfield"]), Type::Integer, defaultFormat(step, Type::Integer)},
             number);
  step.output(rows);
}

KTRC_STEP("CloneRow", lowerCloneRow, Stateless);

} // namespace ktrc::frontend
