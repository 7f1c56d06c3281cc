#pragma once

#include "runtime/value/value.h"

namespace ktrc::rt {

/// Delimited text with its structure found, which generated code reads in place.
struct Cells {
  const char *text = nullptr;
  /// The offset of the delimiter before each cell, `stride` to a row, and of the one after the last cell.
  const int32_t *delimiters = nullptr;
  size_t stride = 0;
  /// For each result of the operator, its cell's position in a row.
  const uint32_t *positions = nullptr;

  /// An empty cell is null.
  std::optional<Text> at(size_t row, size_t position) const {
    const int32_t *before = delimiters + row * stride + position;
    const Text cell(text + before[0] + 1, before[1] - before[0] - 1);
    return cell.empty() ? std::nullopt : std::optional(cell);
  }
};

} // namespace ktrc::rt
