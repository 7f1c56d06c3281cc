#include "tools/driver/installation.h"

#include "runtime/base/files.h"

#include <climits>
#include <unistd.h>

namespace ktrc::driver {

std::string libraryFolder() {
  char self[PATH_MAX];
  const ssize_t length = readlink("/proc/self/exe", self, sizeof self);
  if (length < 0)
    throw rt::systemError("read", "/proc/self/exe");
  const std::string folder = rt::parentFolder({self, static_cast<size_t>(length)});
  return folder.ends_with("/bin") ? rt::parentFolder(folder) + "/lib/ktrc" : folder;
}

std::string compilerPath() { return libraryFolder() + "/ktrc-compiler"; }

std::string launcherPath() { return rt::absolutePath(libraryFolder() + "/../../bin/ktrc"); }

void become(const std::string &program, const std::vector<std::string> &arguments) {
  std::vector<const char *> words = {program.c_str()};
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());
  words.push_back(nullptr);
  execv(program.c_str(), const_cast<char *const *>(words.data()));
  throw rt::systemError("run", program);
}

} // namespace ktrc::driver
