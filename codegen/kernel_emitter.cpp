#include "codegen/kernel_emitter.h"

#include "codegen/expr_emitter.h"
#include "runtime/engine/kernel.h"

namespace ktrc::codegen {
namespace {

using ir::Op;
using ir::Type;
using rt::KernelCall;

void returnFailure(Builder &b, Reg call, size_t check, Reg position) {
  b.store(b.integer(static_cast<int64_t>(check)), call, offsetof(KernelCall, failedCheck));
  b.store(position, call, offsetof(KernelCall, failedPosition));
  b.returnValue(b.flag(false));
}

std::string blamed(const std::string &field, const ir::Assignment &assignment) {
  return field.empty() && assignment.field ? assignment.field->name : field;
}

class KernelEmitter {
public:
  KernelEmitter(Builder &b, PlanWriter &plan, const Pipelines &pipelines, const Node &node, Reg call)
      : b_(b), plan_(plan), pipelines_(pipelines), node_(node), kernel_(node.kernel), call_(call),
        exprs_(b, plan, call) {}

  void emit(const std::vector<ir::Global> &globals) {
    const Reg globalValues = b_.load(Machine::Pointer, call_, offsetof(KernelCall, globals));
    for (size_t i = 0; i < globals.size(); ++i)
      loadLazily(globals[i].assignment.field, globalValues, i);
    const Reg batches = b_.load(Machine::Pointer, call_, offsetof(KernelCall, outputs));
    for (size_t i = 0; i < node_.outputs.size(); ++i)
      outputs_.push_back(b_.load(Machine::Pointer, batches, i * sizeof(void *)));

    counts_ = b_.load(Machine::Pointer, call_, offsetof(KernelCall, counts));

    const Reg input = b_.load(Machine::Pointer, call_, offsetof(KernelCall, input));
    const Reg values = b_.helper("ktrcValues", {input});
    const Reg rowBytes = b_.multiply(b_.helper("ktrcStride", {input}), b_.integer(sizeof(rt::Value)));
    if (kernel_.source && kernel_.source->cells)
      defineCells(input);
    b_.loop(b_.helper("ktrcRowCount", {input}), [&](Reg index) {
      index_ = index;
      row_ = b_.offset(values, b_.multiply(index, rowBytes));
      kernel_.source ? defineResults() : defineHandedOver();
      emitStream(kernel_.stream);
    });
    b_.returnValue(b_.flag(true));
  }

private:
  void loadLazily(const ir::FieldPtr &field, Reg values, size_t index) {
    exprs_.defineLazily(field, [=, this] { return loadValue(b_, field->type, values, index); });
  }

  void defineCells(Reg input) {
    const Reg cells = b_.stack(sizeof(rt::Cells));
    b_.helper("ktrcCopyCells", {cells, input});
    for (size_t i = 0; i < kernel_.source->cells; ++i) {
      const ir::FieldPtr &field = kernel_.source->results[i].field;
      if (!field)
        continue;
      const Reg position = b_.helper("ktrcCellPosition", {cells, b_.integer(static_cast<int64_t>(i))});
      exprs_.defineLazily(field, [=, this] {
        const Reg result = b_.stack(sizeof(rt::Value));
        const Reg outcome = b_.helper("ktrcCell", {result, cells, index_, position});
        const Value text = loadValue(b_, Type::String, result, 0);
        return Value{text.data, text.extent, b_.invert(b_.equal(outcome, b_.zero(Machine::Int8)))};
      });
    }
  }

  void defineResults() {
    const ir::Output &source = *kernel_.source;
    size_t column = 0;
    for (size_t i = source.cells; i < source.results.size(); ++i)
      loadLazily(source.results[i].field, row_, column++);
    for (const ir::Carry &carry : source.carries) {
      const Value handle = loadValue(b_, Type::Binary, row_, column++);
      const CarriedValues carried(*kernel_.call, carry.input);
      const Reg fields = b_.select(handle.isNull, allNulls(b_, carried.values.size()), handle.data);
      const bool packed = kernel_.call->inputs[carry.input].stores;
      if (packed)
        b_.helper("ktrcPrefetchRecord", {b_.load(Machine::Pointer, call_, offsetof(KernelCall, input)), index_,
                                         b_.integer(static_cast<int64_t>(column) - 1)});
      const std::vector<Value> unpacked = packed ? unpackRecord(b_, fields, carried.types()) : std::vector<Value>();
      for (const auto &[field, value] : carry.fields)
        packed ? exprs_.define(field, unpacked[carried.indexOf(value)])
               : loadLazily(field, fields, carried.indexOf(value));
    }
  }

  void defineHandedOver() {
    for (size_t i = 0; i < kernel_.fields.size(); ++i)
      loadLazily(kernel_.fields[i], row_, i);
  }

  /// The row's place among those that the source has just made, for an error message.
  Reg position() {
    return kernel_.source ? b_.add(b_.load(Machine::Int64, call_, offsetof(KernelCall, positionBase)), index_)
                          : loadValue(b_, Type::Integer, row_, kernel_.fields.size()).data;
  }

  void failRun(const Op &op, const std::string &field) {
    returnFailure(b_, call_, plan_.check(op.origin, field), position());
  }

  void emitStream(const ir::StreamPtr &stream) {
    for (size_t i = 1; i < kernel_.counted.size(); ++i)
      if (const size_t at = i * sizeof(int64_t); kernel_.counted[i].first == stream)
        b_.store(b_.add(b_.load(Machine::Int64, counts_, at), b_.integer(1)), counts_, at);
    const auto consumers = kernel_.consumers.find(stream);
    if (consumers == kernel_.consumers.end())
      return;
    for (const Consumer &consumer : consumers->second) {
      if (!consumer.op) {
        emitHandOver(consumer);
        continue;
      }
      const Op &op = *consumer.op;
      exprs_.setContext(op.origin, [&](const std::string &field) { failRun(op, field); });
      if (op.kind == Op::Map)
        emitMap(op);
      else if (op.kind == Op::Route)
        emitRoute(op);
      else if (op.kind == Op::Number)
        emitNumber(op);
      else if (op.inputs[consumer.input].renders)
        emitRender(consumer);
      else
        emitRow(consumer);
    }
  }

  void emitMap(const Op &op) {
    if (op.outputs.size() == 1)
      return emitAssignments(op, [&](const std::string &field) { failRun(op, field); });

    Merge failedField(b_);
    bool canFail = false;
    exprs_.scoped([&] {
      emitAssignments(op, [&](const std::string &field) {
        canFail = true;
        failedField.give(textValue(b_, field));
      });
    });
    const Label after = b_.newLabel("next");
    b_.jump(after);
    if (const ir::Output &errors = op.outputs[1]; canFail)
      exprs_.scoped([&] {
        exprs_.define(errors.results[1].field, failedField.finish());
        const Reg message = b_.stack(sizeof(rt::Value));
        b_.helper("ktrcKeepMessage", {message, exprs_.frame()});
        exprs_.define(errors.results[0].field, loadValue(b_, Type::String, message, 0));
        emitStream(errors.stream);
        b_.jump(after);
      });
    b_.enter(after);
  }

  void emitAssignments(const Op &op, const ExprEmitter::FailurePath &onFailure) {
    for (const ir::Assignment &assignment : op.assignments) {
      exprs_.setContext(op.origin, [&](const std::string &field) { onFailure(blamed(field, assignment)); });
      exprs_.define(assignment.field, exprs_.emit(*assignment.value));
    }
    emitStream(op.outputs[0].stream);
  }

  void emitRoute(const Op &op) {
    const Label after = b_.newLabel("routed");
    exprs_.scoped([&] {
      for (size_t i = 0; i < op.conditions.size(); ++i) {
        exprs_.setContext(op.origin, [&](const std::string &field) { failRun(op, field); });
        const Label taken = b_.newLabel("when"), next = b_.newLabel("otherwise");
        b_.branch(isTrue(b_, exprs_.emit(*op.conditions[i])), taken, next);
        b_.enter(taken);
        exprs_.scoped([&] { emitStream(op.outputs[i].stream); });
        b_.jump(after);
        b_.enter(next);
      }
      if (op.outputs.size() > op.conditions.size())
        emitStream(op.outputs.back().stream);
    });
    b_.jump(after);
    b_.enter(after);
  }

  void emitNumber(const Op &op) {
    const Reg before = b_.load(Machine::Int64, call_, offsetof(KernelCall, rowsBefore));
    exprs_.define(op.outputs[0].results[0].field, integerValue(b_, b_.add(before, index_)));
    emitStream(op.outputs[0].stream);
  }

  void emitRender(const Consumer &consumer) {
    const Reg batch = outputs_[consumer.output], text = b_.helper("ktrcRendered", {batch});
    const Reg wholeRows = b_.helper("ktrcCurrentSize", {text});
    exprs_.setContext(consumer.op->origin, [&](const std::string &field) {
      b_.helper("ktrcTruncate", {text, wholeRows});
      failRun(*consumer.op, field);
    });
    for (const ir::ExprPtr &piece : consumer.op->inputs[consumer.input].arguments)
      exprs_.emitInto(*piece, text);
    b_.helper("ktrcCountRow", {batch});
  }

  std::vector<Value> emitAll(const std::vector<ir::ExprPtr> &exprs) {
    std::vector<Value> values;
    for (const ir::ExprPtr &expr : exprs)
      values.push_back(exprs_.emit(*expr));
    return values;
  }

  void emitRow(const Consumer &consumer) {
    const ir::Input &input = consumer.op->inputs[consumer.input];
    std::vector<Value> row = emitAll(input.arguments);
    const CarriedValues carried(*consumer.op, consumer.input);
    std::vector<Value> rest = emitAll(carried.values);
    if (consumer.op->kind == Op::Union)
      rest = {integerValue(b_, position())};
    else if (input.stores)
      rest = {packRecord(b_, exprs_.arena(), carried.types(), rest)};
    row.insert(row.end(), rest.begin(), rest.end());
    appendRow(consumer, row);
  }

  void emitHandOver(const Consumer &consumer) {
    std::vector<Value> row;
    for (const ir::FieldPtr &field : pipelines_.nodes[consumer.next].kernel.fields)
      row.push_back(exprs_.valueOf(field));
    row.push_back(integerValue(b_, position()));
    appendRow(consumer, row);
  }

  void appendRow(const Consumer &consumer, const std::vector<Value> &values) {
    const Reg batch = outputs_[consumer.output], row = b_.helper("ktrcReserveRow", {batch});
    b_.helper("ktrcCommitRow", {batch});
    for (size_t i = 0; i < values.size(); ++i)
      storeValue(b_, values[i], row, i);
  }

  Builder &b_;
  PlanWriter &plan_;
  const Pipelines &pipelines_;
  const Node &node_;
  const Kernel &kernel_;
  Reg call_, counts_ = nullptr, index_ = nullptr, row_ = nullptr;
  ExprEmitter exprs_;
  std::vector<Reg> outputs_;
};

} // namespace

Reg emitKernel(Builder &b, PlanWriter &plan, const ir::Module &module, const Pipelines &pipelines, size_t index) {
  const Node &node = pipelines.nodes[index];
  return b.kernel(rt::cat("after ", node.origin->step),
                  [&](Reg call) { KernelEmitter(b, plan, pipelines, node, call).emit(module.globals); });
}

Reg emitGlobals(Builder &b, PlanWriter &plan, const ir::Module &module) {
  return b.kernel("globals", [&](Reg call) {
    ExprEmitter exprs(b, plan, call);
    const Reg values = b.load(Machine::Pointer, call, offsetof(KernelCall, globals));
    for (size_t i = 0; i < module.globals.size(); ++i) {
      const ir::Global &global = module.globals[i];
      exprs.setContext(global.origin, [&](const std::string &field) {
        returnFailure(b, call, plan.check(global.origin, blamed(field, global.assignment)), b.integer(-1));
      });
      const Value value = exprs.emit(*global.assignment.value);
      exprs.define(global.assignment.field, value);
      storeValue(b, value, values, i);
    }
    b.returnValue(b.flag(true));
  });
}

} // namespace ktrc::codegen
