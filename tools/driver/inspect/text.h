// Users' text, made fit for a terminal or for markup.
#pragma once

#include <string>
#include <vector>

namespace ktrc::driver {

/// With control characters spelt out, bytes that are not UTF-8 replaced, and cut to `widest` columns.
std::string printable(std::string_view text, size_t widest = SIZE_MAX);
/// The columns that printable text takes on a terminal.
size_t columnsOf(std::string_view text);
/// For the content or an attribute of XML or HTML.
std::string escapedMarkup(std::string_view text);

/// Cells in aligned columns.
struct Table {
  std::string render() const;

  std::vector<std::vector<std::string>> head, body;
  /// For each column; missing means no.
  std::vector<bool> alignsRight;
  size_t widestCell = SIZE_MAX;
};

void printOut(std::string_view text);

} // namespace ktrc::driver
