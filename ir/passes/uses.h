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

inline bool isPlainMap(const Op &op) { return op.kind == Op::Map && op.outputs.size() == 1; }

} // namespace ktrc::ir
