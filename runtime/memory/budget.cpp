#include "runtime/memory/budget.h"

#include "runtime/base/files.h"

#include <algorithm>
#include <unistd.h>

namespace ktrc::rt {

static std::string readIfAllowed(const std::string &path) {
  return access(path.c_str(), R_OK) == 0 ? readFileIfExists(path).value_or("") : "";
}

/// The least of the limits on a control group and its ancestors.
static size_t groupLimit(std::string_view mount, std::string_view group, std::string_view file) {
  const std::optional<int64_t> own = toInteger(trimmed(readIfAllowed(cat(mount, group, "/", file))));
  const size_t limit = own && *own > 0 ? *own : SIZE_MAX, slash = group.rfind('/');
  return slash == group.npos ? limit : std::min(limit, groupLimit(mount, group.substr(0, slash), file));
}

static size_t allowedMemory() {
  size_t allowed = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  const std::string groups = readIfAllowed("/proc/self/cgroup");
  for (std::string_view line : split(groups, '\n')) {
    const std::vector<std::string_view> parts = split(line, ':');
    if (parts.size() == 3 && parts[1].empty())
      allowed = std::min(allowed, groupLimit("/sys/fs/cgroup", parts[2], "memory.max"));
    else if (parts.size() == 3 && parts[1] == "memory")
      allowed = std::min(allowed, groupLimit("/sys/fs/cgroup/memory", parts[2], "memory.limit_in_bytes"));
  }
  return allowed;
}

size_t MemoryBudget::limit() const {
  // Found on first use, so that a run that only streams reads none of these files.
  if (limit_ == 0)
    limit_ = allowedMemory() / 2;
  return limit_;
}

} // namespace ktrc::rt
