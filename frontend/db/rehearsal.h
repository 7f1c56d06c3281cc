#pragma once

#include "runtime/db/connection.h"

namespace ktrc::frontend {

/// Lets the connection describe `query` as it would after `statements`, and leaves nothing behind once it is closed.
/// Only settings and definitions are repeated, and no row is read or written for them. One that is refused will be
/// refused in the run too, which reports it.
void rehearse(rt::db::Connection &connection, const std::vector<std::string> &statements, const std::string &query);

} // namespace ktrc::frontend
