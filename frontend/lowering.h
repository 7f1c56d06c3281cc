#pragma once

#include "frontend/compilation.h"
#include "frontend/partitioning.h"

namespace ktrc::frontend {

struct MappingCall;

/// Lowers one transformation, step by step and copy by copy. A mapping has a Lowering of its own for each call.
class Lowering {
public:
  struct Caller {
    const Lowering &lowering;
    std::string step;
    MappingCall &mapping;
    /// Those around the calling step.
    ir::ScopePtr scope;
    const rt::Variables &variables;
  };

  /// `scope` describes the variables, and the operators go to `ops`.
  Lowering(Compilation &compilation, const Transformation &transformation, Settings scope, std::vector<ir::Op> &ops,
           const Caller *caller);

  /// False if a step had an error, which has then been reported.
  bool lower();

  int copies(size_t step) const { return steps_[step].copies; }
  const Partitioning &partitioning(size_t step) const { return steps_[step].partitioning; }
  ir::OriginPtr origin(size_t step, int copy) const;
  /// The transformation's, with those of the copy's partition if it has one.
  const rt::Variables &variablesOf(size_t step, int copy) const;
  /// The rows on their way along a hop, to one copy of its target.
  std::vector<Rows> &inbox(size_t from, size_t to, int copy) { return inboxes_[{from, to, copy}]; }
  /// All that the step's copies have sent on, error rows apart.
  std::vector<Rows> &sent(size_t step) { return steps_[step].sent; }
  /// Adds the step's name to the message.
  void report(size_t step, ir::Diagnostic diagnostic);
  /// Reports what the action throws, and then counts the step as failed.
  void attempt(size_t step, const std::function<void()> &action);
  bool failed(size_t step) const { return steps_[step].failed; }

  Compilation &compilation;
  const Transformation &transformation;
  std::vector<ir::Op> &ops;
  const Caller *const caller;
  const ir::ScopePtr scope;
  const rt::Variables variables;

private:
  struct Partition {
    ir::ScopePtr scope;
    rt::Variables variables;
  };
  struct StepState {
    int copies = 1;
    bool failed = false;
    std::vector<Rows> sent;
    Partitioning partitioning;
    std::vector<Partition> partitions;
  };

  const ir::ScopePtr &scopeOf(size_t step, int copy) const;
  void partition(size_t step, Partitioning partitioning);
  void countCopies(size_t step);
  void collapseCopies();
  bool rowsCanReach(size_t step, int copy);
  void lowerStep(size_t step);
  void tap(size_t step);
  std::vector<std::string> callers() const;

  std::vector<StepState> steps_;
  std::map<std::tuple<size_t, size_t, int>, std::vector<Rows>> inboxes_;
};

/// Thrown by a step whose failure has been reported already.
struct AlreadyReported {};

} // namespace ktrc::frontend
