#include "codegen/schedule.h"

#include <algorithm>
#include <set>

namespace ktrc::codegen {
namespace {

/// Whether the origin is the step `name` in the same transformation as `neighbour`, or lies in that step's mapping.
bool isInStep(const ir::Origin &origin, const ir::Origin &neighbour, const std::string &name) {
  const size_t depth = neighbour.callers.size();
  return origin.callers.size() >= depth &&
         std::equal(neighbour.callers.begin(), neighbour.callers.end(), origin.callers.begin()) &&
         (origin.callers.size() > depth ? origin.callers[depth] : origin.step) == name;
}

bool worksFor(const Node &node, const ir::Origin &neighbour, const std::string &step) {
  for (const auto &[stream, consumers] : node.kernel.consumers)
    for (const Consumer &consumer : consumers)
      if (consumer.op && isInStep(*consumer.op->origin, neighbour, step))
        return true;
  return isInStep(*node.origin, neighbour, step);
}

class Scheduler {
public:
  explicit Scheduler(Pipelines &pipelines)
      : nodes_(pipelines.nodes), edges_(pipelines.edges), writers_(edges_.size()), waitsFor_(nodes_.size()) {
    for (size_t node = 0; node < nodes_.size(); ++node)
      for (size_t edge : nodes_[node].outputs)
        writers_[edge].push_back(node);
  }

  Schedule schedule() {
    for (size_t node = 0; node < nodes_.size(); ++node)
      if (nodes_[node].name == "hold")
        waitForSteps(node);
    for (size_t node = 0, count = nodes_.size(); node < count; ++node)
      for (size_t input = 1; input < nodes_[node].inputs.size(); ++input)
        sequence(node, input);

    Schedule result{.downstream = std::vector<std::vector<size_t>>(nodes_.size())};
    std::set<size_t> placed;
    for (size_t node = 0; node < nodes_.size(); ++node)
      addAfterPredecessors(node, placed, result.order);
    for (size_t position = 0; position < nodes_.size(); ++position) {
      std::set<size_t> feeders;
      for (size_t edge : nodes_[result.order[position]].inputs)
        addFeeders(edge, feeders);
      for (size_t feeder : feeders)
        if (!nodes_[feeder].isKernel())
          result.downstream[feeder].push_back(position);
    }
    return result;
  }

private:
  /// The nodes whose rows can reach the edge without being kept on the way.
  void addFeeders(size_t edge, std::set<size_t> &feeders) const {
    for (size_t writer : writers_[edge])
      if (const Node &node = nodes_[writer]; feeders.insert(writer).second && !node.blocks && !node.inputs.empty())
        addFeeders(node.inputs.back(), feeders);
  }

  void addAfterPredecessors(size_t node, std::set<size_t> &placed, std::vector<size_t> &order) const {
    if (!placed.insert(node).second)
      return;
    for (size_t earlier : waitsFor_[node])
      addAfterPredecessors(earlier, placed, order);
    for (size_t edge : nodes_[node].inputs)
      for (size_t writer : writers_[edge])
        addAfterPredecessors(writer, placed, order);
    order.push_back(node);
  }

  void waitForSteps(size_t hold) {
    for (const std::string &step : nodes_[hold].settings["after"].texts())
      for (size_t other = 0; other < nodes_.size(); ++other)
        if (worksFor(nodes_[other], *nodes_[hold].origin, step))
          waitsFor_[hold].push_back(other);
  }

  /// Makes whatever feeds an input wait until the input before it has ended.
  void sequence(size_t node, size_t input) {
    const size_t previous = writers_[nodes_[node].inputs[input - 1]].front();
    std::set<size_t> needed, feeders;
    std::vector<size_t> order;
    addAfterPredecessors(previous, needed, order);
    addFeeders(nodes_[node].inputs[input], feeders);
    if (std::ranges::any_of(feeders, [&](size_t feeder) { return needed.contains(feeder); }))
      feeders = {insertHold(node, input)};
    for (size_t feeder : feeders)
      waitsFor_[feeder].push_back(previous);
  }

  size_t insertHold(size_t node, size_t input) {
    const size_t hold = nodes_.size(), before = nodes_[node].inputs[input], after = edges_.size();
    edges_.push_back(edges_[before]);
    writers_.push_back({hold});
    waitsFor_.emplace_back();
    nodes_[node].inputs[input] = after;
    nodes_.push_back(
        {.origin = nodes_[node].origin, .name = "hold", .blocks = true, .inputs = {before}, .outputs = {after}});
    return hold;
  }

  std::vector<Node> &nodes_;
  std::vector<Edge> &edges_;
  std::vector<std::vector<size_t>> writers_, waitsFor_;
};

} // namespace

Schedule schedule(Pipelines &pipelines) { return Scheduler(pipelines).schedule(); }

} // namespace ktrc::codegen
