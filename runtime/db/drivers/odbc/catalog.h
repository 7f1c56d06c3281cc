#pragma once

#include "runtime/db/catalog.h"
#include "runtime/db/drivers/odbc/libodbc.h"

namespace ktrc::rt::db::odbc {

/// Through the driver's catalog functions.
std::vector<CatalogEntry> listObjects(const Channel &channel, const CatalogQuery &query);

} // namespace ktrc::rt::db::odbc
