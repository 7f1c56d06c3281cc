#include "frontend/steps/output/text_line.h"

#include "frontend/files/encoding.h"
#include "frontend/steps/output/field_text.h"
#include "frontend/values/convert.h"
#include "frontend/values/dates.h"
#include "runtime/functions/delimited.h"
#include "runtime/io/charset.h"

#include <algorithm>
#include <utility>

namespace ktrc::frontend {

/// From this length on, a column is unbounded and its length is only nominal.
constexpr int unboundedLength = 9'999'999;

static std::string readLineEnd(Xml format) {
  return format.is("DOS") ? "\r\n" : format.is("CR") ? "\r" : format.is("None") ? "" : "\n";
}

static Column listedColumn(const Rows &rows, Xml field) {
  const Column &incoming = rows[field["name"]];
  Column column = withFormatOf(field, incoming);
  column.name = field["name"].text();
  column.format.mask = field["format"].textOr(incoming.format.mask);
  column.format.trim = readTrim(field["trim_type"]);
  column.format.padded = true;
  return column;
}

/// Whether PDI takes the raw text of a lazy value to be in the wanted format already.
static bool keepsRawText(const Column &column) {
  if (!column.lazy || column.format.trim != Trim::None || column.lazy->trim != Trim::None)
    return false;
  const Format &wanted = column.format, &raw = *column.lazy;
  if (!isNumeric(column.type))
    return column.type == Type::Boolean || wanted.mask == raw.mask;
  return wanted.length < 0 && wanted.precision < 0 && !wanted.mask.empty() && !wanted.grouping.empty() &&
         std::tie(wanted.mask, wanted.grouping, wanted.decimal, wanted.currency) ==
             std::tie(raw.mask, raw.grouping, raw.decimal, raw.currency);
}

TextLine::TextLine(Step &step, const Rows &rows, Destination destination)
    : step_(step), destination_(destination), separator_(step.bind(step["separator"].text())),
      enclosure_(step.bind(step["enclosure"].text())), lineEnd_(destination == File ? readLineEnd(step["format"]) : ""),
      encoding_(readEncoding(step, step["encoding"])),
      forcesEnclosure_(!enclosure_.empty() && step["enclosure_forced"].flag()),
      enclosesAsNeeded_(!enclosure_.empty() && !step["enclosure_fix_disabled"].flag(true)),
      dumps_(step["file"]["fast_dump"].flag()) {
  if (rows.unknownLayout)
    return;
  for (const Xml field : step["fields"].all("field")) {
    const Column &column = cells_.emplace_back(listedColumn(rows, field), field["nullif"].text(), true).column;
    if (column.type == Type::String && column.format.length == 0 && !dumps_)
      step.warn(field["length"], rt::cat("a length of 0 cuts every value of ", rt::quote(column.name), " to nothing"));
  }
  if (cells_.empty())
    for (const Column &column : rows.columns)
      cells_.push_back({column});
}

ExprPtr TextLine::fitted(const Cell &cell) const {
  Column column = cell.column;
  const bool padsNull = std::exchange(column.format.padded, false);
  const ExprPtr value = valueAs(step_, column, Type::String);
  // Only a length that this step sets may cut.
  const bool cuts = cell.isListed;
  if (const ExprPtr length = lengthAtRun(column.format); length && !cuts)
    return ir::call("fit_to_width", {value, length, ir::boolean(false)});
  const int width = column.format.length;
  if (width < 0 || width >= unboundedLength || (width == 0 && !cuts))
    return value;
  return ir::call("fit_to_width",
                  {padsNull ? ir::coalesce(value, ir::string("")) : value, ir::integer(width), ir::boolean(cuts)});
}

ExprPtr TextLine::text(const Cell &cell) const {
  Column column = cell.column;
  if (column.type == Type::Binary && destination_ == File && rt::Charset(encoding_).isUtf8())
    return valueOf(step_, column);
  column.format.padded = false;
  column.format.encoding = encoding_;
  if (dumps_ && column.type != Type::Binary)
    return javaText(step_, column.stored);
  if (column.type == Type::String)
    return fitted(cell);
  return keepsRawText(column) ? column.stored : valueAs(step_, column, Type::String);
}

bool TextLine::mayNeedEnclosure(const Cell &cell) const {
  const Column &column = cell.column;
  if (column.type == Type::String)
    return true;
  if (destination_ == Field || column.type == Type::Binary)
    return false;
  if (dumps_ || keepsRawText(column))
    return true;
  const std::string triggers = rt::cat(separator_.substr(0, 1), enclosure_.substr(0, 1), "\r\n");
  if (column.type == Type::Date || column.type == Type::Timestamp)
    return std::ranges::any_of(triggers,
                               [&](char byte) { return dateTextMayContain(step_, column.type, column.format, byte); });
  const std::string bytes =
      column.type == Type::Boolean ? "YNtruefals" : bytesOfNumeric(step_, column.type, column.format);
  return bytes.find_first_of(triggers) != std::string::npos;
}

ExprPtr TextLine::enclosed(const Cell &cell, ExprPtr text, bool mayNeedIt) const {
  const ExprPtr enclosure = ir::string(enclosure_);
  if (dumps_ && destination_ == Field)
    return forcesEnclosure_ ? ir::concat({enclosure, text, enclosure}) : text;
  if (cell.column.type == Type::String && forcesEnclosure_ && !step_["file"]["pad"].flag())
    return ir::call("enclose", {text, enclosure});
  if (enclosesAsNeeded_ && mayNeedIt)
    return ir::call("enclose_if_needed", {text, ir::string(separator_), enclosure, ir::boolean(!lineEnd_.empty())});
  return text;
}

ExprPtr TextLine::piece(const Cell &cell) const {
  const Column &column = cell.column;
  ExprPtr value = enclosed(cell, text(cell), mayNeedEnclosure(cell));
  if (!cell.nullText.empty()) {
    const ExprPtr isNull = dumps_ && destination_ == Field ? ir::isNull(column.stored) : isNullValue(step_, column),
                  standIn =
                      enclosed(cell, ir::string(cell.nullText), column.type == Type::String || destination_ == File);
    value = ir::ifElse(isNull, ir::concat({standIn}, value->type), value);
  }
  return ir::blame(value, column.name);
}

std::vector<ExprPtr> TextLine::pieces() const {
  std::vector<ExprPtr> result;
  for (const Cell &cell : cells_) {
    result.push_back(ir::string(result.empty() ? "" : separator_));
    result.push_back(piece(cell));
  }
  result.push_back(ir::string(lineEnd_));
  return result;
}

std::string TextLine::header() const {
  rt::TextBuilder line;
  for (const Cell &cell : cells_) {
    const std::string &name = cell.column.name;
    line.append(&cell == cells_.data() ? "" : separator_);
    if (forcesEnclosure_ && cell.column.type == Type::String)
      rt::fn::enclose(line, name, enclosure_);
    else if (enclosesAsNeeded_)
      rt::appendCell(line, name, separator_, enclosure_, !lineEnd_.empty());
    else
      line.append(name);
  }
  return rt::cat(line.current(), lineEnd_);
}

} // namespace ktrc::frontend
