#include "runtime/delimited/splitter.h"

#include "runtime/simd/utf8.h"
#include "runtime/text/unicode.h"

#include <algorithm>

namespace ktrc::rt {

void Splitter::open(size_t from, size_t to, bool last, const Columns &columns) {
  text_ = block_.slice(0, to), columns_ = &columns, last_ = last, stopped_ = false;
  fault_ = undecodable_ = std::nullopt;
  const size_t valid = from + simd::validUtf8Size(text_.substr(from));
  const Text rest = text_.substr(valid);
  if (const bool mayBeCutShort = !last && rest.size() < 4 && std::ranges::none_of(rest, isAsciiByte);
      rest.empty() || mayBeCutShort)
    return;
  undecodable_ = {valid, undecodable(rest, "UTF-8").what()};
  // One more byte lets the parser see that the record before is whole.
  text_ = text_.substr(0, valid + 1), last_ = false;
}

Splitter::Result Splitter::finish(size_t from, size_t next) {
  return {next, block_.countLines(from, next), stopped_, fault_ || stopped_ ? fault_ : undecodable_};
}

static bool matches(const LineFilter &filter, Text line) {
  if (filter.text.empty())
    return false;
  if (filter.position < 0)
    return line.contains(filter.text);
  return compareFolded(substring(line, filter.position, filter.position + utf16Length(filter.text)), filter.text) == 0;
}

bool Splitter::passesFilters(Text line) {
  if (line.empty() && format_.layout.dropsEmptyLines)
    return false;
  bool mustMatch = false, matched = false;
  for (const LineFilter &filter : format_.layout.filters) {
    mustMatch |= filter.keeps;
    if (!matches(filter, line))
      continue;
    if (!filter.keeps) {
      stopped_ = filter.stops;
      return false;
    }
    matched = true;
  }
  return matched || !mustMatch;
}

std::optional<Splitter::Record> Splitter::nextLine(size_t &at) {
  while (!stopped_) {
    const std::optional<Record> line = parser_.parse(text_, at, last_, *columns_);
    if (!line || parser_.isUnclosed() || passesFilters(text_.substr(line->start, line->end - line->start)))
      return line;
    at = line->next;
  }
  return std::nullopt;
}

std::optional<Splitter::Result> Splitter::readHeaders(bool last, Columns &columns) {
  const LineLayout &layout = format_.layout;
  // With no columns, every line end outside enclosures ends a record, and stray text is no fault.
  const Columns unknown;
  size_t at = block_.begin();
  open(at, block_.end(), last, unknown);
  std::vector<std::string> names;
  // Filters pass over the lines where the header should be. Only empty lines can push it further down.
  for (size_t line = 0, left = layout.documentHeader + layout.header; left > 0 && !fault_; ++line) {
    const bool filtered = line >= layout.documentHeader + layout.header;
    const std::optional<Record> record = filtered ? nextLine(at) : parser_.parse(text_, at, last_, unknown);
    if (!record && !last_ && !stopped_ && !undecodable_)
      return std::nullopt;
    if (!record) {
      fault_ = stopped_ ? std::nullopt : undecodable_;
      break;
    }
    if (parser_.isUnclosed())
      fault_ = parser_.fault();
    left -= line < layout.documentHeader || record->end > record->start || !layout.dropsEmptyLines;
    at = record->next;
    if (format_.matchesNames)
      for (const RecordParser::Cell &cell : parser_.cells())
        names.emplace_back(trimmed(parser_.value(text_, cell)));
  }
  columns = names.empty() ? Columns(format_.fields) : Columns(format_.fields, names);
  undecodable_.reset();
  const Result result = finish(block_.begin(), at);

  // The first row shows what a regular one is like, unless keeping so many cells would waste memory.
  constexpr size_t mostUnreadCells = 1000;
  if (nextLine(at) && parser_.cells().size() <= columns.stride + mostUnreadCells)
    columns.stride = std::max(columns.stride, parser_.cells().size());
  return result;
}

Splitter::Result Splitter::split(size_t from, bool last, const Columns &columns, CellTable &table) {
  const bool grouped = format_.layout.groupsLines();
  RegularScanner::Progress regular{from, 0};
  if (!grouped && RegularScanner::suits(format_))
    regular = scanner_.scan(format_, block_, from, parser_, table);
  open(regular.next, block_.end(), last, columns);
  Result result = finish(regular.next, grouped ? splitGroups(from, table) : splitLines(regular.next, table));
  result.lines += regular.lines;
  return result;
}

Splitter::Result Splitter::splitBefore(size_t from, size_t to, const Columns &columns, CellTable &table) {
  open(from, to + 1, false, columns);
  return finish(from, splitLines(from, table));
}

size_t Splitter::splitLines(size_t at, CellTable &table) {
  for (std::optional<Record> line; (line = nextLine(at)) && addRow(text_, *line, line->start, table);)
    at = line->next;
  return at;
}

/// Takes whole groups, so that no state passes from block to block. A group is the lines of one row, or those of a page
/// from its first row to the end of the next page's header.
size_t Splitter::splitGroups(size_t at, CellTable &table) {
  const LineLayout &layout = format_.layout;
  std::vector<Record> lines;
  for (size_t next = at; const std::optional<Record> line = nextLine(next); next = line->next)
    lines.push_back(*line);

  const bool paged = layout.rowsPerPage > 0, ending = last_ || stopped_;
  const size_t perRow = layout.wraps + 1, rowLines = paged ? layout.rowsPerPage * perRow : perRow;
  const size_t groupSize = rowLines + (paged ? layout.footer + layout.header : 0), footer = paged ? 0 : layout.footer;
  std::string joined;
  for (size_t first = 0; first + footer < lines.size() && (ending || first + groupSize <= lines.size());
       first += groupSize) {
    const size_t rowsEnd = std::min(first + rowLines, lines.size());
    for (size_t line = first; line < rowsEnd; line += perRow) {
      joined.clear();
      for (size_t part = line; part < std::min(line + perRow, rowsEnd); ++part)
        joined += text_.substr(lines[part].start, lines[part].end - lines[part].start);
      // An empty text would be no record.
      joined += '\n';
      if (!addRow(joined, *parser_.parse(joined, 0, true, *columns_), lines[line].start, table)) {
        fault_->offset = lines[line].start;
        return at;
      }
    }
    at = lines[std::min(first + groupSize, lines.size()) - 1].next;
  }
  return at;
}

bool Splitter::addRow(Text text, const Record &record, size_t origin, CellTable &table) {
  if (parser_.fault()) {
    fault_ = parser_.fault();
    return false;
  }
  const CellTable::Row row = table.addRow(origin);
  if (format_.widths != TextFormat::Widths::Delimited) {
    try {
      cutFixed(text.substr(record.start, record.end - record.start), row);
    } catch (const Error &error) {
      fault_ = {origin, error.what()};
      table.resize(table.size() - 1);
    }
    return !fault_;
  }
  mayHaveAddedBlank |= text[record.start] == ' ' || isLineEnd(text[record.start]);
  const std::vector<RecordParser::Cell> &cells = parser_.cells();
  const size_t present = std::min(cells.size(), columns_->width());
  for (size_t column = 0; column < present; ++column) {
    const Text value = parser_.value(text, cells[column]);
    row.set(column, block_.place(value), value.size());
  }
  for (size_t column = present; column < columns_->width(); ++column)
    row.setNull(column);
  return true;
}

void Splitter::cutFixed(Text line, CellTable::Row row) {
  const Charset &charset = format_.charset;
  const bool countsBytes = format_.widths == TextFormat::Widths::Bytes && !charset.isSingleByte();
  const bool direct = isAscii(line) && (!countsBytes || charset.isUtf8());
  const std::string bytes = countsBytes && !direct ? charset.encode(line) : "";
  const auto cut = [](Text text, const TextField &field) {
    return text.substr(std::min(field.position, text.size()), field.length);
  };
  std::string decoded;
  for (size_t column = 0; const TextField &field : format_.fields) {
    const Text value = direct        ? cut(line, field)
                       : countsBytes ? Text(decoded = charset.decode(cut(bytes, field)))
                                     : substring(line, field.position, field.position + field.length);
    row.set(column++, block_.place(value), value.size());
  }
}

} // namespace ktrc::rt
