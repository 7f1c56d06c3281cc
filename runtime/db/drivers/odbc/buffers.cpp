#include "runtime/db/drivers/odbc/buffers.h"

#include "runtime/text/unicode.h"
#include "runtime/time/civil.h"
#include "runtime/value/big_number.h"

#include <cmath>

namespace ktrc::rt::db::odbc {
namespace {

/// In characters or bytes. Beyond this, databases have another type for a text.
constexpr size_t longestShortText = 4000;
constexpr size_t widestFixedCell = sizeof(SQL_TIMESTAMP_STRUCT), widestNumberText = 256;

SQLSMALLINT cTypeOf(Type type, const Dialect &dialect) {
  switch (type) {
  case Type::String:
    return SQL_C_WCHAR;
  case Type::Binary:
    return SQL_C_BINARY;
  case Type::Boolean:
    return SQL_C_BIT;
  case Type::Integer:
    // Not every version of Oracle's driver has a 64-bit type.
    return dialect.product == Product::Oracle ? SQL_C_CHAR : SQL_C_SBIGINT;
  case Type::Number:
    // PostgreSQL's driver would send 3.1 as the decimal 3.1000000000000001.
    return dialect.product == Product::PostgreSql ? SQL_C_CHAR : SQL_C_DOUBLE;
  case Type::BigNumber:
    return SQL_C_CHAR;
  default:
    return SQL_C_TYPE_TIMESTAMP;
  }
}

/// The driver steps through an array of a fixed type by that type's size. 0 for a text.
size_t fixedWidth(SQLSMALLINT cType) {
  return cType == SQL_C_BIT                                ? 1
         : cType == SQL_C_SBIGINT || cType == SQL_C_DOUBLE ? 8
         : cType == SQL_C_TYPE_TIMESTAMP                   ? widestFixedCell
                                                           : 0;
}

template <class T>
T load(const char *cell) {
  T value;
  std::memcpy(&value, cell, sizeof value);
  return value;
}

template <class T>
SQLLEN store(char *cell, const T &value) {
  std::memcpy(cell, &value, sizeof value);
  return sizeof value;
}

/// The digits of a second that the database can be sent.
int fractionDigits(Type type, const Dialect &dialect) {
  return type == Type::Date                      ? 3
         : dialect.product == Product::Oracle    ? 9
         : dialect.product == Product::SqlServer ? 7
                                                 : 6;
}

SQL_TIMESTAMP_STRUCT wallTime(Timestamp time, int digits, const TimeZone &zone) {
  constexpr int64_t perSecond = 1'000'000'000;
  int64_t unit = perSecond;
  while (digits-- > 0)
    unit /= 10;
  const int64_t rounded = (time.nanoseconds + unit / 2) / unit * unit;
  const Date second = toDate({time.seconds + rounded / perSecond, 0});
  const int64_t wall = shiftTime(second.milliseconds, zone.periodAt(second).offset), clock = timeOfDay(wall) / 1000;
  const CivilDate date = civilFromDays(dayOf(wall));
  if (date.year < 1 || date.year > 9999)
    throw Refusal("ODBC cannot take a date in the year ", date.year);
  const auto part = [](int64_t number) { return static_cast<SQLUSMALLINT>(number); };
  return {static_cast<SQLSMALLINT>(date.year),
          part(date.month),
          part(date.day),
          part(clock / 3600),
          part(clock / 60 % 60),
          part(clock % 60),
          static_cast<SQLUINTEGER>(rounded % perSecond)};
}

Timestamp instantOf(const SQL_TIMESTAMP_STRUCT &time, const TimeZone &zone) {
  const int64_t wall = daysFromCivil({time.year, time.month, time.day}) * millisecondsPerDay +
                       time.hour * millisecondsPerHour + time.minute * millisecondsPerMinute +
                       time.second * millisecondsPerSecond;
  return {toTimestamp(zone.resolve(wall).date).seconds, time.fraction};
}

/// The type that Microsoft's driver gives a `time` column.
constexpr SQLSMALLINT sqlServerTime = -154;

Column exactColumn(const std::string &name, int digits, int scale, const Dialect &dialect) {
  constexpr int oracleInteger = 38, postgresUnlimited = 1000;
  if (digits <= 0 || scale < 0 || digits > postgresUnlimited)
    return {name, Type::BigNumber};
  if (dialect.product == Product::Oracle && digits == oracleInteger && scale == 0 && !dialect.hasWideIntegers)
    return {name, Type::Integer, digits, 0};
  return decimalColumn(name, digits, scale);
}

} // namespace

void Cells::resize(size_t count, size_t bytesEach) {
  width = bytesEach;
  bytes.resize(count * width);
  lengths.resize(count);
}

bool Cells::isCut(size_t row) const {
  const SQLLEN length = lengths[row];
  return !isFixed() && (length == SQL_NO_TOTAL || (length > 0 && static_cast<size_t>(length) + terminator() > width));
}

Value Cells::read(size_t row, const Column &column, const TextCodec &codec, TextBuilder &arena) {
  if (lengths[row] == SQL_NULL_DATA)
    return {};
  const char *cell = at(row);
  const auto size = static_cast<size_t>(lengths[row]);
  switch (cType) {
  case SQL_C_BIT:
    return *cell != 0;
  case SQL_C_SBIGINT:
    return load<int64_t>(cell);
  case SQL_C_DOUBLE:
    return load<double>(cell);
  case SQL_C_TYPE_TIMESTAMP: {
    const Timestamp time = instantOf(load<SQL_TIMESTAMP_STRUCT>(cell), codec.zone);
    return column.type == Type::Date ? Value(toDate(time)) : Value(time);
  }
  case SQL_C_WCHAR:
    arena.begin();
    appendWide(arena, {reinterpret_cast<const SQLWCHAR *>(cell), size / sizeof(SQLWCHAR)});
    return arena.current();
  case SQL_C_BINARY:
    return arena.copy({cell, size});
  default:
    return codec.read({cell, size}, column, arena);
  }
}

size_t Parameter::widthOf(Value value) const {
  if (const size_t width = fixedWidth(cTypeOf(type_, channel_.dialect)))
    return width;
  const size_t bytes = isView(type_) ? value.textOrEmpty().size() : 0;
  if (type_ == Type::String || type_ == Type::Binary)
    return (bytes + 1) * (type_ == Type::String ? sizeof(SQLWCHAR) : 1);
  // A byte holds fewer than three digits.
  return 32 + 3 * bytes + (bytes ? std::abs(int64_t{big::scale(value.bigNumber())}) : 0);
}

SQLLEN Parameter::write(Value value, char *cell) {
  switch (cells_.cType) {
  case SQL_C_BIT:
    return store(cell, value.boolean());
  case SQL_C_SBIGINT:
  case SQL_C_DOUBLE:
    return store(cell, value.integer());
  case SQL_C_TYPE_TIMESTAMP:
    return store(cell, wallTime(type_ == Type::Date ? toTimestamp(value.date()) : value.timestamp(),
                                fractionDigits(type_, channel_.dialect), channel_.codec.zone));
  case SQL_C_WCHAR: {
    // Some drivers would end the text there.
    if (channel_.dialect.product == Product::PostgreSql && value.text().find('\0') != Text::npos)
      throw Refusal("a text holds a zero byte");
    SQLLEN size = 0;
    forEachUnit(value.text(), [&](char16_t unit) { size += store(cell + size, unit); });
    return size;
  }
  case SQL_C_BINARY:
    return static_cast<SQLLEN>(value.text().copy(cell, cells_.width));
  default:
    digits_.clear();
    channel_.codec.write(value, type_, digits_);
    const Text text = digits_.current();
    const size_t point = std::min(text.find('.'), text.size());
    wholeDigits_ = std::max(wholeDigits_, point - text.starts_with('-'));
    scale_ = std::max(scale_, text.size() - std::min(point + 1, text.size()));
    return static_cast<SQLLEN>(text.copy(cell, cells_.width));
  }
}

Parameter::Declaration Parameter::declare(size_t longest, bool isOutput) const {
  const Product product = channel_.dialect.product;
  switch (type_ == Type::Number ? SQLSMALLINT{SQL_C_DOUBLE} : cells_.cType) {
  case SQL_C_BIT:
    return {SQL_BIT, 1};
  case SQL_C_SBIGINT:
    return {SQL_BIGINT, 19};
  case SQL_C_DOUBLE:
    return {SQL_DOUBLE, 15};
  case SQL_C_TYPE_TIMESTAMP: {
    const size_t digits = fractionDigits(type_, channel_.dialect);
    return {SQL_TYPE_TIMESTAMP, 20 + digits, digits};
  }
  case SQL_C_WCHAR:
    // One size for all short texts spares the server a plan for each. A national type would cost Oracle its indexes.
    if (const size_t units = longest / sizeof(SQLWCHAR); units > longestShortText)
      return {static_cast<SQLSMALLINT>(product == Product::Oracle ? SQL_LONGVARCHAR : SQL_WLONGVARCHAR), units};
    return {static_cast<SQLSMALLINT>(product == Product::Oracle ? SQL_VARCHAR : SQL_WVARCHAR), longestShortText};
  case SQL_C_BINARY:
    if (longest > longestShortText)
      return {SQL_LONGVARBINARY, longest};
    return {SQL_VARBINARY, longestShortText};
  default:
    // What no decimal type is sure to hold goes as text, which the database converts.
    const size_t mostDigits = product == Product::Db2 ? 31 : 38;
    const bool isUnlimited = product == Product::PostgreSql || product == Product::MySql;
    if (!isUnlimited && (isOutput || wholeDigits_ + scale_ > mostDigits))
      return {SQL_VARCHAR, cells_.width};
    return {SQL_DECIMAL, std::max(mostDigits, wholeDigits_ + scale_), scale_};
  }
}

void Parameter::bind(const Handle &statement, size_t number, RowSpan rows, size_t index, SQLSMALLINT direction) {
  const bool isOutput = direction != SQL_PARAM_INPUT;
  cells_.cType = cTypeOf(type_, channel_.dialect);
  size_t width = isOutput && !cells_.isFixed() ? (longestShortText + 1) * sizeof(SQLWCHAR) : 0;
  for (size_t row = 0; row < rows.count; ++row)
    width = std::max(width, widthOf(rows[row][index]));
  cells_.resize(rows.count, width);
  wholeDigits_ = scale_ = 0;
  SQLLEN longest = 0;
  for (size_t row = 0; row < rows.count; ++row) {
    const Value value = rows[row][index];
    longest = std::max(longest, cells_.lengths[row] = value.isNull() ? SQL_NULL_DATA : write(value, cells_.at(row)));
  }
  const auto [sqlType, size, scale] = declare(longest, isOutput);
  statement.check(lib().SQLBindParameter(statement, number, direction, cells_.cType, sqlType, size,
                                         static_cast<SQLSMALLINT>(scale), cells_.at(0), static_cast<SQLLEN>(width),
                                         cells_.lengths.data()));
}

Value Parameter::result(const Column &column, TextBuilder &arena) {
  if (cells_.isCut(0))
    throw Refusal("the procedure's value for ", quote(column.name), " is longer than ", longestShortText);
  return cells_.read(0, column, channel_.codec, arena);
}

Reader::Reader(const Channel &channel, const Handle &statement) : channel_(channel), statement_(statement) {
  SQLSMALLINT count = 0;
  statement.check(lib().SQLNumResultCols(statement, &count));
  for (int number = 1; number <= count; ++number)
    describe(number);
}

void Reader::describe(SQLUSMALLINT number) {
  SQLWCHAR wideName[512] = {};
  SQLSMALLINT nameLength, sqlType, scale, nullable;
  SQLULEN declared = 0;
  statement_.check(lib().SQLDescribeColW(statement_, number, wideName, std::size(wideName), &nameLength, &sqlType,
                                         &declared, &scale, &nullable));
  const std::string name = fromWide(wideName);
  const Dialect &dialect = channel_.dialect;
  const int size = declared < INT32_MAX / 2 ? static_cast<int>(declared) : 0;
  const Column column = [&]() -> Column {
    switch (sqlType) {
    case SQL_BIT:
      return {name, Type::Boolean};
    case SQL_TINYINT:
      return {name, Type::Integer, 2, 0};
    case SQL_SMALLINT:
      return {name, Type::Integer, 4, 0};
    case SQL_INTEGER:
      return {name, Type::Integer, 9, 0};
    case SQL_BIGINT: {
      SQLLEN isUnsigned = SQL_FALSE;
      lib().SQLColAttributeW(statement_, number, SQL_DESC_UNSIGNED, nullptr, 0, nullptr, &isUnsigned);
      return isUnsigned ? Column{name, Type::BigNumber, 16, 0} : Column{name, Type::Integer, 15, 0};
    }
    case SQL_FLOAT:
      // This is how Oracle's driver describes a NUMBER without a size.
      return {name, dialect.product == Product::Oracle ? Type::BigNumber : Type::Number};
    case SQL_REAL:
    case SQL_DOUBLE:
      return {name, Type::Number};
    case SQL_DECIMAL:
    case SQL_NUMERIC:
      return exactColumn(name, size, scale, dialect);
    case SQL_TYPE_DATE:
    case SQL_TYPE_TIME:
    case sqlServerTime:
      return {name, Type::Date};
    case SQL_TYPE_TIMESTAMP:
      return {name, dialect.hasTimestamp ? Type::Timestamp : Type::Date, scale};
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_LONGVARBINARY:
      // PDI reads Oracle's RAW as hexadecimal text.
      return {name, dialect.product == Product::Oracle && sqlType != SQL_LONGVARBINARY ? Type::String : Type::Binary};
    case SQL_CHAR:
    case SQL_VARCHAR:
    case SQL_WCHAR:
    case SQL_WVARCHAR:
      return {name, Type::String, size > 0 ? size : -1};
    default:
      return {name, Type::String};
    }
  }();

  // As a structure, a time would get today's date; and as a double, a single would gain digits.
  const bool asText = sqlType == SQL_TYPE_TIME || sqlType == sqlServerTime || sqlType == SQL_REAL;
  Cells cells{asText ? SQLSMALLINT{SQL_C_CHAR} : cTypeOf(column.type, dialect)};
  cells.width = cells.cType == SQL_C_CHAR ? widestNumberText : fixedWidth(cells.cType);
  if (cells.width == 0) {
    const bool isLong = size == 0 || size > static_cast<int>(longestShortText) || sqlType == SQL_LONGVARCHAR ||
                        sqlType == SQL_WLONGVARCHAR || sqlType == SQL_LONGVARBINARY ||
                        dialect.product == Product::Sqlite;
    hasLongCells_ |= isLong;
    // A character may take two units.
    constexpr size_t usualLongText = 256;
    cells.width = (2 * (isLong ? usualLongText : size) + 1) * sizeof(SQLWCHAR);
  }
  columns_.push_back(column);
  cells_.push_back(std::move(cells));
}

void Reader::bind() {
  constexpr size_t blockBytes = 512 << 10, mostRows = 1024;
  size_t rowBytes = 0;
  for (const Cells &cells : cells_)
    rowBytes += cells.width;
  statuses_.resize(std::clamp<size_t>(blockBytes / rowBytes, 1, mostRows));
  statement_.check(lib().SQLSetStmtAttrW(statement_, SQL_ATTR_ROW_ARRAY_SIZE, asAttribute(statuses_.size()), 0));
  statement_.check(lib().SQLSetStmtAttrW(statement_, SQL_ATTR_ROWS_FETCHED_PTR, &fetched_, 0));
  statement_.check(lib().SQLSetStmtAttrW(statement_, SQL_ATTR_ROW_STATUS_PTR, statuses_.data(), 0));
  for (SQLUSMALLINT number = 1; Cells &cells : cells_) {
    cells.resize(statuses_.size(), cells.width);
    statement_.check(lib().SQLBindCol(statement_, number++, cells.cType, cells.at(0), static_cast<SQLLEN>(cells.width),
                                      cells.lengths.data()));
  }
  isBound_ = true;
}

/// Reads a cell of the current row in pieces, into a buffer that grows.
Value Reader::readLong(size_t column, TextBuilder &arena) {
  long_.cType = cells_[column].cType;
  constexpr size_t firstPiece = 8192;
  long_.resize(1, std::max(long_.width, firstPiece));
  for (size_t done = 0;; long_.resize(1, 2 * long_.width)) {
    SQLLEN &length = long_.lengths[0];
    const auto room = static_cast<SQLLEN>(long_.width - done);
    if (!statement_.check(lib().SQLGetData(statement_, column + 1, long_.cType, long_.at(0) + done, room, &length)))
      throw Error("the ODBC driver gives only a part of a value in column ", quote(columns_[column].name));
    if (length >= 0)
      length += static_cast<SQLLEN>(done);
    if (!long_.isCut(0))
      return long_.read(0, columns_[column], channel_.codec, arena);
    done = long_.width - long_.terminator();
  }
}

bool Reader::fetch(Result &out) {
  if (!isBound_ && (!hasLongCells_ || channel_.rereadsCells))
    bind();
  if (!statement_.check(lib().SQLFetch(statement_)))
    return false;
  if (isBound_ && std::ranges::contains(std::span(statuses_).first(fetched_), SQL_ROW_ERROR))
    statement_.raise();
  for (size_t row = 0; row < fetched_; ++row)
    for (size_t column = 0; column < cells_.size(); ++column) {
      if (isBound_ && !cells_[column].isCut(row)) {
        out.values.push_back(cells_[column].read(row, columns_[column], channel_.codec, out.text));
        continue;
      }
      if (isBound_ && !channel_.rereadsCells)
        throw Error("a value in column ", quote(columns_[column].name), " is longer than the ODBC driver said");
      if (isBound_)
        statement_.check(lib().SQLSetPos(statement_, row + 1, SQL_POSITION, SQL_LOCK_NO_CHANGE));
      out.values.push_back(readLong(column, out.text));
    }
  return true;
}

} // namespace ktrc::rt::db::odbc
