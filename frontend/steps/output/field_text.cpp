#include "frontend/steps/output/field_text.h"

#include "frontend/values/convert.h"
#include "frontend/values/dates.h"

#include <xercesc/util/TransService.hpp>
#include <xercesc/util/XMLChar.hpp>

namespace ktrc::frontend {

Column withFormatOf(Xml field, Column column) {
  const Format listed = readFormat(field);
  Format &format = column.format;
  std::tie(format.mask, format.decimal, format.grouping, format.currency, format.length, format.precision) =
      std::tie(listed.mask, listed.decimal, listed.grouping, listed.currency, listed.length, listed.precision);
  return column;
}

std::string xmlName(const std::string &text, Xml where) {
  const xercesc::TranscodeFromStr units(reinterpret_cast<const XMLByte *>(text.data()), text.size(), "UTF-8");
  if (text.empty() || !xercesc::XMLChar1_1::isValidName(units.str(), units.length()))
    where.fail(rt::cat(rt::quote(text), " is not a valid name for an XML element or attribute"));
  return text;
}

std::string xmlNameOfField(Xml field) { return xmlName(field[field["element"].text().empty() ? "name" : "element"]); }

ExprPtr javaText(const Step &step, const ExprPtr &value) {
  switch (value->type) {
  case Type::Boolean:
    return ir::call("format_boolean", {value, ir::boolean(true)});
  case Type::BigNumber:
    return ir::call("java_text_of_big_number", {value});
  case Type::Date:

  case Type::Timestamp:
    return javaDateText(value);
  default:
    return compatibleText(step, {.type = value->type, .stored = value});
  }
}

} // namespace ktrc::frontend
