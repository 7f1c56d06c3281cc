#include "frontend/values/dates.h"

namespace ktrc::frontend {

ExprPtr parseDate(const Step &step, ExprPtr, Type, const Format &) {
  step.notSupported(step["name"], "reading a date");
}

ExprPtr formatDate(const Step &step, ExprPtr, const Format &) { step.notSupported(step["name"], "writing a date"); }

} // namespace ktrc::frontend
