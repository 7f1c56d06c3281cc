#pragma once

#include "codegen/pipelines.h"

namespace ktrc::codegen {

struct Schedule {
  /// The nodes in the order in which the engine visits them.
  std::vector<size_t> order;
  /// For each operator, the nodes that its rows reach within a block, as positions in `order`.
  std::vector<std::vector<size_t>> downstream;
};

/// Orders the nodes so that each operator's inputs arrive one after another. Where a stream splits and rejoins, so that
/// no order will do, it adds a `hold` before the later input.
Schedule schedule(Pipelines &pipelines);

} // namespace ktrc::codegen
