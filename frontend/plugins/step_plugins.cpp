#include "frontend/plugins/step_plugins.h"

#include "frontend/job/entry.h"
#include "frontend/lowering.h"
#include "frontend/plugins/built_plugin.h"
#include "frontend/values/convert.h"
#include "ir/external_code.h"

#include <algorithm>

namespace ktrc::frontend::plugins {
namespace {

using ir::Function;
using ir::Parameter;
using rt::cat;

Type typeOf(const Settings &field) {
  return static_cast<Type>(std::ranges::find(rt::typeNames, field["type"].text()) - rt::typeNames);
}

/// A parameter stands for the field of its own name, unless <fields> gives another.
std::string fieldName(const Step &step, Xml parent, const Settings &field) {
  return step.bind(parent["fields"][field["name"].text()].textOr(field["name"].text()));
}

void checkFieldTags(const BuiltPlugin &plugin, Xml parent) {
  std::vector<std::string> names;
  for (const Settings &field : plugin["fields"].items())
    names.push_back(field["name"].text());
  for (Xml tag : parent["fields"].children())
    if (std::ranges::none_of(names, [&](const std::string &name) { return sameName(name, tag.tag()); }))
      tag.fail(cat("the plugin has no input or output ", rt::quote(tag.tag()), ir::suggestion(tag.tag(), names)));
}

/// Calls the plugin's method on an instance with the settings in `parent`, the `first` arguments, and its inputs.
ExprPtr callMethod(Step &step, const BuiltPlugin &plugin, Xml parent, const Rows &rows, std::vector<ExprPtr> first,
                   Type result, unsigned traits) {
  checkFieldTags(plugin, parent);
  std::vector<Parameter> parameters = {{plugin["const"].flag() ? Parameter::Object : Parameter::State}};
  std::vector<ExprPtr> arguments = {ir::options(plugin.settingsAtRun(parent))};
  for (ExprPtr &argument : first) {
    parameters.push_back({Parameter::Value, argument->type});
    arguments.push_back(std::move(argument));
  }
  for (const Settings &field : plugin["fields"].items()) {
    if (field["output"].flag())
      continue;
    const Xml tag = parent["fields"][field["name"].text()];
    const Column &column = rows.columns[rows.require(fieldName(step, parent, field), tag ? tag : parent)];
    parameters.push_back({field["optional"].flag() ? Parameter::OptionalValue : Parameter::Value, typeOf(field)});
    arguments.push_back(ir::blame(valueAs(step, column, typeOf(field)), column.name));
  }
  ir::defineExternalFunction(plugin.function(), result, traits, std::move(parameters));
  return ir::call(plugin.function(), std::move(arguments));
}

void lowerPluginStep(Step &step) {
  Compilation &compilation = step.lowering().compilation;
  const BuiltPlugin plugin(compilation, Kind::Step, step["type"].text(), step["type"], "the step type");
  plugin.warnOfUnknownTags(step.xml(), {"name", "type", "description", "distribute", "custom_distribution", "copies",
                                        "partitioning", "target_step_partitioning", "attributes", "cluster_schema",
                                        "remotesteps", "GUI", "fields"});
  std::vector<Settings> outputs = plugin["fields"].items();
  std::erase_if(outputs, [](const Settings &field) { return !field["output"].flag(); });
  // Text is checked to be UTF-8. A step with no result at all is there for what it does.
  const bool canFail = plugin["throws"].flag() || std::ranges::contains(outputs, Type::String, typeOf);
  const bool hasEffect = outputs.empty() && !plugin["filters"].flag();
  if (hasEffect)
    compilation.changingSteps.push_back(step.origin()->path());

  Rows input = step.input(), rows = input;
  Assignments work;
  const ExprPtr record =
      work.define("outputs", callMethod(step, plugin, step.xml(), input, {}, Type::Binary,
                                        (canFail ? +Function::CanFail : 0) | (hasEffect ? +Function::HasEffect : 0)));
  size_t index = 0;
  const auto nextOutput = [&](const std::string &name, Type type, bool mayBeNull) {
    const std::string reader = cat(plugin.function(), "_", index++);
    ir::defineExternalFunction(reader, type, mayBeNull ? +Function::MayBeNull : 0, {{Parameter::Value, Type::Binary}});
    return work.define(name, ir::call(reader, {record}));
  };
  for (const Settings &field : outputs) {
    const std::string name = fieldName(step, step.xml(), field);
    const Type type = typeOf(field);
    rows.append({name, type, defaultFormat(step, type), nextOutput(name, type, field["optional"].flag())});
  }
  const ExprPtr keeps = plugin["filters"].flag() ? nextOutput("keeps", Type::Boolean, false) : nullptr;
  step.applyOrReject(input, std::move(work), plugin.plugin().ids[0]);
  rows.stream = input.stream;
  // A row that the plugin did not see, because of a null, goes on.
  step.output(keeps ? step.filter(rows, ir::coalesce(keeps, ir::boolean(true))) : rows);
}

void lowerPluginEntry(Step &entry) {
  const BuiltPlugin plugin(entry.lowering().compilation, Kind::JobEntry, entry["type"].text(), entry["type"],
                           "the entry type");
  plugin.warnOfUnknownTags(entry.xml(), {"name", "type", "description", "attributes", "attributes_kjc", "parallel",
                                         "draw", "nr", "xloc", "yloc"});
  perform(entry, plugin.function(), {{"settings", plugin.settingsAtRun(entry.xml())}});
}

} // namespace

const StepType &stepType(Compilation &compilation, Xml type, bool isEntry) {
  static const StepType step{"plugin", lowerPluginStep}, entry{"plugin", lowerPluginEntry, ChangesWorld};
  const Kind kind = isEntry ? Kind::JobEntry : Kind::Step;
  if (const StepType *builtIn = isEntry ? findEntryType(type.text()) : findStepType(type.text()))
    return warnIfHidden(compilation, kind, type.text(), type), *builtIn;
  // What is missing or broken is reported even if no row can reach it.
  const BuiltPlugin checked(compilation, kind, type.text(), type, isEntry ? "the entry type" : "the step type");
  return isEntry ? entry : step;
}

ExprPtr pluginPartition(Step &sender, const Rows &rows, Xml partitioning, int64_t count) {
  const Xml method = partitioning["method"];
  const BuiltPlugin plugin(sender.lowering().compilation, Kind::Partitioner, method.text(), method,
                           "the partitioning method");
  plugin.warnOfUnknownTags(partitioning, {"method", "schema_name", "fields"});
  return ir::coalesce(
      callMethod(sender, plugin, partitioning, rows, {ir::integer(count)}, Type::Integer, Function::CanFail),
      ir::integer(0));
}

} // namespace ktrc::frontend::plugins
