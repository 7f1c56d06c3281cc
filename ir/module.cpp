#include "ir/module.h"

namespace ktrc::ir {

std::string Origin::path() const { return rt::cat(rt::join(callers, "/"), callers.empty() ? "" : "/", step); }

StreamPtr newStream(std::string name) { return std::make_shared<const Stream>(Stream{std::move(name)}); }

ExprPtr Assignments::define(std::string name, ExprPtr value) {
  push_back({newField(std::move(name), value->type), std::move(value)});
  return ref(back().field);
}

ExprPtr Output::add(std::string name, Type type) {
  results.push_back({type, newField(std::move(name), type)});
  return ref(results.back().field);
}

template <class MaybeConstOp, class Visit>
static void visitInput(MaybeConstOp &op, size_t input, const Visit &visit) {
  for (auto &argument : op.inputs[input].arguments)
    visit(argument);
  for (auto &assignment : op.assignments)
    visit(assignment.value);
  for (auto &condition : op.conditions)
    visit(condition);
  for (auto &output : op.outputs)
    for (auto &carry : output.carries)
      if (carry.input == input)
        for (auto &assignment : carry.fields)
          visit(assignment.value);
}

void forEachExprOfInput(const Op &op, size_t input, const std::function<void(const ExprPtr &)> &visit) {
  visitInput(op, input, visit);
}

void forEachExpr(Op &op, const std::function<void(ExprPtr &)> &visit) {
  for (size_t input = 0; input < op.inputs.size(); ++input)
    visitInput(op, input, visit);
}

void forEachExpr(const Op &op, const std::function<void(const ExprPtr &)> &visit) {
  for (size_t input = 0; input < op.inputs.size(); ++input)
    visitInput(op, input, visit);
}

} // namespace ktrc::ir
