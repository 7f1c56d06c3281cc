// DateFormat::parse.
#include "runtime/time/date_fields.h"
#include "runtime/time/date_format.h"
#include "runtime/time/date_scanner.h"
#include "runtime/time/zone_names.h"

#include <algorithm>

namespace ktrc::rt {

using Colon = DateScanner::Colon;
using enum DateFields::Field;

constexpr const char *misfit = "it does not fit the mask", *impossible = "there is no such date or time",
                     *skippedTime = "the clocks skipped that time", *shortYear = "the year has too few digits",
                     *leftOver = "text is left over";

/// One reading of one text.
class DateReader {
public:
  DateReader(const DateFormat &format, Text text) : format_(format), in_(text), fields_(format.weeks_) {}

  DateFormat::Parsed readByMask() {
    const std::vector<MaskPart> &parts = format_.parts_;
    for (size_t i = 0; i < parts.size(); ++i) {
      const bool packed = i + 1 < parts.size() && parts[i + 1].letter;
      if (!(parts[i].letter ? readField(parts[i], packed) : in_.accept(parts[i].literal)))
        return {{}, problem_};
    }
    std::optional<Resolution> result = resolve(format_.zone_);
    if (result && borderYear_ && result->date.milliseconds < format_.centuryStart_.milliseconds) {
      fields_.advance(*borderYear_, 100);
      result = resolve(format_.zone_);
    }
    if (!result)
      return {{}, impossible};
    // A day whose midnight was skipped still exists.
    if (result->skipped && !format_.lenient_ && !fields_.agreeWith(format_.zone_.wallTime(result->date)))
      return {{}, skippedTime};
    if (!in_.atEnd() && !restIsHarmless(*result))
      return {{}, leftOver};
    return timestamp(result->date);
  }

  /// Nothing unless the text is yyyy-M-d H:m:s, with a fraction or without.
  std::optional<DateFormat::Parsed> readJdbcForm() {
    struct Piece {
      DateFields::Field field;
      int leastDigits, mostDigits;
      Text after;
    };
    constexpr Piece pieces[] = {{Year, 4, 4, "-"},      {Month, 1, 2, "-"},  {DayOfMonth, 1, 2, " "},
                                {HourOfDay, 1, 2, ":"}, {Minute, 1, 2, ":"}, {Second, 1, 2, ""}};
    in_.skipBlanks();
    for (const Piece &piece : pieces) {
      const DateScanner::Digits number = in_.digits(piece.mostDigits);
      if (number.count < piece.leastDigits || !in_.accept(piece.after))
        return std::nullopt;
      fields_.set(piece.field, static_cast<int32_t>(number.value));
    }
    if (in_.accept(".") && !readFraction(9))
      return std::nullopt;
    in_.skipBlanks();
    const std::optional<Resolution> result = in_.atEnd() ? resolve(format_.runZone_) : std::nullopt;
    return result ? std::optional(timestamp(result->date)) : std::nullopt;
  }

private:
  struct Resolution {
    Date date;
    int64_t offset;
    bool skipped;
  };
  /// A zone that the text names, and whether its name says that daylight saving is on or off.
  struct NamedZone {
    TimeZone zone;
    std::optional<bool> daylight;
  };

  DateFormat::Parsed timestamp(Date date) const {
    Timestamp time = toTimestamp(date);
    time.nanoseconds += submillisecond_;
    return {time};
  }

  std::optional<Resolution> resolve(const TimeZone &zone) const {
    const std::optional<int64_t> wall = fields_.wallTime();
    if (!wall || (!format_.lenient_ && !fields_.agreeWith(*wall)))
      return std::nullopt;
    if (!format_.lenient_ && offset_ && (*offset_ < -13 * millisecondsPerHour || *offset_ > 14 * millisecondsPerHour))
      return std::nullopt;
    const std::optional<int64_t> given = namedZone_ ? offsetOf(*namedZone_, *wall) : offset_;
    if (given)
      return Resolution{{*wall - *given}, *given, false};
    const TimeZone::Resolved resolved = zone.resolve(*wall);
    return Resolution{resolved.date, *wall - resolved.date.milliseconds, resolved.skipped};
  }

  static int64_t offsetOf(const NamedZone &named, int64_t wall) {
    const TimeZone::Period period = named.zone.periodAt(named.zone.resolve(wall).date);
    if (named.daylight.value_or(period.saving != 0) == (period.saving != 0))
      return period.offset;
    return period.saving ? period.offset - period.saving : period.offset + millisecondsPerHour;
  }

  /// A field that another follows at once takes only as many characters as it has letters.
  bool readField(const MaskPart &part, bool packed) {
    const int blanks = part.isMonthName() || part.isOneOf("GEa") ? 0 : in_.skipBlanks();
    const int width = packed ? part.count - blanks : INT32_MAX;
    if (part.isMonthName())
      return readName(Month, 1,
                      {&format_.months_, &format_.loneMonths_, &format_.shortMonths_, &format_.loneShortMonths_});
    switch (part.letter) {
    case 'G':
      return readName(Era, 0, {&format_.eras_});
    case 'E':
      return readName(Weekday, 1, {&format_.days_, &format_.shortDays_});
    case 'a':
      return readName(HalfDay, 0, {&format_.halfDays_});
    case MaskPart::fraction:
      return readFraction(width);
    case 'z':
    case 'Z':
      return readZone(Colon::Absent, Colon::Required);
    case 'X':
      offset_ = in_.accept("Z")   ? 0
                : part.count == 1 ? in_.offsetHours(2)
                                  : in_.offset(part.count == 2 ? Colon::Absent : Colon::Required);
      return offset_.has_value();
    default:
      return readNumber(part, width);
    }
  }

  bool readName(DateFields::Field field, int first, std::initializer_list<const DateFormat::Names *> lists) {
    return std::ranges::any_of(lists, [&](const DateFormat::Names *names) {
      const std::optional<int> index = in_.name(*names);
      if (index)
        fields_.set(field, first + *index);
      return index.has_value();
    });
  }

  bool readFraction(int width) {
    const std::optional<int32_t> nanoseconds = in_.fraction(width);
    fields_.set(Millisecond, static_cast<int32_t>(nanoseconds.value_or(0) / nanosecondsPerMillisecond));
    submillisecond_ = nanoseconds.value_or(0) % nanosecondsPerMillisecond;
    return nanoseconds.has_value();
  }

  bool refuse(const char *problem) {
    problem_ = problem;
    return false;
  }

  bool readNumber(const MaskPart &part, int width) {
    const bool negative = in_.accept("-");
    const DateScanner::Digits digits = in_.digits(width - negative);
    if (digits.count == 0 || digits.value > INT32_MAX)
      return false;
    auto value = static_cast<int32_t>(negative ? -digits.value : digits.value);
    const DateFields::Field field = numericField(part.letter);
    if (part.isOneOf("yY")) {
      if (part.count > 2 && digits.count < 3)
        return refuse(shortYear);
      if (part.count <= 2 && digits.count == 2 && !negative)
        value = withCentury(field, value);
    } else if (part.isOneOf("kh")) {
      const int last = part.letter == 'k' ? 24 : 12;
      if (!format_.lenient_ && (value < 1 || value > last))
        return refuse(impossible);
      value = value == last ? 0 : value;
    } else if (part.letter == 'u') {
      if (!format_.lenient_ && (value < 1 || value > 7))
        return refuse(impossible);
      value = value >= 1 && value <= 7 ? value % 7 + 1 : value;
    }
    fields_.set(field, value);
    return true;
  }

  static DateFields::Field numericField(char letter) {
    constexpr DateFields::Field fields[] = {Year,        Month,       DayOfMonth, HourOfDay,      Minute,   Second,
                                            Millisecond, Hour,        Hour,       HourOfDay,      WeekYear, Month,
                                            WeekOfYear,  WeekOfMonth, DayOfYear,  WeekdayInMonth, Weekday};
    return fields[Text("yMdHmsShKkYLwWDFu").find(letter)];
  }

  int32_t withCentury(DateFields::Field field, int32_t twoDigits) {
    const int64_t first = civilFromDays(dayOf(format_.zone_.wallTime(format_.centuryStart_))).year;
    if (twoDigits == first % 100)
      borderYear_ = field;
    return static_cast<int32_t>(first + floorRemainder(twoDigits - first, 100));
  }

  bool readZone(Colon bare, Colon afterGmt) {
    const auto atSign = [&] { return in_.rest().starts_with('+') || in_.rest().starts_with('-'); };
    if (atSign())
      offset_ = in_.offset(bare);
    else if (in_.acceptIgnoringCase("GMT"))
      offset_ = atSign() ? in_.offset(afterGmt, 1) : 0;
    else
      return readZoneName();
    return offset_.has_value();
  }

  /// The names of the format's zone and the run's come first, as many zones share an abbreviation.
  bool readZoneName() {
    for (const TimeZone &zone : {format_.zone_, format_.runZone_})
      if (const ZoneNames *names = findZoneNames(zone.id()); names && acceptZoneName(*names, zone.id()))
        return true;
    return std::ranges::any_of(allZoneNames(),
                               [&](const ZoneNames &names) { return acceptZoneName(names, names.principalZone()); });
  }

  bool acceptZoneName(const ZoneNames &names, Text id) {
    for (const bool daylight : {false, true})
      if (in_.acceptIgnoringCase(names.fullNames[daylight]) ||
          in_.acceptIgnoringCase(format_.translated(names.abbreviations[daylight]))) {
        const std::optional<TimeZone> zone = TimeZone::find(id);
        if (zone)
          namedZone_ = {*zone,
                        names.abbreviations[0] == names.abbreviations[1] ? std::nullopt : std::optional(daylight)};
        return zone.has_value();
      }
    return false;
  }

  /// Whether what the mask did not read is only finer parts of the time, and a zone that changes nothing.
  bool restIsHarmless(const Resolution &result) {
    const bool hasHour = fields_.has(Hour) || fields_.has(HourOfDay);
    skipFinerParts(hasHour);
    in_.skipBlanks();
    if (in_.atEnd())
      return true;
    if (offset_ || namedZone_)
      return false;
    if (in_.accept("Z"))
      offset_ = 0;
    else if (!readZone(Colon::Optional, Colon::Optional))
      return false;
    in_.skipBlanks();
    const int64_t wall = result.date.milliseconds + result.offset;
    return in_.atEnd() && (!hasHour || (namedZone_ ? offsetOf(*namedZone_, wall) : offset_) == result.offset);
  }

  void skipFinerParts(bool hasHour) {
    // What may come before each of the month, day, hour, minute, second and fraction.
    constexpr Text separators[] = {"-/.", "-/.", " T_:", ":.", ":.", ".,:"}, units = "yMdHms";
    const auto last = std::ranges::find_if(format_.parts_.rbegin(), format_.parts_.rend(), &MaskPart::letter);
    if (last == format_.parts_.rend())
      return;
    const size_t hour = units.find('H'), unit = last->isOneOf("hkK") ? hour : units.find(last->letter);
    const bool endsInTime = unit != Text::npos && unit >= hour;
    if (hasHour && !endsInTime)
      return;
    // A mask that does not end in its finest unit can be followed only by a time of day.
    const bool endsInFinest = !fields_.has(DayOfMonth) && unit < hour && (unit > 0 || !fields_.has(Month));
    size_t next = endsInTime || endsInFinest ? unit : hour - 1;
    for (; next < std::size(separators); ++next) {
      DateScanner trial = in_;
      if (next == hour - 1 && trial.rest().starts_with(", "))
        trial.accept(",");
      if (!trial.acceptOneOf(separators[next]))
        break;
      trial.skipBlanks();
      if (trial.digits().count == 0)
        break;
      in_ = trial;
    }
    // The half day of a time that is left out as a whole.
    if (DateScanner trial = in_; !hasHour && next >= hour) {
      trial.skipBlanks();
      if (trial.name(format_.halfDays_) || trial.acceptIgnoringCase("AM") || trial.acceptIgnoringCase("PM"))
        in_ = trial;
    }
  }

  const DateFormat &format_;
  DateScanner in_;
  DateFields fields_;
  int64_t submillisecond_ = 0;
  std::optional<int64_t> offset_;
  std::optional<NamedZone> namedZone_;
  /// The field with a year of two digits that could be at either end of the hundred years.
  std::optional<DateFields::Field> borderYear_;
  const char *problem_ = misfit;
};

DateFormat::Parsed DateFormat::parse(Text text) const {
  if (isTimestamp_)
    if (const std::optional<Parsed> parsed = DateReader(*this, text).readJdbcForm())
      return *parsed;
  return DateReader(*this, text).readByMask();
}

} // namespace ktrc::rt
