#include "runtime/base/files.h"
#include "runtime/spreadsheet/biff.h"
#include "runtime/spreadsheet/workbook.h"

#include <gtest/gtest.h>

#include <unistd.h>

namespace ktrc::rt::spreadsheet {
namespace {

template <class... T>
std::string record(Record type, T... values) {
  std::string bytes;
  store(bytes, type, static_cast<uint16_t>((sizeof values + ... + 0)), values...);
  return bytes;
}

TEST(Xls, KeepsAFormulasTextToItsOwnSheet) {
  const auto stream = [](const std::string &records) {
    return record(Record::Begin, biff8) + records + record(Record::End);
  };
  const auto sheetAt = [](size_t offset) { return record(Record::Sheet, static_cast<uint32_t>(offset), 0U); };
  constexpr uint16_t row = 60'000;
  constexpr uint64_t textFollows = 0xFFFFULL << 48;
  const std::string first = stream(record(Record::Formula, row, 0U, textFollows)),
                    second = stream(record(Record::Number, 0U, uint16_t{0}, 1.5) +
                                    record(Record::FormulaText, uint16_t{1}, '\0', 'x'));
  const size_t start = stream(sheetAt(0) + sheetAt(0)).size();
  const std::string book = stream(sheetAt(start) + sheetAt(start + first.size())) + first + second;
  const Envelope envelope = envelopeFor(book.size());
  const std::string path = cat(testing::TempDir(), "ktrc-workbook-", getpid());
  replaceFile(path, envelope.head + book + envelope.tail);
  const std::unique_ptr<Workbook> workbook = openXls(path, false, "");
  unlink(path.c_str());

  size_t cells = 0;
  for (const size_t sheet : {0, 1})
    workbook->read(sheet, [&](int64_t, std::span<const Cell> found) { return cells += found.size(), true; });
  EXPECT_EQ(cells, 1u);
}

} // namespace
} // namespace ktrc::rt::spreadsheet
