#include "runtime/job/job.h"

#include "runtime/base/files.h"
#include "runtime/base/properties.h"
#include "runtime/job/process_variables.h"
#include "runtime/simd/utf8.h"

namespace ktrc::rt {

Job::Job(const Inputs &inputs, const Settings &scope, Job *parent)
    : parent_(parent), variables_(std::make_shared<Inputs>(NameValues(), Variables(inputs, nullptr, scope).all())) {
  for (const std::string &name : scope["define"].keys())
    if (scope["define"][name]["from"].text() == "parameter") {
      parameters_[name] = variables_->properties.at(name);
      if (!inputs.parameter(name).value_or("").empty())
        givenParameters_[name] = parameters_[name];
    }
}

std::shared_ptr<const Inputs> Job::variables() const {
  const std::lock_guard lock(mutex_);
  return variables_;
}

void Job::noteOutcome(std::string_view entry, bool succeeded) {
  constexpr size_t most = 100;
  const std::lock_guard lock(mutex_);
  if (history_.size() == most)
    history_.pop_front();
  history_.push_back({entry, succeeded, time(nullptr)});
}

std::deque<Job::Outcome> Job::history() const {
  const std::lock_guard lock(mutex_);
  return history_;
}

void Job::setVariable(Job *job, int reach, const std::string &name, const std::optional<std::string> &value) {
  for (int level = 0; level < reach || (reach <= everyJob && job); ++level, job = job->parent_) {
    if (!job)
      throw Error("cannot set the variable ", quote(name), " in the ", level == 0 ? "parent" : "grandparent",
                  " job, as there is none");
    const std::lock_guard lock(job->mutex_);
    auto changed = std::make_shared<Inputs>(*job->variables_);
    if (value)
      changed->properties[name] = *value;
    else
      changed->properties.erase(name);
    job->variables_ = std::move(changed);
  }
}

void assignVariables(const Settings &settings, Job &job, SystemProperties *properties) {
  // Each assignment sees those before it.
  const auto expand = [&](const std::string &text) { return Variables(*job.variables()).expand(text); };
  const auto assign = [&](std::string name, std::optional<std::string> value, const Settings &reach) {
    if (settings["expands"].flag()) {
      name = expand(name);
      value = value.transform(expand);
    }
    if (properties && reach.integer() == Job::wholeProcess)
      properties->set(name, value);
    Job::setVariable(&job, static_cast<int>(reach.integer()), name, value);
  };
  if (const std::string file = expand(settings["file"].text()); !file.empty()) {
    const std::string bytes = readFile(localPath(file));
    for (const auto &[name, value] : parseProperties(bytes, simd::isValidUtf8(bytes)))
      assign(name, value, settings["file_reach"]);
  }
  for (const Settings &variable : settings["variables"].items()) {
    const Settings &value = variable["value"];
    assign(variable["name"].text(), value.isMissing() ? std::nullopt : std::optional(value.text()), variable["reach"]);
  }
}

} // namespace ktrc::rt
