#include "runtime/regex/pattern_reader.h"

#include "runtime/text/unicode.h"

namespace ktrc::rt {

/// Marks a character between \Q and \E.
static constexpr char32_t quotedBit = 0x80000000;

PatternReader::PatternReader(Text pattern, unsigned initialFlags) : flags(initialFlags) {
  bool quoting = flags & Literal;
  for (const char *cursor = pattern.begin(); cursor < pattern.end();) {
    const Text rest(cursor, pattern.end());
    if (!(flags & Literal) && rest.starts_with(quoting ? "\\E" : "\\Q")) {
      quoting = !quoting;
      cursor += 2;
      continue;
    }
    text_ += nextCodePoint(cursor) | (quoting ? quotedBit : 0);
    if (text_.back() == '\\' && cursor < pattern.end())
      text_ += nextCodePoint(cursor);
  }
}

char32_t PatternReader::peek() {
  for (bool inComment = false; flags & Comments && peekRaw() != end; skip()) {
    const char32_t c = peekRaw();
    if (c == '\n' || (!(flags & UnixLines) && (c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029)))
      inComment = false;
    else if (c == '#')
      inComment = true;
    if (!inComment && c != ' ' && (c < '\t' || c > '\r'))
      break;
  }
  return peekRaw();
}

bool PatternReader::accept(char32_t c) {
  if (peek() != c)
    return false;
  skip();
  return true;
}

bool PatternReader::acceptRaw(Text token) {
  for (size_t i = 0; i < token.size(); ++i)
    if (peekRaw(i) != static_cast<char32_t>(token[i]))
      return false;
  skip(token.size());
  return true;
}

void PatternReader::expect(char c) {
  if (!accept(c))
    throw Error("a ", quote({&c, 1}), " is missing");
}

std::optional<unsigned> PatternReader::acceptDigit(unsigned base) {
  const char32_t c = peek();
  const unsigned digit = c - '0' < 10 ? c - '0' : (c | 0x20) - 'a' < 6 ? (c | 0x20) - 'a' + 10 : base;
  if (digit >= base)
    return std::nullopt;
  skip();
  return digit;
}

std::string PatternReader::until(char close) {
  std::string text;
  for (; peek() != end && peek() != static_cast<char32_t>(close); skip())
    appendUtf8(text, peek() & ~quotedBit);
  expect(close);
  return text;
}

char32_t PatternReader::hexadecimal(int digits) {
  char32_t value = 0;
  for (int i = 0; i < digits; ++i) {
    const std::optional<unsigned> digit = acceptDigit(16);
    if (!digit || (value = value * 16 + *digit) >= end)
      throw Error("a hexadecimal escape is malformed");
  }
  return value;
}

char32_t PatternReader::escapedCharacter() {
  const char32_t c = peekRaw();
  if (c == end)
    throw Error("it ends with a backslash");
  skip();
  constexpr std::u32string_view controlLetters = U"aefnrt";
  if (const size_t index = controlLetters.find(c); index != Text::npos)
    return "\a\x1B\f\n\r\t"[index];
  switch (c) {
  case '0': {
    std::optional<unsigned> value = acceptDigit(8), digit;
    if (!value)
      throw Error("an octal escape is malformed");
    for (int i = 0; i < 2 && *value < 040 && (digit = acceptDigit(8)); ++i)
      value = *value * 8 + *digit;
    return *value;
  }
  case 'c':
    if (peek() == end)
      throw Error("a control escape is malformed");
    return (text_[at_++] & ~quotedBit) ^ 0x40;
  case 'x': {
    if (!accept('{'))
      return hexadecimal(2);
    char32_t value = hexadecimal(1);
    while (!accept('}'))
      if ((value = value * 16 + hexadecimal(1)) >= end)
        throw Error("a hexadecimal escape is beyond Unicode");
    return value;
  }
  case 'u': {
    const char32_t high = hexadecimal(4);
    const size_t afterHigh = at_;
    if (acceptRaw("\\u"))
      if (const std::optional<char32_t> joined = joinSurrogates(high, hexadecimal(4)))
        return *joined;
    at_ = afterHigh;
    return high;
  }
  case 'N':
    throw Error("a character given by its Unicode name is not supported");
  default:
    if (c < 0x80 && (isLetter(c) || isDigit(c)))
      throw Error("\\", std::string(1, static_cast<char>(c)), " has no meaning here");
    return c;
  }
}

char32_t PatternReader::character() {
  if (peek() == end)
    throw Error("a ']' is missing");
  return accept('\\') ? escapedCharacter() : text_[at_++] & ~quotedBit;
}

std::optional<CharSet> PatternReader::anyClass() {
  if (accept('['))
    return bracketedClass();
  if (peek() != '\\')
    return std::nullopt;
  const char32_t letter = peekRaw(1);
  if (letter != 'p' && letter != 'P') {
    std::optional<CharSet> set = shorthandClass(letter, flags);
    skip(set ? 2 : 0);
    return set;
  }
  skip(2);
  std::string name;
  if (accept('{'))
    name = until('}');
  else if (peek() != end)
    appendUtf8(name, character());
  const CharSet set = propertyClass(name, flags);
  return letter == 'P' ? ~set : set;
}

CharSet PatternReader::classMember() {
  if (std::optional<CharSet> set = anyClass())
    return *set;
  const char32_t first = character();
  char32_t last = first;
  if (peek() == '-' && peekRaw(1) != '[' && peekRaw(1) != ']') {
    skip();
    if ((last = character()) < first)
      throw Error("a range of characters ends before it starts");
  }
  return CharSet::ofRange({first, last}, flags);
}

CharSet PatternReader::bracketedClass() {
  if (++depth_ > deepestNesting)
    throw Error("classes are nested too deeply");
  // Java 8 negates neither a nested class nor what follows `&&`.
  bool negated = acceptRaw("^");
  // An intersection of unions, in which an operand may be left out. A bracket that comes first is a member.
  std::optional<CharSet> result, operand, excluded;
  const auto endExclusion = [&] {
    if (excluded)
      operand = operand ? *operand & ~*excluded : ~*excluded;
    excluded.reset();
  };
  const auto endOperand = [&] {
    endExclusion();
    if (operand)
      result = result ? *result & *operand : *operand;
    operand.reset();
  };
  for (bool first = true; first || !accept(']'); first = false) {
    if (peek() == '&' && acceptRaw("&&")) {
      endOperand();
      negated = false;
    } else if (negated && peek() != '[') {
      excluded = classMember() |= excluded.value_or(CharSet());
    } else {
      endExclusion();
      operand = classMember() |= operand.value_or(CharSet());
    }
  }
  endOperand();
  if (!result)
    throw Error("a class has no members");
  --depth_;
  return *result;
}

CharSet PatternReader::characters() {
  if (std::optional<CharSet> set = anyClass())
    return *set;
  const char32_t c = character();
  return CharSet::ofRange({c, c}, flags);
}

} // namespace ktrc::rt
