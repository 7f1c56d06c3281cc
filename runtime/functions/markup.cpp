#include "runtime/functions/markup.h"

#include "runtime/base/settings.h"

#include <cstdio>

namespace ktrc::rt {

[[gnu::format(printf, 2, 0)]] static bool appendCode(TextBuilder &out, const char *format, char32_t c) {
  constexpr size_t longest = 16;
  char *place = out.reserve(longest);
  out.advanceTo(place + std::snprintf(place, longest, format, static_cast<unsigned>(c)));
  return true;
}

static bool appendEntity(TextBuilder &out, char32_t c) {
  out.append(c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : "&quot;");
  return true;
}

DomEscaper::DomEscaper(std::string_view encoding)
    : charset_(encoding), isUnicode_(asciiLower(charset_.name()).starts_with("utf")) {}

DomEscaper::DomEscaper(const Settings &settings, const Site &) : DomEscaper(settings["encoding"].text()) {}

bool DomEscaper::canEncode(char32_t c) const {
  if (c < 0x80 || isUnicode_)
    return true;
  std::string character;
  appendUtf8(character, c);
  try {
    return !charset_.encode(character).empty();
  } catch (const Error &) {
    return false;
  }
}

void DomEscaper::append(TextBuilder &out, Text text, bool inAttribute) const {
  appendEscaped(out, text, mayBeXmlMarkup, [&](char32_t c, size_t) {
    if (c == '<' || c == '>' || c == '&' || (c == '"' && inAttribute))
      return appendEntity(out, c);
    const bool isControl = inAttribute ? c < ' ' : (c < ' ' && c != '\t' && c != '\n') || (c >= 0x7F && c <= 0x9F);
    return (isControl || c > 0xFFFF || !canEncode(c)) && appendCode(out, "&#%u;", c);
  });
}

Status appendStreamedXml(Frame &frame, TextBuilder &out, Text text, bool inAttribute, char32_t highest) {
  // Woodstox escapes ">" only where it might end "]]>". It loses track after each reference in all but a short text.
  constexpr size_t shortText = 12;
  size_t afterReference = 0;
  std::optional<char32_t> forbidden;
  appendEscaped(out, text, mayBeXmlMarkup, [&](char32_t c, size_t at) {
    const bool isSpace = c == '\t' || c == '\n' || c == '\r';
    if ((c < ' ' && !isSpace) || c == 0xFFFE || c == 0xFFFF)
      forbidden = forbidden.value_or(c);
    const bool isEntity = c == '>' ? !inAttribute && (at == 0 || text[at - 1] == ']' ||
                                                      (at == afterReference && utf16Length(text) >= shortText))
                                   : c == '<' || c == '&' || (c == '"' && inAttribute);
    if (!isEntity && c <= highest && !(inAttribute ? isSpace : c == '\r'))
      return false;
    afterReference = at + 1;
    return isEntity ? appendEntity(out, c) : appendCode(out, "&#x%x;", c);
  });
  if (forbidden)
    return frame.fail(quote(text), " holds the character with code ", *forbidden, ", which XML does not allow");
  return {};
}

void appendJson(TextBuilder &out, Text text) {
  appendEscaped(out, text, mayBeJsonMarkup, [&](char32_t c, size_t) {
    constexpr Text named = "\"\\/\b\f\n\r\t", names = "\"\\/bfnrt";
    if (const size_t index = c < 0x80 ? named.find(static_cast<char>(c)) : Text::npos; index != Text::npos)
      return appendCode(out, "\\%c", names[index]);
    return (c <= 0x9F || (c >= 0x2000 && c <= 0x20FF)) && appendCode(out, "\\u%04X", c);
  });
}

} // namespace ktrc::rt
