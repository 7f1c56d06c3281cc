#include "runtime/base/text_cursor.h"

#include <charconv>

namespace ktrc::rt {

static constexpr std::string_view escaped = "\"\\\n\r\t", escapeLetters = "\"\\nrt";

bool isWordCharacter(char c) {
  return static_cast<unsigned char>(c) >= 0x80 || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z') ||
         c == '_' || c == '.' || c == '-';
}

char TextCursor::peek() {
  while (offset_ < text_.size()) {
    const char c = text_[offset_];
    if (c == '/' && text_.substr(offset_).starts_with("//"))
      offset_ = std::min(text_.find('\n', offset_), text_.size());
    else if (c == ' ' || c == '\n' || c == '\t' || c == '\r')
      ++offset_;
    else
      return c;
  }
  return 0;
}

bool TextCursor::accept(std::string_view token) {
  if (peek() != token.front() || !text_.substr(offset_).starts_with(token))
    return false;
  const size_t end = offset_ + token.size();
  if (isWordCharacter(token.back()) && end < text_.size() && isWordCharacter(text_[end]))
    return false;
  offset_ = end;
  return true;
}

void TextCursor::expect(std::string_view token) {
  if (!accept(token))
    throw Error("expected ", quote(token));
}

std::string_view TextCursor::word() {
  if (!isWordCharacter(peek()))
    throw Error("expected a name or a number");
  const size_t begin = offset_;
  while (offset_ < text_.size() && isWordCharacter(text_[offset_]))
    ++offset_;
  return text_.substr(begin, offset_ - begin);
}

int64_t TextCursor::integer() {
  if (auto value = toInteger(word()))
    return *value;
  throw Error("expected an integer");
}

std::string TextCursor::quoted() {
  expect("\"");
  std::string result;
  while (offset_ < text_.size()) {
    const char c = text_[offset_++];
    if (c == '"')
      return result;
    if (c != '\\') {
      result += c;
      continue;
    }
    const std::string_view escape = text_.substr(offset_, 5);
    unsigned char byte = 0;
    if (const size_t known = escape.empty() ? escapeLetters.npos : escapeLetters.find(escape[0]);
        known != escapeLetters.npos) {
      result += escaped[known];
      offset_ += 1;
    } else if (escape.starts_with("u00") &&
               std::from_chars(escape.begin() + 3, escape.end(), byte, 16).ptr == escape.begin() + 5) {
      result += static_cast<char>(byte);
      offset_ += 5;
    } else {
      throw Error("unknown escape in a string");
    }
  }
  throw Error("the string is not closed");
}

std::string quotedLiteral(std::string_view text) {
  std::string result = "\"";
  for (char c : text) {
    if (const size_t known = escaped.find(c); known != escaped.npos)
      result += {'\\', escapeLetters[known]};
    else if (static_cast<unsigned char>(c) < ' ')
      result += {'\\', 'u', '0', '0', "01"[c >> 4], "0123456789abcdef"[c & 15]};
    else
      result += c;
  }
  return result + '"';
}

} // namespace ktrc::rt
