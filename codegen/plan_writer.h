#pragma once

#include "codegen/schedule.h"

namespace ktrc::codegen {

/// Collects what generated code refers to by number, and writes the description that rt::Plan reads.
class PlanWriter {
public:
  explicit PlanWriter(const ir::Module &module);

  /// A place where the run can fail.
  size_t check(const ir::OriginPtr &origin, const std::string &field);
  /// An object or state that the symbol `factory` builds. Equal objects of one step are shared.
  size_t object(const ir::OriginPtr &origin, const std::string &factory, const ir::Settings &settings, bool isState);
  const std::vector<std::string> &objectFactories() const { return factories_; }

  ir::Settings describe(const Pipelines &pipelines, const Schedule &schedule);

private:
  size_t site(const ir::OriginPtr &origin);
  size_t scope(const ir::ScopePtr &scope) const;

  const ir::Module &module_;
  std::map<ir::OriginPtr, size_t> siteNumbers_;
  std::map<std::string, size_t> sharedObjects_;
  ir::Settings sites_, checks_, objects_;
  std::vector<std::string> factories_;
};

} // namespace ktrc::codegen
