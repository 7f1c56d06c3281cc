// Java expressions, typed and lowered as they are parsed.
#pragma once

#include "frontend/values/source_text.h"

namespace ktrc::frontend::java {

/// A static type. The numbers are in the order of widening.
enum class Kind : uint8_t {
  Boolean,
  Byte,
  Short,
  Char,
  Int,
  Long,
  Float,
  Double,
  String,
  BigDecimal,
  Date,
  Timestamp,
  Bytes,
  Strings,
  StringBuilder,
  RoundingMode,
  /// Its precision times 8, plus its mode.
  MathContext,
  NormalizerForm,
  /// What DecimalFormat.parse gives, as a BigNumber.
  Number,
  /// The value of these two is the name of a locale.
  Locale,
  DecimalFormatSymbols,
  /// The value of these two is their mask.
  SimpleDateFormat,
  DecimalFormat,
  /// An array that is written out.
  Objects,
  Null,
  /// As a parameter: any value, as it is.
  Object,
};

struct Value {
  Kind kind;
  ExprPtr expr;
  /// Whether it is a Long and not a long, for example.
  bool boxed = false;
  /// For messages: the field that it is, if any.
  std::string name;
  /// Of an array that is written out; or what a format was made from.
  std::vector<Value> items;

  bool isPrimitive() const { return kind <= Kind::Double && !boxed; }
  bool isNumber() const { return kind > Kind::Boolean && kind <= Kind::Double; }
  bool isIntegral() const { return kind > Kind::Boolean && kind <= Kind::Long; }
  std::string typeName() const;
};
using Values = std::vector<Value>;

/// Variables are the columns, by their exact names.
Value parse(SourceText &source, const Rows &rows);

// Types.
Type storageOf(Kind kind);
/// A null of the primitive type or class with the simple name.
std::optional<Value> typeNamed(std::string_view name);
/// Whether a parameter takes the value without a cast.
bool accepts(Kind parameter, const Value &value);
/// The value as the kind, which may narrow it. It fails on a null.
ExprPtr as(Kind kind, const Value &value);
/// As String.valueOf.
ExprPtr textOf(const SourceText &source, const Value &value);
/// As `equals` and `compareTo`, for two values of the kind.
ExprPtr equals(const SourceText &source, Kind kind, const ExprPtr &a, const ExprPtr &b);
ExprPtr order(const SourceText &source, Kind kind, const ExprPtr &a, const ExprPtr &b);

// Operators.
Value unary(const SourceText &source, char sign, const Value &operand);
Value binary(const SourceText &source, std::string_view sign, const Value &a, const Value &b);
Value conditional(const SourceText &source, const Value &condition, const Value &a, const Value &b);
Value cast(const SourceText &source, const Value &type, const Value &operand);

// The class library. Classes go by their simple names, and a constructor is the static method "new".
/// Refuses a class of which the library has nothing.
void requireClass(const SourceText &source, std::string_view name);
Value callMethod(const SourceText &source, const Value &receiver, std::string_view name, Values arguments);
Value callStatic(const SourceText &source, std::string_view owner, std::string_view name, const Values &arguments);
Value staticField(const SourceText &source, std::string_view owner, std::string_view name);
/// String.format. An empty locale is the run's.
ExprPtr format(const SourceText &source, std::string_view locale, std::string_view pattern, const Values &arguments);

} // namespace ktrc::frontend::java
