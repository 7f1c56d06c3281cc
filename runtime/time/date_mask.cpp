#include "runtime/time/date_mask.h"

#include "runtime/base/error.h"

namespace ktrc::rt {

static bool isAsciiLetter(char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; }

std::vector<MaskPart> splitDateMask(Text mask, bool forTimestamp) {
  std::vector<MaskPart> parts;
  bool quoted = false;
  for (size_t at = 0; at < mask.size(); ++at) {
    const char c = mask[at];
    if (c == '\'' && !mask.substr(at).starts_with("''")) {
      quoted = !quoted;
    } else if (quoted || !isAsciiLetter(c)) {
      if (parts.empty() || parts.back().letter)
        parts.emplace_back();
      parts.back().literal += c;
      at += c == '\'';
    } else {
      MaskPart part{c, static_cast<int>(std::min(mask.find_first_not_of(c, at), mask.size()) - at)};
      if (!part.isOneOf("GyYMLwWDdFEuaHkKhmsSzZX") || (c == 'X' && part.count > 3))
        throw Error("the date mask ", quote(mask), " has the unknown pattern ", quote(mask.substr(at, part.count)));
      const bool afterPoint =
          !parts.empty() && (parts.back().literal.ends_with('.') || parts.back().literal.ends_with(','));
      if (c == 'S' && (afterPoint || (forTimestamp && part.count > 3)))
        part.letter = MaskPart::fraction;
      at += part.count - 1;
      parts.push_back(std::move(part));
    }
  }
  if (quoted)
    throw Error("the date mask ", quote(mask), " has a quote that is not closed");
  return parts;
}

} // namespace ktrc::rt
