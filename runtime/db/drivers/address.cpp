#include "runtime/base/secrets.h"
#include "runtime/db/drivers/driver.h"
#include "runtime/db/jdbc_url.h"

#include <cstdlib>
#include <dlfcn.h>

namespace ktrc::rt::db {

static Address::Override overrideCalled(const std::string &label, const Variables &variables) {
  const std::string name = environmentName(label);
  const char *inEnvironment = std::getenv(name.c_str());
  return {name, variables.expand(variables.get(name).value_or(inEnvironment ? inEnvironment : ""))};
}

Address::Address(const Settings &connection, const Variables &variables)
    : name(connection["name"].text()), zone(TimeZone::ofRun(variables)), onlyDescribes(connection["describes"].flag()),
      isDataSource(connection["data_source"].flag()), odbcString(overrideCalled("ODBC_" + name, variables)),
      odbcDriver(overrideCalled("ODBC_DRIVER_" + name, variables)) {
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

  if (std::string url = get(connection, "url"); !url.empty()) {
    const std::string prefix = cat("jdbc:", connection["scheme"].text(), ":");
    if (!url.starts_with(prefix))
      throw Error("the URL of connection ", quote(name), " must start with ", prefix, ", as it did for the compiler");
    database = url.substr(prefix.size());
  }
  const JdbcUrl url(database, *Dialect(connection).vendor);
  database = url.database;
  if (url.host) {
    host = *url.host;
    port = url.port;
  }
  for (const auto &[key, value] : url.options)
    (key == "user" ? user : key == "password" ? password : options[key]) = value;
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
