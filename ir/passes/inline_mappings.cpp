// Splices the body of each invoke into its caller. Renames were only ever names, so nothing of the call is left.
#include "ir/passes/passes.h"
#include "ir/passes/renaming.h"

namespace ktrc::ir {

/// Makes `output` another name for the rows of `input`. An argument that takes work is computed once, in a map.
static void connect(const Input &input, const Output &output, const OriginPtr &origin, Renaming &renaming,
                    std::vector<Op> &flat) {
  Op map{.kind = Op::Map, .origin = origin, .inputs = {{input.stream}}, .outputs = {{output.stream}}};
  for (size_t i = 0; i < input.arguments.size(); ++i) {
    const ExprPtr &argument = input.arguments[i];
    if (argument->kind == Expr::Ref || argument->isConstant())
      renaming.fields[output.results[i].field] = argument;
    else
      map.assignments.push_back({output.results[i].field, argument});
  }
  if (map.assignments.empty())
    renaming.streams[output.stream] = input.stream;
  else
    flat.push_back(std::move(map));
}

static void splice(std::vector<Op> &ops, const Op *caller, Renaming &renaming, std::vector<Op> &flat) {
  for (Op &op : ops) {
    renaming.apply(op);
    if (op.kind == Op::Invoke)
      splice(op.body, &op, renaming, flat);
    else if (op.kind == Op::Enter)
      connect(caller->inputs[op.port], op.outputs[0], caller->origin, renaming, flat);
    else if (op.kind == Op::Leave)
      connect(op.inputs[0], caller->outputs[op.port], op.origin, renaming, flat);
    else
      flat.push_back(std::move(op));
  }
}

void inlineMappings(Module &module) {
  Renaming renaming;
  std::vector<Op> flat;
  splice(module.ops, nullptr, renaming, flat);
  module.ops = std::move(flat);
}

} // namespace ktrc::ir
