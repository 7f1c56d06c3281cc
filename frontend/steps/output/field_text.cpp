#include "frontend/steps/output/field_text.h"

#include "frontend/values/convert.h"
#include "frontend/values/dates.h"

namespace ktrc::frontend {

Column withFormatOf(Xml field, Column column) {
  const Format listed = readFormat(field);
  Format &format = column.format;
  std::tie(format.mask, format.decimal, format.grouping, format.currency, format.length, format.precision) =
      std::tie(listed.mask, listed.decimal, listed.grouping, listed.currency, listed.length, listed.precision);
  return column;
}

ExprPtr javaText(const Step &step, const ExprPtr &value) {
  switch (value->type) {
  case Type::Boolean:
    return ir::call("format_boolean", {value, ir::boolean(true)});
  case Type::BigNumber:
    return ir::call("java_text_of_big_number", {value});
  case Type::Date:
    return formatDate(step, value, {.mask = "EEE MMM dd HH:mm:ss zzz yyyy", .locale = "en_US"});
  case Type::Timestamp:
    return ir::call("trim_second_fraction", {formatDate(step, value, {.mask = "yyyy-MM-dd HH:mm:ss.SSSSSSSSS"})});
  default:
    return compatibleText(step, {.type = value->type, .stored = value});
  }
}

} // namespace ktrc::frontend
