#pragma once

#include "codegen/plan_writer.h"
#include "codegen/values.h"

namespace ktrc::codegen {

/// Emits the expressions of one kernel, and knows where each field's value is.
class ExprEmitter {
public:
  /// Emits, at the current place, what must follow a failed call. It ends in a jump or a return.
  using FailurePath = std::function<void(const std::string &blamedField)>;

  /// `call` is the address of the rt::KernelCall.
  ExprEmitter(Builder &b, PlanWriter &plan, Reg call);

  Reg frame() const { return frame_; }
  Reg arena() const { return arena_; }

  /// Says which step the next expressions belong to.
  void setContext(ir::OriginPtr origin, FailurePath onFailure);
  Value emit(const ir::Expr &expr);
  /// Appends a String or Binary to an rt::TextBuilder, without making it anywhere else first. Null appends nothing.
  void emitInto(const ir::Expr &expr, Reg builder);

  void define(const ir::FieldPtr &field, Value value);
  /// The field is read by `load` where it is first needed, so that a row filtered out before then never pays for it.
  void defineLazily(const ir::FieldPtr &field, std::function<Value()> load);
  Value valueOf(const ir::FieldPtr &field);
  /// For code that does not run on every path: the values that it defines or loads are forgotten after it.
  void scoped(const Code &code);

private:
  struct Loop {
    Label head;
    /// An rt::Value for each variable, and the number of rounds so far.
    Reg variables, rounds;
  };

  Value emitConstant(const ir::Expr &expr);
  Value emitChoice(Reg condition, const std::function<Value()> &then, const std::function<Value()> &otherwise);
  Value emitTry(const ir::Expr &expr);
  Value emitLoop(const ir::Expr &expr);
  Value emitNext(const ir::Expr &expr);
  Value emitElement(const ir::Expr &expr);
  std::vector<Value> emitOperands(const ir::Expr &expr, size_t count);
  /// With a builder, a function that writes appends to it, and the result is of no use.
  Value emitCall(const ir::Expr &expr, Reg builder);
  Reg emitOptions(const ir::Expr &call, size_t index);
  Value emitConcat(const ir::Expr &expr);
  void append(Value text, Reg builder);
  Value currentText(Reg builder);

  Builder &b_;
  PlanWriter &plan_;
  Reg frame_, arena_, objects_;
  ir::OriginPtr origin_;
  FailurePath onFailure_;
  std::map<ir::FieldPtr, Value> values_;
  std::vector<ir::FieldPtr> definitionOrder_;
  std::map<ir::FieldPtr, std::function<Value()>> loaders_;
  /// The objects of the states that name a `cell`, which all of a step's calls with that name share.
  std::map<std::pair<ir::OriginPtr, std::string>, size_t> cells_;
  Loop loop_{};
  bool joining_ = false;
};

} // namespace ktrc::codegen
