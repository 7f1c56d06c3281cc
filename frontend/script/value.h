// What is known of a JavaScript value when compiling.
#pragma once

#include "frontend/rows.h"

namespace ktrc::frontend::script {

struct Value {
  enum Kind : uint8_t {
    Undefined,
    /// Null, or undefined in the rows where `undefinedIf` says so.
    Null,
    Boolean,
    Number,
    String,
    /// The expression is its time, a Number.
    Date,
    /// The expression is an rt::EcmaArray.
    Array,
    /// A regular expression. The expression is a constant: the flags, a slash and the source.
    Pattern,
    /// A java.lang.String, which is an object. The expression is its text.
    JavaString,
    /// A value for trans_Status. The expression says whether the row goes on.
    Status,
    /// The type differs from row to row. The expression, if there is one, is the value as a string.
    Mixed,
  };
  /// Each says what may be so.
  enum Trait : uint8_t {
    /// Two variables hold the object, so it cannot be changed by giving one of them a new value.
    Aliased = 1,
    /// A java.util.Date, as fields are, prints in another way than a Date that the script makes.
    ScriptDate = 2,
    InvalidDate = 4,
    /// A java.sql.Timestamp prints in a third way, and has digits that its time lacks.
    SqlTimestamp = 8,
    /// An array lacks some elements, as opposed to having undefined ones, or has other properties.
    Irregular = 16,
  };

  Kind kind = Undefined;
  /// It cannot fail, so it may be evaluated anywhere or not at all. It is null for both null and undefined.
  ExprPtr expr;
  bool nullable = false;
  /// A string, or the elements of an array, may hold half of a surrogate pair.
  bool split = false;
  /// If the value may be undefined, a Boolean that says when.
  ExprPtr undefinedIf;
  /// Of an array's elements, apart from null and undefined. Undefined while it has had no other.
  Kind element = Undefined;
  uint8_t traits = 0;

  static Value null() { return {Null, nullptr, true}; }
  static Value boolean(ExprPtr expr) { return {Boolean, std::move(expr)}; }
  static Value number(ExprPtr expr) { return {Number, std::move(expr)}; }
  static Value string(std::string_view text) { return {String, ir::string(text)}; }
  bool operator==(const Value &) const = default;

  bool isNullish() const { return kind <= Null; }
  bool isPrimitive() const { return kind <= String; }
  bool isObject() const { return kind == Date || kind == Array; }
  bool mayBeUndefined() const { return kind == Undefined || undefinedIf; }
  bool isLiteral(Kind wanted) const { return kind == wanted && expr->kind == ir::Expr::Constant; }
  /// The value, if it is a literal whole number in the range.
  std::optional<int64_t> literalWithin(int64_t low, int64_t high) const;

  // Booleans, which are constant where they can be.
  ExprPtr isNullOrUndefined() const;
  ExprPtr isUndefined() const;

  /// A Java string as the plain one that operators take it for. Any other value as it is.
  Value asPrimitive() const;
  /// For rows in which it is known to be neither null nor undefined.
  Value present() const;
  /// For rows in which it is known to be one of them.
  Value absent() const;
  /// The expressions that can differ from row to row.
  std::vector<ExprPtr *> parts();
};

// These fold constants, so that code which no row reaches need not be compiled.
ExprPtr choose(const ExprPtr &condition, ExprPtr then, ExprPtr otherwise);
ExprPtr negation(const ExprPtr &condition);

Value::Kind commonElement(Value::Kind a, Value::Kind b);

} // namespace ktrc::frontend::script
