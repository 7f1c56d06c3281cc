// Joins the maps that one step makes in a row. The code is the same either way; the IR is shorter to read.
#include "ir/passes/passes.h"
#include "ir/passes/uses.h"

namespace ktrc::ir {

static void mergeMaps(std::vector<Op> &ops) {
  std::map<StreamPtr, int> readers = countReaders(ops);
  std::vector<Op> merged;
  for (Op &op : ops) {
    mergeMaps(op.body);
    Op *previous = merged.empty() ? nullptr : &merged.back();
    if (previous && isPlainMap(*previous) && isPlainMap(op) && previous->origin == op.origin &&
        previous->outputs[0].stream == op.inputs[0].stream && readers[op.inputs[0].stream] == 1) {
      previous->assignments.insert(previous->assignments.end(), op.assignments.begin(), op.assignments.end());
      previous->outputs = std::move(op.outputs);
    } else {
      merged.push_back(std::move(op));
    }
  }
  ops = std::move(merged);
}

void mergeMaps(Module &module) { mergeMaps(module.ops); }

} // namespace ktrc::ir
