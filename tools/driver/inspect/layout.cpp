// Layered layout, after Sugiyama: rank the nodes, give long edges a slot in each layer, and order by neighbours.
#include "tools/driver/inspect/diagram.h"

#include <algorithm>
#include <cmath>

namespace ktrc::driver {
namespace {

/// A node, or a bend of an edge.
struct Slot {
  int rank = 0;
  double breadth, across = 0;
  std::vector<size_t> above, below;
};

/// Gives the nodes, each after all that it leads to but for the edges that close a loop.
void visit(const std::vector<std::vector<size_t>> &targets, size_t node, std::vector<bool> &seen,
           std::vector<size_t> &order) {
  if (seen[node])
    return;
  seen[node] = true;
  for (size_t target : targets[node])
    visit(targets, target, seen, order);
  order.push_back(node);
}

std::vector<int> rankNodes(const Diagram &diagram) {
  const size_t count = diagram.nodes.size();
  std::vector<std::vector<size_t>> targets(count);
  for (const Diagram::Edge &edge : diagram.edges)
    targets[edge.from].push_back(edge.to);
  std::vector<bool> seen(count), ranked(count);
  std::vector<size_t> order;
  for (size_t node = 0; node < count; ++node)
    visit(targets, node, seen, order);
  std::vector<int> ranks(count);
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    ranked[*node] = true;
    for (size_t target : targets[*node])
      if (!ranked[target])
        ranks[target] = std::max(ranks[target], ranks[*node] + 1);
  }
  // A source stands just before its first reader.
  for (size_t node : order)
    if (ranks[node] == 0 && !targets[node].empty())
      ranks[node] = std::max(ranks[std::ranges::min(targets[node], {}, [&](size_t to) { return ranks[to]; })] - 1, 0);
  return ranks;
}

/// Moves each slot towards its neighbours on one side, and then apart.
void arrange(std::vector<Slot> &slots, std::vector<size_t> &layer, std::vector<size_t> Slot::*side) {
  for (size_t slot : layer)
    if (const std::vector<size_t> &neighbours = slots[slot].*side; !neighbours.empty()) {
      slots[slot].across = 0;
      for (size_t neighbour : neighbours)
        slots[slot].across += slots[neighbour].across / static_cast<double>(neighbours.size());
    }
  std::ranges::stable_sort(layer, {}, [&](size_t slot) { return slots[slot].across; });
  double free = -HUGE_VAL, drift = 0;
  for (size_t index : layer) {
    Slot &slot = slots[index];
    const double push = std::max(free + slot.breadth / 2 - slot.across, 0.0);
    slot.across += push;
    drift += push / static_cast<double>(layer.size());
    free = slot.across + slot.breadth / 2;
  }
  for (size_t slot : layer)
    slots[slot].across -= drift;
}

} // namespace

void Diagram::layOut() {
  if (std::ranges::all_of(nodes, [](const Node &node) { return node.place.has_value(); }))
    return;
  const double breadth = shape == Icons ? 110 : 200, bendBreadth = 30;
  const int depth = shape == Icons ? 150 : 72, sweeps = 3;
  std::vector<Slot> slots;
  for (int rank : rankNodes(*this))
    slots.push_back({rank, breadth});
  std::vector<std::vector<size_t>> bends;
  for (const Edge &edge : edges) {
    std::vector<size_t> &own = bends.emplace_back();
    for (size_t last = edge.from; slots[last].rank < slots[edge.to].rank;) {
      const int rank = slots[last].rank + 1;
      const size_t next = rank == slots[edge.to].rank ? edge.to : own.emplace_back(slots.size());
      if (next != edge.to)
        slots.push_back({rank, bendBreadth});
      slots[last].below.push_back(next);
      slots[next].above.push_back(last);
      last = next;
    }
  }

  std::vector<std::vector<size_t>> layers(std::ranges::max(slots, {}, &Slot::rank).rank + 1);
  for (size_t slot = 0; slot < slots.size(); ++slot)
    layers[slots[slot].rank].push_back(slot);
  for (int sweep = 0; sweep < 2 * sweeps + 1; ++sweep) {
    for (std::vector<size_t> &layer : layers)
      arrange(slots, layer, sweep % 2 ? &Slot::below : &Slot::above);
    std::ranges::reverse(layers);
  }

  const auto placeOf = [&](size_t slot) {
    const int along = slots[slot].rank * depth, across = static_cast<int>(slots[slot].across);
    return shape == Icons ? Point{along, across} : Point{across, along};
  };
  for (size_t node = 0; node < nodes.size(); ++node)
    nodes[node].place = placeOf(node);
  for (size_t edge = 0; edge < edges.size(); ++edge)
    for (size_t slot : bends[edge])
      edges[edge].bends.push_back(placeOf(slot));
}

} // namespace ktrc::driver
