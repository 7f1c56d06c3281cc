// Running a program and measuring it.
#pragma once

#include <string>
#include <vector>

namespace ktrc::driver {

struct Measurement {
  double seconds = 0, cpuSeconds = 0;
  long peakBytes = 0, bytesRead = 0, bytesWritten = 0;
};

/// Its standard output is discarded. If it fails, the rt::Error calls it `what`.
Measurement measure(const std::vector<std::string> &command, std::string_view what);

struct Spread {
  double median, least, most;
};
Spread spreadOf(const std::vector<Measurement> &runs, double Measurement::*quantity);

/// A new folder that is removed with all that it holds.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ~ScratchFolder();
  const std::string &path() const { return path_; }

private:
  std::string path_;
};

} // namespace ktrc::driver
