#include "runtime/json/document.h"

#include "runtime/functions/markup.h"
#include "runtime/numbers/decimal.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace ktrc::rt::json {

// PDI keeps every digit of a long number, and simdjson does not. So such a number is parsed as a string that starts
// with two noncharacters, which Unicode reserves for a program's internal use.
constexpr Text longNumberMark = "\uFDD0\uFDEF";
constexpr size_t longNumberSize = 19;

static bool isInNumber(char c) {
  static constexpr auto table = [] {
    std::array<bool, 256> members{};
    for (const char member : Text("0123456789+-.eE"))
      members[member] = true;
    return members;
  }();
  return table[static_cast<uint8_t>(c)];
}

/// Looks at few of the bytes: any long run covers three probes in a row.
static bool mayHaveLongNumber(Text text) {
  constexpr size_t stride = longNumberSize / 3;
  for (size_t at = 0, probes = 0; at < text.size(); at += stride) {
    probes = probes << 1 | static_cast<size_t>(isInNumber(text[at]));
    if ((probes & 7) != 7)
      continue;
    size_t start = at, end = at;
    while (start > 0 && isInNumber(text[start - 1]))
      --start;
    while (end < text.size() && isInNumber(text[end]))
      ++end;
    if (end - start >= longNumberSize)
      return true;
  }
  return false;
}

static void quoteLongNumbers(Text text, std::string &out) {
  out.clear();
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = at + 1;
    if (text[at] == '"') {
      while (end < text.size() && text[end] != '"')
        end += text[end] == '\\' ? 2 : 1;
      ++end;
    } else if (isInNumber(text[at])) {
      while (end < text.size() && isInNumber(text[end]))
        ++end;
    }
    const Text token = text.substr(at, end - at);
    double value = 0;
    if (token.size() >= longNumberSize && std::from_chars(token.begin(), token.end(), value).ptr == token.end())
      out.append("\"").append(longNumberMark).append(token).append("\"");
    else
      out.append(token);
  }
}

Element Parser::parse(Text text, bool isPadded) {
  if (!isPadded) {
    padded_.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    text = padded_.assign(text);
  }
  if (mayHaveLongNumber(text)) {
    quoteLongNumbers(text, rewritten_);
    rewritten_.reserve(rewritten_.size() + simdjson::SIMDJSON_PADDING);
    text = rewritten_;
  }
  Element root;
  if (const auto error = parser_.parse(text.data(), text.size(), false).get(root))
    throw Malformed("the JSON cannot be read: ", simdjson::error_message(error));
  return root;
}

std::optional<Element> memberOf(Object object, Text name) {
  std::optional<Element> found;
  for (const auto member : object)
    if (member.key == name)
      found = member.value;
  return found;
}

std::optional<Text> longNumber(Element value) {
  if (Text text; !value.get(text) && text.starts_with(longNumberMark))
    return text.substr(longNumberMark.size());
  return std::nullopt;
}

static void writeQuoted(TextBuilder &out, Text text) {
  out.append('"');
  fn::escapeJson(out, text);
  out.append('"');
}

static void writeNested(TextBuilder &out, Element value) {
  if (value.is_string() && !longNumber(value))
    writeQuoted(out, value.get_string().value_unsafe());
  else
    writeText(out, value);
}

void writeText(TextBuilder &out, Element value) {
  Text separator;
  if (Text text; !value.get(text)) {
    out.append(longNumber(value).value_or(text));
  } else if (int64_t integer = 0; !value.get(integer)) {
    constexpr size_t mostDigits = 20;
    char *digits = out.reserve(mostDigits);
    out.advanceTo(std::to_chars(digits, digits + mostDigits, integer).ptr);
  } else if (double number = 0; !value.get(number)) {
    writeJavaNumber(out, number);
  } else if (bool flag = false; !value.get(flag)) {
    out.append(flag ? "true" : "false");
  } else if (Array array; !value.get(array)) {
    out.append('[');
    for (const Element item : array) {
      out.append(std::exchange(separator, ","));
      writeNested(out, item);
    }
    out.append(']');
  } else if (Object object; !value.get(object)) {
    out.append('{');
    for (const auto member : object) {
      out.append(std::exchange(separator, ","));
      writeQuoted(out, member.key);
      out.append(':');
      writeNested(out, member.value);
    }
    out.append('}');
  } else {
    out.append("null");
  }
}

} // namespace ktrc::rt::json
