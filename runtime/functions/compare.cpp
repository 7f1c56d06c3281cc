#include "runtime/functions/compare.h"

#include "runtime/base/settings.h"
#include "runtime/text/unicode.h"

#include <algorithm>

namespace ktrc::rt {

TextSet::TextSet(const Settings &settings, const Site &) {
  for (const Settings &item : settings["items"].items())
    items.insert(item.text());
}

bool TextSet::contains(Text text) const { return items.contains(text); }

std::vector<std::string> splitList(Text list) {
  std::vector<std::string> items;
  for (size_t at = 0; at < list.size(); ++at) {
    std::string &item = items.emplace_back();
    for (; at < list.size() && (list[at] != ';' || (at > 0 && list[at - 1] == '\\')); ++at)
      item.append(list[at] != '\\', list[at]);
  }
  return items;
}

bool fn::inList(Text text, Text list) { return std::ranges::contains(splitList(list), text); }

int64_t fn::compareBinaries(std::optional<Binary> a, std::optional<Binary> b) {
  if (const int64_t order = compareBy(a, b, [](Binary value) { return value.bytes.size(); }); order || !a)
    return order;
  const auto [x, y] = std::ranges::mismatch(a->bytes, b->bytes);
  return x == a->bytes.end() ? 0 : static_cast<int8_t>(*x) < static_cast<int8_t>(*y) ? -1 : 1;
}

int64_t fn::compareTexts(std::optional<Text> a, std::optional<Text> b) {
  return a && b ? std::clamp<int64_t>(compareUtf16(*a, *b), -1, 1) : int64_t{a.has_value()} - b.has_value();
}

/// The bytes of the first character, or 0 if there is none or it ends a line.
static size_t wildcardWidth(Text text) {
  if (text.empty())
    return 0;
  if (isAsciiByte(text[0])) [[likely]]
    return text[0] != '\n' && text[0] != '\r';
  const char *end = text.begin();
  const char32_t c = nextCodePoint(end);
  return c == 0x85 || c == 0x2028 || c == 0x2029 ? 0 : end - text.begin();
}

bool fn::like(Text text, Text pattern) {
  // On a mismatch, only the last % seen needs to take one more character.
  std::optional<std::pair<Text, Text>> retry;
  while (!text.empty() || !pattern.empty()) {
    if (pattern.starts_with('%')) {
      pattern.remove_prefix(1);
      retry = {text, pattern};
      continue;
    }
    if (const size_t width = pattern.empty()     ? 0
                             : pattern[0] == '?' ? wildcardWidth(text)
                                                 : text.starts_with(pattern[0])) {
      text.remove_prefix(width);
      pattern.remove_prefix(1);
      continue;
    }
    if (!retry)
      return false;
    // It takes all that cannot start the rest of the pattern.
    auto &[from, rest] = *retry;
    do {
      const size_t skipped = wildcardWidth(from);
      if (skipped == 0)
        return false;
      from.remove_prefix(skipped);
    } while (!from.empty() && (rest.empty() || (rest[0] != from[0] && rest[0] != '?' && rest[0] != '%')));
    std::tie(text, pattern) = *retry;
  }
  return true;
}

} // namespace ktrc::rt
