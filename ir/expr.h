// The typed expression language. Expressions are immutable and shared. Any value may be null.
#pragma once

#include "ir/functions.h"
#include "runtime/base/settings.h"

#include <functional>
#include <memory>

namespace ktrc::ir {

using rt::Settings;

/// A value that is defined once for each row. Its identity is its address; the name is for people.
struct Field {
  std::string name;
  Type type;
};
using FieldPtr = std::shared_ptr<const Field>;

FieldPtr newField(std::string name, Type type);

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

struct Expr {
  enum Kind : uint8_t {
    Null,
    /// `value`, whose bytes are in `text`.
    Constant,
    /// `field`.
    Ref,
    /// `function` of `operands`. If it fails, the message blames the field that `text` names.
    Call,
    /// `settings`, as the operand of a call, for a plan, an object or a state.
    Options,
    /// The second operand if the first is true; the third if it is false or null. Only that one is evaluated.
    If,
    IsNull,
    /// The first operand, or if that is null the second.
    Coalesce,
    /// The operands end to end, with nothing for a null. Never null.
    Concat,
    /// The second operand, with `field` set to the first.
    Let,
    /// The first operand, or if that fails the second.
    Try,
    /// The last operand, with `variables` set to the others.
    Loop,
    /// Evaluates the body of the loop around it again, with the variables set to the operands. It stands only where the
    /// body would give its value.
    Next,
    /// The operands packed into one Binary.
    Record,
    /// Value number `scalar` of a record whose types are `layout`. Null if the record is null.
    Element,
  };

  Kind kind;
  Type type;
  std::vector<ExprPtr> operands;
  FieldPtr field;
  const Function *function = nullptr;
  rt::Value scalar;
  std::string text;
  Settings settings;
  /// Whether it or anything in it can fail, has an effect, or must see the rows in order. State is an effect.
  bool canFail = false, hasEffect = false, hasState = false;
  std::vector<FieldPtr> variables;
  std::vector<Type> layout;

  rt::Value value() const { return kind == Constant && rt::isView(type) ? rt::Value(rt::Text(text)) : scalar; }
  bool isConstant() const { return kind == Null || kind == Constant; }
  /// Whether it may be left out when its value is not needed.
  bool isPure() const { return !canFail && !hasEffect; }
};

// These check types, and throw rt::Error on a mismatch.
ExprPtr null(Type type);
ExprPtr constant(Type type, rt::Value value);
ExprPtr boolean(bool value);
ExprPtr integer(int64_t value);
ExprPtr number(double value);
ExprPtr string(std::string_view value);
ExprPtr ref(FieldPtr field);
ExprPtr options(Settings settings);
/// A plan that cannot be built, such as a malformed mask, is an rt::Error too.
ExprPtr call(std::string_view function, std::vector<ExprPtr> arguments);
ExprPtr ifElse(ExprPtr condition, ExprPtr then, ExprPtr otherwise);
ExprPtr isNull(ExprPtr value);
ExprPtr coalesce(ExprPtr value, ExprPtr fallback);
ExprPtr attempt(ExprPtr value, ExprPtr fallback);
/// Operands are Strings or Binaries.
ExprPtr concat(std::vector<ExprPtr> pieces, Type type = Type::String);
ExprPtr let(FieldPtr field, ExprPtr value, ExprPtr body);
ExprPtr loop(std::vector<FieldPtr> variables, std::vector<ExprPtr> initial, ExprPtr body);
/// `type` is the loop's.
ExprPtr next(Type type, std::vector<ExprPtr> values);
ExprPtr record(std::vector<ExprPtr> values);
ExprPtr element(ExprPtr record, size_t index, std::vector<Type> layout);
/// Evaluates `value` once, however often `body` uses it.
ExprPtr with(const ExprPtr &value, const std::function<ExprPtr(const ExprPtr &)> &body);
ExprPtr logicalAnd(ExprPtr a, ExprPtr b);
ExprPtr logicalOr(ExprPtr a, ExprPtr b);
ExprPtr logicalNot(ExprPtr value);
/// Names the field for the failures of calls in the expression that name none yet.
ExprPtr blame(const ExprPtr &expr, std::string_view field);

std::vector<Type> typesOf(const std::vector<ExprPtr> &values);

/// Rebuilds from the leaves up, passing each node to `change`.
ExprPtr rewrite(const ExprPtr &expr, const std::function<ExprPtr(const ExprPtr &)> &change);
/// Calls `use` for each mention of a field that the expression does not itself define.
void forEachUse(const Expr &expr, const std::function<void(const FieldPtr &)> &use);

} // namespace ktrc::ir
