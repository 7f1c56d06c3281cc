// Moves each count of rows to the earliest streams that have those rows. Counts then keep no work alive and hold no
// filter back, and most come to rest on an operator's output, where the size of a batch tells them for nothing.
#include "ir/passes/passes.h"
#include "ir/passes/uses.h"

namespace ktrc::ir {

static void hoistCounts(std::vector<Op> &ops) {
  std::map<StreamPtr, std::vector<StreamPtr>> sameRows;
  const auto earliest = [&](const StreamPtr &stream) {
    const auto found = sameRows.find(stream);
    return found == sameRows.end() ? std::vector{stream} : found->second;
  };
  std::vector<Op> done;
  for (Op &op : ops) {
    hoistCounts(op.body);
    if (isCount(op)) {
      for (const StreamPtr &stream : earliest(op.inputs[0].stream))
        done.emplace_back(op).inputs[0].stream = stream;
      continue;
    }
    // Streams that split and rejoin again and again would double at each union.
    constexpr size_t mostStreams = 8;
    if (isPlainMap(op) || op.kind == Op::Number || op.kind == Op::Union) {
      std::vector<StreamPtr> streams;
      for (const Input &input : op.inputs)
        for (const StreamPtr &stream : earliest(input.stream))
          streams.push_back(stream);
      if (streams.size() <= mostStreams)
        sameRows[op.outputs[0].stream] = std::move(streams);
    }
    done.push_back(std::move(op));
  }
  ops = std::move(done);
}

void hoistCounts(Module &module) { hoistCounts(module.ops); }

} // namespace ktrc::ir
