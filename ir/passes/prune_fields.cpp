// Removes what nothing reads. A value that can fail, or has an effect, stays as a check without a field.
#include "ir/passes/passes.h"
#include "ir/passes/renaming.h"

#include <algorithm>
#include <set>
#include <utility>

namespace ktrc::ir {
namespace {

class Pruner {
public:
  void prune(Module &module) {
    prune(module.ops);
    for (auto global = module.globals.rbegin(); global != module.globals.rend(); ++global)
      prune(global->assignment);
    std::erase_if(module.globals, [](const Global &global) { return !global.assignment.value; });

    keep(module.scopes.front());
    for (const Global &global : module.globals)
      keep(global.origin->scope);
    std::erase_if(module.scopes, [&](const ScopePtr &scope) { return !liveScopes_.contains(scope); });
  }

private:
  void keep(const ScopePtr &scope) {
    if (scope && liveScopes_.insert(scope).second)
      keep(scope->parent);
  }

  void markUses(const ExprPtr &expr) {
    forEachUse(*expr, [&](const FieldPtr &field) { liveFields_.insert(field); });
  }

  /// Leaves the value null if the assignment is to go.
  void prune(Assignment &assignment) {
    if (!liveFields_.contains(assignment.field))
      assignment = {nullptr, assignment.value->isPure() ? nullptr : assignment.value};
    if (assignment.value)
      markUses(assignment.value);
  }

  void prune(Assignments &assignments) {
    std::for_each(assignments.rbegin(), assignments.rend(), [&](Assignment &assignment) { prune(assignment); });
    std::erase_if(assignments, [](const Assignment &assignment) { return !assignment.value; });
  }

  static void dropUnreadColumns(Op &merge) {
    std::vector<Result> &results = merge.outputs[0].results;
    for (size_t i = results.size(); i-- > 0;) {
      const auto isPure = [&](const Input &input) { return input.arguments[i]->isPure(); };
      if (results[i].field || !std::all_of(merge.inputs.begin(), merge.inputs.end(), isPure))
        continue;
      results.erase(results.begin() + i);
      for (Input &input : merge.inputs)
        input.arguments.erase(input.arguments.begin() + i);
    }
  }

  bool isNeeded(const Op &op) const {
    bool needed = op.kind >= Op::Call;
    forEachExpr(op, [&](const ExprPtr &expr) { needed |= !expr->isPure(); });
    for (const Output &output : op.outputs)
      needed |= liveStreams_.contains(output.stream);
    return needed;
  }

  static bool changesNothing(const Op &op) {
    return (op.kind == Op::Map && op.assignments.empty() && op.outputs.size() == 1) ||
           (op.kind == Op::Number && !op.outputs[0].results[0].field);
  }

  /// False if the whole operator is to go.
  bool prune(Op &op) {
    prune(op.body);
    for (Output &output : op.outputs) {
      for (Result &result : output.results)
        result.field = liveFields_.contains(result.field) ? result.field : nullptr;
      for (Carry &carry : output.carries)
        prune(carry.fields);
    }
    prune(op.assignments);
    if (op.kind == Op::Union)
      dropUnreadColumns(op);
    if (op.kind == Op::Route && op.outputs.size() > op.conditions.size() && !op.conditions.empty() &&
        !liveStreams_.contains(op.outputs.back().stream))
      op.outputs.pop_back();
    if (!isNeeded(op))
      return false;
    forEachExpr(std::as_const(op), [&](const ExprPtr &expr) { markUses(expr); });
    for (const Input &input : op.inputs)
      liveStreams_.insert(input.stream);
    return true;
  }

  void prune(std::vector<Op> &ops) {
    std::vector<Op> needed;
    for (auto op = ops.rbegin(); op != ops.rend(); ++op)
      if (prune(*op))
        needed.push_back(std::move(*op));
    ops.clear();
    Renaming bypasses;
    for (auto op = needed.rbegin(); op != needed.rend(); ++op) {
      bypasses.apply(*op);
      if (changesNothing(*op)) {
        bypasses.streams[op->outputs[0].stream] = op->inputs[0].stream;
        continue;
      }
      keep(op->origin->scope);
      ops.push_back(std::move(*op));
    }
  }

  std::set<ScopePtr> liveScopes_;
  std::set<FieldPtr> liveFields_;
  std::set<StreamPtr> liveStreams_;
};

} // namespace

void pruneFields(Module &module) { Pruner().prune(module); }

} // namespace ktrc::ir
