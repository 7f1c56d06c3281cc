// The parallel, vectorised reading of text files must give what one exact pass over the whole file gives.
#include "runtime/base/files.h"
#include "runtime/simd/target.h"
#include "test/unit/text_rows.h"

#include <gtest/gtest.h>

#include <random>
#include <unistd.h>

namespace ktrc::rt {
namespace {

class ScratchFile {
public:
  ScratchFile() : path(cat(testing::TempDir(), "ktrc-delimited-", getpid())) {}
  ~ScratchFile() { unlink(path.c_str()); }
  const std::string path;
};

class RandomFiles {
public:
  explicit RandomFiles(unsigned seed) : random_(seed) {}

  size_t below(size_t limit) { return random_() % limit; }
  bool oneIn(size_t odds) { return below(odds) == 0; }
  std::string pick(std::initializer_list<const char *> choices) { return choices.begin()[below(choices.size())]; }

  TextFormat format() {
    TextFormat format;
    format.charset = Charset(pick({"UTF-8", "UTF-8", "UTF-8", "UTF-8", "windows-1252", "UTF-16LE"}));
    format.dialect = {.separator = pick({",", ",", ";", ";", "\t", " ", "||"}),
                      .enclosure = pick({"\"", "\"", "\"", "'", ""})};
    for (size_t count = 1 + below(5); count > 0; --count)
      format.fields.push_back({.name = cat("c", below(6)), .trimsEnd = oneIn(2)});
    format.layout.header = below(2);
    if (oneIn(2)) {
      format.dialect.lineEnds = oneIn(4) ? LineEnds::Each : LineEnds::AnyTwo;
      format.dialect.breaksInCells = oneIn(2);
      format.dialect.skipsEmptyLinesAfterLongRow = true;
      format.matchesNames = format.layout.header;
      return format;
    }
    format.dialect.lineEnds = oneIn(4) ? LineEnds::Each : LineEnds::CrLf;
    format.dialect.foldsEnclosedBreaks = true;
    format.dialect.escape = oneIn(4) ? "\\" : "";
    format.layout.dropsEmptyLines = oneIn(2);
    format.layout.footer = oneIn(3) ? 1 + below(3) : 0;
    format.layout.wraps = oneIn(12);
    format.layout.rowsPerPage = oneIn(12) ? 3 : 0;
    if (oneIn(10))
      format.layout.filters.push_back({"aé", oneIn(2) ? 0 : -1, false, oneIn(2)});
    return format;
  }

  std::string bytes(const TextFormat &format) {
    const Dialect &dialect = format.dialect;
    const size_t width = format.fields.size() + oneIn(4), flawOdds = oneIn(2) ? 100000 : 60;
    const size_t enclosureOdds = oneIn(3) ? 1 : 1 + below(60);
    const std::string lineEnd = pick({"\n", "\r\n"});
    std::string text;
    for (size_t row = 0, rows = below(60); row < rows; ++row) {
      for (size_t column = 0; column < width; ++column) {
        text += column ? dialect.separator : "";
        text += row == 0 ? cat("c", below(6)) : cell(dialect, !dialect.enclosure.empty() && oneIn(enclosureOdds));
        text += oneIn(flawOdds) ? pick({"\"", "\n", "\r", "\r\n", "\n\n", "\\", "\\\"", "\\,", ",", " "}) : "";
      }
      text += row + 1 == rows && oneIn(2) ? "" : lineEnd;
    }
    text = format.charset.encode(text);
    if (oneIn(8) && !text.empty())
      text.insert(below(text.size()), pick({"\x81", "\xE2\x82", "\xC3"}));
    return text;
  }

private:
  std::string cell(const Dialect &dialect, bool enclosed) {
    const std::string quote = enclosed ? dialect.enclosure : "", doubled = quote + quote;
    std::string text = quote;
    for (size_t count = below(oneIn(20) ? 80 : 8); count > 0; --count)
      text += enclosed && oneIn(5) ? pick({dialect.separator.c_str(), doubled.c_str(), "\n", "\r\n"})
              : oneIn(12)          ? pick({"é", "€"})
                                   : pick({"a", "b", "12"});
    return text + quote;
  }

  std::mt19937 random_;
};

TEST(TextFile, BlocksAndVectorsAgreeWithOneExactPass) {
  const ScratchFile file;
  for (unsigned seed = 0; seed < 500; ++seed) {
    RandomFiles random(seed);
    TextFormat format = random.format();
    replaceFile(file.path, random.bytes(format));
    format.usesVectors = false;
    const std::string expected = readRows(format, file.path);
    format.usesVectors = true;
    for (const simd::Target target : simd::supportedTargets()) {
      simd::forceTarget(target);
      for (const size_t blockSize : {4 + random.below(30), 64 + random.below(400), size_t{4096}}) {
        format.blockSize = blockSize;
        ASSERT_EQ(readRows(format, file.path), expected) << "seed " << seed << ", blocks of " << blockSize;
      }
    }
  }
}

TextFormat twoColumns() {
  TextFormat format;
  format.dialect = {.separator = ";", .enclosure = "\""};
  format.fields.resize(2);
  return format;
}

TEST(TextFile, CountsLinesInsideCells) {
  const ScratchFile file;
  replaceFile(file.path, "a;\"x\r\ny\"\r\n;\"\"\"\"\r\nb\r\nc;\"d");
  EXPECT_EQ(readRows(twoColumns(), file.path), "1@1[a][x\r\ny]\n2@3[][\"]\n3@4[b]-\nfault@5 the enclosure");
}

TEST(TextFile, ReadsARecordOfManyBlocks) {
  const ScratchFile file;
  const std::string cell(100'000, '\n');
  replaceFile(file.path, cat("a;\"", cell, "\"\nb;c\n"));
  TextFormat format = twoColumns();
  format.blockSize = 1000;
  EXPECT_TRUE(readRows(format, file.path) == cat("1@1[a][", cell, "]\n2@100002[b][c]\n"));
}

TEST(RegularScanner, TakesQuotedCellsWithBreaksAndAccents) {
  const TextFormat format = twoColumns();
  TextBlock block;
  for (int row = 0; row < 100; ++row)
    block.append("\"é;\"\"x\"\"\";\"two\r\nlines\"\r\n");
  RecordParser parser(format.dialect);
  CellTable table;
  table.reset(2);
  EXPECT_EQ(RegularScanner().scan(format, block, block.begin(), parser, table).lines, 198);
  EXPECT_EQ(table.size(), 99u);
  EXPECT_EQ(table.cells(block, {0, 1}).at(98, 0), "é;\"x\"");
}

TEST(RegularScanner, GuessesThatABlockStartsInsideAnEnclosure) {
  const Dialect dialect = twoColumns().dialect;
  EXPECT_EQ(guessRecordStart(dialect, "wo\nlines\"\n\"a\";\"b\"\n"), 10u);
  EXPECT_EQ(guessRecordStart(dialect, "x\n1;\"two\nlines\"\n"), 2u);
}

} // namespace
} // namespace ktrc::rt
