#include "runtime/base/secrets.h"
#include "runtime/db/drivers/driver.h"

#include <charconv>
#include <cstdlib>
#include <dlfcn.h>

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

Address::Address(const Settings &connection, const Variables &variables)
    : name(connection["name"].text()), zone(TimeZone::ofRun(variables)), onlyDescribes(connection["describes"].flag()) {
  const auto get = [&](const Settings &from, std::string_view key) {
    return resolveSecret(from[key], variables, cat("the ", key, " of connection ", quote(name)));
  };
  host = get(connection, "host");
  port = get(connection, "port");
  database = get(connection, "database");
  user = get(connection, "user");
  password = revealed(get(connection, "password"), variables);
  for (const std::string &key : connection["options"].keys())
    options[key] = get(connection["options"], key);

  // jdbc:PRODUCT:[//HOST[:PORT]/]DATABASE[?OPTIONS]
  if (std::string url = get(connection, "url"); !url.empty()) {
    const std::string prefix = cat("jdbc:", connection["scheme"].text(), ":");
    if (!url.starts_with(prefix))
      throw Error("the URL of connection ", quote(name), " must start with ", prefix, ", as it did for the compiler");
    database = url.substr(prefix.size());
  }
  const std::string query = cutAt(database, '?');
  if (database.starts_with("//") && Dialect(connection).product != Product::Sqlite) {
    host = database.substr(2);
    database = cutAt(host, '/');
    port = cutAt(host, ':', host.starts_with('[') ? host.find(']') : 0);
    std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  }
  for (std::string_view pair : split(query, '&')) {
    std::string key(pair);
    const std::string value = percentDecoded(cutAt(key, '='));
    (key == "user" ? user : key == "password" ? password : options[key]) = value;
  }
  if (port == "-1")
    port.clear();
}

std::string Address::option(std::string_view key) const {
  const auto found = options.find(key);
  return found == options.end() ? "" : found->second;
}

Unreachable Address::unreachable(std::string_view reason) const {
  return Unreachable("cannot connect to ", quote(name), ": ", trimmed(reason.substr(0, reason.find('\n'))));
}

ClientLibrary::ClientLibrary(const char *file, const char *package) : handle_(dlopen(file, RTLD_LAZY)) {
  if (!handle_)
    throw Unreachable("cannot load the database's client library; install ", package, " (", dlerror(), ")");
}

void *ClientLibrary::find(const char *symbol) const {
  if (void *address = dlsym(handle_, symbol))
    return address;
  throw Error("the database's client library is too old: it lacks ", symbol);
}

} // namespace ktrc::rt::db
