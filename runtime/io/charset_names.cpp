#include "runtime/io/charset_names.h"

#include "runtime/base/strings.h"

#include <algorithm>

namespace ktrc::rt {

using namespace std::string_view_literals;

namespace {
struct Alias {
  /// In lower case, without `x-` and punctuation.
  std::string_view key, name, mark;
  bool followsMark;
};
} // namespace

/// The names that iconv lacks, or takes to mean something else.
static constexpr Alias aliases[] = {
    {"utf8", "UTF-8"},
    {"unicode11utf8", "UTF-8"},
    {"utf16", "UTF-16BE", "\xFE\xFF", true},
    {"unicode", "UTF-16BE", "\xFE\xFF", true},
    {"unicodebig", "UTF-16BE", "\xFE\xFF", true},
    {"utf16be", "UTF-16BE"},
    {"unicodebigunmarked", "UTF-16BE"},
    {"iso10646ucs2", "UTF-16BE"},
    {"utf16le", "UTF-16LE"},
    {"unicodelittleunmarked", "UTF-16LE"},
    {"utf16lebom", "UTF-16LE", "\xFF\xFE", true},
    {"unicodelittle", "UTF-16LE", "\xFF\xFE", true},
    {"utf32", "UTF-32BE", "", true},
    {"utf32be", "UTF-32BE"},
    {"utf32le", "UTF-32LE"},
    {"utf32bebom", "UTF-32BE", "\0\0\xFE\xFF"sv, true},
    {"utf32lebom", "UTF-32LE", "\xFF\xFE\0\0"sv, true},
    {"ascii7", "US-ASCII"},
    {"646", "US-ASCII"},
    {"macroman", "MACINTOSH"},
    {"maccentraleurope", "MAC-CENTRALEUROPE"},
    {"maccyrillic", "MAC-CYRILLIC"},
    {"macukraine", "MAC-UK"},
    {"maciceland", "MAC-IS"},
    {"windows50220", "ISO-2022-JP"},
    {"windows50221", "ISO-2022-JP-3"},
    {"windowsiso2022jp", "ISO-2022-JP"},
    {"windows949", "CP949"},
    {"ms949", "CP949"},
    {"windows950", "CP950"},
    {"ms950", "CP950"},
    {"ms874", "CP874"},
    {"mswin936", "GBK"},
    {"eucjp", "EUC-JP"},
    {"euckr", "EUC-KR"},
    {"euccn", "EUC-CN"},
    {"euctw", "EUC-TW"},
    {"koi8r", "KOI8-R"},
    {"koi8u", "KOI8-U"},
    {"big5hkscs", "BIG5-HKSCS"},
    {"sjis0213", "SHIFT_JISX0213"},
    // iconv's Shift_JIS reads a backslash as a yen sign, which Java's does not.
    {"shiftjis", "CP932"},
    {"sjis", "CP932"},
    {"pck", "CP932"},
};

SystemCharset systemCharset(std::string_view javaName) {
  std::string name = asciiLower(javaName);
  // A slash would pass options to iconv.
  if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-+.:_") != name.npos)
    return {};
  if (name.starts_with("x-"))
    name.erase(0, 2);
  std::string key = name;
  std::erase_if(key, [](char c) { return c == '-' || c == '_'; });
  if (const Alias *alias = std::ranges::find(aliases, key, &Alias::key); alias != std::end(aliases))
    return {std::string(alias->name), alias->mark, alias->followsMark};
  for (const std::string_view prefix : {"iso8859"sv, "8859"sv})
    if (key.starts_with(prefix) && toInteger(key.substr(prefix.size())))
      return {cat("ISO-8859-", key.substr(prefix.size()))};
  for (const std::string_view prefix : {"ibm0"sv, "cp0"sv})
    if (const auto page = key.starts_with(prefix) ? toInteger(key.substr(prefix.size())) : std::nullopt)
      return {cat(*page < 100 ? "IBM0" : "IBM", *page)};
  return {name};
}

} // namespace ktrc::rt
