#pragma once

#include "runtime/job/invocation.h"

namespace ktrc::rt {

/// What the Set variables steps of a run have set for the whole process. A template that the run starts later sees
/// them.
struct ProcessVariables {
  static std::shared_ptr<ProcessVariables> of(Invocation &run) { return run.share<ProcessVariables>("variables set"); }

  std::mutex mutex;
  NameValues values;
};

/// The variables of the scope "Java virtual machine". Each file that starts later sees them below its caller's, even
/// where no chain of jobs leads to the one that set them. They last while a job or an executor holds them.
class SystemProperties {
public:
  static std::shared_ptr<SystemProperties> of(Invocation &run) {
    return run.outermost().share<SystemProperties>("system properties");
  }

  void set(const std::string &name, const std::optional<std::string> &value) {
    const std::lock_guard lock(mutex_);
    values_[name] = value;
  }

  void passBelow(const Variables &caller, NameValues &properties) const {
    const std::lock_guard lock(mutex_);
    for (const auto &[name, value] : values_)
      if (value && !caller.get(name))
        properties[name] = *value;
      else
        properties.erase(name);
  }

private:
  mutable std::mutex mutex_;
  std::map<std::string, std::optional<std::string>> values_;
};

} // namespace ktrc::rt
