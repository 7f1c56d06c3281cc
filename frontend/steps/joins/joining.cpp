#include "frontend/steps/joins/joining.h"

#include "frontend/values/compare.h"
#include "frontend/values/convert.h"
#include "frontend/values/keys.h"

#include <algorithm>
#include <numeric>

namespace ktrc::frontend {

JoinInput takeJoinInput(Step &step, Xml source, const std::vector<Xml> &keys) {
  JoinInput input{source.text(), step.inputFrom(source)};
  if (!input.rows.unknownLayout)
    for (Xml key : keys)
      input.keys.push_back(input.rows[key]);
  return input;
}

std::vector<ExprPtr> comparableKeys(const Step &step, const std::vector<JoinInput> &inputs) {
  // For each position in the key, the column whose type and flags decide.
  std::optional<std::vector<Column>> models;
  for (const JoinInput &input : inputs) {
    if (input.rows.unknownLayout)
      continue;
    if (!models)
      models = input.keys;
    models->resize(std::min(models->size(), input.keys.size()));
    for (size_t i = 0; i < models->size(); ++i)
      if (Column &model = (*models)[i]; commonType(model.type, input.keys[i].type) != model.type)
        model = input.keys[i];
  }
  std::vector<ExprPtr> keys;
  for (const JoinInput &input : inputs) {
    std::vector<ExprPtr> pieces;
    for (size_t i = 0; i < input.keys.size() && i < models->size(); ++i) {
      const Column &model = (*models)[i], &column = input.keys[i];
      pieces.push_back(ir::blame(orderedKey(step, valueAs(step, column, model.type), model.sort), column.name));
    }
    keys.push_back(ir::concat(std::move(pieces), Type::Binary));
  }
  return keys;
}

/// The presence is one more carried column, which costs nothing unless it is read.
static JoinedPart carryPart(Call &call, size_t input, Rows rows) {
  rows.columns.push_back({.name = "present", .stored = ir::string("")});
  JoinedPart part{call.carry(input, std::move(rows))};
  part.presence = part.rows.columns.back().stored;
  part.rows.columns.pop_back();
  return part;
}

static Settings describe(const JoinInput &input) {
  std::vector<std::string> names;
  for (const Column &key : input.keys)
    names.push_back(rt::quote(key.name));
  return {{"step", input.step}, {"key", rt::join(names, ", ")}, {"required", input.required}};
}

std::vector<JoinedPart> mergeJoin(Step &step, const std::vector<JoinInput> &inputs, Matching matching) {
  const std::vector<ExprPtr> keys = comparableKeys(step, inputs);
  std::vector<size_t> order(inputs.size());
  std::iota(order.begin(), order.end(), 0);
  if (matching == Matching::LastFastest)
    std::ranges::reverse(order);

  Settings described = Settings::list();
  for (size_t index : order)
    described.push(describe(inputs[index]));
  Call call(step, "merge_join", {{"inputs", std::move(described)}, {"pairs", matching == Matching::Pairs}});
  call.output();
  std::vector<JoinedPart> parts(inputs.size());
  for (size_t port = 0; port < order.size(); ++port) {
    const size_t index = order[port];
    const Rows &rows = inputs[index].rows;
    port + 1 < order.size() ? call.storedInput(rows, {keys[index]}) : call.input(rows, {keys[index]});
    parts[index] = carryPart(call, port, rows);
  }
  call.finish();
  return parts;
}

JoinedPart lookUp(Step &step, Rows &rows, ExprPtr key, const Rows &table, ExprPtr tableKey) {
  Call call(step, "lookup");
  call.storedInput(table, {std::move(tableKey)}).input(rows, {std::move(key)}).output();
  JoinedPart found = carryPart(call, 0, table);
  rows = call.carry(1, rows);
  call.finish();
  return found;
}

Rows sideBySide(const std::vector<JoinedPart> &parts) {
  Rows rows{parts.front().rows.stream};
  for (const JoinedPart &part : parts)
    for (const Column &column : part.rows.columns)
      rows.append(column);
  return rows;
}

} // namespace ktrc::frontend
