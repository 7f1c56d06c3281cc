#include "runtime/delimited/record_parser.h"

namespace ktrc::rt {

static bool isAt(Text text, size_t at, Text mark) {
  return !mark.empty() && at < text.size() && text[at] == mark[0] &&
         (mark.size() == 1 || text.substr(at).starts_with(mark));
}

static size_t findStop(Text text, size_t at, const std::array<bool, 256> &stops) {
  while (at < text.size() && !stops[static_cast<uint8_t>(text[at])])
    ++at;
  return at;
}

RecordParser::RecordParser(const Dialect &dialect) : dialect_(dialect) {
  const auto add = [](Stops &stops, std::initializer_list<Text> marks) {
    for (const Text mark : marks)
      if (!mark.empty())
        stops[static_cast<uint8_t>(mark[0])] = true;
  };
  add(plainStops_, {dialect.separator, dialect.escape, "\n", "\r"});
  add(enclosedStops_, {dialect.enclosure, dialect.escape, dialect.foldsEnclosedBreaks ? "\r" : ""});
}

size_t RecordParser::protectedSize(Text text, size_t at, Text mark) const {
  if (!isAt(text, at, dialect_.escape))
    return 0;
  at += dialect_.escape.size();
  return isAt(text, at, mark) ? mark.size() : isAt(text, at, dialect_.escape) ? dialect_.escape.size() : 0;
}

/// Gives the place of the separator or line end after a cell, or the end of the text.
size_t RecordParser::skipPlain(Text text, size_t at, bool breaksAreData, Cell &cell) const {
  while ((at = findStop(text, at, plainStops_)) < text.size()) {
    if (isAt(text, at, dialect_.separator) || (isLineEnd(text[at]) && !breaksAreData))
      break;
    const size_t size = protectedSize(text, at, dialect_.separator);
    cell.escaped |= size > 0;
    at += size ? dialect_.escape.size() + size : 1;
  }
  return at;
}

/// Gives the place of the closing enclosure, or the end of the text.
size_t RecordParser::skipEnclosed(Text text, size_t at, Cell &cell) const {
  const Text enclosure = dialect_.enclosure;
  while ((at = findStop(text, at, enclosedStops_)) < text.size()) {
    size_t size = protectedSize(text, at, enclosure);
    if (size)
      size += dialect_.escape.size();
    else if (isAt(text, at, enclosure) && isAt(text, at + enclosure.size(), enclosure))
      size = 2 * enclosure.size();
    else if (isAt(text, at, enclosure))
      break;
    cell.escaped |= size > 0 || text[at] == '\r';
    at += std::max<size_t>(size, 1);
  }
  return at;
}

size_t RecordParser::skipLineEnd(Text text, size_t at, bool longRow) const {
  if (longRow && dialect_.skipsEmptyLinesAfterLongRow)
    return std::min(text.find_first_not_of("\r\n", at), text.size());
  if (at + 1 >= text.size())
    return text.size();
  const bool paired = dialect_.lineEnds == LineEnds::AnyTwo
                          ? isLineEnd(text[at + 1])
                          : dialect_.lineEnds == LineEnds::CrLf && text[at] == '\r' && text[at + 1] == '\n';
  return at + 1 + paired;
}

std::optional<RecordParser::Record> RecordParser::parse(Text text, size_t start, bool last, const Columns &columns) {
  cells_.clear();
  fault_.reset();
  unclosed_ = false;
  if (start >= text.size())
    return std::nullopt;
  const size_t enclosureSize = dialect_.enclosure.size();
  size_t at = start;
  for (;; at += dialect_.separator.size()) {
    const size_t column = cells_.size();
    Cell &cell = cells_.emplace_back(Cell{at, at, isAt(text, at, dialect_.enclosure)});
    if (!cell.enclosed) {
      at = cell.end = skipPlain(text, at, dialect_.breaksInCells && column + 1 < columns.width(), cell);
    } else {
      cell.start += enclosureSize;
      at = cell.end = skipEnclosed(text, cell.start, cell);
      if ((unclosed_ = at == text.size())) {
        fault_ = {cell.start, cat("the enclosure ", quote(dialect_.enclosure), " that opens column ", column + 1,
                                  " is never closed")};
        break;
      }
      Cell rest{at + enclosureSize};
      at = skipPlain(text, rest.start, false, rest);
      const Text extra = text.substr(rest.start, at - rest.start);
      if (const Columns::Use use = columns.use(column); !extra.empty() && !fault_ && use != Columns::Use::Unread &&
                                                        (use != Columns::Use::Trimmed || !trimmed(extra).empty()))
        fault_ = {rest.start, cat("the text ", quote(extra), " follows the closing enclosure of column ", column + 1,
                                  "; an enclosure inside a value must be written twice")};
    }
    // A cell takes far more memory than its separator.
    if (constexpr size_t mostCells = 1 << 20; column == mostCells) {
      cells_.pop_back();
      if (!fault_)
        fault_ = {start, cat("a record has more than ", mostCells, " columns")};
    }
    if (at == text.size() || isLineEnd(text[at]))
      break;
  }
  const size_t next = skipLineEnd(text, at, columns.width() > 0 && cells_.size() > columns.width());
  if (next == text.size() && !last)
    return std::nullopt;
  return Record{start, at, next};
}

Text RecordParser::unescape(Text raw, bool enclosed) {
  const Text mark = enclosed ? dialect_.enclosure : dialect_.separator;
  unescaped_.clear();
  for (size_t at = 0; at < raw.size();) {
    size_t size = protectedSize(raw, at, mark);
    if (size) {
      at += dialect_.escape.size();
    } else if (enclosed && isAt(raw, at, mark)) {
      // Where there is an escape character, PDI lets a doubled enclosure stay double.
      size = dialect_.escape.empty() ? mark.size() : 2 * mark.size();
      at += 2 * mark.size() - size;
    } else if (raw[at] == '\r' && dialect_.foldsEnclosedBreaks) {
      unescaped_ += '\n';
      at += raw.substr(at).starts_with("\r\n") ? 2 : 1;
    } else {
      size = findStop(raw, at + 1, enclosed ? enclosedStops_ : plainStops_) - at;
    }
    unescaped_ += raw.substr(at, size);
    at += size;
  }
  return unescaped_;
}

} // namespace ktrc::rt
