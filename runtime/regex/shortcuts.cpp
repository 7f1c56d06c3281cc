#include "runtime/regex/shortcuts.h"

#include "runtime/text/short_text.h"

#include <tmmintrin.h>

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
                             : isAscii(subject) && !subject.contains('\n') && !subject.contains('\r');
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
      *place = __builtin_expect_with_probability(isMember, true, 0.5) ? substitute : byte;
      place += !(isMember & (inRun | isContinuationByte(byte)));
      inRun = isMember & joinsNeighbours;
    }
  }
  out.advanceTo(place);
}

static constexpr size_t window = 64;

std::optional<RunSearch> RunSearch::of(const ClassSearch &members, size_t least, size_t most) {
  if (members.hasByte[0x80] || least < 1 || least > window / 2)
    return std::nullopt;
  RunSearch search;
  search.least_ = least;
  search.most_ = most;
  for (int byte = 0; byte < 0x80; ++byte)
    search.highNibbles_[byte & 15] |= members.hasByte[byte] << (byte >> 4);
  return search;
}

uint64_t RunSearch::membersOf(Text text) const {
  char copy[window];
  const char *bytes = text.data();
  if (!canOverread<window>(bytes)) [[unlikely]] {
    std::fill(std::copy(text.begin(), text.end(), copy), std::end(copy), 0);
    bytes = copy;
  }
  const auto load = [](const void *at) { return _mm_loadu_si128(static_cast<const __m128i *>(at)); };
  const __m128i bitOfNibble = _mm_set1_epi64x(static_cast<int64_t>(0x8040'2010'0804'0201));
  uint64_t others = 0;
  for (size_t at = 0; at < window; at += 16) {
    // A byte beyond ASCII shuffles to 0, and so is no member.
    const __m128i part = load(bytes + at), high = _mm_srli_epi16(part, 4) & _mm_set1_epi8(15);
    const __m128i hits = _mm_shuffle_epi8(load(highNibbles_.data()), part) & _mm_shuffle_epi8(bitOfNibble, high);
    others |= static_cast<uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(hits, _mm_setzero_si128()))) << at;
  }
  return ~others & ~uint64_t{0} >> (window - text.size());
}

std::optional<Text> RunSearch::find(Text subject) const {
  for (; subject.size() >= least_; subject.remove_prefix(std::min(subject.size(), window - least_ + 1))) {
    uint64_t starts = membersOf(subject.substr(0, window));
    for (size_t more = least_ - 1; more > 0; --more)
      starts &= starts >> 1;
    if (!starts)
      continue;
    const Text rest = subject.substr(std::countr_zero(starts), most_);
    size_t size = least_;
    for (size_t run = window; run == window && size < rest.size(); size += run)
      run = std::countr_one(membersOf(rest.substr(size, window)));
    return rest.substr(0, size);
  }
  return std::nullopt;
}

} // namespace ktrc::rt
