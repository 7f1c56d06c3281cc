#pragma once

#include "frontend/lowering.h"

namespace ktrc::frontend {

/// Follows a compilation step by step, in all that it calls too, for the commands that inspect a file.
class StepObserver {
public:
  virtual ~StepObserver() = default;

  /// A step that is not wanted is left out, and gives no rows.
  virtual bool wants(const Lowering &, size_t /*step*/) { return true; }
  /// After each wanted step, even one that failed. The steps of a mapping come before the step that calls it.
  virtual void lowered(Lowering &lowering, size_t step) = 0;
  /// Before `part` lowers what an entry or an executor in `file` runs. `caller` is such as "entry 'Load'".
  virtual void calls(const std::string & /*file*/, const std::string & /*caller*/, const Settings & /*call*/,
                     const Compilation & /*part*/) {}
};

} // namespace ktrc::frontend
