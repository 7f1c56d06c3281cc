// An xls workbook or a dBase table.
#include "runtime/records/dbf_file.h"
#include "runtime/spreadsheet/biff.h"
#include "runtime/spreadsheet/workbook.h"
#include "test/fuzz/fuzz.h"

using namespace ktrc::rt;

void ktrc::fuzz(std::string_view input) {
  const std::string path = fileWith(input);
  if (input.starts_with(spreadsheet::compoundFileMark)) {
    const std::unique_ptr<spreadsheet::Workbook> book = spreadsheet::openXls(path, input.back() & 1, "");
    for (size_t sheet = 0; sheet < book->sheetNames().size(); ++sheet)
      book->read(sheet, [](int64_t, std::span<const spreadsheet::Cell>) { return true; });
    return;
  }
  DbfFile table(path, Charset("windows-1252"));
  std::string records;
  do {
    records.clear();
    table.readBlock(records);
  } while (!records.empty());
}
