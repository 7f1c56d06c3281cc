#pragma once

#include "runtime/engine/operator.h"
#include "runtime/job/invocation.h"

namespace ktrc::rt {

/// The base of an operator that does a job entry's work, and has no rows. It is built each time the entry is reached.
class Entry : public Operator {
public:
  explicit Entry(const OperatorSetup &setup) : settings(setup.settings), site(setup.site) {}

  /// The entry succeeds unless this changes the result, or throws an Error, which counts as one error.
  virtual void run() = 0;
  void close() final { run(); }

protected:
  Invocation &invocation() const { return site.context().invocation; }
  Job &job() const { return *invocation().job; }
  const Result &previous() const { return *invocation().previous; }
  Result &result() const { return invocation().result; }
  /// A setting, with its variables expanded.
  std::string expanded(std::string_view key) const { return site.variables().expand(settings[key].text()); }

  const Settings &settings;
  const Site &site;
};

} // namespace ktrc::rt
