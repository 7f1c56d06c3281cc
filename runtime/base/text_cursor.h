// The tokens shared by the text forms of settings and of the IR.
#pragma once

#include "runtime/base/error.h"

namespace ktrc::rt {

class TextCursor {
public:
  explicit TextCursor(std::string_view text) : text_(text) {}

  /// The next character after white space and `//` comments, or NUL at the end.
  char peek();
  bool atEnd() { return peek() == 0 && offset_ == text_.size(); }
  /// Takes the token if it is next. A word matches only a whole word.
  bool accept(std::string_view token);
  void expect(std::string_view token);
  /// A run of letters, digits, `_`, `.` and `-`, which covers numbers too.
  std::string_view word();
  std::string quoted();
  int64_t integer();
  size_t offset() const { return offset_; }

  /// Calls `item` for each member of a comma-separated list, up to and including `close`.
  template <class Item>
  void until(std::string_view close, Item item) {
    if (++depth_ > deepestNesting)
      throw Error("brackets are nested too deeply");
    while (!accept(close)) {
      item();
      if (!accept(",")) {
        expect(close);
        break;
      }
    }
    --depth_;
  }

private:
  static constexpr int deepestNesting = 1000;
  std::string_view text_;
  size_t offset_ = 0;
  int depth_ = 0;
};

bool isWordCharacter(char c);
/// The inverse of TextCursor::quoted, and a JSON string too.
std::string quotedLiteral(std::string_view text);

} // namespace ktrc::rt
