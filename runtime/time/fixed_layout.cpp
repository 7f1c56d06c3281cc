#include "runtime/time/fixed_layout.h"

#include "runtime/base/settings.h"
#include "runtime/time/date_mask.h"

#include <algorithm>

namespace ktrc::rt {
namespace {

/// What a byte shuffle reads as zero.
constexpr uint8_t nowhere = 0x80;
constexpr uint8_t firstTimeDigit = 8;

/// One byte of the text.
struct Place {
  enum Kind : uint8_t { Literal, Digit, Fraction };
  Kind kind;
  /// The byte itself, or which digit of its vector it is.
  uint8_t value;

  uint8_t blank() const { return kind == Literal ? value : '0'; }
  bool isTime() const { return kind == Digit && value >= firstTimeDigit; }
  bool operator==(const Place &) const = default;
};

/// Empty if the mask has no fixed layout.
std::vector<Place> placesOf(const Settings &settings) {
  std::vector<Place> places;
  for (const MaskPart &part : splitDateMask(settings["mask"].text(), settings["timestamp"].flag())) {
    const auto digits = [&](Place::Kind kind, size_t first) {
      for (int i = 0; i < part.count; ++i)
        places.push_back({kind, static_cast<uint8_t>(first + i)});
    };
    if (!part.letter)
      for (const char c : part.literal)
        places.push_back({Place::Literal, static_cast<uint8_t>(c)});
    else if (part.letter == 'y' && part.count == 4)
      digits(Place::Digit, 0);
    else if (part.isOneOf("yMdHms") && part.count == 2)
      digits(Place::Digit, 2 + 2 * Text("yMdHms").find(part.letter));
    else if (part.letter == MaskPart::fraction ? part.count >= 3 && part.count <= 9
                                               : part.letter == 'S' && part.count == 3)
      digits(Place::Fraction, 0);
    else
      return {};
  }
  return places.size() <= fixed_layout::longest ? places : std::vector<Place>();
}

/// Whether a text that fits the places can mean only what they say.
bool isReadable(const std::vector<Place> &places, const Settings &settings) {
  const auto count = [&](Place place) { return std::ranges::count(places, place); };
  std::string blank;
  for (const Place place : places) {
    if (place.kind == Place::Literal ? (place.value >= '0' && place.value <= '9') : count(place) > 1)
      return false;
    blank += static_cast<char>(place.blank());
  }
  const bool hasShortYear = count({Place::Digit, 2}) > count({Place::Digit, 0});
  // JDBC's form comes before the mask, and is always in the run's zone.
  const bool isOverruled =
      settings["timestamp"].flag() && blank.contains("0000-00-00 00:00:00") &&
      !(settings["mask"].text().starts_with("yyyy-MM-dd HH:mm:ss") && settings["zone"].isMissing());
  return places.size() >= 4 && !hasShortYear && !isOverruled;
}

} // namespace

DateReadLayout::DateReadLayout(const Settings &settings) : defaults_{{1, 9, 7, 0, 0, 1, 0, 1}} {
  const std::vector<Place> places = placesOf(settings);
  if (!isReadable(places, settings))
    return;
  size_ = places.size();
  for (Window &window : windows_) {
    std::ranges::fill(window.toDigits.at, nowhere);
    std::ranges::fill(window.toFraction.at, nowhere);
  }
  // The two loads, from the start and up to the end, lie side by side in the windows.
  const size_t loaded = size_ >= 16 ? 16 : size_ >= 8 ? 8 : 4;
  for (size_t at = 0; at < (size_ == 16 ? 16 : 2 * loaded); ++at) {
    const Place place = places[at < loaded ? at : size_ + at - 2 * loaded];
    Window &window = windows_[at / 16];
    const uint8_t byte = at % 16;
    window.lowest.at[byte] = place.blank();
    window.range.at[byte] = place.kind == Place::Literal ? 0 : 9;
    if (place.kind == Place::Digit) {
      window.toDigits.at[place.value] = byte;
      defaults_.at[place.value] = 0;
    } else if (place.kind == Place::Fraction) {
      // Nine digits end at the third group of four.
      window.toFraction.at[3 + place.value] = byte;
    }
    hasTime_ |= place.isTime();
    hasFraction_ |= place.kind == Place::Fraction;
  }
}

DateWriteLayout::DateWriteLayout(const Settings &settings) {
  for (const Place place : placesOf(settings)) {
    Window &window = windows_[size_ / 16];
    const uint8_t byte = size_++ % 16;
    window.blank.at[byte] = place.blank();
    window.fromDigits.at[byte] = place.kind == Place::Digit ? place.value : nowhere;
    window.fromFraction.at[byte] = place.kind == Place::Fraction ? place.value : nowhere;
    hasTime_ |= place.isTime();
    fractionDigits_ += place.kind == Place::Fraction;
  }
}

} // namespace ktrc::rt
