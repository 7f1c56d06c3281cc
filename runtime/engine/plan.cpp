#include "runtime/engine/plan.h"

namespace ktrc::rt {

static std::vector<size_t> indices(const Settings &list) {
  std::vector<size_t> result;
  for (const Settings &item : list.items())
    result.push_back(item.integer());
  return result;
}

static Layout readLayout(const Settings &edge) {
  Layout layout{.visible = static_cast<size_t>(edge["visible"].integer()), .packed = edge["packed"].flag()};
  for (size_t type : indices(edge["types"]))
    layout.types.push_back(static_cast<Type>(type));
  layout.wanted.assign(layout.visible, true);
  for (size_t result : indices(edge["unwanted"]))
    layout.wanted[result] = false;
  return layout;
}

Plan::Plan(const Program &program)
    : program(program), description(Settings::parse(program.plan)), parts_(description["parts"].items().size()) {
  for (const Settings &edge : description["edges"].items())
    edges.push_back({readLayout(edge)});
  size_t kernels = 0, operators = 0;
  for (const Settings &text : description["nodes"].items()) {
    const bool isKernel = text["operator"].isMissing();
    Node node{.kernel = isKernel ? program.kernels[kernels++] : nullptr,
              .factory = isKernel ? nullptr : program.operators[operators++],
              .settings = &text["settings"],
              .site = static_cast<size_t>(text["site"].integer()),
              .inputs = indices(text["inputs"]),
              .outputs = indices(text["outputs"]),
              .ordered = text["ordered"].flag(),
              .numbered = text["numbered"].flag(),
              .downstream = indices(text["downstream"]),
              .countedStreams = text["counts"].items().size()};
    for (size_t stream = 0; stream < node.countedStreams; ++stream)
      for (const Settings &count : text["counts"].items()[stream].items())
        for (const auto &[name, counter] : LineCounts::counters)
          if (const int64_t weight = count[name].integer())
            counts.push_back({nodes.size(), stream, static_cast<size_t>(count["site"].integer()), counter, weight});
    for (size_t input = 0; input < node.inputs.size(); ++input) {
      edges[node.inputs[input]].reader = nodes.size();
      edges[node.inputs[input]].readerInput = input;
    }
    for (size_t edge : node.outputs)
      edges[edge].lastWriter = nodes.size();
    nodes.push_back(std::move(node));
  }
}

const Plan &Plan::part(size_t index) const {
  const std::lock_guard lock(partsMutex_);
  if (!parts_[index])
    parts_[index] = std::make_unique<Plan>(*program.parts[index]);
  return *parts_[index];
}

} // namespace ktrc::rt
