#include "runtime/plugin/lifecycle.h"

#include "runtime/plugin/glue.h"

#include <cstdio>

namespace ktrc::rt::plugin {
namespace {

std::vector<LifecycleHooks> &enrolled() {
  static std::vector<LifecycleHooks> hooks;
  return hooks;
}

class WholeRun final : public ktrc::Run {
public:
  WholeRun(const std::string &name, const Variables &variables) : name_(name), variables_(variables) {}
  std::string name() const override { return name_; }
  std::optional<std::string> variable(std::string_view name) const override { return variables_.get(name); }

private:
  const std::string &name_;
  const Variables &variables_;
};

template <class Action>
bool succeeds(const char *pluginId, Action action) {
  try {
    return action(), true;
  } catch (...) {
    const std::string place = pluginId ? cat("the Lifecycle plugin ", quote(pluginId), ": ") : "";
    std::fprintf(stderr, "error: %s%s\n", place.c_str(), exceptionMessage().c_str());
    return false;
  }
}

int runFrom(size_t index, const WholeRun &run, const std::function<int()> &body) {
  if (int code = UnexpectedError; index == enrolled().size())
    return succeeds(nullptr, [&] { code = body(); }), code;
  const LifecycleHooks &hooks = enrolled()[index];
  Object instance{};
  if (!succeeds(hooks.id, [&] { instance = hooks.start(run); }))
    return CannotPrepare;
  const int code = runFrom(index + 1, run, body);
  const bool ended = succeeds(hooks.id, [&] { hooks.end(instance.address, run, code); });
  instance.destroy(instance.address);
  return ended || code != Success ? code : UnexpectedError;
}

} // namespace

bool enrol(LifecycleHooks hooks) { return enrolled().push_back(hooks), true; }

int withLifecycle(const Settings &plan, const Inputs &inputs, const std::function<int()> &body) {
  const Variables variables(inputs, nullptr, plan["scopes"].items().front());
  return runFrom(0, WholeRun(plan["name"].text(), variables), body);
}

} // namespace ktrc::rt::plugin
