#include "runtime/engine/run.h"

#include "runtime/engine/thread_pool.h"
#include "runtime/engine/worker.h"
#include "runtime/job/invocation.h"

namespace ktrc::rt {

std::string currentExceptionMessage() {
  try {
    throw;
  } catch (const std::bad_alloc &) {
    return "out of memory";
  } catch (const std::exception &error) {
    return error.what();
  }
}

Run::Run(const Plan &plan, Context &context)
    : plan_(plan), context_(context), globals_(plan.description["globals"].integer()), operators_(plan.nodes.size()),
      rowsSeen_(plan.nodes.size()), endedInputs_(plan.nodes.size()), workers_(context.pool.size()),
      turns_(context.pool.size(), plan.nodes.size()),
      profile_(plan, context.pool.size(), !context.options.profile.empty()), progress_(context.log) {
  const Settings &description = plan_.description;
  for (const Settings &scope : description["scopes"].items()) {
    const int64_t parent = scope["parent"].integer(-1);
    scopes_.emplace_back(*context_.invocation.inputs, parent < 0 ? nullptr : &scopes_[parent], scope);
  }
  for (const Settings &origin : description["sites"].items())
    sites_.emplace_back(origin, scopes_[origin["scope"].integer()], context_);
}

Run::~Run() {
  for (const Object &object : objects_)
    object.destroy(object.address);
}

template <class Action>
void Run::at(size_t site, ExitCode code, Action action) {
  try {
    action();
  } catch (const std::exception &) {
    throw failureAt(site, code);
  }
}

template <class Action>
void Run::callOperator(size_t node, Action action) {
  const Profile::Charge charge(profile_, 0, node);
  at(plan_.nodes[node].site, ProcessingFailed, [&] { action(*operators_[node]); });
}

RunFailure Run::failedCheck(ExitCode code, const KernelCall &call, std::string_view location) const {
  const Settings &check = plan_.description["checks"].items()[call.failedCheck];
  const std::string &field = check["field"].text();
  const Site &site = sites_[check["site"].integer()];
  return {code, &site,
          site.describe("error", cat(location, location.empty() ? "" : ": ",
                                     field.empty() ? "" : cat("field ", quote(field), ": "), call.frame->message))};
}

RunFailure Run::failureAt(size_t site, ExitCode code) const {
  return {code, &sites_[site], sites_[site].describe("error", currentExceptionMessage())};
}

void Run::recordFailure(int64_t block, RunFailure failure) {
  const std::lock_guard lock(failureMutex_);
  // A second failure in one block is downstream of the first, and so from an earlier row.
  if (block <= turns_.firstFailed())
    failure_ = std::move(failure);
  turns_.markFailed(block);
}

void Run::prepare() {
  const Settings &description = plan_.description;
  for (const Settings &object : description["objects"].items())
    at(object["site"].integer(), CannotPrepare, [&] {
      Object made;
      plan_.program.objects[objects_.size()](made, object["settings"], sites_[object["site"].integer()]);
      objects_.push_back(made);
    });
  KernelCall call{.frame = &globalFrame_, .globals = globals_.data(), .objects = objects_.data()};
  if (!plan_.program.computeGlobals(call))
    throw failedCheck(CannotPrepare, call, "");

  for (size_t index = 0; index < plan_.nodes.size(); ++index) {
    const Plan::Node &node = plan_.nodes[index];
    if (!node.factory)
      continue;
    OperatorSetup setup{*node.settings, sites_[node.site]};
    for (size_t edge : node.inputs)
      setup.inputs.push_back(&plan_.edges[edge].layout);
    for (size_t edge : node.outputs)
      setup.outputs.push_back(&plan_.edges[edge].layout);
    at(node.site, CannotPrepare, [&] { operators_[index].reset(node.factory(setup)); });
  }
}

void Run::drain(size_t node) {
  drained_ = false;
  progress_.begin(sites_[plan_.nodes[node].site]);
  stoppers_.clear();
  for (size_t reached : plan_.nodes[node].downstream)
    if (operators_[reached] && operators_[reached]->mayStop())
      stoppers_.push_back(reached);
  context_.pool.run([&](int thread) {
    if (!workers_[thread])
      workers_[thread] = std::make_unique<Worker>(*this, thread);
    workers_[thread]->drain(node);
  });
  if (turns_.firstFailed() != Turns::noBlock)
    throw std::move(failure_);
}

void Run::endInputsFedBy(size_t finished) {
  for (size_t edge : plan_.nodes[finished].outputs) {
    const size_t reader = plan_.edges[edge].reader;
    const Plan::Node &node = plan_.nodes[reader];
    size_t &ended = endedInputs_[reader];
    while (operators_[reader] && ended < node.inputs.size() && plan_.edges[node.inputs[ended]].lastWriter <= finished)
      callOperator(reader, [&](Operator &it) { it.endInput(ended++); });
  }
}

std::optional<RunFailure> Run::execute() {
  try {
    prepare();
    for (size_t node = 0; node < plan_.nodes.size(); ++node) {
      if (operators_[node]) {
        drain(node);
        callOperator(node, [](Operator &it) { it.close(); });
      }
      endInputsFedBy(node);
    }
    for (size_t node = 0; node < plan_.nodes.size(); ++node)
      if (operators_[node]) {
        callOperator(node, [](Operator &it) { it.commit(); });
        operators_[node].reset();
      }
    return std::nullopt;
  } catch (const RunFailure &failure) {
    for (const std::unique_ptr<Operator> &unfinished : operators_)
      if (unfinished)
        unfinished->abandon();
    return failure;
  }
}

} // namespace ktrc::rt
