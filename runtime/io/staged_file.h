// The system calls behind OutputFile: bytes kept beside a target until they replace it or join it.
#pragma once

#include "runtime/base/error.h"

#include <utility>

namespace ktrc::rt {

class OwnedDescriptor {
public:
  explicit OwnedDescriptor(int number = -1) : number_(number) {}
  OwnedDescriptor(OwnedDescriptor &&other) noexcept : number_(std::exchange(other.number_, -1)) {}
  OwnedDescriptor &operator=(OwnedDescriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~OwnedDescriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  /// Some file systems report a failed write only now.
  void close(std::string_view pathForErrors);

private:
  int number_;
};

/// The absolute path of the file that writing to `path` would reach, whether or not it exists yet.
std::string followLinks(const std::string &path);
/// Opens a pipe, a device or one of the process's own descriptors, without truncating. Nothing for any other path.
OwnedDescriptor openInPlace(const std::string &path);

/// Has no name until it needs one, so that a killed process leaves nothing behind; and then a hidden one.
class StagedFile {
public:
  explicit StagedFile(std::string target);
  StagedFile(const StagedFile &) = delete;
  ~StagedFile();

  bool isOpen() const { return static_cast<bool>(file_); }
  /// Gives up the descriptor until `reopen`.
  void park();
  void reopen();

  /// May be called on many threads at once.
  void writeAt(uint64_t offset, std::string_view bytes) const;
  void truncate(uint64_t size);
  /// Copies the last `count` bytes of the target to `offset`.
  void copyTailOfTarget(uint64_t count, uint64_t offset);

  /// Becomes the file at `path`, with the target's mode. Whoever may read a program may also run it.
  void renameTo(const std::string &path, bool isProgram = false);
  /// Adds the bytes before `end` to the target under a lock, all or none. They start at `from` unless it is empty.
  void appendToTarget(uint64_t from, uint64_t end);

private:
  template <class Create>
  void takeName(Create create);

  std::string target_, name_;
  OwnedDescriptor file_;
};

} // namespace ktrc::rt
