#include "runtime/delimited/regular_scanner.h"

#include <algorithm>
#include <cstring>

#ifndef HWY_TARGET_INCLUDE
namespace ktrc::rt {
namespace {

using Note = RegularScanner::Note;

/// For each byte, the places of its bits.
constexpr auto bitPlaces = [] {
  std::array<std::array<uint8_t, 8>, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte)
    for (uint8_t bit = 0, count = 0; bit < 8; ++bit)
      if (byte >> bit & 1)
        table[byte][count++] = bit;
  return table;
}();

struct Structure {
  size_t cells = 0, notes = 0;
  size_t lines = 0, enclosedLines = 0;
  bool hasReturns = false, regular = false;
};

} // namespace
} // namespace ktrc::rt

#define HWY_TARGET_INCLUDE "runtime/delimited/regular_scanner.cpp"
#endif
#include "runtime/simd/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ktrc::rt::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// Writes the offset of each bit, and up to eight entries of rubbish after them. It has no branch to mispredict.
HWY_INLINE int32_t *flatten(uint64_t bits, size_t offset, int32_t *out) {
  const hn::CappedTag<int32_t, 8> offsets;
  const hn::Rebind<uint8_t, decltype(offsets)> places;
  auto base = hn::Set(offsets, static_cast<int32_t>(offset));
#pragma unroll
  for (int part = 0; part < 8; ++part, bits >>= 8) {
    const uint8_t byte = bits;
    for (size_t i = 0; i < 8; i += hn::MaxLanes(offsets))
      hn::StoreU(base + hn::PromoteTo(offsets, hn::LoadU(places, &bitPlaces[byte][i])), offsets, out + i);
    out += std::popcount(byte);
    base += hn::Set(offsets, 8);
  }
  return out;
}

/// Writes the offset of every separator and LF outside enclosures. Zeros follow the text, to the end of its last chunk.
/// With `crowded`, most chunks are expected to hold an enclosure or a CR.
static Structure findDelimiters(const Dialect &dialect, const char *text, size_t from, size_t to, bool crowded,
                                int32_t *ends, Note *notes) {
  // A mark that is not set is looked for as a CR, and then masked out.
  const auto splatMark = [](const std::string &mark) HWY_ATTR { return splat(mark.empty() ? '\r' : mark[0]); };
  const Vector separator = splatMark(dialect.separator), quote = splatMark(dialect.enclosure),
               escape = splatMark(dialect.escape), lineFeed = splat('\n'), carriageReturn = splat('\r');
  const uint64_t hasQuote = dialect.enclosure.empty() ? 0 : ~0ULL, hasEscape = dialect.escape.empty() ? 0 : ~0ULL,
                 folds = dialect.foldsEnclosedBreaks ? ~0ULL : 0;
  const auto highBitIfSpecial = [&](Vector bytes) HWY_ATTR {
    return bytes | hn::VecFromMask(Bytes(), hn::Or(hn::Eq(bytes, quote),
                                                   hn::Or(hn::Eq(bytes, carriageReturn), hn::Eq(bytes, escape))));
  };

  Structure found;
  int32_t *out = ends;
  size_t lines = 0;
  // What the chunk before leaves to this one. `pending` is set if that is anything but a delimiter.
  struct {
    uint64_t inside = 0, closed = 0, returned = 0, nonAscii = 0;
  } before;
  uint64_t delimiters = 1ULL << 63, pending = 0;
  for (size_t at = from; at < to; at += Chunk::size) {
    const Chunk chunk(text + at);
    const uint64_t lineFeeds = chunk.equal(lineFeed), previous = delimiters;
    delimiters = lineFeeds | chunk.equal(separator);
    lines += std::popcount(lineFeeds);
    if (pending | chunk.anyHighBit(highBitIfSpecial)) {
      const uint64_t quotes = chunk.equal(quote) & hasQuote, inside = prefixXor(quotes) ^ before.inside;
      const uint64_t allReturns = chunk.equal(carriageReturn), returns = allReturns & ~inside;
      const uint64_t opens = quotes & inside, closes = quotes & ~inside, afterClose = closes << 1 | before.closed;
      const uint64_t nonAscii = chunk.nonAscii();
      delimiters &= ~inside;

      const uint64_t strayQuotes = opens & ~(delimiters << 1 | previous >> 63 | afterClose);
      const uint64_t strayText = afterClose & ~(delimiters | returns | opens);
      const uint64_t loneReturns = (returns << 1 | before.returned) & ~lineFeeds;
      if (strayQuotes | strayText | loneReturns | (chunk.equal(escape) & hasEscape))
        return {};
      if ((nonAscii | before.nonAscii) && breaksUtf8(text + at))
        return {};

      const uint64_t escapes = (opens & afterClose) | (allReturns & inside & folds);
      notes[found.notes] = {static_cast<size_t>(out - ends), delimiters, escapes};
      found.notes += (opens | escapes) != 0;
      found.enclosedLines += std::popcount(lineFeeds & inside);
      found.hasReturns |= returns != 0;
      before = {-(inside >> 63), closes >> 63, returns >> 63, nonAscii >> 63};
      pending = (inside | closes | returns | nonAscii) >> 63 | crowded;
    }
    out = flatten(delimiters, at, out);
  }
  found.cells = out - ends;
  found.lines = lines;
  found.regular = true;
  return found;
}

static void startAfterEnds(int32_t *__restrict starts, const int32_t *__restrict ends, size_t count) {
  for (size_t cell = 1; cell < count; ++cell)
    starts[cell] = ends[cell - 1] + 1;
}

} // namespace ktrc::rt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ktrc::rt {

constexpr size_t chunkSize = 64;

bool RegularScanner::suits(const TextFormat &format) {
  const Dialect &dialect = format.dialect;
  const auto isByte = [](const std::string &mark) { return mark.size() == 1 && mark[0] > 0; };
  return format.usesVectors && format.layout.filters.empty() && isByte(dialect.separator) &&
         (dialect.enclosure.empty() || isByte(dialect.enclosure)) && (dialect.escape.empty() || isByte(dialect.escape));
}

/// The end of the last LF that has text after it, and no line end that might belong with it.
static size_t lastRecordEnd(Text text, size_t from) {
  for (size_t end = text.size() - 1; end > from; --end)
    if (text[end - 1] == '\n' && !isLineEnd(text[end]))
      return end;
  return from;
}

/// Notes where each row starts, and takes the CR from its last cell. False unless each has `stride` cells, and text.
static bool checkRows(const char *text, CellTable::Row cells, size_t rows, size_t stride, int32_t *origins) {
  bool regular = true;
  for (size_t row = 0; row < rows; ++row) {
    int32_t &end = cells.ends[row * stride + stride - 1];
    origins[row] = cells.starts[row * stride];
    regular &= text[end] == '\n';
    end -= text[end - 1] == '\r';
    regular &= end > origins[row];
  }
  return regular;
}

static void dropEnclosures(const char *text, char quote, CellTable::Row cells, size_t from, size_t to) {
  for (size_t cell = from; cell < to; ++cell) {
    const bool enclosed = text[cells.starts[cell]] == quote;
    cells.starts[cell] += enclosed;
    cells.ends[cell] -= enclosed;
  }
}

RegularScanner::Progress RegularScanner::scan(const TextFormat &format, TextBlock &block, size_t from,
                                              RecordParser &parser, CellTable &table) {
  const Dialect &dialect = format.dialect;
  const Progress none{from, 0};
  char *text = block.data();
  const size_t to = lastRecordEnd(block.slice(0, block.end()), from), stride = table.stride();
  const CellTable::Row cells = table.reserveCells(to - from + chunkSize);
  notes_.resize(std::max(notes_.size(), (to - from) / chunkSize + 2));

  const Text sample = block.slice(from, std::min(to, from + 4 * chunkSize));
  const bool crowded = sample.find('\r') != Text::npos ||
                       (!dialect.enclosure.empty() && std::ranges::count(sample, dialect.enclosure[0]) > 4);
  char following[chunkSize];
  std::memcpy(following, text + to, chunkSize);
  std::memset(text + to, 0, chunkSize);
  const Structure found = KTRC_DISPATCH(findDelimiters)(dialect, text, from, to, crowded, cells.ends, notes_.data());
  std::memcpy(text + to, following, chunkSize);

  const size_t rows = found.lines - found.enclosedLines, count = rows * stride;
  const bool returnsMakeRows = dialect.lineEnds == LineEnds::Each && !format.layout.dropsEmptyLines;
  if (!found.regular || rows == 0 || found.cells < count || (found.hasReturns && returnsMakeRows))
    return none;
  const size_t next = cells.ends[count - 1] + 1;
  cells.starts[0] = static_cast<int32_t>(from);
  KTRC_DISPATCH(startAfterEnds)(cells.starts, cells.ends, count);
  if (!checkRows(text, cells, rows, stride, table.nextOrigin()) || isLineEnd(text[next]))
    return none;

  if (found.notes > (to - from) / chunkSize / 2) {
    dropEnclosures(text, dialect.enclosure[0], cells, 0, count);
  } else {
    for (size_t note = 0, done = 0; note < found.notes; ++note) {
      const size_t first = std::max(done, notes_[note].cellsBefore);
      done = std::min(count, notes_[note].cellsBefore + std::popcount(notes_[note].delimiters) + 1);
      dropEnclosures(text, dialect.enclosure[0], cells, first, done);
    }
  }
  for (size_t note = 0, done = 0; note < found.notes; ++note)
    for (uint64_t escapes = notes_[note].escapes; escapes; escapes &= escapes - 1) {
      const size_t cell = notes_[note].cellsBefore + std::popcount(notes_[note].delimiters & ~escapes & (escapes - 1));
      if (cell < done || cell >= count)
        continue;
      const Text value = parser.value(block.slice(0, to), {static_cast<size_t>(cells.starts[cell]),
                                                           static_cast<size_t>(cells.ends[cell]), true, true});
      cells.set(cell, block.place(value), value.size());
      done = cell + 1;
    }

  table.resize(table.size() + rows);
  return {next, static_cast<int64_t>(found.lines) - std::ranges::count(block.slice(next, to), '\n')};
}

/// Whether the text seems to start inside an enclosure, by the first quote that can only open a cell or only close one.
static bool startsEnclosed(Text text, char separator, char quote) {
  const auto endsCell = [&](char c) { return c == separator || isLineEnd(c); };
  bool flipped = false;
  for (size_t at = text.find(quote); at != Text::npos && at + 1 < text.size(); at = text.find(quote, at + 1)) {
    if (at > 0 && text[at - 1] != quote && text[at + 1] != quote && endsCell(text[at - 1]) != endsCell(text[at + 1]))
      return endsCell(text[at + 1]) != flipped;
    flipped = !flipped;
  }
  return false;
}

std::optional<size_t> guessRecordStart(const Dialect &dialect, Text text) {
  constexpr size_t evidence = 4096;
  const bool encloses = dialect.enclosure.size() == 1 && !dialect.separator.empty();
  bool inside = encloses && startsEnclosed(text.substr(0, evidence), dialect.separator[0], dialect.enclosure[0]);
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    inside ^= encloses && text[at] == dialect.enclosure[0];
    if (!inside && isLineEnd(text[at]) && !isLineEnd(text[at + 1]))
      return at + 1;
  }
  return std::nullopt;
}

} // namespace ktrc::rt
#endif
