// The arrays in which values cross to and from an ODBC driver, one for each parameter or column.
#pragma once

#include "runtime/db/drivers/odbc/libodbc.h"

namespace ktrc::rt::db::odbc {

/// Cells of one C type, each with its length in bytes or SQL_NULL_DATA.
struct Cells {
  void resize(size_t count, size_t bytesEach);
  char *at(size_t row) { return bytes.data() + row * width; }
  /// The size of the zero that the driver puts after a text.
  size_t terminator() const { return cType == SQL_C_WCHAR ? sizeof(SQLWCHAR) : cType == SQL_C_CHAR; }
  bool isFixed() const { return !terminator() && cType != SQL_C_BINARY; }
  /// Whether what the driver wrote is only the start of the value.
  bool isCut(size_t row) const;
  /// The value of a cell that is not cut. Its text goes into the arena.
  Value read(size_t row, const Column &column, const TextCodec &codec, TextBuilder &arena);

  SQLSMALLINT cType = 0;
  size_t width = 0;
  std::vector<char> bytes;
  std::vector<SQLLEN> lengths;
};

/// The values of one `?`.
class Parameter {
public:
  Parameter(const Channel &channel, Type type) : channel_(channel), type_(type) {}

  /// The bytes that a cell needs for the value, at most.
  size_t widthOf(Value value) const;
  /// Binds the values at `index` of the rows. For a direction other than input, there is room for what comes back.
  void bind(const Handle &statement, size_t number, RowSpan rows, size_t index,
            SQLSMALLINT direction = SQL_PARAM_INPUT);
  /// What a procedure gave back.
  Value result(const Column &column, TextBuilder &arena);

private:
  /// How the database is told to take the cells.
  struct Declaration {
    SQLSMALLINT sqlType;
    size_t size = 0, scale = 0;
  };

  Declaration declare(size_t longest, bool isOutput) const;
  SQLLEN write(Value value, char *cell);

  const Channel &channel_;
  const Type type_;
  Cells cells_;
  TextBuilder digits_;
  /// The most digits before and after the point, among the decimals written.
  size_t wholeDigits_ = 0, scale_ = 0;
};

/// Reads a statement's results: in blocks, unless a cell may be too long for that.
class Reader {
public:
  /// The statement is prepared.
  Reader(const Channel &channel, const Handle &statement);

  const Columns &columns() const { return columns_; }
  /// Appends the next block of the open result. False at its end.
  bool fetch(Result &out);

private:
  void describe(SQLUSMALLINT number);
  void bind();
  Value readLong(size_t column, TextBuilder &arena);

  const Channel &channel_;
  const Handle &statement_;
  Columns columns_;
  std::vector<Cells> cells_;
  bool hasLongCells_ = false, isBound_ = false;
  SQLULEN fetched_ = 1;
  std::vector<SQLUSMALLINT> statuses_;
  Cells long_;
};

} // namespace ktrc::rt::db::odbc
