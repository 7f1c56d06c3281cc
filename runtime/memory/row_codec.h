// A row of Values as relocatable bytes. Each value has a 32-bit extent, negative for null, and then a view's bytes or
// another type's word.
#pragma once

#include "runtime/base/error.h"
#include "runtime/value/text_builder.h"

#include <array>
#include <span>

namespace ktrc::rt {

[[noreturn, gnu::cold, gnu::noinline]] inline void refuseHugeValue(int64_t size) {
  throw Error("a value of ", size, " bytes is too large to keep");
}

inline void encodeRow(TextBuilder &out, std::span<const Type> types, const Value *row) {
  for (Type type : types) {
    const Value value = *row++;
    const auto [word, extent] = std::bit_cast<std::array<int64_t, 2>>(value);
    if (extent > INT32_MAX)
      refuseHugeValue(extent);
    const auto prefix = static_cast<int32_t>(extent);
    char *bytes = out.reserve(sizeof prefix + sizeof word + (isView(type) ? value.textOrEmpty().size() : 0));
    std::memcpy(bytes, &prefix, sizeof prefix);
    bytes += sizeof prefix;
    std::memcpy(bytes, &word, sizeof word);
    out.advanceTo(isView(type) ? TextBuilder::copyWithSlack(bytes, value.textOrEmpty()) : bytes + sizeof word);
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

/// The view at `bytes`, which must not be null. The next value starts at its end.
inline Text decodeBytes(const char *bytes) {
  uint32_t size;
  std::memcpy(&size, bytes, sizeof size);
  return {bytes + sizeof size, size};
}

/// Gives the end of the row's bytes.
inline const char *decodeRow(const char *bytes, std::span<const Type> types, Value *row) {
  for (Type type : types)
    *row++ = decodeValue(type, bytes);
  return bytes;
}

} // namespace ktrc::rt
