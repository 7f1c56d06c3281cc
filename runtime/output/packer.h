// Compressed formats whose streams can be made from pieces that are packed independently, and so in parallel.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace ktrc::rt {

struct PackedPiece {
  std::string bytes;
  uint64_t plainSize = 0;
  uint32_t checksum = 0;
};

/// One compressed stream.
class Packer {
public:
  virtual ~Packer() = default;

  /// May be called on many threads at once.
  virtual PackedPiece pack(std::string_view plain, bool isLast) const = 0;

  // The stream is the head, the pieces in the order in which they are counted, and the tail.
  virtual std::string head() = 0;
  virtual void count(const PackedPiece &) {}
  virtual std::string tail() { return {}; }
};

/// `format` is "gzip", "zip", "snappy" or "hadoop-snappy". `entry` names the one member of a zip file.
std::unique_ptr<Packer> makePacker(std::string_view format, std::string entry);

} // namespace ktrc::rt
