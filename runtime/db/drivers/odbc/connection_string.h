#pragma once

#include "runtime/db/drivers/driver.h"

namespace ktrc::rt::db::odbc {

/// What SQLDriverConnect is given for the address. `installed` has the names of the ODBC drivers on this machine.
std::string connectionString(const Address &address, const Vendor &vendor, const std::vector<std::string> &installed);

} // namespace ktrc::rt::db::odbc
