#include "runtime/functions/collation.h"

#include "runtime/functions/keys.h"
#include "runtime/text/unicode.h"

#include <algorithm>
#include <array>
#include <utf8proc.h>

namespace ktrc::rt {
namespace {

using namespace std::string_view_literals;

/// The characters that count at every strength, in order. Capitals go with their small letters.
constexpr std::u32string_view letters = U"_¯,;:!¡?¿/.´`^¨~·¸'\"«»()[]{}§¶©®@¤฿¢₡₢$₫€₣₤₥₦₧£₨₪₩¥*\\&#%+±÷×<=>¬|¦°µ"
                                        U"0123456789¼½¾abcdðefghijklmnopqrstuvwxyz";

/// Spaces, accents and dashes, in order, as pairs of the first and last of a range.
constexpr std::u32string_view marks =
    U"  \xA0\xA0\x2002\x200A\x3000\x3000\xFEFF\xFEFF\r\r\t\n\f\f\v\v\x301\x301\x300\x300\x306\x306\x302\x302\x30C\x30C"
    U"\x30A\x30A\x30D\x30D\x308\x308\x30B\x30B\x303\x303\x307\x307\x304\x304\x337\x337\x327\x328\x323\x323\x332\x332"
    U"\x305\x33F\x342\x342\x345\x345\x360\x361\x483\x486\x20D0\x20E1--\xAD\xAD\x2010\x2015\x2212\x2212";

/// What a character, or a part of one, weighs at the first three strengths. 0 is nothing.
using Weights = std::array<uint32_t, 3>;

Weights letterWeights(char32_t small, uint32_t variant) {
  return {static_cast<uint32_t>(letters.find(small)) + 1, 1, variant + 1};
}

/// False if the rules do not name the character.
bool weighNamed(char32_t c, std::vector<Weights> &out) {
  const char32_t small = c < U'\x100' || c == U'Œ' ? toLower(c) : c;
  const uint32_t capital = small != c;
  for (std::u32string_view ligature : {U"æae"sv, U"œoe"sv, U"ßss"sv, U"þth"sv})
    if (small == ligature[0]) {
      out.insert(out.end(), {letterWeights(ligature[1], 2 + capital), letterWeights(ligature[2], 1)});
      return true;
    }
  if (letters.contains(small))
    return out.push_back(letterWeights(small, capital)), true;
  for (uint32_t i = 0; i < marks.size(); i += 2)
    if (c >= marks[i] && c <= marks[i + 1])
      return out.push_back({0, (i + 1) << 8 | (c - marks[i]), c == '-' ? 5U : 0}), true;
  return c < ' ' || (c >= U'\x7F' && c <= U'\x9F') || (c >= U'\x200B' && c <= U'\x200F');
}

void weigh(char32_t c, std::vector<Weights> &out) {
  if (weighNamed(c, out))
    return;
  const size_t before = out.size();
  std::array<int32_t, 8> parts;
  const ssize_t count =
      utf8proc_decompose_char(static_cast<int32_t>(c), parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr);
  if (count > 0 &&
      std::ranges::all_of(parts.begin(), parts.begin() + count, [&](int32_t part) { return weighNamed(part, out); }))
    return;
  // Any other character follows those, in UTF-16's order.
  out.resize(before);
  out.insert(out.end(), {{(c >= 0xE000 && c <= 0xFFFF ? c + 0x110000 : c) + 0x100, 1, 1}, {1, 1, 1}});
}

} // namespace

void fn::keyOfCollated(TextBuilder &out, std::optional<Text> value, bool descending, int64_t strength,
                       bool emptyIsNull) {
  const Text text = value.value_or(Text());
  keyOfBoolean(out, emptyIsNull ? !text.empty() : value.has_value(), descending);
  thread_local std::vector<Weights> weights;
  weights.clear();
  forEachCodePoint(text, [](char32_t c) { weigh(c, weights); });
  for (int64_t level = 0; level <= std::min<int64_t>(strength, 2); ++level) {
    for (const Weights &part : weights)
      if (part[level] != 0)
        keyOfInteger(out, part[level], descending);
    keyOfInteger(out, std::nullopt, descending);
  }
  if (strength > 2)
    keyOfString(out, value, descending, /*ignoresCase=*/false, emptyIsNull);
}

} // namespace ktrc::rt
