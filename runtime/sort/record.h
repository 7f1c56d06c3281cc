#pragma once

#include "runtime/value/text_builder.h"

namespace ktrc::rt::sort {

/// A row as a sort stores it, in memory and on disk: this header, the packed fields, the key, and the row's position in
/// the input. Records lie end to end, unaligned.
struct [[gnu::packed, gnu::may_alias]] Record {
  static constexpr size_t positionSize = sizeof(uint64_t);
  /// Bytes that `write` may overwrite after a record.
  static constexpr size_t slack = 128;

  static size_t sizeFor(Text key, Text fields) { return sizeof(Record) + key.size() + positionSize + fields.size(); }

  /// Returns the end of the record.
  static char *write(char *out, Text key, uint64_t position, Text fields) {
    const Record header{static_cast<uint32_t>(key.size()), static_cast<uint32_t>(fields.size())};
    std::memcpy(out, &header, sizeof header);
    out += sizeof header;
    if (fields.size() <= slack && canOverread<slack>(fields.data()))
      std::memcpy(out, fields.data(), slack);
    else
      fields.copy(out, fields.size());
    out = TextBuilder::copyWithSlack(out + fields.size(), key);
    position = __builtin_bswap64(position);
    std::memcpy(out, &position, positionSize);
    return out + positionSize;
  }

  Text bytes() const { return {start(), sizeof(Record) + keySize + positionSize + fieldsSize}; }
  /// With the position, no two keys are equal.
  Text key(bool withPosition) const {
    return {start() + sizeof(Record) + fieldsSize, keySize + (withPosition ? positionSize : 0)};
  }
  /// For an output row, which needs only the address. The record is not read, as it is seldom in the cache.
  Binary handle() const { return {Text(start() + sizeof(Record), start() + sizeof(Record))}; }
  const Record *next() const { return reinterpret_cast<const Record *>(start() + bytes().size()); }
  const char *start() const { return reinterpret_cast<const char *>(this); }

  void prefetch() const {
    constexpr size_t line = 64;
    __builtin_prefetch(start());
    __builtin_prefetch(start() + line);
  }

  uint32_t keySize, fieldsSize;
};

/// Records that lie end to end.
struct Segment {
  const Record *first;
  size_t count;
};

} // namespace ktrc::rt::sort
