#include "runtime/delimited/regular_scanner.h"

#include <algorithm>
#include <cstring>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/delimited/regular_scanner.cpp"
#include "runtime/simd/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ktrc::rt::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;
using Structure = RegularScanner::Structure;

/// False if an enclosure or a CR is out of place. With `crowded`, most chunks are expected to hold one of them.
static bool findDelimiters(const Dialect &dialect, const char *text, bool crowded, Structure &found) {
  const bool encloses = !dialect.enclosure.empty();
  const Vector separator = splat(dialect.separator[0]), lineFeed = splat('\n'), carriageReturn = splat('\r'),
               quote = encloses ? splat(dialect.enclosure[0]) : carriageReturn;
  const uint64_t ifEncloses = encloses ? ~0ULL : 0, ifFolds = dialect.foldsEnclosedBreaks ? ~0ULL : 0;
  const auto isQuoteOrReturn = [&](Vector bytes)
                                   HWY_ATTR { return hn::Or(hn::Eq(bytes, quote), hn::Eq(bytes, carriageReturn)); };

  uint64_t *const masks = found.delimiters.data();
  uint32_t *const firstNonAscii = found.nonAsciiChunks.data(), *nonAscii = firstNonAscii;
  Structure::Note *note = found.notes.data();
  size_t cells = 0, lines = 0, enclosedLines = 0;
  // What the chunk before leaves to this one. `pending` is set if it is anything.
  uint64_t wasInside = 0, hadClosed = 0, hadReturned = 0, pending = 0, anyReturns = 0;
  for (uint32_t index = 0, count = found.chunks; index < count; ++index, text += Chunk::size) {
    const Chunk chunk(text);
    const uint64_t lineFeeds = chunk.equal(lineFeed);
    uint64_t delimiters = lineFeeds | chunk.equal(separator);
    *nonAscii = index;
    nonAscii += !chunk.isAscii();
    if (pending || chunk.any(isQuoteOrReturn)) {
      const uint64_t quotes = chunk.equal(quote) & ifEncloses, inside = prefixXor(quotes) ^ wasInside;
      const uint64_t opens = quotes & inside, closes = quotes & ~inside, afterClose = closes << 1 | hadClosed;
      const uint64_t returns = chunk.equal(carriageReturn);
      delimiters &= ~inside;

      const uint64_t cellStarts = delimiters << 1 | (index ? masks[index - 1] >> 63 : 1);
      const uint64_t strayQuotes = opens & ~(cellStarts | afterClose);
      const uint64_t strayText = afterClose & ~(delimiters | returns | opens);
      const uint64_t loneReturns = (returns << 1 | hadReturned) & ~lineFeeds;
      if (strayQuotes | strayText | loneReturns)
        return false;

      const uint64_t escapes = (opens & afterClose) | (returns & inside & ifFolds);
      *note = {index, static_cast<uint32_t>(cells), escapes};
      note += (opens | escapes) != 0;
      enclosedLines += std::popcount(lineFeeds & inside);
      anyReturns |= returns & ~inside;
      wasInside = -(inside >> 63), hadClosed = closes >> 63, hadReturned = returns >> 63;
      pending = (inside | closes | returns) >> 63 | crowded;
    }
    masks[index] = delimiters;
    cells += std::popcount(delimiters);
    lines += std::popcount(lineFeeds);
  }
  found.noteCount = note - found.notes.data(), found.nonAsciiCount = nonAscii - firstNonAscii;
  found.cells = cells, found.lines = lines, found.enclosedLines = enclosedLines, found.hasReturns = anyReturns;
  return true;
}

static bool isUtf8(const char *text, const Structure &found) {
  bool broken = false;
  for (size_t i = 0; i < found.nonAsciiCount; ++i) {
    const char *chunk = text + found.nonAsciiChunks[i] * Chunk::size;
    broken |= breaksUtf8(chunk);
    if (static_cast<signed char>(chunk[Chunk::size - 1]) < 0)
      broken |= breaksUtf8(chunk + Chunk::size);
  }
  return !broken;
}

/// For each byte, the places of its bits.
constexpr auto bitPlaces = [] {
  std::array<std::array<uint8_t, 8>, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte)
    for (uint8_t bit = 0, count = 0; bit < 8; ++bit)
      if (byte >> bit & 1)
        table[byte][count++] = bit;
  return table;
}();

/// Turns the masks into cells, with no branch to mispredict. It writes up to nine starts too many.
static void flatten(const Structure &found, int32_t from, int32_t *__restrict starts, int32_t *__restrict sizes) {
  const hn::CappedTag<int32_t, 8> offsets;
  const hn::Rebind<uint8_t, decltype(offsets)> places;
  const auto *bits = reinterpret_cast<const uint8_t *>(found.delimiters.data());
  auto base = hn::Set(offsets, from + 1);
  starts[0] = from;
  int32_t *next = starts + 1;
  for (size_t left = found.chunks; left > 0; --left)
#pragma GCC unroll 8
    for (size_t part = 0; part < 8; ++part) {
      const size_t byte = *bits++;
      for (size_t i = 0; i < 8; i += hn::MaxLanes(offsets))
        hn::StoreU(base + hn::PromoteTo(offsets, hn::LoadU(places, &bitPlaces[byte][i])), offsets, next + i);
      next += std::popcount(byte);
      base += hn::Set(offsets, 8);
    }
  for (size_t cell = 0; cell < found.cells; ++cell)
    sizes[cell] = starts[cell + 1] - starts[cell] - 1;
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
    const size_t after = (row + 1) * stride;
    const int32_t start = cells.starts[row * stride], end = cells.starts[after] - 1, returns = text[end - 1] == '\r';
    origins[row] = start;
    cells.sizes[after - 1] -= returns;
    regular &= text[end] == '\n';
    regular &= end - returns > start;
  }
  return regular;
}

bool RegularScanner::findStructure(const Dialect &dialect, char *text, size_t size) {
  if (!dialect.escape.empty() && std::memchr(text, dialect.escape[0], size))
    return false;
  found_.chunks = (size + chunkSize - 1) / chunkSize;
  if (found_.chunks > found_.delimiters.size()) {
    found_.delimiters.resize(found_.chunks);
    found_.notes.resize(found_.chunks);
    found_.nonAsciiChunks.resize(found_.chunks);
  }
  const Text sample(text, std::min(size, 4 * chunkSize));
  const bool crowded =
      sample.contains('\r') || (!dialect.enclosure.empty() && std::ranges::count(sample, dialect.enclosure[0]) > 4);
  // Zeros, which mean nothing, fill the last chunk meanwhile.
  char following[chunkSize];
  std::memcpy(following, text + size, chunkSize);
  std::memset(text + size, 0, chunkSize);
  const bool regular =
      KTRC_DISPATCH(findDelimiters)(dialect, text, crowded, found_) && KTRC_DISPATCH(isUtf8)(text, found_);
  std::memcpy(text + size, following, chunkSize);
  return regular;
}

void RegularScanner::dropEnclosures(const char *text, char quote, CellTable::Row cells, size_t count) const {
  const auto dropBetween = [=](size_t from, size_t to) {
    for (size_t cell = from; cell < to; ++cell) {
      const bool enclosed = text[cells.starts[cell]] == quote;
      cells.starts[cell] += enclosed;
      cells.sizes[cell] -= 2 * enclosed;
    }
  };
  if (found_.noteCount > found_.chunks / 2)
    return dropBetween(0, count);
  size_t done = 0;
  for (const Structure::Note &note : std::span(found_.notes).first(found_.noteCount)) {
    const size_t first = std::max<size_t>(done, note.cellsBefore);
    done = std::min<size_t>(count, note.cellsBefore + std::popcount(found_.delimiters[note.chunk]) + 1);
    dropBetween(first, done);
  }
}

void RegularScanner::unescape(TextBlock &block, RecordParser &parser, CellTable::Row cells, size_t count) const {
  size_t done = 0;
  for (const Structure::Note &note : std::span(found_.notes).first(found_.noteCount))
    for (uint64_t escapes = note.escapes; escapes; escapes &= escapes - 1) {
      const size_t cell = note.cellsBefore + std::popcount(found_.delimiters[note.chunk] & ~escapes & (escapes - 1));
      if (cell < done || cell >= count)
        continue;
      const size_t start = cells.starts[cell], end = start + cells.sizes[cell];
      const Text value = parser.value(block.slice(0, end), {start, end, true, true});
      cells.set(cell, block.place(value), value.size());
      done = cell + 1;
    }
}

RegularScanner::Progress RegularScanner::scan(const TextFormat &format, TextBlock &block, size_t from,
                                              RecordParser &parser, CellTable &table) {
  const Dialect &dialect = format.dialect;
  const Progress none{from, 0};
  char *text = block.data();
  const size_t to = lastRecordEnd(block.slice(0, block.end()), from), stride = table.stride();
  if (!findStructure(dialect, text + from, to - from))
    return none;
  const size_t rows = found_.lines - found_.enclosedLines, count = rows * stride;
  const bool returnsMakeRows = dialect.lineEnds == LineEnds::Each && !format.layout.dropsEmptyLines;
  if (rows == 0 || found_.cells < count || (found_.hasReturns && returnsMakeRows))
    return none;

  const CellTable::Row cells = table.reserveCells(found_.cells + 9);
  KTRC_DISPATCH(flatten)(found_, static_cast<int32_t>(from), cells.starts, cells.sizes);
  const size_t next = cells.starts[count];
  if (!checkRows(text, cells, rows, stride, table.nextOrigin()) || isLineEnd(text[next]))
    return none;
  dropEnclosures(text, dialect.enclosure[0], cells, count);
  unescape(block, parser, cells, count);
  table.resize(table.size() + rows);
  return {next, static_cast<int64_t>(found_.lines) - block.countLines(next, to)};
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
