#include "tools/driver/installation.h"

#include "runtime/base/files.h"

#include <unistd.h>

namespace ktrc::driver {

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
