// Mapping and SimpleMapping, with the two steps at their other end. The called file is lowered afresh for each call,
// because its rows have whatever columns the caller's have.
#include "frontend/called_file.h"
#include "frontend/lowering.h"
#include "frontend/mapping_call.h"
#include "frontend/scopes.h"
#include "frontend/values/convert.h"
#include "runtime/base/files.h"

#include <algorithm>

namespace ktrc::frontend {

namespace {

struct Rename {
  Xml from, to;
};

/// One input or output tab of the calling step.
struct Port {
  Xml source, target;
  std::vector<Rename> renames;
  bool renamesBack = false;
};

std::vector<Port> readPorts(const Step &step, std::string_view side) {
  const bool isInput = side == "input", isSimple = step["type"].is("SimpleMapping");
  std::vector<Port> ports;
  if (!step["mappings"]) {
    // PDI 2 had one input and one output.
    Port &port = ports.emplace_back(step[side]["input_step"], step[side]["output_step"]);
    for (Xml pair : step[side].all("connector"))
      port.renames.push_back({pair[isInput ? "field" : "mapping"], pair[isInput ? "mapping" : "field"]});
  }
  const std::vector<Xml> tabs =
      isSimple ? std::vector{step["mappings"][side]["mapping"]} : step["mappings"][side].all("mapping");
  for (Xml tab : tabs) {
    Port &port = ports.emplace_back(isSimple ? tab[""] : tab["input_step"], isSimple ? tab[""] : tab["output_step"]);
    port.renamesBack = tab["rename_on_output"].flag();
    for (Xml pair : tab.all("connector"))
      port.renames.push_back({pair["parent"], pair["child"]});
  }
  return ports;
}

/// The inner step of the type that `name` names, or else the only one of that type.
std::string innerStep(const Transformation &called, std::string_view type, Xml name) {
  std::vector<std::string> candidates;
  for (const StepNode &node : called.steps)
    if (node.type == type)
      candidates.push_back(node.name);
  for (const std::string &candidate : candidates)
    if (sameName(candidate, name.text()))
      return candidate;
  if (type == "MappingInput" && !name.text().empty())
    name.fail(rt::cat(rt::quote(called.path), " has no MappingInput step ", rt::quote(name.text()),
                      ir::suggestion(name.text(), candidates)));
  if (candidates.size() != 1)
    name.fail(rt::cat(rt::quote(called.path), " must have one ", type, " step, and has ", candidates.size()));
  return candidates.front();
}

void refuseRecursion(const Step &step, const std::string &path) {
  std::string chain = rt::baseName(path);
  for (const Lowering *outer = &step.lowering(); outer; outer = outer->caller ? &outer->caller->lowering : nullptr) {
    chain = rt::cat(rt::baseName(outer->transformation.path), " -> ", chain);
    if (rt::absolutePath(outer->transformation.path) == path)
      step["filename"].fail("a mapping cannot call itself: " + chain);
  }
}

void connectInput(Step &step, const Port &port, const Transformation &called, MappingCall &call) {
  Rows rows = port.source.text().empty() ? step.input() : step.inputFrom(port.source);
  if (rows.unknownLayout)
    return;
  const Rows original = rows;
  for (const Rename &rename : port.renames)
    rows.columns[original.require(rename.from.text(), rename.from)].name = rename.to.text();
  if (const auto [entry, isNew] = call.inputs.try_emplace(innerStep(called, "MappingInput", port.target), rows); !isNew)
    entry->second = step.merge({entry->second, rows});
}

void renameOutput(Rows &rows, const std::vector<Port> &inputs, const Port &output) {
  const Rows inner = rows;
  for (const Port &input : inputs)
    for (const Rename &rename : input.renames)
      if (const std::optional<size_t> index = inner.indexOf(rename.to.text()); index && input.renamesBack)
        rows.columns[*index].name = rename.from.text();
  for (const Rename &rename : output.renames)
    if (const std::optional<size_t> index = rows.indexOf(rename.from.text())) {
      Column column = rows.columns[*index];
      column.name = rename.to.text();
      rows.columns.erase(rows.columns.begin() + *index);
      rows.append(std::move(column));
      std::rotate(rows.columns.begin() + *index, rows.columns.end() - 1, rows.columns.end());
    }
}

void lowerMapping(Step &step) {
  Lowering &outer = step.lowering();
  const std::string path = calledFile(step, "trans_name", ".ktr");
  refuseRecursion(step, path);
  const Transformation &called = outer.compilation.load(path);

  MappingCall call{{.kind = ir::Op::Invoke, .origin = step.origin()}};
  const std::vector<Port> inputs = readPorts(step, "input");
  // A tab that names no step takes the hops that are left.
  for (bool named : {true, false})
    for (const Port &port : inputs)
      if (port.source.text().empty() != named)
        connectInput(step, port, called, call);

  const Xml parameters = step["mappings"]["parameters"];
  rt::NameValues passed;
  for (Xml pair : parameters.all("variablemapping"))
    passed[pair["variable"].text()] = pair["input"].text();
  const bool inherits = !step["mappings"] || parameters["inherit_all_vars"].flag();
  const Lowering::Caller caller{outer, step.name(), call, step.origin()->scope,
                                outer.variablesOf(*outer.transformation.find(step.name()), step.origin()->copy)};
  if (!Lowering(outer.compilation, called, calledScope(called, outer.transformation, passed, inherits),
                call.invoke.body, &caller)
           .lower())
    throw AlreadyReported();
  step.emit(std::move(call.invoke));

  const std::vector<Port> outputs = readPorts(step, "output");
  // Without an output tab the rows go nowhere, but they can still be tapped.
  if (outputs.empty() && step.targets().empty() && call.outputs.size() == 1)
    for (const Rows &rows : call.outputs.begin()->second)
      step.output(rows);
  for (const Port &port : outputs) {
    if (step.targets().empty() && call.outputs.empty())
      continue;
    for (Rows rows : call.outputs[innerStep(called, "MappingOutput", port.source)]) {
      renameOutput(rows, inputs, port);
      port.target.text().empty() ? step.output(rows) : step.outputTo(port.target.text(), port.target, rows);
    }
  }
}

/// The same columns on the other side of a port.
Rows cross(Rows rows, ir::Output &output, const std::string &name) {
  rows.stream = output.stream = ir::newStream(name);
  rows.position = nullptr;
  for (Column &column : rows.columns)
    column.stored = output.add(column.name, column.stored->type);
  return rows;
}

/// A mapping compiled by itself has the fields that it declares, which lets it be inspected, but it cannot run.
Rows declaredRows(Step &step) {
  step.once("caller", ir::call("fail", {ir::string("this is a mapping, which only another transformation can run")}));
  Call source(step, "table");
  Rows rows = source.output();
  for (Xml field : step["fields"].all("field")) {
    const Type type = readType(step, field["type"]).value_or(Type::String);
    rows.append({field["name"].text(), type, readFormat(field), source.result(field["name"].text(), type)});
  }
  source.finish();
  return rows;
}

void lowerMappingInput(Step &step) {
  const Lowering::Caller *caller = step.lowering().caller;
  if (!caller)
    return step.output(declaredRows(step));
  if (step.origin()->copies > 1)
    step.notSupported(step["copies"], "more than one copy of a mapping's input");
  MappingCall &call = caller->mapping;
  const auto given = call.inputs.find(step.name());
  if (given == call.inputs.end())
    return;

  ir::Op enter{.kind = ir::Op::Enter, .origin = step.origin(), .port = call.invoke.inputs.size()};
  call.invoke.inputs.push_back({given->second.stream, given->second.storedValues()});
  const Rows incoming = cross(given->second, enter.outputs.emplace_back(), step.name());
  step.emit(std::move(enter));

  Rows ordered{incoming.stream};
  for (Xml field : step["fields"].all("field"))
    ordered.append(incoming[field["name"]]);
  std::vector<Column> rest = incoming.columns;
  std::erase_if(rest, [&](const Column &column) { return ordered.find(column.name); });
  std::ranges::stable_sort(rest, {}, &Column::name);
  for (Column &column : rest)
    ordered.append(std::move(column));
  step.output(step["fields"]["select_unspecified"].flag() ? ordered : incoming);
}

void lowerMappingOutput(Step &step) {
  const Rows rows = step.input();
  step.output(rows);
  if (const Lowering::Caller *caller = step.lowering().caller) {
    ir::Op &invoke = caller->mapping.invoke;
    step.emit({.kind = ir::Op::Leave,
               .origin = step.origin(),
               .inputs = {{rows.stream, rows.storedValues()}},
               .port = invoke.outputs.size()});
    caller->mapping.outputs[step.name()].push_back(cross(rows, invoke.outputs.emplace_back(), caller->step));
  }
}

} // namespace

KTRC_STEP("Mapping", lowerMapping, RunsWithoutRows);
KTRC_STEP("SimpleMapping", lowerMapping, RunsWithoutRows);
KTRC_STEP("MappingInput", lowerMappingInput, RunsWithoutRows);
KTRC_STEP("MappingOutput", lowerMappingOutput);

} // namespace ktrc::frontend
