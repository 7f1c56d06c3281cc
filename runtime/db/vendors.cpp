#include "runtime/db/vendors.h"

#include "runtime/base/strings.h"

#include <algorithm>

namespace ktrc::rt::db {
namespace {

using enum Product;
constexpr Protocol postgres = Protocol::Postgres, mysql = Protocol::MySql, odbc = Protocol::Odbc;
constexpr std::string_view nextval = "SELECT nextval('%')", nextValueFor = "SELECT NEXT VALUE FOR %",
                           ofDual = "SELECT %.nextval FROM dual",
                           ofDummy = "SELECT NEXT VALUE FOR % FROM SYSIBM.SYSDUMMY1", microsoft = "for SQL Server";
constexpr unsigned likePostgres = HasLimit | FoldsToLower, likeSqlite = HasLimit | UnknownKeyIsOne,
                   backticks = QuotesWithBacktick | HasEscapes, likeMySql = likeSqlite | backticks;

constexpr Vendor all[] = {
    {"GENERIC", "odbc", Other, odbc, 0, LacksTruncate},
    {"POSTGRESQL", "postgresql", PostgreSql, postgres, 5432, likePostgres, nextval},
    {"GREENPLUM", "", PostgreSql, postgres, 5432, likePostgres, nextval},
    {"REDSHIFT", "redshift", Other, odbc, 5439, likePostgres | HasEscapes, "", "Redshift", "Server", "Port",
     "Database"},
    {"KINGBASEES", "kingbase8", PostgreSql, postgres, 54321, likePostgres, nextval},
    {"MYSQL", "mysql", MySql, mysql, 3306, likeMySql},
    {"MARIADB", "mariadb", MySql, mysql, 3306, likeMySql},
    {"INFINIDB", "", MySql, mysql, 3306, likeMySql},
    {"INFOBRIGHT", "", MySql, mysql, 5029, likeMySql},
    {"SQLITE", "sqlite", Sqlite, Protocol::Sqlite, 0, likeSqlite | LacksTruncate},
    {"MSSQL", "jtds:sqlserver", SqlServer, odbc, 1433, RefusesGivenKeys, nextValueFor, microsoft},
    {"MSSQLNATIVE", "sqlserver", SqlServer, odbc, 1433, RefusesGivenKeys, nextValueFor, microsoft},
    {"AZURESQLDB", "", SqlServer, odbc, 1433, RefusesGivenKeys, nextValueFor, microsoft},
    {"ORACLE", "oracle:thin", Oracle, odbc, 1521, 0, ofDual, "Oracle"},
    {"ORACLE", "oracle:oci", Oracle, odbc, 1521, 0, ofDual, "Oracle"},
    {"DB2", "db2", Db2, odbc, 50000, RefusesGivenKeys | LacksTruncate, ofDummy, "DB2", "Hostname", "Port", "Database"},
    {"AS/400", "as400", Db2, odbc, 0, LacksTruncate, ofDummy, "IBM i", "System", "", "DefaultLibraries"},
    {"VERTICA", "vertica", Other, odbc, 5433, HasLimit, nextval, "Vertica", "Servername", "Port", "Database"},
    {"VERTICA5", "", Other, odbc, 5433, HasLimit, nextval, "Vertica", "Servername", "Port", "Database"},
    {"NETEZZA", "netezza", Other, odbc, 5480, likePostgres, nextValueFor, "Netezza", "Servername", "Port", "Database"},
    {"MONETDB", "monetdb", Other, odbc, 50000, likeSqlite | LacksTruncate | HasEscapes, nextValueFor, "MonetDB", "Host",
     "Port", "Database"},
    {"SNOWFLAKEHV", "snowflake", Other, odbc, 443, likeSqlite | HasEscapes, "", "Snowflake", "Server", "Port",
     "Database"},
    {"SYBASE", "jtds:sybase", Other, odbc, 5001, UnknownKeyIsOne | RefusesGivenKeys, "", "FreeTDS", "Server", "Port",
     "Database"},
    {"TERADATA", "", Other, odbc, 1025, UnknownKeyIsOne | LacksTruncate, "", "Teradata", "DBCName", "TDMSTPortNumber",
     "DefaultDatabase"},
    {"FIREBIRD", "firebirdsql", Other, odbc, 3050, LacksTruncate, "", "Firebird"},
    {"HIVE2", "hive2", Other, odbc, 10000, HasLimit | backticks, "", "Hive", "Host", "Port", "Schema"},
    {"IMPALA", "impala", Other, odbc, 21050, HasLimit | backticks, "", "Impala", "Host", "Port", "Schema"},
    {.type = "ORACLERDB", .nextValue = ofDual},
    {.type = "GOOGLEBIGQUERY", .scheme = "bigquery", .traits = HasLimit | backticks},
    {.type = "INFORMIX", .scheme = "informix-sqli", .traits = UnknownKeyIsOne},
    {.type = "SYBASEIQ", .traits = UnknownKeyIsOne},
    {.type = "INTERBASE", .traits = LacksTruncate},
    {.type = "INGRES", .traits = LacksTruncate},
    {.type = "VECTORWISE", .traits = LacksTruncate},
    {.type = "NEOVIEW", .traits = LacksTruncate},
    {.type = "DBASE", .traits = LacksTruncate},
    {.type = "MSACCESS", .traits = LacksTruncate},
    {.type = "UNIVERSE", .traits = LacksTruncate},
    {.type = "CACHE"},
    {.type = "EXASOL4", .scheme = "exa"},
    {.type = "SAPDB"},
    {.type = "SQLBASE"},
};

} // namespace

const Vendor *findVendor(std::string_view type) {
  const Vendor *found =
      std::ranges::find_if(all, [&](const Vendor &vendor) { return equalsIgnoringAsciiCase(vendor.type, type); });
  return found == std::end(all) ? nullptr : found;
}

const Vendor *vendorOfUrl(std::string_view url) {
  const Vendor *found = std::ranges::find_if(all, [&](const Vendor &vendor) {
    return !vendor.scheme.empty() && url.starts_with(cat("jdbc:", vendor.scheme, ":"));
  });
  return found == std::end(all) ? nullptr : found;
}

} // namespace ktrc::rt::db
