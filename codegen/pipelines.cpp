#include "codegen/pipelines.h"

#include "ir/passes/uses.h"

#include <algorithm>
#include <cassert>
#include <set>

namespace ktrc::codegen {

using ir::Op;
using ir::Type;

CarriedValues::CarriedValues(const Op &call, size_t input) {
  for (const ir::Output &output : call.outputs)
    for (const ir::Carry &carry : output.carries)
      for (const ir::Assignment &field : carry.fields)
        if (carry.input == input && indexOf(field.value) == values.size())
          values.push_back(field.value);
}

size_t CarriedValues::indexOf(const ir::ExprPtr &value) const {
  const auto same = [&](const ir::ExprPtr &other) {
    return other == value || (value->kind == ir::Expr::Ref && other->field == value->field);
  };
  return std::find_if(values.begin(), values.end(), same) - values.begin();
}

std::vector<Type> CarriedValues::types() const {
  std::vector<Type> result;
  for (const ir::ExprPtr &value : values)
    result.push_back(value->type);
  return result;
}

namespace {

Edge inputEdge(const Op &call, size_t index) {
  const ir::Input &input = call.inputs[index];
  if (input.renders)
    return {};
  Edge edge{.visible = input.arguments.size(), .packed = input.stores};
  for (const ir::ExprPtr &argument : input.arguments)
    edge.types.push_back(argument->type);
  for (Type type : input.stores ? std::vector{Type::Binary} : CarriedValues(call, index).types())
    edge.types.push_back(type);
  return edge;
}

Edge outputEdge(const ir::Output &output) {
  Edge edge{.visible = output.results.size()};
  for (const ir::Result &result : output.results) {
    if (!result.field)
      edge.unwanted.push_back(edge.types.size());
    edge.types.push_back(result.type);
  }
  edge.types.insert(edge.types.end(), output.carries.size(), Type::Binary);
  return edge;
}

class Splitter {
public:
  Pipelines split(const ir::Module &module) {
    for (const ir::Global &global : module.globals)
      globals_.insert(global.assignment.field);
    for (const Op &op : module.ops) {
      assert(op.kind <= Op::Call && "mappings are inlined first");
      op.keepsScope() ? addFused(op) : op.kind == Op::Union ? addUnion(op) : isCount(op) ? addCount(op) : addCall(op);
    }
    for (auto cut = cuts_.rbegin(); cut != cuts_.rend(); ++cut)
      chooseFields(nodes()[*cut]);
    return std::move(result_);
  }

private:
  struct Place {
    size_t kernel;
    /// Whether every row of the kernel's batch gets here, so that a row's index is its number.
    bool allRows;
  };

  std::vector<Node> &nodes() { return result_.nodes; }

  size_t addEdge(Edge edge) {
    result_.edges.push_back(std::move(edge));
    return result_.edges.size() - 1;
  }

  size_t addKernel(const ir::OriginPtr &origin, Kernel kernel, size_t edge) {
    nodes().push_back({.origin = origin, .kernel = std::move(kernel), .inputs = {edge}});
    return nodes().size() - 1;
  }

  void addExit(size_t kernel, const ir::StreamPtr &stream, Consumer consumer, size_t edge) {
    std::vector<size_t> &outputs = nodes()[kernel].outputs;
    consumer.output = std::find(outputs.begin(), outputs.end(), edge) - outputs.begin();
    if (consumer.output == outputs.size())
      outputs.push_back(edge);
    nodes()[kernel].kernel.consumers[stream].push_back(consumer);
  }

  /// Work with state gets a kernel of its own, so that what is before and after it stays parallel.
  Place place(const Op &op, size_t input) {
    const ir::StreamPtr &stream = op.inputs[input].stream;
    Place here = places_.at(stream);
    bool hasState = false, takesWork = false;
    forEachExprOfInput(op, input, [&](const ir::ExprPtr &expr) {
      hasState |= expr->hasState;
      takesWork |= !expr->operands.empty();
    });
    const bool isOrdered = nodes()[here.kernel].kernel.ordered;
    if ((hasState ? !isOrdered : isOrdered && takesWork) || (op.kind == Op::Number && !here.allRows)) {
      const size_t edge = addEdge({});
      cuts_.push_back(addKernel(op.origin, {.stream = stream, .ordered = hasState}, edge));
      addExit(here.kernel, stream, {.next = cuts_.back()}, edge);
      here = {cuts_.back(), true};
    }
    if (std::vector<std::string> &steps = nodes()[here.kernel].steps; !std::ranges::contains(steps, op.origin->path()))
      steps.push_back(op.origin->path());
    return here;
  }

  void addFused(const Op &op) {
    const Place here = place(op, 0);
    Kernel &kernel = nodes()[here.kernel].kernel;
    kernel.consumers[op.inputs[0].stream].push_back({&op});
    kernel.numbered |= op.kind == Op::Number;
    for (const ir::Output &output : op.outputs)
      places_[output.stream] = {here.kernel, here.allRows && op.kind != Op::Route && op.outputs.size() == 1};
  }

  void addUnion(const Op &op) {
    const ir::Output &output = op.outputs[0];
    Edge layout = outputEdge(output);
    layout.types.push_back(Type::Integer);
    const size_t edge = addEdge(std::move(layout));
    for (size_t input = 0; input < op.inputs.size(); ++input)
      addExit(place(op, input).kernel, op.inputs[input].stream, {&op, input}, edge);
    Kernel kernel{output.stream};
    for (const ir::Result &result : output.results)
      kernel.fields.push_back(result.field);
    places_[output.stream] = {addKernel(op.origin, std::move(kernel), edge), true};
  }

  void addCount(const Op &op) {
    const Place here = places_.at(op.inputs[0].stream);
    Kernel &kernel = nodes()[here.kernel].kernel;
    if (kernel.counted.empty())
      kernel.counted.push_back({kernel.stream, {}});
    const ir::StreamPtr &stream = here.allRows ? kernel.stream : op.inputs[0].stream;
    auto known = std::ranges::find_if(kernel.counted, [&](const auto &each) { return each.first == stream; });
    if (known == kernel.counted.end())
      known = kernel.counted.insert(known, {stream, {}});
    known->second.push_back(&op);
  }

  void addCall(const Op &op) {
    Node node{op.origin, op.name, op.settings, op.blocks, {op.origin->path()}};
    for (size_t input = 0; input < op.inputs.size(); ++input) {
      node.inputs.push_back(addEdge(inputEdge(op, input)));
      addExit(place(op, input).kernel, op.inputs[input].stream, {&op, input}, node.inputs.back());
    }
    for (const ir::Output &output : op.outputs)
      node.outputs.push_back(addEdge(outputEdge(output)));
    nodes().push_back(node);
    for (size_t i = 0; i < op.outputs.size(); ++i) {
      const ir::Output &output = op.outputs[i];
      places_[output.stream] = {addKernel(op.origin, {output.stream, &op, &output}, node.outputs[i]), true};
    }
  }

  /// Hands a kernel just the fields that it, and the kernels after it, use and do not define.
  void chooseFields(Node &node) {
    std::set<ir::FieldPtr> known = globals_;
    collectUses(node.kernel, node.kernel.stream, known);
    Edge &edge = result_.edges[node.inputs[0]];
    for (const ir::FieldPtr &field : node.kernel.fields)
      edge.types.push_back(field->type);
    edge.types.push_back(Type::Integer);
  }

  void collectUses(Kernel &kernel, const ir::StreamPtr &stream, std::set<ir::FieldPtr> &known) {
    const auto use = [&](const ir::FieldPtr &field) {
      if (known.insert(field).second)
        kernel.fields.push_back(field);
    };
    for (const Consumer &consumer : kernel.consumers[stream]) {
      if (!consumer.op) {
        std::ranges::for_each(nodes()[consumer.next].kernel.fields, use);
        continue;
      }
      for (const ir::Assignment &assignment : consumer.op->assignments)
        known.insert(assignment.field);
      forEachExprOfInput(*consumer.op, consumer.input, [&](const ir::ExprPtr &expr) { forEachUse(*expr, use); });
      if (consumer.op->keepsScope())
        for (const ir::Output &output : consumer.op->outputs) {
          for (const ir::Result &result : output.results)
            known.insert(result.field);
          collectUses(kernel, output.stream, known);
        }
    }
  }

  Pipelines result_;
  std::map<ir::StreamPtr, Place> places_;
  std::set<ir::FieldPtr> globals_;
  std::vector<size_t> cuts_;
};

} // namespace

Pipelines splitIntoPipelines(const ir::Module &module) { return Splitter().split(module); }

} // namespace ktrc::codegen
