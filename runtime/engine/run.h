#pragma once

#include "runtime/engine/operator.h"
#include "runtime/engine/profile.h"
#include "runtime/engine/progress.h"
#include "runtime/engine/turns.h"

#include <deque>

namespace ktrc::rt {

/// A failed run. The message is complete, with its place.
struct RunFailure {
  ExitCode code;
  const Site *site;
  std::string message;
};

/// One execution of a program. It holds all the state, so a program can run many times, and at once.
class Run {
public:
  Run(const Plan &plan, Context &context);
  ~Run();

  /// Commits every output, or abandons them and gives the failure that comes first in input order.
  std::optional<RunFailure> execute();
  /// Has the sites' counts follow each block, and not only the end of each source.
  void keepCountsCurrent() { countsEachBlock_ = true; }
  /// Whether a step has ended it early, without a failure.
  bool wasStopped() const { return sourcesStop_ != Turns::noBlock; }
  const Profile &profile() const { return profile_; }
  const std::deque<Site> &sites() const { return sites_; }

private:
  friend class Worker;
  friend class Task;

  void prepare();
  void drain(size_t node);
  void endInputsFedBy(size_t node);
  /// Turns an exception from the operator or object of a site into a RunFailure.
  template <class Action>
  void at(size_t site, ExitCode code, Action action);
  /// For the calls that an operator gets alone.
  template <class Action>
  void callOperator(size_t node, Action action);
  RunFailure failedCheck(ExitCode code, const KernelCall &call, std::string_view location) const;
  /// For the exception being handled.
  RunFailure failureAt(size_t site, ExitCode code) const;
  void recordFailure(int64_t block, RunFailure failure);

  const Plan &plan_;
  Context &context_;
  std::deque<Variables> scopes_;
  std::deque<Site> sites_;
  std::vector<Object> objects_;
  Frame globalFrame_;
  std::vector<Value> globals_;
  /// For each node; null for a kernel.
  std::vector<std::unique_ptr<Operator>> operators_;
  std::vector<int64_t> rowsSeen_;
  std::vector<size_t> endedInputs_;
  std::vector<std::unique_ptr<Worker>> workers_;

  Turns turns_;
  Profile profile_;
  Progress progress_;
  std::mutex claimMutex_, failureMutex_;
  int64_t lastBlock_ = 0;
  bool drained_ = false, countsEachBlock_ = false;
  /// The operators that may stop the run, among those that the current blocks reach.
  std::vector<size_t> stoppers_;
  /// The blocks after which the sources, and all operators, make no more.
  std::atomic<int64_t> sourcesStop_ = Turns::noBlock, operatorsStop_ = Turns::noBlock;
  RunFailure failure_{};
};

/// The message of the exception being handled.
std::string currentExceptionMessage();

} // namespace ktrc::rt
