// The lower half of Java's pattern syntax: quoting, comments, escaped characters and classes.
#pragma once

#include "runtime/regex/char_set.h"

namespace ktrc::rt {

class PatternReader {
public:
  /// What `peek` gives at the end.
  static constexpr char32_t end = 0x110000;
  static constexpr int deepestNesting = 200;

  PatternReader(Text pattern, unsigned flags);

  /// The next character, after any white space and comments that the flags allow. One that is quoted equals no other.
  char32_t peek();
  /// The character `ahead` places on, with nothing skipped.
  char32_t peekRaw(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : end; }
  void skip(size_t count = 1) { at_ += count; }
  bool accept(char32_t c);
  /// Takes the ASCII text if it is next, with nothing skipped.
  bool acceptRaw(Text token);
  void expect(char c);
  std::optional<unsigned> acceptDigit(unsigned base);
  /// The text before `close`, which is taken too.
  std::string until(char close);

  /// A character, an escape that stands for characters, or a class in brackets.
  CharSet characters();

  /// The inline flags change these as they are met.
  unsigned flags;

private:
  std::optional<CharSet> anyClass();
  char32_t character();
  char32_t escapedCharacter();
  char32_t hexadecimal(int digits);
  CharSet bracketedClass();
  CharSet classMember();

  std::u32string text_;
  size_t at_ = 0;
  int depth_ = 0;
};

} // namespace ktrc::rt
