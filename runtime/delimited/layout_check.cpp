#include "runtime/delimited/layout_check.h"

#include <algorithm>
#include <ranges>

namespace ktrc::rt {
namespace {

struct Line {
  size_t start;
  std::vector<std::string> cells;
};

/// The whole records of a file's first block, up to one that starts at `end`.
std::vector<Line> topLines(const Dialect &dialect, const BlockWork &work, size_t end = SIZE_MAX) {
  const Text text = work.block.slice(0, work.block.end());
  RecordParser parser(dialect);
  std::vector<Line> lines;
  for (size_t at = work.block.begin(); at < end && std::ssize(lines) < HeaderCheck::mostLines;) {
    const std::optional<RecordParser::Record> record = parser.parse(text, at, work.last, Columns());
    if (!record)
      break;
    Line &line = lines.emplace_back(std::exchange(at, record->next));
    for (const RecordParser::Cell &cell : parser.cells())
      line.cells.emplace_back(parser.value(text, cell));
  }
  return lines;
}

} // namespace

LayoutCheck::LayoutCheck(const TextFormat &format, const Site &site)
    : format_(format), site_(site), isOn_(format.widths == TextFormat::Widths::Delimited && format.fields.size() > 1 &&
                                          !format.layout.groupsLines() && checksLayout(site)),
      header_(site, format.fields | std::views::transform(&TextField::name) | std::ranges::to<std::vector>()) {}

void LayoutCheck::checkTop(const TextFile &file, const BlockWork &first) const {
  if (!isOn_ || format_.layout.header == 0)
    return;
  const auto placeOf = [&](const Line &line) { return cat(file.name(), ":", first.lineAt(line.start)); };
  const auto findHeader = [&](const std::vector<Line> &lines) -> const Line * {
    const auto found = std::ranges::find_if(lines, [&](const Line &line) { return header_.isHeader(line.cells); });
    return found == lines.end() ? nullptr : &*found;
  };
  const std::vector<Line> skipped = topLines(format_.dialect, first, file.firstRowOffset());
  if (const Line *header = findHeader(skipped))
    return header_.checkOrder(placeOf(*header), header->cells,
                              format_.matchesNames ? file.columns().positions : std::span<const uint32_t>());
  if (skipped.empty())
    return;
  if (first.block.slice(first.block.begin(), file.firstRowOffset()).contains('\0'))
    throw Error(file.name(), ": the header has a zero byte, as in UTF-16 without a byte order mark", layoutCheckHint);

  const std::vector<Line> lines = topLines(format_.dialect, first);
  if (const Line *header = findHeader(lines); header && format_.layout.filters.empty())
    throw Error(placeOf(*header), ": this line is the header, but would be read as a row; remove the lines above it",
                format_.matchesNames ? "" : ", or count them as header lines", layoutCheckHint);

  for (const char *separator : {",", ";", "\t", "|"}) {
    Dialect other = format_.dialect;
    if (std::exchange(other.separator, separator) == separator)
      continue;
    const std::vector<Line> split = topLines(other, first);
    const Line *header = findHeader(split);
    // Where the fields have names of their own, the number of columns tells.
    const auto hasWidth = [](size_t width) { return [=](const Line &line) { return line.cells.size() == width; }; };
    if (!header && !split.empty() && std::ranges::all_of(lines, hasWidth(1)) &&
        std::ranges::all_of(split, hasWidth(format_.fields.size())))
      header = &split[0];
    if (header)
      throw Error(placeOf(*header), ": the columns are separated by ", quote(separator),
                  ", but the step's separator is ", quote(format_.dialect.separator), layoutCheckHint);
  }
}

void LayoutCheck::checkRows(const TextFile &file, BlockWork &work) const {
  if (!std::exchange(work.splitter.mayHaveAddedBlank, false) || !isOn_ || warned_.test())
    return;
  for (size_t row = 0; row < work.table.size(); ++row) {
    const Text rest = work.block.slice(work.table.origin(row), work.block.end());
    if (const size_t end = rest.find_first_not_of(' ');
        (end == Text::npos || isLineEnd(rest[end])) && !warned_.test_and_set())
      return site_.warn(cat(file.name(), ":", work.lineAt(work.table.origin(row)), ": a blank line is read as data"));
  }
}

} // namespace ktrc::rt
