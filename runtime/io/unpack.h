// Compressed files as streams. Damaged or truncated data is an Error.
#pragma once

#include "runtime/io/input_file.h"

namespace ktrc::rt {

/// All the members, end to end.
std::unique_ptr<ByteStream> gunzip(std::unique_ptr<InputFile> file);
/// The stream format of snappy-java, or one raw block.
std::unique_ptr<ByteStream> unsnappy(std::unique_ptr<InputFile> file);
struct ZipMember {
  bool isFolder() const { return name.ends_with('/') || name.ends_with('\\'); }

  std::string name;
  uint64_t size = 0;
  /// In seconds since 1970.
  int64_t modified = 0;
};

/// Goes through an archive, in its order. As a stream it gives the member that is open.
class ZipReader : public ByteStream {
public:
  static std::unique_ptr<ZipReader> open(const std::string &path);

  virtual std::optional<ZipMember> next() = 0;
  /// The one that `next` last gave.
  virtual void openMember() = 0;
};

/// The named entry, or else the first file in the archive.
std::unique_ptr<ByteStream> unzip(const std::string &path, const std::optional<std::string> &entry);
/// The paths of the files in an archive, in its order.
std::vector<std::string> zipEntries(const std::string &path);

} // namespace ktrc::rt
