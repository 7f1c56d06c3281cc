#pragma once

#include "runtime/value/value.h"

namespace ktrc::rt {

/// Text with its cells found, which generated code reads in place.
struct Cells {
  const char *text = nullptr;
  /// The offset and size of each cell, `stride` to a row. A cell of negative size is null.
  const int32_t *starts = nullptr, *sizes = nullptr;
  size_t stride = 0;
  /// For each result of the operator, its cell's position in a row.
  const uint32_t *positions = nullptr;

  std::optional<Text> at(size_t row, size_t position) const {
    const int64_t start = (starts + row * stride)[position], size = (sizes + row * stride)[position];
    return size < 0 ? std::nullopt : std::optional(Text(text + start, size));
  }
};

} // namespace ktrc::rt
