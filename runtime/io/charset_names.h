#pragma once

#include <string>

namespace ktrc::rt {

struct SystemCharset {
  /// For iconv, which may not know it. Empty if Java would refuse the name.
  std::string name;
  /// What Java writes first.
  std::string_view mark;
  /// Whether Java lets a byte order mark choose the order.
  bool followsMark = false;
};

SystemCharset systemCharset(std::string_view javaName);

} // namespace ktrc::rt
