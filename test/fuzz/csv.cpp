// Four bytes choose a format, and the rest is the file. Small blocks and vectors must give what one exact pass gives.
#include "runtime/simd/target.h"
#include "test/fuzz/fuzz.h"
#include "test/unit/text_rows.h"

#include <utility>

using namespace ktrc::rt;

void ktrc::fuzz(std::string_view input) {
  uint32_t choices = 0;
  input.remove_prefix(input.copy(reinterpret_cast<char *>(&choices), sizeof choices));
  const auto below = [&](uint32_t limit) { return std::exchange(choices, choices / limit) % limit; };
  const auto pick = [&](std::initializer_list<const char *> all) { return all.begin()[below(all.size())]; };

  TextFormat format;
  format.charset = Charset(pick({"UTF-8", "UTF-8", "windows-1252", "UTF-16LE"}));
  format.dialect = {.separator = pick({",", ";", " ", "||"}), .enclosure = pick({"\"", "\"", "", "<>"})};
  for (size_t count = 1 + below(4); count > 0; --count)
    format.fields.push_back({.name = cat("c", count), .trimsEnd = below(2) > 0, .position = 2 * count, .length = 3});
  format.layout.header = below(2);
  if (const bool isCsvInput = below(2); isCsvInput) {
    format.dialect.lineEnds = below(2) ? LineEnds::Each : LineEnds::AnyTwo;
    format.dialect.breaksInCells = below(2);
    format.dialect.skipsEmptyLinesAfterLongRow = true;
    format.matchesNames = format.layout.header;
  } else {
    format.dialect.lineEnds = below(2) ? LineEnds::Each : LineEnds::CrLf;
    format.dialect.foldsEnclosedBreaks = true;
    format.dialect.escape = pick({"", "\\"});
    format.layout.dropsEmptyLines = below(2);
    format.layout.footer = below(3);
    format.layout.wraps = below(3) == 2;
    format.layout.rowsPerPage = below(3) == 2 ? 3 : 0;
    if (below(3) == 2)
      format.layout.filters.push_back({"a", below(2) ? 0 : -1, false, below(2) > 0});
    if (below(4) == 3) {
      format.widths = below(2) ? TextFormat::Widths::Bytes : TextFormat::Widths::Characters;
      format.dialect = {.lineEnds = format.dialect.lineEnds};
    }
  }

  const std::string path = fileWith(input);
  format.usesVectors = false;
  const std::string expected = readRows(format, path);
  const std::vector<simd::Target> targets = simd::supportedTargets();
  simd::forceTarget(targets[input.size() % targets.size()]);
  format.usesVectors = true;
  format.blockSize = 7 << 2 * below(4);
  expectSame(readRows(format, path), expected);
}
