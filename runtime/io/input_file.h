#pragma once

#include "runtime/base/error.h"

#include <memory>

namespace ktrc::rt {

enum class Compression : uint8_t { None, GZip, Zip, Snappy };

/// Bytes in sequence.
class ByteStream {
public:
  virtual ~ByteStream() = default;

  /// Reads at least one byte, except at the end.
  virtual size_t readSome(char *buffer, size_t size) = 0;
  /// Fills the buffer, except at the end.
  size_t read(char *buffer, size_t size);
  std::string readAll();
};

/// A file that a step reads. Every failure is an Error that names it.
class InputFile final : public ByteStream {
public:
  /// The name is a path, or a URL: `file:`, `gz:FILE` or `zip:ARCHIVE!/ENTRY`. The compression is undone after that.
  explicit InputFile(std::string_view name, Compression compression = Compression::None);
  InputFile(const InputFile &) = delete;
  ~InputFile() override;

  /// For messages.
  const std::string &name() const { return name_; }
  size_t readSome(char *buffer, size_t size) override;

  /// Whether it is a plain file, so that `size` and `readAt` work. A pipe or a compressed file is not.
  bool isSeekable() const { return size_ >= 0; }
  /// As it was when opened.
  int64_t size() const { return size_; }
  /// Fills the buffer, except at the end. Many threads may call it at once, and it does not affect `read`.
  size_t readAt(int64_t offset, char *buffer, size_t size) const;

private:
  std::string name_;
  int descriptor_ = -1;
  int64_t size_ = -1;
  std::unique_ptr<ByteStream> unpacked_;
};

} // namespace ktrc::rt
