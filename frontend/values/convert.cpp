#include "frontend/values/convert.h"

namespace ktrc::frontend {

ExprPtr valueOf(const Step &step, const Column &column) {
  return column.lazy ? ir::blame(parse(step, column.stored, column.type, *column.lazy), column.name) : column.stored;
}

ExprPtr valueAs(const Step &step, const Column &column, Type type) {
  return ir::blame(convert(step, valueOf(step, column), column.format, type), column.name);
}

ExprPtr convert(const Step &step, ExprPtr value, const Format &, Type type) {
  if (value->type != type)
    step.notSupported(step["name"], rt::cat("converting ", typeName(value->type), " to ", typeName(type)));
  return value;
}

ExprPtr parse(const Step &step, ExprPtr text, Type type, const Format &format) {
  if (format.trim != Trim::None)
    step.notSupported(step["name"], "trimming");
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
