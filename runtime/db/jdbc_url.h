// The parts of a JDBC URL, whose form depends on the vendor.
#pragma once

#include "runtime/base/variables.h"
#include "runtime/db/vendors.h"

namespace ktrc::rt::db {

struct JdbcUrl {
  /// `text` is what follows `jdbc:SCHEME:`. A bare name with options will do too.
  JdbcUrl(std::string text, const Vendor &vendor);

  /// Nothing if the URL names no server.
  std::optional<std::string> host;
  std::string port, database;
  /// These include any `user` and `password`.
  NameValues options;

private:
  void takeQuery();
  void takeProperties();
  void takeServer();
  void readOracle();
};

} // namespace ktrc::rt::db
