#include "frontend/transformation.h"

#include "frontend/rows.h"
#include "runtime/base/files.h"

#include <algorithm>
#include <map>

namespace ktrc::frontend {
namespace {

std::optional<size_t> findStep(const std::vector<StepNode> &steps, std::string_view name) {
  auto found = std::ranges::find(steps, name, &StepNode::name);
  if (found == steps.end())
    found = std::ranges::find_if(steps, [&](const StepNode &step) { return sameName(step.name, name); });
  return found == steps.end() ? std::nullopt : std::optional<size_t>(found - steps.begin());
}

/// Every step in the file, with its enabled hops.
class Canvas {
public:
  explicit Canvas(Xml root) {
    for (Xml xml : stepsIn(root)) {
      if (std::ranges::contains(steps_, xml["name"].text(), &StepNode::name))
        xml["name"].fail(rt::cat("two steps are called ", rt::quote(xml["name"].text())), rt::CannotLoad);
      steps_.push_back({xml, xml["name"].text(), xml["type"].text(), xml["distribute"].flag(true)});
    }
    hasHop_.resize(steps_.size());
    for (Xml hop : root["order"].all("hop"))
      addHop(hop);
  }

  /// PDI runs the steps at the ends of enabled hops, and those that are drawn with no hop at all.
  std::vector<StepNode> runningSteps() {
    for (size_t step = 0; step < steps_.size(); ++step)
      if (const StepNode &node = steps_[step];
          node.targets.empty() && (!node.sources.empty() || (!hasHop_[step] && node.xml["GUI"]["draw"].flag())))
        place(step);
    // What is left, and has a hop, leads to no end.
    for (size_t step = 0; step < steps_.size(); ++step)
      if (!steps_[step].targets.empty())
        place(step);
    for (StepNode &step : ordered_)
      for (std::vector<size_t> *neighbours : {&step.sources, &step.targets})
        for (size_t &neighbour : *neighbours)
          neighbour = *places_[neighbour];
    return std::move(ordered_);
  }

private:
  void addHop(Xml hop) {
    const std::optional<size_t> from = findStep(steps_, hop["from"].text()), to = findStep(steps_, hop["to"].text());
    // Spoon can leave behind a hop whose step was deleted.
    if (!from || !to)
      return;
    hasHop_[*from] = hasHop_[*to] = true;
    if (hop["enabled"].flag(true) && !std::ranges::contains(steps_[*from].targets, *to)) {
      steps_[*from].targets.push_back(*to);
      steps_[*to].sources.push_back(*from);
    }
  }

  void place(size_t step) {
    if (const auto [entry, isNew] = places_.try_emplace(step); !isNew) {
      if (!entry->second)
        steps_[step].xml["name"].fail(rt::cat("the hops form a loop through step ", rt::quote(steps_[step].name)));
      return;
    }
    for (size_t source : steps_[step].sources)
      place(source);
    places_[step] = ordered_.size();
    ordered_.push_back(steps_[step]);
  }

  std::vector<StepNode> steps_, ordered_;
  std::vector<bool> hasHop_;
  std::map<size_t, std::optional<size_t>> places_;
};

} // namespace

static bool isClipboard(Xml root) { return root.tag() == "transformation-steps"; }

std::vector<Xml> stepsIn(Xml root) { return (isClipboard(root) ? root["steps"] : root).all("step"); }

Transformation::Transformation(const std::string &path, std::string_view bytes) : path(path), document(path, bytes) {
  if (xml().tag() != "transformation" && !isJob() && !isClipboard(xml()))
    xml().fail(rt::cat("the root element is <", xml().tag(), ">, not <transformation> or <job>"), rt::CannotLoad);
  const std::string file = rt::baseName(path);
  name = info()["name"].textOr(file.substr(0, file.rfind('.')));
  steps = Canvas(xml()).runningSteps();

  for (Xml entry : xml()["step_error_handling"].all("error")) {
    const std::optional<size_t> source = find(entry["source_step"].text()), target = find(entry["target_step"].text());
    if (source && target && entry["is_enabled"].flag() && std::erase(steps[*source].targets, *target)) {
      steps[*source].errorTarget = target;
      steps[*source].errorHandling = entry;
    }
  }
}

Transformation Transformation::entry(Xml xml) const {
  Transformation one = *this;
  one.steps = {{xml, xml["name"].text(), xml["type"].text()}};
  return one;
}

std::optional<size_t> Transformation::find(std::string_view step) const { return findStep(steps, step); }

std::vector<std::string> Transformation::stepNames() const {
  std::vector<std::string> names;
  for (const StepNode &step : steps)
    names.push_back(step.name);
  return names;
}

} // namespace ktrc::frontend
