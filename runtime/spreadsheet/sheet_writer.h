// Writers of a workbook with one sheet. Both formats put sizes and widths before the rows, so the rows wait in a
// temporary file.
#pragma once

#include "runtime/io/output_file.h"
#include "runtime/memory/spill_file.h"
#include "runtime/spreadsheet/workbook.h"

namespace ktrc::rt::spreadsheet {

/// What is known of a sheet when its rows have ended.
struct SheetOutline {
  std::string name;
  int64_t rows, columns;
  /// By column, in characters; 0 for the default.
  std::vector<int64_t> widths;
};

class SheetWriter {
public:
  virtual ~SheetWriter() = default;

  /// The Nth cell is in the style of the Nth field, or else all are in that of titles. A cell may be null. A Date has
  /// its serial number, as a Number.
  virtual void addRow(int64_t row, std::span<const Cell> cells, bool isTitles) = 0;
  virtual void finish(const SheetOutline &outline, OutputFile &file) = 0;
};

/// The settings are those of the operator write_sheet.
std::unique_ptr<SheetWriter> makeXlsWriter(const Settings &settings, const Site &site);
std::unique_ptr<SheetWriter> makeXlsxWriter(const Settings &settings, const Site &site);

/// Formats below this number are built in.
constexpr size_t firstCustomFormat = 164;
constexpr size_t spoolingStep = 1 << 18;

void copySpooled(const SpillFile &spool, OutputFile &file);

} // namespace ktrc::rt::spreadsheet
