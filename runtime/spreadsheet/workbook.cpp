#include "runtime/spreadsheet/workbook.h"

#include "runtime/time/civil.h"

#include <cmath>

namespace ktrc::rt::spreadsheet {

static bool showsDate(Text written) {
  const std::string code = asciiLower(written);
  bool found = false;
  for (size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char c = code[at];
    if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else if (c == '"' || c == '[') {
      const size_t end = std::min(code.find(c == '[' ? ']' : '"', at + 1), code.size());
      const bool isElapsedTime = c == '[' && end > at + 1 && code.find_first_not_of("hms", at + 1) == end;
      found |= isElapsedTime;
      at = end;
    } else if (c == '#' || c == '?' || (c == '0' && !found)) {
      return false;
    } else {
      found |= Text("ymdhs").find(c) != Text::npos;
    }
  }
  return found;
}

void NumberStyles::addFormat(int64_t id, Text code) { showsDate_[id] = showsDate(code); }

bool NumberStyles::isDate(size_t style) const {
  const int64_t format = style < formats_.size() ? formats_[style] : 0;
  const auto custom = showsDate_.find(format);
  const bool isBuiltInDate = (format >= 14 && format <= 22) || (format >= 45 && format <= 47);
  return custom == showsDate_.end() ? isBuiltInDate : custom->second;
}

Cell NumberStyles::cellOf(int64_t column, double number, size_t style) const {
  constexpr double farthestSerial = 1e9;
  if (!isDate(style) || !(std::fabs(number) < farthestSerial) || (number < 0 && !asJxl))
    return {column, Cell::Number, number};
  constexpr int64_t daysTo1904 = 1462;
  const bool isShort = number < serialOfMarch1900 && !(asJxl && std::fabs(number) < 1);
  const double days = std::floor(number);
  const int64_t unit = asJxl ? millisecondsPerSecond : 1, unitsPerDay = millisecondsPerDay / unit;
  const int64_t day = static_cast<int64_t>(days) + (countsFrom1904 ? daysTo1904 : isShort) - serialOf1970;
  const int64_t time = std::llround((number - days) * static_cast<double>(unitsPerDay)) * unit;
  return {column, Cell::Date, day * millisecondsPerDay + time};
}

std::optional<CellPlace> readCellPlace(Text reference) {
  int64_t row = 0, column = 0;
  for (const char c : reference) {
    if (const int letter = (c | 0x20) - 'a'; letter >= 0 && letter < 26 && row == 0)
      column = column * 26 + letter + 1;
    else if (c >= '0' && c <= '9')
      row = row * 10 + c - '0';
    else if (c != '$')
      return std::nullopt;
    if (row > mostRows || column > mostColumns)
      return std::nullopt;
  }
  return row > 0 && column > 0 ? std::optional(CellPlace{row - 1, column - 1}) : std::nullopt;
}

std::string columnName(int64_t column) {
  return (column < 26 ? "" : columnName(column / 26 - 1)) + static_cast<char>('A' + column % 26);
}

} // namespace ktrc::rt::spreadsheet
