#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ktrc::rt {

/// The entries of a Java properties file, in file order, as UTF-8. The bytes are ISO-8859-1, as Java reads them.
/// With `isUtf8` they are valid UTF-8 instead.
std::vector<std::pair<std::string, std::string>> parseProperties(std::string_view bytes, bool isUtf8 = false);

} // namespace ktrc::rt
