#include "runtime/db/drivers/odbc/connection_string.h"

#include <algorithm>

namespace ktrc::rt::db::odbc {
namespace {

bool mentions(Text text, Text part) { return asciiLower(text).find(asciiLower(part)) != Text::npos; }

class Builder {
public:
  Builder(const Address &address, const Vendor &vendor)
      : address_(address), vendor_(vendor),
        port_(address.port.empty() && vendor.port ? cat(vendor.port) : address.port) {}

  std::string build(const std::vector<std::string> &installed) {
    if (const std::string &given = address_.odbcString.value; !given.empty()) {
      text_ = given + (given.ends_with(';') ? "" : ";");
    } else if (address_.isDataSource) {
      add("DSN", address_.database);
      for (const auto &[key, value] : address_.options)
        add(key, value);
    } else {
      addServer(installed);
    }
    // Left to itself, PostgreSQL's driver answers a refusal with rollbacks of its own, which discard savepoints.
    if (vendor_.product == Product::PostgreSql)
      add("Protocol", "7.4-0");
    add("UID", address_.user);
    add("PWD", address_.password);
    return text_;
  }

private:
  /// The first value for a keyword wins. It stays one value, whatever it holds.
  void add(Text key, Text value) {
    // Drivers differ in which of two values for one keyword they take.
    if (key.empty() || value.empty() || mentions(";" + text_, cat(";", key, "=")))
      return;
    text_ += cat(key, "=");
    if (value.find_first_of(";{}") == Text::npos && trimmed(value) == value) {
      text_ += cat(value, ";");
      return;
    }
    text_ += '{';
    for (const char c : value)
      text_.append(c == '}' ? 2 : 1, c);
    text_ += "};";
  }

  /// JDBC drivers take these in any case.
  std::string option(Text key) const {
    for (const auto &[name, value] : address_.options)
      if (equalsIgnoringAsciiCase(name, key))
        return value;
    return "";
  }
  bool isOn(Text key) const { return equalsIgnoringAsciiCase(option(key), "true"); }

  Unreachable needsString(Text why) const {
    return address_.unreachable(cat(why, "; set ", address_.odbcString.name, " to an ODBC connection string"));
  }

  /// Of several versions, the latest.
  std::string driverAmong(const std::vector<std::string> &installed) const {
    if (!address_.odbcDriver.value.empty())
      return address_.odbcDriver.value;
    std::string best;
    for (const std::string &name : installed)
      if (mentions(name, vendor_.driver))
        best = std::max(best, name);
    if (best.empty() && vendor_.product == Product::SqlServer && std::ranges::contains(installed, "FreeTDS"))
      return "FreeTDS";
    if (best.empty())
      throw address_.unreachable(cat("no ODBC driver in odbcinst.ini has ", quote(vendor_.driver),
                                     " in its name; install one, or set ", address_.odbcDriver.name,
                                     " to its name or path"));
    return best;
  }

  void addServer(const std::vector<std::string> &installed) {
    if (vendor_.driver.empty())
      throw needsString("its settings do not say how to reach it through ODBC");
    const std::string driver = driverAmong(installed);
    add("Driver", driver);
    if (vendor_.product == Product::SqlServer)
      return addSqlServer(mentions(driver, "tds"));
    for (const auto &[key, value] : address_.options)
      if ((mentions(key, "ssl") || mentions(key, "tls") || mentions(key, "encrypt") || mentions(key, "secur")) &&
          value != "false")
        throw needsString(cat("the JDBC option ", key, " is not supported"));
    if (vendor_.product == Product::Oracle)
      return addOracle();
    if (vendor_.type == "FIREBIRD")
      return add("DBNAME", cat(address_.host, "/", port_, ":", address_.database));
    add(vendor_.hostKey, address_.host);
    add(vendor_.portKey, port_);
    add(vendor_.databaseKey, address_.database);
    if (vendor_.type == "DB2") {
      add("Protocol", "TCPIP");
      add("CurrentSchema", option("currentSchema"));
    } else if (vendor_.type == "SNOWFLAKEHV") {
      for (const Text key : {"warehouse", "schema", "role"})
        add(key, option(key));
    }
  }

  void addSqlServer(bool isFreeTds) {
    std::string server = address_.host.empty() ? option("serverName") : address_.host;
    const std::string instance = option("instance").empty() ? option("instanceName") : option("instance");
    if (!instance.empty())
      server += "\\" + instance;
    // jTDS prefers an instance to a port, and Microsoft's driver does the reverse.
    if (!server.contains('\\') || (!address_.port.empty() && vendor_.type != "MSSQL"))
      server += "," + port_;
    add("Server", server);
    add("Database", option("databaseName").empty() ? option("database") : option("databaseName"));
    add("Database", address_.database);
    if (const std::string domain = option("domain"); !domain.empty())
      add("UID", cat(domain, "\\", address_.user));
    add("Trusted_Connection", isOn("integratedSecurity") ? "yes" : "");
    add("APP", option("applicationName"));
    for (const Text key : {"ApplicationIntent", "Authentication", "HostNameInCertificate"})
      add(key, option(key));

    const std::string ssl = asciiLower(option("ssl")), encrypt = asciiLower(option("encrypt"));
    const bool asksForTls = (!encrypt.empty() && encrypt != "false") || vendor_.type == "AZURESQLDB";
    const bool verifies = ssl == "authenticate" || (asksForTls && !isOn("trustServerCertificate"));
    const bool encrypts = asksForTls || verifies || ssl == "require" || ssl == "request";
    if (isFreeTds && verifies)
      throw needsString("verifying the server's certificate with FreeTDS is not supported");
    if (isFreeTds)
      return add("Encryption", encrypts ? "require" : "");
    add("Encrypt", encrypt == "strict" ? "strict" : encrypts ? "yes" : "no");
    add("TrustServerCertificate", verifies ? "no" : "yes");
  }

  /// The database is `/SERVICE`, `:SID` or `SID`; or without a host, whatever Oracle's client can resolve.
  void addOracle() {
    Text name = address_.database;
    if (address_.host.empty())
      return add("DBQ", name);
    const char *kind = name.starts_with('/') ? "SERVICE_NAME" : "SID";
    name.remove_prefix(name.starts_with('/') || name.starts_with(':'));
    add("DBQ", cat("(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=", address_.host, ")(PORT=", port_, "))(CONNECT_DATA=(",
                   kind, "=", name, ")))"));
  }

  const Address &address_;
  const Vendor &vendor_;
  const std::string port_;
  std::string text_;
};

} // namespace

std::string connectionString(const Address &address, const Vendor &vendor, const std::vector<std::string> &installed) {
  return Builder(address, vendor).build(installed);
}

} // namespace ktrc::rt::db::odbc
