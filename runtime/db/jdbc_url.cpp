#include "runtime/db/jdbc_url.h"

#include <charconv>

namespace ktrc::rt::db {

static std::string percentDecoded(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = text[at] == '+' ? ' ' : text[at];
    if (byte == '%' && at + 2 < text.size())
      at = std::from_chars(&text[at + 1], &text[at + 1] + 2, byte, 16).ptr - 1 - text.data();
    result += static_cast<char>(byte);
  }
  return result;
}

/// Removes from the text the first `separator` and what follows it, and gives the latter.
static std::string cutAt(std::string &text, char separator, size_t from = 0) {
  const size_t at = text.find(separator, from);
  if (at == text.npos)
    return "";
  std::string tail = text.substr(at + 1);
  text.resize(at);
  return tail;
}

JdbcUrl::JdbcUrl(std::string text, const Vendor &vendor) : database(std::move(text)) {
  if (vendor.product == Product::Oracle) {
    readOracle();
    return;
  }
  // DB2 has a colon before its first property.
  if (const size_t colon = database.rfind(':', database.find('='));
      vendor.product == Product::Db2 && database.contains('=') && colon != database.npos &&
      database.find(';') > colon && database.find('/', colon) > database.find('='))
    database[colon] = ';';
  if (vendor.protocol == Protocol::Odbc && database.find(';') < database.find('?'))
    takeProperties();
  else
    takeQuery();
  if (vendor.product != Product::Sqlite)
    takeServer();
}

/// ?KEY=VALUE&...
void JdbcUrl::takeQuery() {
  const std::string query = cutAt(database, '?');
  for (const std::string_view pair : split(query, '&')) {
    std::string key(pair);
    const std::string value = percentDecoded(cutAt(key, '='));
    if (!key.empty())
      options[key] = value;
  }
}

/// ;KEY=VALUE;... A value may be in braces, within which a closing one is doubled.
void JdbcUrl::takeProperties() {
  for (std::string rest = cutAt(database, ';'); !rest.empty();) {
    std::string key = std::move(rest), value;
    if (key.find(';') < key.find('=')) {
      rest = cutAt(key, ';');
      continue;
    }
    rest = trimmed(cutAt(key, '='));
    if (rest.starts_with('{')) {
      size_t at = 1;
      for (; at < rest.size() && (rest[at] != '}' || rest[++at] == '}'); ++at)
        value += rest[at];
      rest = cutAt(rest, ';', at);
    } else {
      value = std::move(rest);
      rest = cutAt(value, ';');
      value = std::string(trimmed(value));
    }
    const std::string name = asciiLower(trimmed(key));
    options[name == "user" || name == "username" ? "user"
            : name == "password"                 ? name
                                                 : std::string(trimmed(key))] = value;
  }
}

/// //HOST[:PORT][/DATABASE]
void JdbcUrl::takeServer() {
  if (!database.starts_with("//"))
    return;
  std::string server = database.substr(2);
  database = cutAt(server, '/');
  port = cutAt(server, ':', server.starts_with('[') ? server.find(']') : 0);
  std::erase_if(server, [](char c) { return c == '[' || c == ']'; });
  host = server;
}

/// [USER/PASSWORD]@HOST:PORT:SID. Oracle's client reads any other text after the @ itself.
void JdbcUrl::readOracle() {
  const size_t at = database.rfind('@');
  if (at == database.npos)
    return;
  if (std::string user = database.substr(0, at); user.size() > 1) {
    const std::string password = cutAt(user, '/');
    const bool isQuoted = password.size() > 1 && password.starts_with('"') && password.ends_with('"');
    options = {{"user", user}, {"password", isQuoted ? password.substr(1, password.size() - 2) : password}};
  }
  database.erase(0, at + 1);
  host = "";
  if (const std::vector<std::string_view> parts = split(database, ':');
      parts.size() == 3 && database.find_first_of("(/") == database.npos) {
    host = parts[0];
    port = parts[1];
    database = std::string(parts[2]);
  }
}

} // namespace ktrc::rt::db
