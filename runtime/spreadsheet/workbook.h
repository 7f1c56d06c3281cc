// Workbooks of any format, as rows of typed cells.
#pragma once

#include "runtime/engine/site.h"
#include "runtime/value/value.h"

#include <functional>
#include <map>
#include <memory>
#include <span>

namespace ktrc::rt::spreadsheet {

constexpr int64_t mostRows = 1 << 20, mostColumns = 1 << 14;
/// The serial number of 1970-01-01. Excel takes 1900 for a leap year, so serials before its 1 March are one short.
constexpr int64_t serialOf1970 = 25'569, serialOfMarch1900 = 61;

struct Cell {
  enum Kind : uint8_t { String, Number, Date, Boolean };

  int64_t column;
  Kind kind;
  /// For a Date, the wall time as an Integer.
  Value value;
  bool isFormula = false;
};

/// Gets a row's number, from 0, and its cells that have values. It gives false to stop.
using RowVisitor = std::function<bool(int64_t, std::span<const Cell>)>;

class Workbook {
public:
  virtual ~Workbook() = default;

  const std::vector<std::string> &sheetNames() const { return sheetNames_; }
  /// Visits rows in ascending order. The last is the end of the sheet; others may be left out if they are empty.
  virtual void read(size_t sheet, const RowVisitor &visit) = 0;

protected:
  std::vector<std::string> sheetNames_;
};

/// `asJxl` follows that engine where it differs from POI.
std::unique_ptr<Workbook> openXls(const std::string &path, bool asJxl, const std::string &encoding);
std::unique_ptr<Workbook> openXlsx(const std::string &path, const Site &site);
std::unique_ptr<Workbook> openOds(const std::string &path, const Site &site);

/// Excel stores a date as a number, and only the cell's style tells them apart.
class NumberStyles {
public:
  bool countsFrom1904 = false;
  /// JXL rounds to seconds, and puts a bare time on 30 December 1899 rather than the 31st.
  bool asJxl = false;

  void addFormat(int64_t id, Text code);
  void addStyle(int64_t format) { formats_.push_back(format); }
  Cell cellOf(int64_t column, double number, size_t style) const;

private:
  bool isDate(size_t style) const;

  std::map<int64_t, bool> showsDate_;
  std::vector<int64_t> formats_;
};

struct CellPlace {
  int64_t row, column;
};
/// Reads "B3" or "$B$3".
std::optional<CellPlace> readCellPlace(Text reference);
std::string columnName(int64_t column);

} // namespace ktrc::rt::spreadsheet
