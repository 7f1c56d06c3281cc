#include "runtime/db/drivers/odbc/libodbc.h"

#include "runtime/text/unicode.h"

namespace ktrc::rt::db::odbc {

const Libodbc &lib() {
  static const Libodbc library;
  return library;
}

std::vector<SQLWCHAR> toWide(Text text) {
  std::vector<SQLWCHAR> units;
  forEachUnit(text, [&](char16_t unit) { units.push_back(unit); });
  units.push_back(0);
  return units;
}

void appendWide(TextBuilder &out, std::span<const SQLWCHAR> units) {
  for (size_t at = 0; at < units.size(); ++at) {
    const char32_t unit = units[at];
    if (unit < 0x80) {
      out.append(static_cast<char>(unit));
      continue;
    }
    const std::optional<char32_t> pair = at + 1 < units.size() ? joinSurrogates(unit, units[at + 1]) : std::nullopt;
    appendCodePoint(out, pair.value_or(isSurrogate(unit) ? U'?' : unit));
    at += pair.has_value();
  }
}

std::string fromWide(std::span<const SQLWCHAR> units) {
  TextBuilder text;
  appendWide(text, {units.begin(), std::ranges::find(units, 0)});
  return std::string(text.current());
}

Handle::Handle(SQLSMALLINT kind, const Handle *parent) : kind_(kind), parent_(parent) {
  if (!SQL_SUCCEEDED(lib().SQLAllocHandle(kind, parent ? parent->handle_ : nullptr, &handle_)))
    throw Error("the database failed: ", parent ? parent->diagnosis().message : "cannot start unixODBC");
  if (kind == SQL_HANDLE_ENV)
    lib().SQLSetEnvAttr(handle_, SQL_ATTR_ODBC_VERSION, asAttribute(SQL_OV_ODBC3), 0);
}

Handle::Diagnosis Handle::diagnosis() const {
  Diagnosis result{"", "the ODBC driver gives no reason"};
  for (SQLSMALLINT record = 1;; ++record) {
    SQLWCHAR state[SQL_SQLSTATE_SIZE + 1] = {}, message[2 * SQL_MAX_MESSAGE_LENGTH] = {};
    SQLINTEGER code;
    SQLSMALLINT length;
    if (!SQL_SUCCEEDED(
            lib().SQLGetDiagRecW(kind_, handle_, record, state, &code, message, std::size(message), &length)))
      return result;
    const std::string text = fromWide(message);
    result = {fromWide(state), std::string(trimmed(Text(text).substr(0, text.find('\n'))))};
    // Warnings may come before the error.
    if (!result.state.starts_with("01"))
      return result;
  }
}

void Handle::raise() const {
  const auto [state, message] = diagnosis();
  SQLUINTEGER isDead = SQL_CD_FALSE;
  if (kind_ == SQL_HANDLE_STMT)
    lib().SQLGetConnectAttrW(*parent_, SQL_ATTR_CONNECTION_DEAD, &isDead, 0, nullptr);
  // The connection, the transaction, the server's resources, a time limit, or the driver itself.
  constexpr Text general[] = {"08", "40", "53", "55P03", "57", "58", "70", "HY001", "HY008", "HYT", "IM"};
  if (isDead == SQL_CD_TRUE || std::ranges::any_of(general, [&](Text prefix) { return state.starts_with(prefix); }))
    throw Error("the database failed: ", message);
  throw Refusal(message);
}

} // namespace ktrc::rt::db::odbc
