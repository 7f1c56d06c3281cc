#include "frontend/inject/stages.h"

#include "frontend/db/log_tables.h"

#include <algorithm>
#include <ranges>

namespace ktrc::frontend {

static void addWithSources(const Transformation &transformation, size_t step, std::set<size_t> &steps) {
  if (steps.insert(step).second)
    for (size_t source : transformation.steps[step].sources)
      addWithSources(transformation, source, steps);
}

std::optional<size_t> streamedStep(const Transformation &transformation, const StepNode &injecting) {
  if (injecting.xml["stream_target_step"].text().empty() || injecting.xml["no_execution"].flag())
    return std::nullopt;
  return transformation.find(injecting.xml["stream_source_step"].text());
}

std::optional<std::set<size_t>> metadataSteps(const Transformation &transformation, size_t injecting) {
  const StepNode &node = transformation.steps[injecting];
  const std::optional<size_t> streamed = streamedStep(transformation, node);
  std::set<size_t> steps;
  for (size_t source : node.sources)
    if (source != streamed)
      addWithSources(transformation, source, steps);
  if (transformation.path == "-" || (streamed && steps.contains(*streamed)))
    return std::nullopt;
  for (size_t index = 0; index < transformation.steps.size(); ++index) {
    const StepNode &other = transformation.steps[index];
    std::vector<size_t> needed = index == injecting ? std::vector<size_t>() : other.sources;
    if (other.type == "BlockUntilStepsFinish" || other.type == "StepsMetrics")
      for (Xml awaited : other.xml["steps"].all("step"))
        needed.push_back(transformation.find(awaited["name"].text()).value_or(index));
    if (std::ranges::any_of(needed, [&](size_t step) { return steps.contains(step) != steps.contains(index); }))
      return std::nullopt;
  }
  return steps;
}

bool givesRows(const StepNode &injecting, const std::vector<std::string> &taps) {
  return !injecting.xml["source_step"].text().empty() && !injecting.xml["no_execution"].flag() &&
         (!injecting.targets.empty() || std::ranges::contains(taps, injecting.name));
}

static void keepSteps(Transformation &transformation, const std::function<bool(size_t)> &keeps) {
  std::map<size_t, size_t> places;
  std::vector<StepNode> kept;
  for (size_t index = 0; index < transformation.steps.size(); ++index)
    if (keeps(index)) {
      places[index] = kept.size();
      kept.push_back(transformation.steps[index]);
    }
  const auto place = [&](size_t step) { return places.at(step); };
  for (StepNode &node : kept) {
    for (std::vector<size_t> *steps : {&node.sources, &node.targets})
      *steps = *steps | std::views::filter(keeps) | std::views::transform(place) | std::ranges::to<std::vector>();
    node.errorTarget = node.errorTarget && keeps(*node.errorTarget) ? node.errorTarget.transform(place) : std::nullopt;
  }
  transformation.steps = std::move(kept);
}

void keepFirstStage(Compilation &compilation, Transformation &transformation) {
  for (size_t index = 0; index < transformation.steps.size(); ++index) {
    const StepNode node = transformation.steps[index];
    if (node.type != "MetaInject" || !(givesRows(node, compilation.taps) || streamedStep(transformation, node)) ||
        node.xml["copies"].textOr("1") != "1")
      continue;
    const std::optional<std::set<size_t>> first = metadataSteps(transformation, index);
    // Each stage would be logged as a run.
    if (!first || hasLogTables(compilation, transformation) ||
        std::ranges::all_of(*first, [&](size_t step) { return transformation.steps[step].type == "DataGrid"; }))
      continue;
    std::vector<std::string> taps = compilation.taps;
    std::erase_if(taps, [&](const std::string &tap) { return first->contains(*transformation.find(tap)); });
    compilation.module.link.set("rest", {{"step", node.name}, {"taps", taps}});
    return keepSteps(transformation, [&](size_t step) { return step == index || first->contains(step); });
  }
}

void keepSecondStage(Compilation &compilation, Transformation &transformation, const rt::Settings &call) {
  const std::optional<std::set<size_t>> first =
      transformation.find(call["rest"]["step"].text()).and_then([&](size_t injecting) {
        return metadataSteps(transformation, injecting);
      });
  if (!first)
    throw rt::Error(rt::quote(transformation.path), " has changed while it was running");
  keepSteps(transformation, [&](size_t step) { return !first->contains(step); });
  compilation.taps = call["rest"]["taps"].texts();
  compilation.module.link.set("call", call);
}

} // namespace ktrc::frontend
