#pragma once

#include "runtime/engine/site.h"

#include <atomic>
#include <mutex>

namespace ktrc::rt {

/// A temporary file in `java.io.tmpdir`. It has no name, so nothing is left behind however the process ends. It is
/// created by the first write. Any number of threads may use it at once.
class SpillFile {
public:
  struct Extent {
    size_t offset = 0, size = 0;
  };

  explicit SpillFile(const Site &site) : site_(site) {}
  ~SpillFile();

  Extent append(std::string_view bytes);
  void read(Extent extent, char *out) const;
  size_t size() const { return size_; }

private:
  void create();
  [[noreturn]] void fail(std::string_view action) const;

  const Site &site_;
  std::string folder_;
  std::mutex creating_;
  int descriptor_ = -1;
  std::atomic<size_t> size_ = 0;
};

} // namespace ktrc::rt
