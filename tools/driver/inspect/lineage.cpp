#include "tools/driver/inspect/lineage.h"

#include "ir/passes/passes.h"

#include <algorithm>

namespace ktrc::driver {

using namespace ir;

static std::set<FieldPtr> fieldsOf(const Module &module) {
  std::set<FieldPtr> fields;
  for (const Global &global : module.globals)
    fields.insert(global.assignment.field);
  for (const Op &op : module.ops) {
    for (const Assignment &assignment : op.assignments)
      fields.insert(assignment.field);
    for (const Output &output : op.outputs) {
      for (const Result &result : output.results)
        fields.insert(result.field);
      for (const Carry &carry : output.carries)
        for (const Assignment &assignment : carry.fields)
          fields.insert(assignment.field);
    }
  }
  return fields;
}

Lineage::Lineage(Module &module) {
  for (const Global &global : module.globals)
    define(global.assignment);
  define(module.ops, nullptr);
  for (const std::string &pass : defaultPasses()) {
    runPasses(module, {pass});
    if (pass == "fold-constants")
      afterFolding_ = fieldsOf(module);
  }
  afterAll_ = fieldsOf(module);
}

void Lineage::define(const Assignment &assignment, bool isCarried) {
  const bool isCopy = assignment.value->kind == Expr::Ref || assignment.value->isConstant();
  if (assignment.field)
    definitions_[assignment.field] = {{assignment.value},
                                      "",
                                      !isCopy     ? Definition::Made
                                      : isCarried ? Definition::Carried
                                                  : Definition::Copied};
}

void Lineage::defineResults(const Op &op, const Output &output) {
  for (size_t index = 0; index < output.results.size(); ++index) {
    Definition &definition = definitions_[output.results[index].field];
    definition.operatorName = op.kind == Op::Union ? "union" : op.name;
    for (const Input &input : op.inputs)
      if (op.kind == Op::Union)
        definition.operands.push_back(input.arguments[index]);
      else
        definition.operands.insert(definition.operands.end(), input.arguments.begin(), input.arguments.end());
    const auto isFirst = [&](const ExprPtr &value) { return identityOf(value) == identityOf(definition.operands[0]); };
    if (op.kind == Op::Union && std::ranges::all_of(definition.operands, isFirst))
      definition.how = Definition::Carried;
  }
}

void Lineage::define(const std::vector<Op> &ops, const Op *caller) {
  const auto connect = [&](const Input &input, const Output &output) {
    for (size_t index = 0; index < input.arguments.size(); ++index)
      define({output.results[index].field, input.arguments[index]});
  };
  for (const Op &op : ops) {
    if (op.kind == Op::Invoke) {
      define(op.body, &op);
    } else if (op.kind == Op::Enter) {
      connect(caller->inputs[op.port], op.outputs[0]);
    } else if (op.kind == Op::Leave) {
      connect(op.inputs[0], caller->outputs[op.port]);
    } else {
      for (const Assignment &assignment : op.assignments)
        define(assignment);
      for (const Output &output : op.outputs) {
        defineResults(op, output);
        for (const Carry &carry : output.carries)
          for (const Assignment &assignment : carry.fields)
            define(assignment, true);
      }
    }
  }
}

ExprPtr Lineage::original(ExprPtr value, bool crossesOperators) const {
  while (value->kind == Expr::Ref) {
    const auto found = definitions_.find(value->field);
    if (found == definitions_.end() || found->second.how == Definition::Made ||
        (found->second.how == Definition::Carried && !crossesOperators))
      break;
    value = found->second.operands[0];
  }
  return value;
}

const void *Lineage::identityOf(const ExprPtr &value) const {
  const ExprPtr first = original(value);
  return first->kind == Expr::Ref ? static_cast<const void *>(first->field.get()) : first.get();
}

size_t Lineage::add(const std::string &step, const std::string &name, const ExprPtr &stored) {
  const auto [entry, isNew] = numbers_.try_emplace(identityOf(stored), values_.size());
  if (isNew)
    values_.push_back({name, step, original(stored)});
  return entry->second;
}

void Lineage::derive(const FieldPtr &field, std::set<FieldPtr> &seen, Derivation &derivation) const {
  const auto found = definitions_.find(field);
  if (found == definitions_.end() || !seen.insert(field).second)
    return;
  if (found->second.how == Definition::Made && !found->second.operatorName.empty())
    derivation.operators.insert(found->second.operatorName);
  const auto isSource = [&](const ExprPtr &value) {
    const auto named = numbers_.find(identityOf(value));
    if (named != numbers_.end())
      derivation.sources.insert(named->second);
    return named != numbers_.end();
  };
  const std::function<void(const ExprPtr &)> search = [&](const ExprPtr &expr) {
    if (!isSource(expr) && expr->kind == Expr::Ref)
      derive(expr->field, seen, derivation);
    std::ranges::for_each(expr->operands, search);
  };
  std::ranges::for_each(found->second.operands, search);
}

Lineage::Derivation Lineage::derivationOf(const Value &value) const {
  Derivation derivation;
  if (std::set<FieldPtr> seen; value.expr->kind == Expr::Ref)
    derive(value.expr->field, seen, derivation);
  return derivation;
}

std::string_view Lineage::fateOf(ExprPtr stored) const {
  stored = original(std::move(stored), false);
  if (stored->kind != Expr::Ref)
    return "constant";
  if (afterAll_.contains(stored->field))
    return "kept";
  if (!afterFolding_.contains(stored->field))
    return "folded";
  const Definition &definition = definitions_.at(stored->field);
  return definition.operatorName.empty() && !definition.operands.empty() && !definition.operands[0]->isPure()
             ? "checked"
             : "pruned";
}

} // namespace ktrc::driver
