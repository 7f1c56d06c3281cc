#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ktrc::rt {

/// The entries of a Java properties file, in file order, as UTF-8. The bytes are ISO-8859-1, as Java reads them.
/// With `isUtf8`, or after its byte order mark, they are valid UTF-8 instead.
std::vector<std::pair<std::string, std::string>> parseProperties(std::string_view bytes, bool isUtf8 = false);

/// A warning, if the value seems to have been saved as UTF-8 and read as ISO-8859-1.
std::optional<std::string> warningOfMisreadUtf8(std::string_view key, std::string_view value);

} // namespace ktrc::rt
