// The state between two tags, as bytes: it can be handed to another thread, and compared with a guess.
#pragma once

#include "runtime/xml/parser/dtd.h"

#include <memory>

namespace ktrc::rt::xml {

struct Snapshot {
  std::string bytes;
  std::shared_ptr<const Dtd> dtd;

  void add(uint64_t number) { bytes.append(reinterpret_cast<const char *>(&number), sizeof number); }
  void add(Text text) {
    add(text.size());
    bytes += text;
  }
  bool operator==(const Snapshot &) const = default;
};

/// Takes from a snapshot's bytes, in the order in which they were added.
class SnapshotReader {
public:
  explicit SnapshotReader(Text bytes) : at_(bytes.data()) {}

  uint64_t number() {
    uint64_t number;
    std::memcpy(&number, at_, sizeof number);
    at_ += sizeof number;
    return number;
  }
  Text text() {
    const size_t size = number();
    at_ += size;
    return {at_ - size, size};
  }

private:
  const char *at_;
};

} // namespace ktrc::rt::xml
