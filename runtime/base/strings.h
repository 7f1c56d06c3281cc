// Small string utilities for names, keywords and messages. Text that is data goes through runtime/value.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace ktrc::rt {

class MessagePiece {
public:
  MessagePiece(std::string_view text) : text_(text) {}
  MessagePiece(const std::string &text) : text_(text) {}
  MessagePiece(const char *text) : text_(text) {}
  template <class T>
    requires(std::is_integral_v<T> && sizeof(T) > 1)
  MessagePiece(T number) : number_(static_cast<int64_t>(number)), isNumber_(true) {}

private:
  friend std::string joinPieces(std::initializer_list<MessagePiece> pieces);
  std::string_view text_;
  int64_t number_ = 0;
  bool isNumber_ = false;
};

std::string joinPieces(std::initializer_list<MessagePiece> pieces);

/// Joins strings and integers.
template <class... Pieces>
std::string cat(const Pieces &...pieces) {
  return joinPieces({MessagePiece(pieces)...});
}

/// The text in single quotes for a message: control characters escaped, and cut short when long.
std::string quote(std::string_view text);

std::string_view trimmed(std::string_view text);
std::string asciiLower(std::string_view text);
bool equalsIgnoringAsciiCase(std::string_view a, std::string_view b);
std::optional<int64_t> toInteger(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string> &parts, std::string_view separator);
void appendUtf8(std::string &text, char32_t codePoint);

} // namespace ktrc::rt
