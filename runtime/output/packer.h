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
  /// Stands for the size of `bytes` once they have been moved out to a file.
  uint64_t sizeElsewhere = 0;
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
  /// For zip only: the bytes that end one member and begin another. Only the last may reach beyond 4 GB.
  virtual std::string nextEntry(std::string_view) { return {}; }
};

/// The records after the directory of a zip file, which lies at `offset` and has `size` bytes.
std::string zipEnd(uint64_t entries, uint64_t offset, uint64_t size, bool isLarge);

/// `format` is "gzip", "zip", "snappy" or "hadoop-snappy". `entry` names the first member of a zip file.
std::unique_ptr<Packer> makePacker(std::string_view format, std::string entry);
/// "gzip" or "zip" for files that are packed only because their format says so: a fifth larger, in a third of the time.
std::unique_ptr<Packer> makeQuickPacker(std::string_view format, std::string entry);

} // namespace ktrc::rt
