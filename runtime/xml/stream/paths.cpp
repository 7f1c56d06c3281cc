#include "runtime/xml/stream/paths.h"

#include <algorithm>
#include <utility>

namespace ktrc::rt::xml {

Paths::Paths(const Settings &settings, const std::vector<bool> &wanted)
    : fields(settings["fields"].items().size()), ignoresComments(settings["ignores_comments"].flag()),
      missing(settings["missing_is_null"].flag() ? Value() : Text("")), nodes_(1), children_(1) {
  const bool isAware = settings["namespace_aware"].flag();
  std::vector<PathNode *> loop{&nodes_.front()};
  for (const Settings &step : settings["loop"].items())
    loop.push_back(&child(*loop.back(), step, isAware ? Parser::deepestNesting : 1));
  loop.back()->makesRow = true;
  for (const Settings &prefix : settings["root_prefixes"].items())
    loop[1]->prefixes.push_back(copyPadded(names_, prefix.text()));
  for (const Settings &prefix : settings["row_prefixes"].items())
    loop.back()->prefixes.push_back(copyPadded(names_, prefix.text()));

  for (size_t index = 0; index < fields; ++index) {
    if (!wanted[index])
      continue;
    const Settings &field = settings["fields"].items()[index];
    const int64_t anchor = field["anchor"].integer();
    loop[anchor]->anchors.push_back(index);
    loop[std::max(anchor, settings["prune"].integer())]->completes.push_back(index);
    PathNode *node = loop[anchor];
    for (const Settings &step : field["steps"].items())
      node = &child(*node, step, isAware ? Parser::deepestNesting : std::max<size_t>(anchor, 1));
    if (field["attribute"].isMissing())
      node->texts.push_back({index, field["first_text"].flag()});
    else
      node->attributes.push_back({readName(field["attribute"]), index, node == loop[anchor]});
    readsTextNodes |= field["first_text"].flag();
  }
  // A node comes after its parent, which sets its `next`.
  for (PathNode &node : nodes_) {
    link(node);
    if (node.texts.size() == 1 && !node.texts[0].firstNodeOnly && !node.next && !node.name.local.empty() &&
        node.attributes.empty() && !std::ranges::contains(loop, &node))
      node.soleField = node.texts[0].field;
  }
}

NameTest Paths::readName(const Settings &test) {
  const std::string &by = test["by"].text();
  const Text local = copyPadded(names_, test["name"].text());
  return {by == "name"         ? NameTest::Written
          : by == "local-name" ? NameTest::Local
                               : NameTest::Uri,
          copyPadded(names_, test["prefix"].text()), local, hashName(local)};
}

PathNode &Paths::child(PathNode &parent, const Settings &step, size_t scope) {
  const std::string key = cat(step.print(), step["prefix"].isMissing() ? 0 : scope);
  if (const auto found = children_[parent.index].find(key); found != children_[parent.index].end())
    return *found->second;
  PathNode &node = nodes_.emplace_back(
      PathNode{.name = readName(step), .depth = parent.depth + 1, .scope = scope, .index = nodes_.size()});
  children_.emplace_back();
  children_[parent.index][key] = &node;
  for (const Settings &test : step["predicates"].items()) {
    Predicate &predicate = node.predicates.emplace_back(Predicate{.position = test["position"].integer(),
                                                                  .attribute = readName(test["attribute"]),
                                                                  .op = test["op"].text(),
                                                                  .text = copyPadded(names_, test["value"].text()),
                                                                  .absent = test["absent"].flag()});
    if (predicate.position != 0)
      parent.counters.push_back(predicate.counter = counters++);
    if (test["numeric"].flag())
      predicate.number = numberOf(predicate.text);
  }
  return node;
}

void Paths::link(PathNode &parent) {
  const std::map<std::string, PathNode *> &children = children_[parent.index];
  if (children.empty())
    return;
  parent.buckets.resize(std::bit_ceil(16 * children.size()));
  parent.bucketShift = 64 - std::countr_zero(parent.buckets.size());
  for (const auto &[key, node] : children)
    if (node->name.local.empty())
      node->next = std::exchange(parent.buckets.front(), node);
  std::ranges::fill(parent.buckets, parent.buckets.front());
  for (const auto &[key, node] : children)
    if (!node->name.local.empty())
      node->next = std::exchange(parent.buckets[node->name.hash >> parent.bucketShift], node);
}

} // namespace ktrc::rt::xml
