#include "frontend/values/convert.h"

#include "frontend/files/encoding.h"
#include "frontend/values/dates.h"
#include "runtime/io/charset.h"

namespace ktrc::frontend {

using ir::call;

ExprPtr valueOf(const Step &step, const Column &column) {
  return column.lazy ? ir::blame(parse(step, column.stored, column.type, *column.lazy), column.name) : column.stored;
}

ExprPtr valueAs(const Step &step, const Column &column, Type type) {
  Format format = column.format;
  if (column.lazy)
    format.lazyMask = column.lazy->mask;
  return ir::blame(convert(step, valueOf(step, column), format, type), column.name);
}

ExprPtr compatibleText(const Step &step, const Column &column) {
  switch (column.type) {
  case Type::Integer:
    return call("format_integer", {valueOf(step, column), ir::options({{"mask", "0"}})});
  case Type::Number:
    return call("java_text_of_number", {valueOf(step, column)});
  case Type::Date:
    return formatDate(step, valueOf(step, column), {.mask = "yyyy/MM/dd HH:mm:ss.SSS"});
  default:
    return valueAs(step, column, Type::String);
  }
}

static ExprPtr trimmedWith(ExprPtr text, Trim trim, std::string_view suffix) {
  if (trim == Trim::Left || trim == Trim::Both)
    text = call(rt::cat("trim_start", suffix), {text});
  if (trim == Trim::Right || trim == Trim::Both)
    text = call(rt::cat("trim_end", suffix), {text});
  return text;
}

ExprPtr trimmed(ExprPtr text, Trim trim) { return trimmedWith(std::move(text), trim, ""); }
bool emptyIsNull(const Step &step) { return !step.bindSwitch("KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL"); }
static ExprPtr nullIfEmpty(ExprPtr text) { return call("null_if_empty", {std::move(text)}); }

ExprPtr valueOrNull(const Step &step, const Column &column) {
  const ExprPtr value = valueOf(step, column);
  return column.type == Type::String && emptyIsNull(step) ? nullIfEmpty(value) : value;
}

ExprPtr isNullValue(const Step &step, const Column &column) { return ir::isNull(valueOrNull(step, column)); }

void setValue(Column &column, ExprPtr stored) {
  if (column.lazy)
    column.format.lazyMask = column.lazy->mask;
  column.lazy.reset();
  column.stored = std::move(stored);
}

ExprPtr failUnlessNull(const ExprPtr &value, Type type, std::string_view message) {
  const ExprPtr null = ir::null(type);
  return ir::ifElse(ir::logicalOr(ir::isNull(value), call("fail", {ir::string(message)})), null, null);
}

static ExprPtr impossible(const ExprPtr &value, Type type) {
  return failUnlessNull(value, type, rt::cat(typeName(value->type), " cannot be converted to ", typeName(type)));
}

/// How many units of a number make a second of a Timestamp. By default it depends on the direction.
static ExprPtr timestampUnits(const Step &step, bool toTimestamp) {
  const std::string mode = rt::asciiLower(step.bindVariable("KETTLE_TIMESTAMP_NUMBER_CONVERSION_MODE").value_or(""));
  return ir::integer((toTimestamp ? mode != "milliseconds" : mode == "nanoseconds") ? 1'000'000'000 : 1000);
}

static rt::Charset charsetOf(const Step &step, const Format &format) {
  return rt::Charset(format.encoding.empty() ? defaultEncoding(step) : format.encoding);
}

static ExprPtr charsetOperand(const rt::Charset &charset) { return ir::options({{"encoding", charset.name()}}); }

static ExprPtr fromString(const Step &step, const ExprPtr &text, const Format &format, Type type) {
  if (type == Type::Binary) {
    const rt::Charset charset = charsetOf(step, format);
    return charset.isUtf8() ? call("string_to_binary", {text}) : call("encode_text", {text, charsetOperand(charset)});
  }
  const ExprPtr content = nullIfEmpty(trimmed(text, format.trim));
  if (type == Type::Boolean)
    return call("parse_boolean", {content});
  return isNumeric(type) ? parseNumeric(step, content, type, format) : parseDate(step, content, type, format);
}

static ExprPtr toString(const Step &step, const ExprPtr &value, const Format &format) {
  switch (value->type) {
  case Type::String:
    return trimmed(value, format.trim);
  case Type::Boolean: {
    const ExprPtr length = lengthAtRun(format) ? lengthAtRun(format) : ir::integer(format.length);
    return call("format_boolean", {value, call("spells_boolean", {length})});
  }
  case Type::Binary: {
    const ExprPtr text = call("decode_text", {value, charsetOperand(charsetOf(step, format))});
    return emptyIsNull(step) ? nullIfEmpty(text) : text;
  }
  case Type::Date:
  case Type::Timestamp:
    return formatDate(step, value, format);
  default:
    const ExprPtr text = formatNumeric(step, value, format);
    if (!format.padded || format.length < 1 || value->type == Type::BigNumber)
      return text;
    return ir::coalesce(text, ir::string(std::string(format.length, ' ')));
  }
}

/// `rounds` applies to a Number.
static ExprPtr toInteger(const Step &step, const ExprPtr &value, bool rounds) {
  switch (value->type) {
  case Type::Boolean:
    return call("boolean_to_integer", {value});
  case Type::Number:
    return call(rounds ? "number_to_integer" : "truncate_to_integer", {value});
  case Type::BigNumber:
    return call("big_number_to_integer", {value});
  case Type::Date:
    return call("date_to_integer", {value});
  case Type::Timestamp:
    return call("timestamp_to_integer", {value, timestampUnits(step, false)});
  default:
    return value;
  }
}

/// Among numbers, Booleans, Dates and Timestamps. Most go by way of an Integer.
static ExprPtr cast(const Step &step, const ExprPtr &value, Type type) {
  const Type from = value->type;
  const auto isInstant = [](Type t) { return t == Type::Date || t == Type::Timestamp; };
  if (from == Type::Binary || type == Type::Binary || (from == Type::Boolean && isInstant(type)) ||
      (type == Type::Boolean && isInstant(from)))
    return impossible(value, type);
  const ExprPtr integer = toInteger(step, value, type == Type::Integer);
  switch (type) {
  case Type::Boolean:
    return call(from == Type::Integer  ? "integer_to_boolean"
                : from == Type::Number ? "number_to_boolean"
                                       : "big_number_to_boolean",
                {value});
  case Type::Number:
    return from == Type::BigNumber ? call("big_number_to_number", {value}) : call("integer_to_number", {integer});
  case Type::BigNumber:
    return from == Type::Number ? call("number_to_big_number", {value}) : call("integer_to_big_number", {integer});
  case Type::Date:
    return from == Type::Timestamp ? call("timestamp_to_date", {value}) : call("integer_to_date", {integer});
  case Type::Timestamp:
    return from == Type::Date ? call("date_to_timestamp", {value})
                              : call("integer_to_timestamp", {integer, timestampUnits(step, true)});
  default:
    return integer;
  }
}

ExprPtr convert(const Step &step, ExprPtr value, const Format &format, Type type) {
  if (type == Type::String)
    return toString(step, value, format);
  if (value->type == type)
    return value;
  return value->type == Type::String ? fromString(step, value, format, type) : cast(step, value, type);
}

ExprPtr parse(const Step &step, ExprPtr text, Type type, const Format &format) {
  if ((type == Type::String || type == Type::Binary) && emptyIsNull(step))
    text = nullIfEmpty(text);
  return convert(step, std::move(text), format, type);
}

ExprPtr parseWithNulls(const Step &step, ExprPtr text, Type type, const Format &format, const NullRules &rules) {
  const auto isSet = [](const ExprPtr &rule) { return rule && !(rule->isConstant() && rule->text.empty()); };
  const ExprPtr empty = ir::string(""), marker = isSet(rules.nullIf) ? ir::coalesce(rules.nullIf, empty) : empty;
  const auto isMarker = [&](const ExprPtr &cell) { return call("is_null_marker", {cell, marker}); };

  if (isSet(rules.ifNull))
    text = ir::with(text, [&](const ExprPtr &cell) {
      return ir::ifElse(ir::logicalOr(ir::isNull(nullIfEmpty(cell)), isMarker(cell)),
                        ir::coalesce(nullIfEmpty(rules.ifNull), cell), cell);
    });
  if (type == Type::String && !emptyIsNull(step) && !step.bindSwitch("KETTLE_DO_NOT_NORMALIZE_NULL_STRING_TO_EMPTY"))
    text = ir::coalesce(text, empty);

  const bool blankIsEmpty =
      type == Type::Timestamp || !step.bindSwitch("KETTLE_DO_NOT_NORMALIZE_SPACES_ONLY_STRING_TO_EMPTY");
  if (isSet(rules.nullIf))
    text = ir::with(text, [&](const ExprPtr &cell) {
      const ExprPtr isBlank = blankIsEmpty ? call("is_blank", {cell}) : ir::boolean(false);
      return ir::ifElse(ir::ifElse(ir::isNull(nullIfEmpty(marker)), isBlank, isMarker(cell)), empty, cell);
    });
  else if (blankIsEmpty && format.trim == Trim::None)
    text = call("empty_if_blank", {text});
  if (type == Type::Binary)
    text = trimmedWith(nullIfEmpty(text), format.trim, "_spaces");
  return convert(step, std::move(text), format, type);
}

std::optional<Type> readType(const Step &step, Xml name) {
  if (name.is("Serializable") || name.is("Internet Address"))
    step.notSupported(name, rt::cat("the type ", name.text()));
  for (size_t type = 0; type < std::size(rt::typeNames); ++type)
    if (name.is(rt::typeNames[type]))
      return static_cast<Type>(type);
  return std::nullopt;
}

Format readFormat(Xml field) {
  return {.mask = field["format"].text(),
          .decimal = field["decimal"].text(),
          .grouping = field["group"].text(),
          .currency = field["currency"].text(),
          .length = static_cast<int>(field["length"].integer(-1)),
          .precision = static_cast<int>(field["precision"].integer(-1)),
          .trim = readTrim(field["trim_type"])};
}

Trim readTrim(Xml name) {
  return name.is("left") ? Trim::Left : name.is("right") ? Trim::Right : name.is("both") ? Trim::Both : Trim::None;
}

} // namespace ktrc::frontend
