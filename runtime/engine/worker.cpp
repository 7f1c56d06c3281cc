#include "runtime/engine/worker.h"

#include "runtime/engine/thread_pool.h"

#include <algorithm>
#include <utility>

namespace ktrc::rt {

Worker::Worker(Run &run, int thread) : run_(run), plan_(run.plan_), thread_(thread), nodes_(plan_.nodes.size()) {
  for (const Plan::Edge &edge : plan_.edges)
    edges_.emplace_back(edge.layout);
  for (size_t node = 0; node < nodes_.size(); ++node) {
    for (size_t edge : plan_.nodes[node].outputs)
      nodes_[node].outputs.push_back(&edges_[edge]);
    nodes_[node].counts.resize(plan_.nodes[node].countedStreams);
  }
}

bool Worker::isPastStop() const {
  return block_ > (plan_.nodes[source_].inputs.empty() ? run_.sourcesStop_ : run_.operatorsStop_);
}

/// Whether an earlier block has stopped the run, so that this one must leave no trace.
bool Worker::isCancelled() {
  for (size_t stopper : run_.stoppers_)
    run_.turns_.await(thread_, stopper);
  return isPastStop();
}

void Worker::fail(RunFailure failure) {
  if (isCancelled())
    throw Stop();
  failed_ = true;
  run_.recordFailure(block_, std::move(failure));
}

template <class Action>
void Worker::guarded(size_t node, Action action) {
  const Profile::Charge charge(run_.profile_, thread_, node);
  try {
    action();
  } catch (const std::exception &) {
    fail(run_.failureAt(plan_.nodes[node].site, ProcessingFailed));
  }
}

void Worker::publishCounts() {
  for (const Plan::Count &count : plan_.counts)
    if (const int64_t rows = nodes_[count.node].counts[count.stream])
      run_.sites_[count.site].count(count.counter, count.weight * rows);
  for (NodeState &node : nodes_)
    std::ranges::fill(node.counts, 0);
}

bool Worker::claimBlock() {
  if (run_.countsEachBlock_)
    publishCounts();
  const std::lock_guard lock(run_.claimMutex_);
  run_.progress_.advance(std::exchange(sourceRows_, 0));
  if (run_.drained_ || run_.turns_.firstFailed() != Turns::noBlock)
    return false;
  block_ = ++run_.lastBlock_;
  run_.turns_.start(thread_, block_);
  run_.drained_ = true;
  if (!isPastStop())
    guarded(source_, [&] { run_.drained_ = !run_.operators_[source_]->claim(Task(*this, source_)); });
  return !run_.drained_;
}

void Worker::drain(size_t source) {
  source_ = source;
  try {
    for (bool hasRecruited = false; claimBlock();) {
      if (!hasRecruited)
        guarded(source, [&] { hasRecruited = run_.context_.pool.recruit(); });
      nodes_[source].frame.text.clear();
      nodes_[source].lastBatch = true;
      guarded(source, [&] { run_.operators_[source]->produce(Task(*this, source)); });
      run_.turns_.pass(thread_, source);
      carryDownstream(source, true);
    }
  } catch (const Stop &) {
    // A failure is on record with the run. After a stop, other operators may yet be drained.
    for (Batch &batch : edges_)
      batch.clear();
  }
  publishCounts();
  run_.turns_.finish(thread_);
}

// Rows made before a failure still go on: one of them may fail too, and that failure is the earlier.
void Worker::carryDownstream(size_t from, bool blockEnds, bool onlyKernels) {
  for (size_t node : plan_.nodes[from].downstream) {
    if (onlyKernels && !plan_.nodes[node].kernel)
      continue;
    nodes_[node].lastBatch = blockEnds;
    guarded(node, [&] { visit(node); });
    if (blockEnds)
      run_.turns_.pass(thread_, node);
  }
}

void Worker::visit(size_t node) {
  const Plan::Node &plan = plan_.nodes[node];
  for (size_t input = 0; input < plan.inputs.size(); ++input) {
    Batch &batch = edges_[plan.inputs[input]];
    if (batch.size() == 0)
      continue;
    run_.profile_.countRows(thread_, node, batch.size());
    nodes_[node].frame.text.clear();
    nodes_[node].frame.joined.clear();
    if (plan.kernel)
      runKernel(node, batch);
    else if (isCancelled())
      throw Stop();
    else
      guarded(node, [&] { run_.operators_[node]->consume(Task(*this, node), input, batch); });
    batch.clear();
  }
}

void Worker::runKernel(size_t node, const Batch &input) {
  const Plan::Node &plan = plan_.nodes[node];
  const Task task(*this, node);
  const bool isAfterSource = plan_.edges[plan.inputs[0]].lastWriter == source_;
  const auto rows = static_cast<int64_t>(input.size());
  KernelCall call{.frame = &nodes_[node].frame,
                  .input = &input,
                  .outputs = nodes_[node].outputs.data(),
                  .globals = run_.globals_.data(),
                  .objects = run_.objects_.data(),
                  .positionBase = isAfterSource ? 0 : INT64_MIN,
                  .counts = nodes_[node].counts.data()};
  sourceRows_ += isAfterSource ? rows : 0;
  if (plan.countedStreams > 0)
    call.counts[0] += rows;
  if (plan.ordered || plan.numbered) {
    task.awaitTurn();
    call.rowsBefore = run_.rowsSeen_[node];
    run_.rowsSeen_[node] += rows;
    if (!plan.ordered)
      task.endTurn();
  }
  if (plan.kernel(call))
    return;
  const std::string location =
      call.failedPosition < 0 ? "" : run_.operators_[source_]->locate(Task(*this, source_), call.failedPosition);
  fail(run_.failedCheck(ProcessingFailed, call, location));
}

int Task::thread() const { return worker_.thread_; }
int64_t Task::block() const { return worker_.block_; }
Batch &Task::output(size_t index) const { return *worker_.nodes_[node_].outputs[index]; }
TextBuilder &Task::text() const { return worker_.nodes_[node_].frame.text; }

void Task::flush() const {
  worker_.carryDownstream(node_, false);
  // A query is one long block.
  if (worker_.run_.countsEachBlock_)
    worker_.publishCounts();
  if (const std::unique_lock lock(worker_.run_.claimMutex_, std::try_to_lock); lock)
    worker_.run_.progress_.advance(std::exchange(worker_.sourceRows_, 0));
  if (worker_.failed_ || worker_.run_.turns_.firstFailed() < worker_.block_)
    throw Worker::Stop();
  text().clear();
}

bool Task::canGather() const {
  const Plan &plan = worker_.plan_;
  // A batch without values holds no view of the rows from which it was made.
  const auto standsAlone = [&](size_t edge) { return plan.edges[edge].layout.types.empty(); };
  return std::ranges::all_of(plan.nodes[node_].downstream, [&](size_t index) {
    const Plan::Node &node = plan.nodes[index];
    return node.kernel ? !node.ordered && !node.numbered
                       : node.outputs.empty() && std::ranges::all_of(node.inputs, standsAlone);
  });
}

void Task::gather() const {
  worker_.carryDownstream(node_, false, true);
  worker_.failed_ ? flush() : text().clear();
}

void Task::awaitTurn() const {
  const Profile::Charge charge(worker_.run_.profile_, worker_.thread_, worker_.run_.profile_.waiting());
  if (!worker_.run_.turns_.await(worker_.thread_, node_))
    throw Worker::Stop();
}

void Task::stopRun(bool drains) const {
  Run &run = worker_.run_;
  run.sourcesStop_ = std::min(run.sourcesStop_.load(), block());
  if (!drains)
    run.operatorsStop_ = block();
}

void Task::endTurn() const {
  if (worker_.nodes_[node_].lastBatch)
    worker_.run_.turns_.pass(worker_.thread_, node_);
}

} // namespace ktrc::rt
