#include "codegen/expr_emitter.h"

#include "runtime/engine/kernel.h"

#include <utility>

namespace ktrc::codegen {

using ir::Expr;
using ir::Function;
using ir::Parameter;
using ir::Type;

ExprEmitter::ExprEmitter(Builder &b, PlanWriter &plan, Reg call)
    : b_(b), plan_(plan), frame_(b.load(Machine::Pointer, call, offsetof(rt::KernelCall, frame))),
      arena_(b.helper("ktrcArena", {frame_})),
      objects_(b.load(Machine::Pointer, call, offsetof(rt::KernelCall, objects))) {}

void ExprEmitter::setContext(ir::OriginPtr origin, FailurePath onFailure) {
  origin_ = std::move(origin);
  onFailure_ = std::move(onFailure);
}

void ExprEmitter::define(const ir::FieldPtr &field, Value value) {
  values_[field] = value;
  definitionOrder_.push_back(field);
}

void ExprEmitter::defineLazily(const ir::FieldPtr &field, std::function<Value()> load) {
  loaders_[field] = std::move(load);
}

Value ExprEmitter::valueOf(const ir::FieldPtr &field) {
  if (!values_.contains(field))
    define(field, loaders_.at(field)());
  return values_[field];
}

void ExprEmitter::scoped(const Code &code) {
  const size_t outer = definitionOrder_.size();
  code();
  for (; definitionOrder_.size() > outer; definitionOrder_.pop_back())
    values_.erase(definitionOrder_.back());
}

Value ExprEmitter::emit(const Expr &expr) {
  const auto operand = [&](size_t i) { return [this, &expr, i] { return emit(*expr.operands[i]); }; };
  switch (expr.kind) {
  case Expr::Null:
    return nullValue(b_, expr.type);
  case Expr::Constant:
    return emitConstant(expr);
  case Expr::Ref:
    return valueOf(expr.field);
  case Expr::Call:
    return emitCall(expr, nullptr);
  case Expr::If:
    return emitChoice(isTrue(b_, operand(0)()), operand(1), operand(2));
  case Expr::IsNull:
    return integerValue(b_, b_.resize(operand(0)().isNull, Machine::Int64));
  case Expr::Coalesce: {
    const Value first = operand(0)();
    return emitChoice(first.isNull, operand(1), [&] { return Value{first.data, first.extent, b_.flag(false)}; });
  }
  case Expr::Concat:
    return emitConcat(expr);
  case Expr::Let:
    define(expr.field, operand(0)());
    return operand(1)();
  case Expr::Try:
    return emitTry(expr);
  case Expr::Loop:
    return emitLoop(expr);
  case Expr::Next:
    return emitNext(expr);
  case Expr::Record:
    return packRecord(b_, arena_, expr.layout, emitOperands(expr, expr.operands.size()));
  case Expr::Element:
    return emitElement(expr);
  case Expr::Options:
    break;
  }
  __builtin_unreachable();
}

Value ExprEmitter::emitConstant(const Expr &expr) {
  if (isView(expr.type))
    return textValue(b_, expr.text);
  const rt::Timestamp words = expr.scalar.timestamp();
  return {expr.type == Type::Number ? b_.real(expr.scalar.number()) : b_.integer(words.seconds),
          b_.integer(words.nanoseconds), b_.flag(false)};
}

Value ExprEmitter::emitChoice(Reg condition, const std::function<Value()> &then,
                              const std::function<Value()> &otherwise) {
  const Label ifTrue = b_.newLabel("then"), ifFalse = b_.newLabel("else");
  Merge merge(b_);
  b_.branch(condition, ifTrue, ifFalse);
  b_.enter(ifTrue);
  scoped([&] { merge.give(then()); });
  b_.enter(ifFalse);
  scoped([&] { merge.give(otherwise()); });
  return merge.finish();
}

Value ExprEmitter::emitTry(const Expr &expr) {
  const Label failed = b_.newLabel("failed");
  Merge merge(b_);
  FailurePath outer = std::exchange(onFailure_, [&](const std::string &) { b_.jump(failed); });
  scoped([&] { merge.give(emit(*expr.operands[0])); });
  onFailure_ = std::move(outer);
  b_.enter(failed);
  scoped([&] { merge.give(emit(*expr.operands[1])); });
  return merge.finish();
}

std::vector<Value> ExprEmitter::emitOperands(const Expr &expr, size_t count) {
  std::vector<Value> values;
  for (size_t i = 0; i < count; ++i)
    values.push_back(emit(*expr.operands[i]));
  return values;
}

// The strings that a loop makes go to arenas of its own, so that its memory does not grow with the number of rounds.
Value ExprEmitter::emitLoop(const Expr &expr) {
  const size_t count = expr.variables.size();
  const Loop loop{b_.newLabel("again"), b_.stack((count + 1) * sizeof(rt::Value)), b_.stack(sizeof(int64_t))};
  for (size_t i = 0; const Value &value : emitOperands(expr, count))
    storeValue(b_, value, loop.variables, i++);
  b_.store(b_.integer(0), loop.rounds);
  b_.helper("ktrcEnterLoop", {frame_});
  b_.jump(loop.head);
  b_.enter(loop.head);

  const Loop outerLoop = std::exchange(loop_, loop);
  const bool wasJoining = std::exchange(joining_, false);
  const FailurePath outerFailure = onFailure_;
  onFailure_ = [&](const std::string &field) {
    b_.helper("ktrcLeaveLoop", {frame_, b_.zero(Machine::Pointer)});
    outerFailure(field);
  };
  const Reg result = b_.stack(sizeof(rt::Value));
  scoped([&] {
    for (size_t i = 0; i < count; ++i)
      define(expr.variables[i], loadValue(b_, expr.variables[i]->type, loop.variables, i));
    storeValue(b_, emit(*expr.operands.back()), result, 0);
  });
  onFailure_ = outerFailure, joining_ = wasJoining, loop_ = outerLoop;
  b_.helper("ktrcLeaveLoop", {frame_, isView(expr.type) ? result : b_.zero(Machine::Pointer)});
  return loadValue(b_, expr.type, result, 0);
}

Value ExprEmitter::emitNext(const Expr &expr) {
  constexpr int64_t roundsPerSweep = 32;
  const std::vector<Value> values = emitOperands(expr, expr.operands.size());
  std::vector<size_t> views;
  for (size_t i = 0; i < values.size(); ++i) {
    storeValue(b_, values[i], loop_.variables, i);
    if (isView(expr.layout[i]))
      views.push_back(i);
  }
  const Reg rounds = b_.add(b_.load(Machine::Int64, loop_.rounds), b_.integer(1));
  b_.store(rounds, loop_.rounds);
  const auto sweep = [&] {
    // Through a copy, so that the variables' address is not taken and they can live in registers.
    const Reg live = b_.stack((views.size() + 1) * sizeof(rt::Value));
    for (size_t i = 0; i < views.size(); ++i)
      storeValue(b_, values[views[i]], live, i);
    b_.helper("ktrcSweepLoop", {frame_, live, b_.integer(std::ssize(views))});
    for (size_t i = 0; i < views.size(); ++i)
      storeValue(b_, loadValue(b_, Type::Binary, live, i), loop_.variables, views[i]);
  };
  b_.ifThen(b_.equal(b_.bitAnd(rounds, b_.integer(roundsPerSweep - 1)), b_.integer(0)), sweep, Odds::Unlikely);
  b_.jump(loop_.head);
  b_.enter(b_.newLabel("never"));
  return nullValue(b_, expr.type);
}

Value ExprEmitter::emitElement(const Expr &expr) {
  const Value record = emit(*expr.operands[0]);
  const Reg bytes = b_.select(record.isNull, allNulls(b_, expr.layout.size()), record.data);
  return unpackRecord(b_, bytes, expr.layout)[expr.scalar.integer()];
}

Reg ExprEmitter::emitOptions(const Expr &call, size_t index) {
  const Parameter &parameter = call.function->parameters[index];
  const ir::Settings &settings = call.operands[index]->settings;
  if (std::string plan; parameter.makePlan) {
    parameter.makePlan(plan, settings);
    return b_.bytes(plan);
  }
  const std::string factory = rt::cat("ktrc_make_", call.function->name, "_", index);
  const bool isState = parameter.role == Parameter::State;
  const auto cell = std::pair(origin_, isState ? settings["cell"].text() : "");
  const size_t object = cells_.contains(cell) ? cells_[cell] : plan_.object(origin_, factory, settings, isState);
  if (!cell.second.empty())
    cells_[cell] = object;
  return b_.load(Machine::Pointer, objects_, object * sizeof(rt::Object) + offsetof(rt::Object, address));
}

Value ExprEmitter::emitCall(const Expr &expr, Reg builder) {
  const Function &function = *expr.function;
  const size_t count = expr.operands.size();
  // The result follows the arguments.
  const Reg slots = b_.stack((count + 1) * sizeof(rt::Value));
  Reg anyNull = b_.flag(false);
  for (size_t i = 0; i < count; ++i) {
    const Parameter &parameter = function.parameters[i];
    Value argument = parameter.takesValue() ? emit(*expr.operands[i]) : integerValue(b_, emitOptions(expr, i));
    if (parameter.role == Parameter::Value)
      anyNull = b_.bitOr(anyNull, std::exchange(argument.isNull, b_.flag(false)));
    storeValue(b_, argument, slots, i);
  }

  Merge merge(b_);
  const auto giveNull = [&] { merge.give(nullValue(b_, expr.type)); };
  b_.ifThen(anyNull, giveNull, Odds::Unlikely);
  const bool makesText = function.is(Function::Writes) && !builder;
  if (makesText)
    b_.helper("ktrcBegin", {arena_});
  const Reg outcome =
      b_.thunk(function.name, {frame_, builder ? builder : arena_, b_.offset(slots, count * sizeof(rt::Value)), slots});
  const auto outcomeIs = [&](rt::Outcome wanted) {
    return b_.equal(outcome, b_.integer(static_cast<int64_t>(wanted), Machine::Int8));
  };
  if (function.is(Function::CanFail))
    b_.ifThen(outcomeIs(rt::Outcome::Failed), [&] { onFailure_(expr.text); }, Odds::Unlikely);
  if (function.is(Function::MayBeNull))
    b_.ifThen(outcomeIs(rt::Outcome::Null), giveNull);
  const Value result = makesText ? currentText(arena_)
                       : builder ? nullValue(b_, expr.type)
                                 : loadValue(b_, expr.type, slots, count);
  merge.give({result.data, result.extent, b_.flag(false)});
  return merge.finish();
}

Value ExprEmitter::currentText(Reg builder) {
  return textValue(b_, b_.helper("ktrcCurrentData", {builder}), b_.helper("ktrcCurrentSize", {builder}));
}

void ExprEmitter::append(Value text, Reg builder) {
  b_.ifElse(text.isNull, [] {}, [&] { b_.helper("ktrcAppend", {builder, text.data, text.extent}); }, Odds::Unlikely);
}

Value ExprEmitter::emitConcat(const Expr &expr) {
  if (!joining_) {
    const Reg joined = b_.helper("ktrcJoined", {frame_});
    b_.helper("ktrcBegin", {joined});
    joining_ = true;
    emitInto(expr, joined);
    joining_ = false;
    return currentText(joined);
  }
  // The frame's second builder is taken, so the pieces are finished before this string is begun.
  const std::vector<Value> pieces = emitOperands(expr, expr.operands.size());
  b_.helper("ktrcBegin", {arena_});
  for (const Value &piece : pieces)
    append(piece, arena_);
  return currentText(arena_);
}

void ExprEmitter::emitInto(const Expr &expr, Reg builder) {
  const auto operand = [&](size_t i) {
    return [=, this, &expr] { scoped([&] { emitInto(*expr.operands[i], builder); }); };
  };
  if (expr.kind == Expr::Concat) {
    for (const ir::ExprPtr &piece : expr.operands)
      emitInto(*piece, builder);
  } else if (expr.kind == Expr::Call && expr.function->is(Function::Writes)) {
    emitCall(expr, builder);
  } else if (expr.kind == Expr::If) {
    b_.ifElse(isTrue(b_, emit(*expr.operands[0])), operand(1), operand(2));
  } else if (expr.kind == Expr::Let) {
    define(expr.field, emit(*expr.operands[0]));
    emitInto(*expr.operands[1], builder);
  } else if (expr.kind == Expr::Constant) {
    const Value text = emitConstant(expr);
    b_.helper("ktrcAppendConstant", {builder, text.data, text.extent});
  } else {
    append(emit(expr), builder);
  }
}

} // namespace ktrc::codegen
