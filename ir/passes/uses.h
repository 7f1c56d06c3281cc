#pragma once

#include "ir/module.h"

#include <map>

namespace ktrc::ir {

/// How many inputs read each stream.
inline std::map<StreamPtr, int> countReaders(const std::vector<Op> &ops) {
  std::map<StreamPtr, int> readers;
  for (const Op &op : ops)
    for (const Input &input : op.inputs)
      ++readers[input.stream];
  return readers;
}

/// A sink that only adds to its step's counters of rows. It is no operator of the runtime: kernels do the counting.
inline bool isCount(const Op &op) { return op.name == "count" && op.inputs.size() == 1 && op.outputs.empty(); }

inline bool isPlainMap(const Op &op) { return op.kind == Op::Map && op.outputs.size() == 1; }

} // namespace ktrc::ir
