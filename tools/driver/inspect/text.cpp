#include "tools/driver/inspect/text.h"

#include "runtime/base/files.h"
#include "runtime/simd/utf8.h"
#include "runtime/text/unicode.h"

#include <unistd.h>
#include <utf8proc.h>

namespace ktrc::driver {

static size_t widthOf(char32_t c) { return utf8proc_charwidth(static_cast<utf8proc_int32_t>(c)); }

size_t columnsOf(std::string_view text) {
  size_t columns = 0;
  rt::forEachCodePoint(text, [&](char32_t c) { columns += widthOf(c); });
  return columns;
}

static void appendPrintable(std::string &out, char32_t c) {
  if (c == '\n' || c == '\r' || c == '\t')
    out += c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t";
  else if (c < ' ' || (c >= 0x7F && c < 0xA0))
    out += {'\\', 'x', "0123456789abcdef"[c >> 4], "0123456789abcdef"[c & 15]};
  else
    rt::appendUtf8(out, c == 0xFFFE || c == 0xFFFF ? U'\uFFFD' : c);
}

std::string printable(std::string_view text, size_t widest) {
  std::string whole;
  while (!text.empty()) {
    const size_t valid = rt::simd::validUtf8Size(text);
    rt::forEachCodePoint(text.substr(0, valid), [&](char32_t c) { appendPrintable(whole, c); });
    whole += valid < text.size() ? "\uFFFD" : "";
    text.remove_prefix(std::min(valid + 1, text.size()));
  }
  if (columnsOf(whole) <= widest)
    return whole;
  std::string cut;
  size_t columns = 0;
  rt::forEachCodePoint(whole, [&](char32_t c) {
    if ((columns += widthOf(c)) < widest)
      rt::appendUtf8(cut, c);
  });
  return cut + "…";
}

std::string escapedMarkup(std::string_view text) {
  std::string result;
  for (char c : printable(text))
    result += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '"' ? "&quot;" : std::string(1, c);
  return result;
}

std::string Table::render() const {
  std::vector<std::vector<std::string>> rows = head;
  rows.insert(rows.end(), body.begin(), body.end());
  std::vector<size_t> widths;
  for (std::vector<std::string> &row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column], widestCell);
      widths[column] = std::max(widths[column], columnsOf(row[column]));
    }
  }
  if (!head.empty()) {
    std::vector<std::string> &rule = *rows.emplace(rows.begin() + std::ssize(head));
    for (size_t width : widths)
      rule.emplace_back(width, '-');
  }
  std::string text;
  for (const std::vector<std::string> &row : rows) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string gap(widths[column] - columnsOf(row[column]), ' ');
      line += column < alignsRight.size() && alignsRight[column] ? gap + row[column] : row[column] + gap;
      line += "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

void printOut(std::string_view text) { rt::writeAll(STDOUT_FILENO, text, "standard output"); }

} // namespace ktrc::driver
