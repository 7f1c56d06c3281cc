// unixODBC's functions and handles. All text crosses as UTF-16, so that no locale or client setting can change it.
#pragma once

#include "runtime/db/drivers/driver.h"

#include <sql.h>
#include <sqlext.h>

namespace ktrc::rt::db::odbc {

struct Libodbc : ClientLibrary {
  Libodbc() : ClientLibrary("libodbc.so.2", "libodbc2") {}
  KTRC_IMPORT(SQLAllocHandle);
  KTRC_IMPORT(SQLBindCol);
  KTRC_IMPORT(SQLBindParameter);
  KTRC_IMPORT(SQLColAttributeW);
  KTRC_IMPORT(SQLDescribeColW);
  KTRC_IMPORT(SQLDisconnect);
  KTRC_IMPORT(SQLDriverConnectW);
  KTRC_IMPORT(SQLDrivers);
  KTRC_IMPORT(SQLEndTran);
  KTRC_IMPORT(SQLExecDirectW);
  KTRC_IMPORT(SQLExecute);
  KTRC_IMPORT(SQLFetch);
  KTRC_IMPORT(SQLFreeHandle);
  KTRC_IMPORT(SQLFreeStmt);
  KTRC_IMPORT(SQLGetConnectAttrW);
  KTRC_IMPORT(SQLGetData);
  KTRC_IMPORT(SQLGetDiagRecW);
  KTRC_IMPORT(SQLGetInfoW);
  KTRC_IMPORT(SQLMoreResults);
  KTRC_IMPORT(SQLNumResultCols);
  KTRC_IMPORT(SQLPrepareW);
  KTRC_IMPORT(SQLPrimaryKeysW);
  KTRC_IMPORT(SQLProceduresW);
  KTRC_IMPORT(SQLRowCount);
  KTRC_IMPORT(SQLSetConnectAttrW);
  KTRC_IMPORT(SQLSetEnvAttr);
  KTRC_IMPORT(SQLSetPos);
  KTRC_IMPORT(SQLSetStmtAttrW);
  KTRC_IMPORT(SQLTablesW);
};

const Libodbc &lib();

/// ODBC takes an attribute that is a number in the place of a pointer.
inline SQLPOINTER asAttribute(size_t number) { return std::bit_cast<SQLPOINTER>(number); }

/// It ends with a zero.
std::vector<SQLWCHAR> toWide(Text text);
/// Appends UTF-16 to the current string. A lone surrogate becomes `?`, as when Java writes it.
void appendWide(TextBuilder &out, std::span<const SQLWCHAR> units);
std::string fromWide(std::span<const SQLWCHAR> units);

class Handle {
public:
  Handle(SQLSMALLINT kind, const Handle *parent);
  Handle(const Handle &) = delete;
  ~Handle() { lib().SQLFreeHandle(kind_, handle_); }
  operator SQLHANDLE() const { return handle_; }

  /// False if the status is SQL_NO_DATA. A failure is a Refusal, unless it is the connection's or the transaction's.
  bool check(SQLRETURN status) const {
    if (!SQL_SUCCEEDED(status) && status != SQL_NO_DATA)
      raise();
    return status != SQL_NO_DATA;
  }
  [[noreturn]] void raise() const;

  struct Diagnosis {
    std::string state, message;
  };
  /// Of the last call.
  Diagnosis diagnosis() const;

private:
  const SQLSMALLINT kind_;
  const Handle *const parent_;
  SQLHANDLE handle_ = nullptr;
};

/// What statements need to know about their connection.
struct Channel {
  const Dialect &dialect;
  const TextCodec codec;
  const Handle environment{SQL_HANDLE_ENV, nullptr}, connection{SQL_HANDLE_DBC, &environment};
  /// Whether a cell of a block that was too long for its buffer can be read again.
  bool rereadsCells = false;
  bool inTransaction = false;
};

} // namespace ktrc::rt::db::odbc
