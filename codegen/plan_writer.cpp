#include "codegen/plan_writer.h"

#include <algorithm>

namespace ktrc::codegen {

using ir::Settings;

template <class T>
static Settings numbers(const std::vector<T> &values) {
  Settings list = Settings::list();
  for (T value : values)
    list.push(static_cast<int64_t>(value));
  return list;
}

// Sites are in the order of the steps, as the log's closing lines should be.
PlanWriter::PlanWriter(const ir::Module &module) : module_(module) {
  for (const ir::Op &op : module.ops)
    site(op.origin);
}

size_t PlanWriter::scope(const ir::ScopePtr &scope) const {
  return std::ranges::find(module_.scopes, scope) - module_.scopes.begin();
}

size_t PlanWriter::site(const ir::OriginPtr &origin) {
  const auto [entry, isNew] = siteNumbers_.try_emplace(origin, siteNumbers_.size());
  if (isNew)
    sites_.push({{"step", origin->step},
                 {"entry", module_.kind == ir::Module::Entry},
                 {"file", origin->file},
                 {"line", origin->line},
                 {"callers", origin->callers},
                 {"copy", origin->copy},
                 {"copies", origin->copies},
                 {"scope", scope(origin->scope)}});
  return entry->second;
}

size_t PlanWriter::check(const ir::OriginPtr &origin, const std::string &field) {
  return checks_.push({{"site", site(origin)}, {"field", field}}).items().size() - 1;
}

size_t PlanWriter::object(const ir::OriginPtr &origin, const std::string &factory, const Settings &settings,
                          bool isState) {
  Settings description{{"site", site(origin)}, {"settings", settings}};
  if (!isState)
    if (const auto [entry, isNew] = sharedObjects_.try_emplace(factory + description.print(), factories_.size());
        !isNew)
      return entry->second;
  objects_.push(std::move(description));
  factories_.push_back(factory);
  return factories_.size() - 1;
}

Settings PlanWriter::describe(const Pipelines &pipelines, const Schedule &schedule) {
  Settings scopes, nodes, edges, taps, parts;
  for (const ir::Module &part : module_.parts)
    parts.push(Settings(part.link).set("title", part.name));
  for (const ir::ScopePtr &each : module_.scopes)
    scopes.push(Settings(each->settings).set("parent", each->parent ? Settings(scope(each->parent)) : Settings()));
  for (size_t index : schedule.order) {
    const Node &node = pipelines.nodes[index];
    Settings counts;
    for (const auto &[stream, ops] : node.kernel.counted) {
      Settings ofStream = Settings::list();
      for (const ir::Op *op : ops)
        ofStream.push(Settings(op->settings).set("site", site(op->origin)));
      counts.push(std::move(ofStream));
    }
    nodes.push({{"operator", node.name},
                {"site", site(node.origin)},
                {"steps", node.steps},
                {"settings", node.settings},
                {"inputs", numbers(node.inputs)},
                {"outputs", numbers(node.outputs)},
                {"ordered", node.kernel.ordered},
                {"numbered", node.kernel.numbered},
                {"counts", counts},
                {"downstream", numbers(schedule.downstream[index])}});
    if (node.name == "tap")
      taps.set(node.origin->step, true);
  }
  for (const Edge &edge : pipelines.edges)
    edges.push({{"types", numbers(edge.types)},
                {"visible", edge.visible},
                {"unwanted", numbers(edge.unwanted)},
                {"packed", edge.packed}});
  return {{"name", module_.name},
          {"bound", module_.bound},
          {"taps", taps},
          {"scopes", scopes},
          {"sites", sites_},
          {"globals", module_.globals.size()},
          {"objects", objects_},
          {"checks", checks_},
          {"nodes", nodes},
          {"edges", edges},
          {"job", module_.kind == ir::Module::Job},
          {"entry", module_.kind == ir::Module::Entry},
          {"link", module_.link},
          {"parts", parts}};
}

} // namespace ktrc::codegen
