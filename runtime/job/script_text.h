#pragma once

#include <string>
#include <string_view>

namespace ktrc::rt {

/// With a line feed in place of each CR LF and each lone CR.
inline std::string withUnixLines(std::string_view text) {
  std::string lines;
  for (size_t at = 0; at < text.size(); ++at)
    if (!text.substr(at).starts_with("\r\n"))
      lines += text[at] == '\r' ? '\n' : text[at];
  return lines;
}

} // namespace ktrc::rt
