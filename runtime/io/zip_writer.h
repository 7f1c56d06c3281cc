// An archive of whole files. For a stream that is packed on many threads, see runtime/output/packer.h.
#pragma once

#include "runtime/io/staged_file.h"
#include "runtime/io/unpack.h"

#include <set>

namespace ktrc::rt {

/// The file at the path changes only when the archive is published.
class ZipWriter {
public:
  /// `level` is zlib's.
  ZipWriter(const std::string &path, int level);
  ZipWriter(const ZipWriter &) = delete;
  ~ZipWriter();

  /// A name that is taken is an Error.
  void addFile(const std::string &name, const std::string &path);
  void addAllOf(const std::string &archive, std::string_view except = {});
  void publish();

private:
  struct Callbacks;

  void add(const ZipMember &member, ByteStream &bytes);
  void check(int status) const;

  const std::string path_;
  const int level_;
  StagedFile file_;
  uint64_t position_ = 0;
  /// Why a write failed, which cannot be thrown through the library.
  std::string failure_;
  void *archive_ = nullptr;
  std::set<std::string> names_;
};

} // namespace ktrc::rt
