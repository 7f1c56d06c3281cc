#include "tools/driver/measure.h"

#include "runtime/base/files.h"
#include "tools/driver/installation.h"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fcntl.h>
#include <ftw.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ktrc::driver {

static double secondsNow() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

static long counter(const std::string &report, std::string_view name) {
  const size_t at = report.find(name);
  return at == report.npos ? 0 : std::atol(report.c_str() + at + name.size());
}

Measurement measure(const std::vector<std::string> &command, std::string_view what) {
  const double start = secondsNow();
  const pid_t child = fork();
  if (child < 0)
    throw rt::systemError("run", command[0]);
  if (child == 0) {
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    try {
      become(command[0], {command.begin() + 1, command.end()});
    } catch (const rt::Error &) {
      _exit(127);
    }
  }
  // The counters of input and output can be read only until the child is reaped.
  siginfo_t ending{};
  waitid(P_PID, child, &ending, WEXITED | WNOWAIT);
  const double seconds = secondsNow() - start;
  const std::string transfers = rt::readFileIfExists(rt::cat("/proc/", child, "/io")).value_or("");
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  if (status != 0)
    throw rt::Error(what, " failed");
  const auto inSeconds = [](timeval time) { return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) / 1e6; };
  return {seconds, inSeconds(usage.ru_utime) + inSeconds(usage.ru_stime), usage.ru_maxrss * 1024,
          counter(transfers, "rchar:"), counter(transfers, "wchar:")};
}

Spread spreadOf(const std::vector<Measurement> &runs, double Measurement::*quantity) {
  std::vector<double> values;
  for (const Measurement &run : runs)
    values.push_back(run.*quantity);
  std::ranges::sort(values);
  return {(values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2, values.front(), values.back()};
}

ScratchFolder::ScratchFolder()
    : path_(rt::cat(std::getenv("TMPDIR") ? std::getenv("TMPDIR") : "/tmp", "/ktrc-XXXXXX")) {
  if (!mkdtemp(path_.data()))
    throw rt::systemError("create", path_);
}

ScratchFolder::~ScratchFolder() {
  constexpr int openFolders = 16;
  nftw(
      path_.c_str(), [](const char *path, const struct stat *, int, FTW *) { return remove(path); }, openFolders,
      FTW_DEPTH | FTW_PHYS);
}

} // namespace ktrc::driver
