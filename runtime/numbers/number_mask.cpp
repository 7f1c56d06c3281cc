#include "runtime/numbers/number_mask.h"

#include "runtime/base/settings.h"

#include <algorithm>

namespace ktrc::rt {
namespace {

constexpr Text currencySign = "¤", perMilleSign = "‰", digitSigns = "#0,.";

template <size_t Capacity>
void store(PlanText<Capacity> &place, Text text) {
  if (text.size() > Capacity)
    throw Error("a number mask with as long a text as ", quote(text), " is not supported");
  place.size = static_cast<uint8_t>(text.copy(place.bytes, Capacity));
}

class MaskReader {
public:
  MaskReader(NumberMask &mask, const Settings &settings)
      : mask_(mask), settings_(settings),
        rest_(settings["mask"].isMissing() ? Text("#,##0.###") : settings["mask"].text()) {}

  void read() {
    Affixes positive;
    const bool hasNegative = readSubpattern(positive, false) && !rest_.empty();
    settleDigitCounts();
    mask_.shift = positive.shift;
    Affixes negative;
    if (hasNegative)
      readSubpattern(negative, true);
    if (!hasNegative || (negative.prefix == positive.prefix && negative.suffix == positive.suffix))
      negative = {"-" + positive.prefix, positive.suffix};
    store(mask_.prefix[0], positive.prefix);
    store(mask_.suffix[0], positive.suffix);
    store(mask_.prefix[1], negative.prefix);
    store(mask_.suffix[1], negative.suffix);
    mask_.hasPlainSigns =
        positive.prefix.empty() && negative.prefix == "-" && positive.suffix.empty() && negative.suffix.empty();
  }

private:
  struct Affixes {
    std::string prefix, suffix;
    int shift = 0;
  };

  void require(bool condition, Text cause) const {
    if (!condition)
      throw Error("the number mask ", quote(settings_["mask"].text()), " is malformed: ", cause);
  }

  bool take(Text token) { return takeToken(rest_, token); }
  bool atDigitSign() const { return !rest_.empty() && digitSigns.contains(rest_[0]); }

  /// True if a semicolon ends it.
  bool readSubpattern(Affixes &affixes, bool negative) {
    bool afterDigits = false;
    while (!rest_.empty()) {
      if (atDigitSign()) {
        negative ? skipDigits() : readDigits();
        afterDigits = true;
      } else if (take(";")) {
        require(afterDigits && !negative, "a semicolon is out of place");
        return true;
      } else {
        readAffixPiece(afterDigits ? affixes.suffix : affixes.prefix, affixes.shift);
      }
    }
    return false;
  }

  void readAffixPiece(std::string &affix, int &shift) {
    const auto takeCharacter = [&] {
      affix += rest_[0];
      rest_.remove_prefix(1);
    };
    if (take("''")) {
      affix += '\'';
    } else if (take("'")) {
      // Of two quotes, the second is text.
      while (!take("'") || rest_.starts_with('\'')) {
        require(!rest_.empty(), "a quote is not closed");
        takeCharacter();
      }
    } else if (take(currencySign)) {
      affix += settings_[take(currencySign) ? "currency_code" : "currency"].text();
    } else {
      if (rest_.starts_with('%') || rest_.starts_with(perMilleSign)) {
        require(shift == 0, "it has two percent or per mille signs");
        shift = rest_[0] == '%' ? 2 : 3;
      }
      takeCharacter();
    }
  }

  void readDigits() {
    const size_t before = rest_.size();
    for (; atDigitSign(); rest_.remove_prefix(1)) {
      if (rest_[0] == ',') {
        group_ = 0;
      } else if (rest_[0] == '.') {
        require(!point_, "it has two decimal points");
        point_ = leading_ + zeros_ + trailing_;
      } else {
        require(rest_[0] == '#' || trailing_ == 0, "a # stands between zeros");
        ++(rest_[0] == '0' ? zeros_ : zeros_ > 0 ? trailing_ : leading_);
        if (group_ && !point_)
          ++*group_;
      }
    }
    if (take("E")) {
      require(mask_.leastExponentDigits == 0, "it has two exponents");
      while (take("0"))
        ++mask_.leastExponentDigits;
      require(mask_.leastExponentDigits > 0 && leading_ + zeros_ > 0, "the exponent needs digits on both sides");
    }
    digitsLength_ += before - rest_.size();
  }

  /// Java 8 takes the digits of the negative subpattern to be as long as the positive one's, without looking.
  void skipDigits() {
    rest_.remove_prefix(digitsLength_ == 0 ? rest_.size() : std::min(digitsLength_, rest_.size()));
    while (!rest_.empty() && (rest_[0] & 0xC0) == 0x80)
      rest_.remove_prefix(1);
    digitsLength_ = 0;
  }

  void settleDigitCounts() {
    const int total = leading_ + zeros_ + trailing_;
    // With a point and no zero, the # next to the point counts as one.
    if (zeros_ == 0 && leading_ > 0 && point_) {
      leading_ = std::max(*point_, 1) - 1;
      zeros_ = 1;
    }
    const int point = point_.value_or(total);
    require(point >= leading_ && point <= leading_ + zeros_, "a # stands between a zero and the decimal point");
    require(group_ != 0, "no digit follows the grouping symbol");
    mask_.leastIntegerDigits = point - leading_;
    mask_.mostIntegerDigits = point;
    mask_.leastDecimals = leading_ + zeros_ - point;
    mask_.mostDecimals = static_cast<int>(settings_["most_decimals"].integer(total - point));
    mask_.leastDecimals = std::min(mask_.leastDecimals, mask_.mostDecimals);
    mask_.groupSize = group_.value_or(0);
    mask_.alwaysShowsPoint = point_ && (point == 0 || point == total);
  }

  NumberMask &mask_;
  const Settings &settings_;
  Text rest_;
  /// The digit signs are some #, then zeros, then more #.
  int leading_ = 0, zeros_ = 0, trailing_ = 0;
  std::optional<int> point_, group_;
  size_t digitsLength_ = 0;
};

} // namespace

NumberMask::NumberMask(const Settings &settings) : lenient(settings["lenient"].flag()) {
  const auto symbol = [&](Text key, Text ifMissing) {
    return settings[key].isMissing() ? ifMissing : Text(settings[key].text());
  };
  store(decimal, symbol("decimal", "."));
  store(grouping, symbol("grouping", ","));
  store(notANumber, symbol("nan", "\uFFFD"));
  if (const Text mask = settings["mask"].text(); mask.size() <= sizeof pattern.bytes)
    store(pattern, mask);
  MaskReader(*this, settings).read();

  hasPlainSymbols = decimal.size == 1 && Text("-0123456789").find(decimal.bytes[0]) == Text::npos;
  const bool shortAffixes = std::max({prefix[0].size, prefix[1].size, suffix[0].size, suffix[1].size}) <= 8;
  const bool shortGroups = groupSize == 3 && grouping.size == 1 && leastIntegerDigits <= 8;
  isShort = hasPlainSymbols && shortAffixes && (groupSize == 0 || shortGroups) && leastIntegerDigits <= 16 &&
            leastDecimals <= shortDecimals && leastExponentDigits == 0 && shift == 0 &&
            (!alwaysShowsPoint || leastDecimals > 0);
}

std::optional<std::string> maskOfLength(int64_t length, std::optional<int64_t> precision) {
  // A column without bounds has a nominal length, to which nothing should be padded.
  constexpr int longest = 10'000;
  if (length < 1 || length > longest)
    return std::nullopt;
  std::string digits(length, '0');
  if (precision == length + 1)
    return cat(".0", digits, ";-0", digits);
  if (precision > length)
    digits += '0';
  else if (precision)
    digits.insert(length - std::max<int64_t>(*precision, 0), *precision < 0 ? ".00" : ".");
  return cat(" ", digits, ";-", digits);
}

} // namespace ktrc::rt
