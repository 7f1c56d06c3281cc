// Masks whose every character has a fixed place, such as yyyy-MM-dd HH:mm:ss.SSS. A layout is a plan: once LLVM has
// folded it, reading or writing a date is a few vector instructions without a loop. What a layout declines goes to
// DateFormat.
//
// Digits travel as eight pairs, one in each 16-bit lane: the century, year, month, day, hour, minute and second. The
// fraction of a second has a vector of its own.
#pragma once

#include "runtime/time/civil.h"

#include <cstring>
#include <smmintrin.h>

namespace ktrc::rt {

class Settings;

/// A wall time whose fraction of a second is kept apart.
struct WallClock {
  int64_t milliseconds;
  uint32_t nanoseconds;
};

namespace fixed_layout {

constexpr int longest = 32;

struct Bytes {
  uint8_t at[16];
  __m128i vector() const { return _mm_loadu_si128(reinterpret_cast<const __m128i *>(at)); }
};

template <class Word>
Word load(const char *data) {
  Word word;
  std::memcpy(&word, data, sizeof word);
  return word;
}

} // namespace fixed_layout

/// Settings: `mask`, `timestamp` and `zone`, as for DateFormat.
class DateReadLayout {
public:
  explicit DateReadLayout(const Settings &settings);

  /// Nothing unless the text is a plain, valid date from 1600 on. It declines 29 February too.
  [[gnu::always_inline]] std::optional<WallClock> read(Text text) const {
    if (size_ == 0 || text.size() != size_)
      return std::nullopt;
    __m128i faults = _mm_setzero_si128(), digits = defaults_.vector(), fraction = _mm_setzero_si128();
    const auto take = [&](const Window &window, __m128i bytes) {
      bytes = _mm_sub_epi8(bytes, window.lowest.vector());
      faults |= _mm_subs_epu8(bytes, window.range.vector());
      digits |= _mm_shuffle_epi8(bytes, window.toDigits.vector());
      fraction |= _mm_shuffle_epi8(bytes, window.toFraction.vector());
    };
    take(windows_[0], firstWindow(text.data()));
    if (size_ > 16)
      take(windows_[1], fixed_layout::load<__m128i>(text.data() + size_ - 16));

    const __m128i pairs = toPairs(digits);
    faults |= _mm_subs_epu16(_mm_sub_epi16(pairs, _mm_setr_epi16(16, 0, 1, 1, 0, 0, 0, 0)),
                             _mm_setr_epi16(83, 99, 11, 30, 23, 59, 59, 0));
    if (!_mm_testz_si128(faults, faults)) [[unlikely]]
      return std::nullopt;
    const auto sums = __v4si(_mm_madd_epi16(pairs, _mm_setr_epi16(100, 1, 1, 256, 3600, 60, 1, 0)));
    const CivilDate date{static_cast<uint16_t>(sums[0]), sums[1] & 255, sums[1] >> 8};
    constexpr uint32_t daysBeyond28 = 0b11'10'11'10'11'11'10'11'10'11'00'11'00;
    if (date.day > 28 + static_cast<int>(daysBeyond28 >> 2 * date.month & 3)) [[unlikely]]
      return std::nullopt;

    WallClock clock{daysFromGregorian(date) * millisecondsPerDay, 0};
    if (hasTime_)
      clock.milliseconds += (sums[2] + sums[3]) * millisecondsPerSecond;
    if (hasFraction_) {
      const auto quads = __v4si(_mm_madd_epi16(toPairs(fraction), _mm_setr_epi16(100, 1, 100, 1, 100, 1, 0, 0)));
      clock.nanoseconds = quads[0] * 100'000'000 + quads[1] * 10'000 + quads[2];
    }
    return clock;
  }

private:
  /// Sixteen bytes of the text: what each may be, and where its digits go.
  struct Window {
    fixed_layout::Bytes lowest, range, toDigits, toFraction;
  };

  static __m128i toPairs(__m128i digits) { return _mm_maddubs_epi16(digits, _mm_set1_epi16(10 | 1 << 8)); }

  /// A short text is loaded from both ends, so that nothing beyond it is read.
  __m128i firstWindow(const char *text) const {
    using fixed_layout::load;
    if (size_ >= 16)
      return load<__m128i>(text);
    if (size_ >= 8)
      return _mm_set_epi64x(load<int64_t>(text + size_ - 8), load<int64_t>(text));
    return _mm_setr_epi32(load<int32_t>(text), load<int32_t>(text + size_ - 4), 0, 0);
  }

  Window windows_[2] = {};
  /// The digits of 1970-01-01 that the mask does not give.
  fixed_layout::Bytes defaults_ = {};
  /// 0 if the mask has no fixed layout.
  uint8_t size_ = 0;
  bool hasTime_ = false, hasFraction_ = false;
};

/// Settings: `mask` and `timestamp`, as for DateFormat.
class DateWriteLayout {
public:
  explicit DateWriteLayout(const Settings &settings);

  /// It writes only years of four digits.
  bool accepts(int64_t wall) const { return size_ != 0 && static_cast<uint64_t>(wall) - start < end - start; }

  /// Writes up to fixed_layout::longest bytes, and returns the end of the text.
  [[gnu::always_inline]] char *write(char *out, int64_t wall, uint32_t nanoseconds) const {
    const uint64_t sinceStart = wall - start;
    const CivilDate date = civilFromDays(static_cast<uint32_t>(sinceStart / millisecondsPerDay) + firstDay);
    const auto year = static_cast<uint32_t>(date.year);
    const uint32_t second = hasTime_ ? sinceStart % millisecondsPerDay / millisecondsPerSecond : 0;
    const __m128i digits = toDigits(lanes(year / 100, year % 100, date.month, date.day),
                                    lanes(second / 3600, second / 60 % 60, second % 60));
    const uint32_t n = nanoseconds;
    const __m128i fraction =
        fractionDigits_ <= 3
            ? toDigits(lanes(n / 10'000'000, n / 100'000 % 100), 0)
            : toDigits(lanes(n / 10'000'000, n / 100'000 % 100, n / 1000 % 100, n / 10 % 100), n % 10 * 10);
    const auto put = [&](char *to, const Window &window) {
      __m128i bytes = window.blank.vector() | _mm_shuffle_epi8(digits, window.fromDigits.vector());
      if (fractionDigits_ > 0)
        bytes |= _mm_shuffle_epi8(fraction, window.fromFraction.vector());
      std::memcpy(to, &bytes, sizeof bytes);
    };
    put(out, windows_[0]);
    if (size_ > 16)
      put(out + 16, windows_[1]);
    return out + size_;
  }

private:
  /// Sixteen bytes of the text: its literals and zeros, and where its digits come from.
  struct Window {
    fixed_layout::Bytes blank, fromDigits, fromFraction;
  };

  static constexpr int64_t firstDay = daysFromGregorian({1600, 1, 1}), start = firstDay * millisecondsPerDay,
                           end = daysFromGregorian({10'000, 1, 1}) * millisecondsPerDay;

  static int64_t lanes(uint64_t a, uint64_t b, uint64_t c = 0, uint64_t d = 0) {
    return static_cast<int64_t>(a | b << 16 | c << 32 | d << 48);
  }
  static __m128i toDigits(int64_t lowPairs, int64_t highPairs) {
    const __m128i pairs = _mm_set_epi64x(highPairs, lowPairs), tens = _mm_mulhi_epu16(pairs, _mm_set1_epi16(6554));
    // tens + 256 * (pairs - 10 * tens)
    return _mm_sub_epi16(_mm_slli_epi16(pairs, 8), _mm_mullo_epi16(tens, _mm_set1_epi16(2559)));
  }

  Window windows_[2] = {};
  /// 0 if the mask has no fixed layout.
  uint8_t size_ = 0, fractionDigits_ = 0;
  bool hasTime_ = false;
};

} // namespace ktrc::rt
