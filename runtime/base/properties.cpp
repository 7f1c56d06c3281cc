#include "runtime/base/properties.h"

#include "runtime/base/error.h"
#include "runtime/simd/utf8.h"

#include <charconv>

namespace ktrc::rt {

static constexpr std::string_view blanks = " \t\f";

static void skipBlanks(std::string_view &text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
}

static std::string_view takeLine(std::string_view &bytes) {
  skipBlanks(bytes);
  const std::string_view line = bytes.substr(0, bytes.find_first_of("\r\n"));
  bytes.remove_prefix(line.size());
  bytes.remove_prefix(bytes.starts_with("\r\n") ? 2 : !bytes.empty());
  return line;
}

static bool continues(std::string_view line) { return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1; }

static char32_t takeUtf16Unit(std::string_view &text) {
  uint16_t unit = 0;
  if (text.size() < 4 || std::from_chars(text.begin(), text.begin() + 4, unit, 16).ptr != text.begin() + 4)
    throw Error("\\u must be followed by four hexadecimal digits, not ", quote(text.substr(0, 4)));
  text.remove_prefix(4);
  return unit;
}

static std::string takeUnescaped(std::string_view &text, std::string_view terminators, bool isUtf8) {
  std::string result;
  auto take = [&] { return static_cast<unsigned char>(std::exchange(text, text.substr(1)).front()); };
  while (!text.empty() && !terminators.contains(text.front())) {
    char32_t c = take();
    const bool isEscaped = c == '\\' && !text.empty();
    if (isEscaped)
      c = take();
    if (isUtf8 && c >= 0x80) {
      result += static_cast<char>(c);
      continue;
    }
    if (isEscaped) {
      c = c == 'u' ? takeUtf16Unit(text) : c == 't' ? '\t' : c == 'n' ? '\n' : c == 'r' ? '\r' : c == 'f' ? '\f' : c;
      if ((c & 0xFC00) == 0xD800 && text.starts_with("\\u")) {
        text.remove_prefix(2);
        c = 0x10000 + ((c & 0x3FF) << 10 | (takeUtf16Unit(text) & 0x3FF));
      }
    }
    appendUtf8(result, c);
  }
  return result;
}

std::vector<std::pair<std::string, std::string>> parseProperties(std::string_view bytes, bool isUtf8) {
  if (bytes.contains('\0'))
    throw Error("there is a zero byte, as in UTF-16; save the file as UTF-8 with a byte order mark");
  if (bytes.starts_with("\xEF\xBB\xBF")) {
    bytes.remove_prefix(3);
    isUtf8 = simd::isValidUtf8(bytes);
  }
  std::vector<std::pair<std::string, std::string>> entries;
  while (!bytes.empty()) {
    std::string line(takeLine(bytes));
    if (line.empty() || line[0] == '#' || line[0] == '!')
      continue;
    while (continues(line)) {
      line.pop_back();
      line += takeLine(bytes);
    }
    std::string_view rest = line;
    std::string key = takeUnescaped(rest, "=: \t\f", isUtf8);
    skipBlanks(rest);
    if (rest.starts_with('=') || rest.starts_with(':'))
      rest.remove_prefix(1);
    skipBlanks(rest);
    entries.emplace_back(std::move(key), takeUnescaped(rest, "", isUtf8));
  }
  return entries;
}

std::optional<std::string> warningOfMisreadUtf8(std::string_view key, std::string_view value) {
  std::string bytes;
  for (size_t at = 0; at < value.size(); ++at) {
    const auto lead = static_cast<unsigned char>(value[at]);
    if (lead > 0xC3 || (lead >= 0x80 && ++at == value.size()))
      return std::nullopt;
    bytes += static_cast<char>(lead < 0x80 ? lead : lead << 6 | (value[at] & 0x3F));
  }
  if (bytes.size() == value.size() || !simd::isValidUtf8(bytes))
    return std::nullopt;
  return cat("the value of ", quote(key),
             " looks like UTF-8, but a properties file is read as ISO-8859-1 unless it "
             "starts with a byte order mark");
}

} // namespace ktrc::rt
