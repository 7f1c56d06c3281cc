// Text made safe for XML and JSON. PDI's steps use different libraries, which escape different characters.
#pragma once

#include "runtime/io/charset.h"
#include "runtime/output/plain_text.h"
#include "runtime/value/function.h"

namespace ktrc::rt {

inline constexpr auto mayBeXmlMarkup = [](Bytes16 bytes) {
  return (bytes < ' ') | (bytes == '<') | (bytes == '>') | (bytes == '&') | (bytes == '"') | (bytes == 0x7F);
};
inline constexpr auto mayBeJsonMarkup = [](Bytes16 bytes) {
  return (bytes < ' ') | (bytes == '"') | (bytes == '\\') | (bytes == '/') | (bytes == 0x7F);
};

/// Escapes as Java's serializer of DOM trees does. Settings: the document's `encoding`.
class DomEscaper {
public:
  explicit DomEscaper(std::string_view encoding);
  DomEscaper(const Settings &settings, const Site &site);

  void append(TextBuilder &out, Text text, bool inAttribute) const;

private:
  bool canEncode(char32_t c) const;

  Charset charset_;
  bool isUnicode_;
};

Status appendStreamedXml(Frame &frame, TextBuilder &out, Text text, bool inAttribute, char32_t highest);
void appendJson(TextBuilder &out, Text text);

namespace fn {

KTRC_FUNCTION inline void escapeDomXml(TextBuilder &out, Text text, bool inAttribute, const DomEscaper &escaper) {
  if (!appendIfShortAndPlain(out, text, mayBeXmlMarkup)) [[unlikely]]
    escaper.append(out, text, inAttribute);
}

/// As the Woodstox stream writer. Characters above `highest` become references, and one that XML forbids is a failure.
KTRC_FUNCTION inline Status escapeStreamedXml(Frame &frame, TextBuilder &out, Text text, bool inAttribute,
                                              int64_t highest) {
  if (appendIfShortAndPlain(out, text, mayBeXmlMarkup)) [[likely]]
    return {};
  return appendStreamedXml(frame, out, text, inAttribute, highest);
}

/// As json-simple, without the quotes.
KTRC_FUNCTION inline void escapeJson(TextBuilder &out, Text text) {
  if (!appendIfShortAndPlain(out, text, mayBeJsonMarkup)) [[unlikely]]
    appendJson(out, text);
}

/// JSON has no infinity and no NaN.
KTRC_FUNCTION inline std::optional<double> nullUnlessFinite(double value) {
  return __builtin_isfinite(value) ? std::optional(value) : std::nullopt;
}

} // namespace fn
} // namespace ktrc::rt
