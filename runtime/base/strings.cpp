#include "runtime/base/strings.h"

#include <algorithm>
#include <charconv>

namespace ktrc::rt {

static char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }

std::string joinPieces(std::initializer_list<MessagePiece> pieces) {
  std::string result;
  for (const MessagePiece &piece : pieces)
    result += piece.isNumber_ ? std::to_string(piece.number_) : piece.text_;
  return result;
}

std::string quote(std::string_view text) {
  constexpr size_t longest = 300;
  std::string result = "'";
  for (char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (result.size() > longest && (byte & 0xC0) != 0x80)
      return result + "...'";
    if (c == '\n' || c == '\r' || c == '\t')
      result += c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t";
    else if (byte < ' ')
      result += {'\\', 'x', "01"[byte >> 4], "0123456789abcdef"[byte & 15]};
    else
      result += c;
  }
  return result + "'";
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string asciiLower(std::string_view text) {
  std::string result(text);
  for (char &c : result)
    c = lower(c);
  return result;
}

bool equalsIgnoringAsciiCase(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](char x, char y) { return lower(x) == lower(y); });
}

std::optional<int64_t> toInteger(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1))
    parts.push_back(text.substr(0, end));
  parts.push_back(text);
  return parts;
}

std::string join(const std::vector<std::string> &parts, std::string_view separator) {
  std::string result;
  for (size_t i = 0; i < parts.size(); ++i)
    result.append(i ? separator : "").append(parts[i]);
  return result;
}

void appendUtf8(std::string &text, char32_t codePoint) {
  const int trailing = (codePoint >= 0x80) + (codePoint >= 0x800) + (codePoint >= 0x10000);
  constexpr unsigned char lead[] = {0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(lead[trailing] | codePoint >> 6 * trailing);
  for (int i = trailing - 1; i >= 0; --i)
    text += static_cast<char>(0x80 | (codePoint >> 6 * i & 0x3F));
}

} // namespace ktrc::rt
