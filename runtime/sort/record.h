#pragma once

#include "runtime/value/text_builder.h"

namespace ktrc::rt::sort {

/// A row as a sort stores it, in memory and on disk: this header, the key, the row's position in the input, and the
/// packed fields. Records lie end to end, unaligned.
struct [[gnu::packed, gnu::may_alias]] Record {
  static constexpr size_t positionSize = sizeof(uint64_t);
  /// Bytes that `write` may overwrite after a record.
  static constexpr size_t slack = 128;

  static size_t sizeFor(Text key, Text fields) { return sizeof(Record) + key.size() + positionSize + fields.size(); }

  /// Returns the end of the record.
  static char *write(char *out, Text key, uint64_t position, Text fields) {
    const Record header{static_cast<uint32_t>(key.size()), static_cast<uint32_t>(fields.size())};
    std::memcpy(out, &header, sizeof header);
    out = TextBuilder::copyWithSlack(out + sizeof header, key);
    position = __builtin_bswap64(position);
    std::memcpy(out, &position, positionSize);
    out += positionSize;
    if (fields.size() <= slack && canOverread<slack>(fields.data()))
      std::memcpy(out, fields.data(), slack);
    else
      fields.copy(out, fields.size());
    return out + fields.size();
  }

  Text bytes() const { return {start(), sizeof(Record) + keySize + positionSize + fieldsSize}; }
  /// With the position, no two keys are equal.
  Text key(bool withPosition) const { return {start() + sizeof(Record), keySize + (withPosition ? positionSize : 0)}; }
  Binary fields() const { return {{start() + sizeof(Record) + keySize + positionSize, fieldsSize}}; }
  const Record *next() const { return reinterpret_cast<const Record *>(start() + bytes().size()); }
  const char *start() const { return reinterpret_cast<const char *>(this); }

  uint32_t keySize, fieldsSize;
};

/// Records that lie end to end.
struct Segment {
  const Record *first;
  size_t count;
};

} // namespace ktrc::rt::sort
