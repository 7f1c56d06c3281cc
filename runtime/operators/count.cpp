// `count`: a sink that does nothing, so that a profile shows the rows of a stream. Settings: `role`, for that profile.
#include "runtime/engine/operator.h"

namespace ktrc::rt {
namespace {

struct Count : Operator {
  explicit Count(const OperatorSetup &) {}
};

} // namespace
KTRC_OPERATOR(count, Count)
} // namespace ktrc::rt
