#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ktrc::rt {

/// The entries of a Java properties file, in file order, as UTF-8. The bytes are ISO-8859-1, as Java reads them.
std::vector<std::pair<std::string, std::string>> parseProperties(std::string_view bytes);

} // namespace ktrc::rt
