// A row of Values as relocatable bytes. Each value has a 32-bit extent, negative for null, and then a view's bytes or
// another type's word.
#pragma once

#include "runtime/base/error.h"
#include "runtime/value/text_builder.h"

#include <array>
#include <span>

namespace ktrc::rt {

inline void encodeRow(TextBuilder &out, std::span<const Type> types, const Value *row) {
  for (Type type : types) {
    const auto [word, extent] = std::bit_cast<std::array<int64_t, 2>>(*row);
    const Text bytes = isView(type) ? row->textOrEmpty() : Text(reinterpret_cast<const char *>(&word), sizeof word);
    if (extent > INT32_MAX) [[unlikely]]
      throw Error("a value of ", extent, " bytes is too large to keep");
    const auto prefix = static_cast<int32_t>(extent);
    char *start = out.reserve(sizeof prefix + bytes.size());
    std::memcpy(start, &prefix, sizeof prefix);
    out.advanceTo(TextBuilder::copyWithSlack(start + sizeof prefix, bytes));
    ++row;
  }
}

/// Reads the value at `bytes`, and moves past it. A view points into the bytes.
inline Value decodeValue(Type type, const char *&bytes) {
  int32_t extent;
  std::memcpy(&extent, bytes, sizeof extent);
  bytes += sizeof extent;
  auto word = reinterpret_cast<int64_t>(bytes);
  if (isView(type)) {
    bytes += std::max(extent, 0);
  } else {
    std::memcpy(&word, bytes, sizeof word);
    bytes += sizeof word;
  }
  return std::bit_cast<Value>(std::array<int64_t, 2>{word, extent});
}

/// Gives the end of the row's bytes.
inline const char *decodeRow(const char *bytes, std::span<const Type> types, Value *row) {
  for (Type type : types)
    *row++ = decodeValue(type, bytes);
  return bytes;
}

} // namespace ktrc::rt
