#include "runtime/functions/runs.h"

#include "runtime/engine/site.h"

#include <utility>

namespace ktrc::rt {

static int64_t numberOrOne(const Settings &text, const Site &site) {
  const std::optional<int64_t> number = toInteger(site.variables().expand(text.text()));
  return number && std::in_range<int32_t>(*number) ? *number : 1;
}

RunSequence::RunSequence(const Settings &settings, const Site &site)
    : start(numberOrOne(settings["start"], site)), increment(numberOrOne(settings["increment"], site)) {}

int64_t fn::presortedBatch(Binary key, PresortedBatches &batches) {
  if (batches.takesAnyKey || key.bytes != batches.key) {
    batches.key = key.bytes;
    batches.takesAnyKey = !batches.takesAnyKey;
    batches.number += batches.takesAnyKey;
  }
  return batches.number;
}

} // namespace ktrc::rt
