#include "runtime/base/files.h"
#include "runtime/job/entry.h"
#include "runtime/job/job.h"
#include "runtime/plugin/glue.h"

#include <chrono>

namespace ktrc::rt::plugin {
namespace {

using Body = bool(const SettingReader &settings, ktrc::Job &job);

class PluginEntry final : public Entry, ktrc::Job {
public:
  PluginEntry(const OperatorSetup &setup, Body *body) : Entry(setup), body_(body) {}

  void run() override {
    try {
      if (!body_({settings["settings"], site}, *this))
        result().fail(0);
    } catch (...) {
      rethrowAsError();
    }
  }

private:
  std::string name() const override { return variable("Internal.Job.Name").value_or(""); }
  std::optional<std::string> variable(std::string_view name) const override {
    return job().variables()->property(name);
  }

  void setVariable(std::string_view name, std::string_view value) override {
    checkUtf8(std::string(name).c_str(), value);
    rt::Job::setVariable(&job(), 1, std::string(name), std::string(value));
  }

  std::vector<std::string> resultFiles() const override {
    std::vector<std::string> paths;
    for (const auto &[path, file] : result().files)
      paths.push_back(path);
    return paths;
  }

  void addResultFile(std::string_view path) override {
    const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
    result().files[absolutePath(localPath(path))] = {.parentOrigin = name(), .origin = site.step(), .time = {now}};
  }

  Body *body_;
};

} // namespace

Operator *makeEntry(const OperatorSetup &setup, Body *run) { return new PluginEntry(setup, run); }

} // namespace ktrc::rt::plugin
