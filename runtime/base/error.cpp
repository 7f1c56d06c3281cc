#include "runtime/base/error.h"

#include <cerrno>
#include <cstring>

namespace ktrc::rt {

Error systemError(std::string_view action, std::string_view path) {
  const char *cause = std::strerror(errno);
  return Error("cannot ", action, " ", quote(path), ": ", cause);
}

} // namespace ktrc::rt
