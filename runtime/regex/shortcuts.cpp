#include "runtime/regex/shortcuts.h"

#include "runtime/text/short_text.h"

namespace ktrc::rt {

bool LiteralSearch::isAtStartOf(Text subject) const {
  if (subject.size() < text.size())
    return false;
  for (size_t i = 0; i < text.size(); ++i)
    if ((subject[i] | caseBits[i]) != text[i])
      return false;
  return true;
}

std::optional<Text> LiteralSearch::find(Text subject) const {
  const size_t size = text.size();
  // Each turn tries a vector of starting places, by their first and last bytes.
  for (; subject.size() >= size; subject.remove_prefix(std::min(subject.size(), ShortText::capacity))) {
    const size_t places = std::min(subject.size() - size + 1, ShortText::capacity);
    ShortText firsts, lasts;
    uint32_t candidates = (uint64_t{1} << places) - 1;
    if (firsts.load({subject.data(), places}) && lasts.load({subject.data() + size - 1, places}))
      candidates = firsts.positionsOf(text.front(), caseBits.front()) & lasts.positionsOf(text.back(), caseBits.back());
    for (; candidates; candidates &= candidates - 1)
      if (const Text rest(subject.begin() + std::countr_zero(candidates), subject.end()); isAtStartOf(rest))
        return Text(rest.data(), size);
  }
  return std::nullopt;
}

std::optional<bool> InfixMatch::matches(Text subject) const {
  ShortText held;
  const bool isOneLine = held.loadAscii(subject)
                             ? !(held.positionsOf('\n') | held.positionsOf('\r'))
                             : isAscii(subject) && subject.find('\n') == Text::npos && subject.find('\r') == Text::npos;
  if (!isOneLine)
    return std::nullopt;
  if (openStart && openEnd)
    return literal.find(subject).has_value();
  return literal.isAtStartOf(openEnd ? subject
                                     : subject.substr(subject.size() - std::min(subject.size(), literal.text.size())));
}

std::optional<Text> ClassSearch::find(Text subject) const {
  const auto isMember = [&](char byte) { return hasByte[static_cast<uint8_t>(byte)]; };
  const char *begin = subject.begin();
  while (begin < subject.end() && !isMember(*begin))
    ++begin;
  if (begin == subject.end())
    return std::nullopt;
  const char *end = begin + 1;
  while (end < subject.end() && (repeats ? isMember(*end) : isContinuationByte(*end)))
    ++end;
  return Text(begin, end);
}

void ClassSearch::replaceAll(TextBuilder &out, Text subject, Text replacement) const {
  char *place = out.reserve(subject.size());
  // These loops have no branch on the data, where matches are too frequent to predict.
  if (replacement.empty()) {
    for (const char byte : subject) {
      *place = byte;
      place += !hasByte[static_cast<uint8_t>(byte)];
    }
  } else {
    const char substitute = replacement.front();
    const bool joinsNeighbours = repeats;
    bool inRun = false;
    for (const char byte : subject) {
      const bool isMember = hasByte[static_cast<uint8_t>(byte)];
      *place = __builtin_unpredictable(isMember) ? substitute : byte;
      place += !(isMember & (inRun | isContinuationByte(byte)));
      inRun = isMember & joinsNeighbours;
    }
  }
  out.advanceTo(place);
}

} // namespace ktrc::rt
