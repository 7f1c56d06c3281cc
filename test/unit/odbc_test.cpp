#include "runtime/db/drivers/odbc/connection_string.h"

#include <gtest/gtest.h>

namespace ktrc::rt::db {
namespace {

const std::vector<std::string> usualDrivers{"FreeTDS",
                                            "ODBC Driver 18 for SQL Server",
                                            "ODBC Driver 17 for SQL Server",
                                            "Oracle 21 ODBC driver",
                                            "IBM DB2 ODBC DRIVER",
                                            "Vertica"};

std::string stringFor(Settings connection, const std::vector<std::string> &drivers = usualDrivers,
                      NameValues properties = {}) {
  const Inputs inputs{.properties = std::move(properties)};
  const Settings scope;
  const Variables variables(inputs, nullptr, scope);
  try {
    return odbc::connectionString(Address(connection.set("name", "my db"), variables), *Dialect(connection).vendor,
                                  drivers);
  } catch (const Unreachable &error) {
    return error.what();
  }
}

std::string stringForUrl(const std::string &url, const std::vector<std::string> &drivers = usualDrivers) {
  const Vendor &vendor = *vendorOfUrl(url);
  return stringFor({{"type", vendor.type}, {"scheme", vendor.scheme}, {"url", url}}, drivers);
}

TEST(Odbc, ReachesSqlServer) {
  const std::string driver = "Driver=ODBC Driver 18 for SQL Server;", plain = "Encrypt=no;TrustServerCertificate=yes;";
  EXPECT_EQ(stringFor({{"type", "MSSQLNATIVE"}, {"host", "h"}, {"database", "d"}, {"user", "u"}, {"password", "a;}b"}}),
            driver + "Server=h,1433;Database=d;" + plain + "UID=u;PWD={a;}}b};");
  EXPECT_EQ(stringFor({{"type", "MSSQL"}, {"host", "h"}, {"port", "1433"}, {"options", {{"instance", "i"}}}}),
            driver + "Server=h\\i;" + plain);
  EXPECT_EQ(stringForUrl("jdbc:sqlserver://h:99;DatabaseName=d;encrypt=true;User=u;password={a;}}b};"),
            driver + "Server=h,99;Database=d;Encrypt=yes;TrustServerCertificate=no;UID=u;PWD={a;}}b};");
  EXPECT_EQ(stringForUrl("jdbc:jtds:sqlserver://h/d;domain=x;user=u;ssl=require", {"FreeTDS"}),
            "Driver=FreeTDS;Server=h,1433;Database=d;UID=x\\u;Encryption=require;");
}

TEST(Odbc, ReachesOracle) {
  const std::string driver = "Driver=Oracle 21 ODBC driver;",
                    head = driver + "DBQ=(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=h)(PORT=1521))(CONNECT_DATA=(";
  EXPECT_EQ(stringFor({{"type", "ORACLE"}, {"host", "h"}, {"database", "/sales"}}), head + "SERVICE_NAME=sales)));");
  EXPECT_EQ(stringForUrl("jdbc:oracle:thin:u/p@h:1521:XE"), head + "SID=XE)));UID=u;PWD=p;");
  EXPECT_EQ(stringForUrl("jdbc:oracle:thin:@//h:1522/sales"), driver + "DBQ=//h:1522/sales;");
}

TEST(Odbc, ReachesOthers) {
  EXPECT_EQ(stringForUrl("jdbc:db2://h:5/d:currentSchema=s;"),
            "Driver=IBM DB2 ODBC DRIVER;Hostname=h;Port=5;Database=d;Protocol=TCPIP;CurrentSchema=s;");
  EXPECT_EQ(stringForUrl("jdbc:vertica://h/d?user=u"), "Driver=Vertica;Servername=h;Port=5433;Database=d;UID=u;");
  EXPECT_EQ(stringFor({{"type", "INFORMIX"}, {"user", "u"}}, {}, {{"KTRC_ODBC_MY_DB", "DSN=x;uid=v"}}), "DSN=x;uid=v;");
}

TEST(Odbc, SaysWhatToSet) {
  EXPECT_TRUE(stringForUrl("jdbc:netezza://h/d").ends_with("set KTRC_ODBC_DRIVER_MY_DB to its name or path"));
  // A request for encryption is never dropped.
  for (const char *url : {"jdbc:vertica://h/d?ssl=true", "jdbc:sqlserver://h;encrypt=true", "jdbc:exa:h:1"})
    EXPECT_TRUE(
        stringForUrl(url, {"Vertica", "FreeTDS"}).ends_with("set KTRC_ODBC_MY_DB to an ODBC connection string"));
}

TEST(Odbc, SpeaksEachDialect) {
  const Dialect oracle(Settings{{"type", "ORACLE"}}), microsoft(Settings{{"type", "MSSQL"}, {"double_dot", true}});
  EXPECT_EQ(oracle.nextValue(oracle.table("s", "level")), R"(SELECT s."LEVEL".nextval FROM dual)");
  EXPECT_EQ(oracle.literal("a\\'"), "'a\\'''");
  EXPECT_EQ(oracle.control(Control::Release), "");
  EXPECT_THROW(oracle.generatedKey("k"), Error);
  EXPECT_EQ(microsoft.table("shop", "plan"), R"(shop.."PLAN")");
  EXPECT_EQ(microsoft.placeholders("SELECT [why?] FROM t WHERE a = ?").size(), 1U);
  EXPECT_EQ(microsoft.statements("SELECT e'\\'; SELECT 2").size(), 2U);
}

} // namespace
} // namespace ktrc::rt::db
