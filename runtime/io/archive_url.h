#pragma once

#include "runtime/io/input_file.h"

namespace ktrc::rt {

/// A place inside an archive, as PDI writes it: `zip:ARCHIVE!/ENTRY` or `gz:FILE!/NAME`. The entry may be left out.
class ArchiveUrl {
public:
  static std::optional<ArchiveUrl> parse(std::string_view name);

  /// The absolute path of the archive.
  const std::string &archive() const { return archive_; }
  /// With an absolute path, and `!/` even at the top.
  std::string text() const { return textOf(entry_); }
  /// The URL of the file that this is, or of each file in the folder that this is.
  std::vector<std::string> files(bool subfolders) const;
  std::unique_ptr<ByteStream> open() const;

private:
  std::string textOf(std::string_view entry) const;

  std::string scheme_, archive_, entry_;
};

} // namespace ktrc::rt
