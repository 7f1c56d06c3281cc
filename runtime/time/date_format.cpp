#include "runtime/time/date_format.h"

#include "runtime/engine/site.h"
#include "runtime/time/zone_names.h"

#include <algorithm>

namespace ktrc::rt {

static std::vector<std::string> namesOr(const Settings &names, Text english) {
  const std::vector<Text> words = split(english, ' ');
  return names.items().size() == words.size() ? names.texts() : std::vector<std::string>(words.begin(), words.end());
}

DateFormat::DateFormat(const Settings &settings, TimeZone zone)
    : zone_(zone), runZone_(zone), mask_(settings["mask"].text()), isTimestamp_(settings["timestamp"].flag()),
      lenient_(settings["lenient"].flag()), parts_(splitDateMask(mask_, isTimestamp_)),
      weeks_{static_cast<int>(settings["first_day"].integer(1)), static_cast<int>(settings["minimal_days"].integer(1))},
      englishAbbreviations_(settings["zone_abbreviations"].keys()),
      localAbbreviations_(settings["zone_abbreviations"].texts()),
      centuryStart_(plusMonths(zone, currentDate(), int64_t{-80} * 12)) {
  halfDays_ = namesOr(settings["half_days"], "AM PM");
  for (const MaskPart &part : parts_) {
    if (part.isMonthName()) {
      months_ = namesOr(settings["months"],
                        "January February March April May June July August September October November December");
      shortMonths_ = namesOr(settings["short_months"], "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec");
      loneMonths_ = settings["lone_months"].isMissing() ? months_ : settings["lone_months"].texts();
      loneShortMonths_ =
          settings["lone_short_months"].isMissing() ? shortMonths_ : settings["lone_short_months"].texts();
    } else if (part.letter == 'E') {
      days_ = namesOr(settings["days"], "Sunday Monday Tuesday Wednesday Thursday Friday Saturday");
      shortDays_ = namesOr(settings["short_days"], "Sun Mon Tue Wed Thu Fri Sat");
    } else if (part.letter == 'G') {
      eras_ = namesOr(settings["eras"], "BC AD");
    } else if (part.isOneOf("zZ")) {
      zoneNames_ = findZoneNames(zone.id());
    }
  }
}

DateFormat::DateFormat(const Settings &settings, const Site &site) : DateFormat(settings, TimeZone(settings, site)) {
  if (!settings["zone"].isMissing())
    runZone_ = TimeZone::ofRun(site.variables());
}

Text DateFormat::translated(Text abbreviation) const {
  const auto found = std::ranges::find(englishAbbreviations_, abbreviation);
  return found == englishAbbreviations_.end() ? abbreviation
                                              : localAbbreviations_[found - englishAbbreviations_.begin()];
}

static void printNumber(TextBuilder &out, uint64_t number, int width) {
  int digits = 1;
  for (uint64_t rest = number; rest >= 10; rest /= 10)
    ++digits;
  digits = std::max(digits, width);
  char *start = out.reserve(digits);
  out.advanceTo(start + digits);
  for (; digits > 0; number /= 10)
    start[--digits] = static_cast<char>('0' + number % 10);
}

static void printYear(TextBuilder &out, int64_t year, int count) {
  if (year < 0)
    out.append('-');
  printNumber(out, count == 2 ? std::abs(year) % 100 : std::abs(year), count);
}

/// As in Java, a mask of one or two letters still shows every millisecond.
static void printFraction(TextBuilder &out, int64_t nanoseconds, int count) {
  const size_t end = out.size() + (count < 3 && nanoseconds >= nanosecondsPerMillisecond ? 3 : count);
  printNumber(out, nanoseconds, 9);
  while (out.size() < end)
    out.append('0');
  out.truncate(end);
}

/// `form` is 1 for "+05", 2 for "+0530" and 3 for "+05:30".
static void printOffset(TextBuilder &out, int32_t offset, int form) {
  const int64_t minutes = offset / millisecondsPerMinute;
  out.append(minutes < 0 ? '-' : '+');
  printNumber(out, std::abs(minutes) / 60, 2);
  if (form == 3)
    out.append(':');
  if (form > 1)
    printNumber(out, std::abs(minutes) % 60, 2);
}

std::string offsetZoneId(int32_t milliseconds) {
  TextBuilder out;
  out.append("GMT");
  printOffset(out, milliseconds, 3);
  return std::string(out.current());
}

void DateFormat::printZoneName(TextBuilder &out, TimeZone::Period period, bool full) const {
  const bool daylight = period.saving != 0;
  if (zoneNames_)
    return out.append(full ? zoneNames_->fullNames[daylight] : translated(zoneNames_->abbreviations[daylight]));
  out.append("GMT");
  printOffset(out, period.offset, 3);
}

void DateFormat::print(TextBuilder &out, Timestamp time) const {
  const TimeZone::Period period = zone_.periodAt(toDate(time));
  const int64_t wall = shiftTime(toDate(time).milliseconds, period.offset), day = dayOf(wall);
  const CivilDate date = civilFromDays(day);
  const uint32_t second = timeOfDay(wall) / millisecondsPerSecond, hour = second / 3600;
  const bool hasOneField = parts_.size() <= 3 && std::ranges::count_if(parts_, &MaskPart::letter) == 1;

  for (const MaskPart &part : parts_) {
    const auto number = [&](int64_t value) { printNumber(out, value, part.count); };
    const bool full = part.count >= 4;
    switch (part.letter) {
    case 0:
      out.append(part.literal);
      break;
    case 'G':
      out.append(eras_[date.year > 0]);
      break;
    case 'y':
      printYear(out, date.yearOfEra(), part.count);
      break;
    case 'Y':
      printYear(out, weekOf(day, weeks_).year, part.count);
      break;
    case 'M':
    case 'L':
      if (!part.isMonthName())
        number(date.month);
      else if (part.letter == 'L' || hasOneField)
        out.append((full ? loneMonths_ : loneShortMonths_)[date.month - 1]);
      else
        out.append((full ? months_ : shortMonths_)[date.month - 1]);
      break;
    case 'w':
      number(weekOf(day, weeks_).number);
      break;
    case 'W':
      number(weekOfMonth(day, weeks_));
      break;
    case 'D':
      number(dayOfYear(day));
      break;
    case 'd':
      number(date.day);
      break;
    case 'F':
      number((date.day + 6) / 7);
      break;
    case 'E':
      out.append((full ? days_ : shortDays_)[weekdayOf(day) - 1]);
      break;
    case 'u':
      number(weekdayOf(day - 1));
      break;
    case 'a':
      out.append(halfDays_[hour / 12]);
      break;
    case 'H':
      number(hour);
      break;
    case 'k':
      number((hour + 23) % 24 + 1);
      break;
    case 'K':
      number(hour % 12);
      break;
    case 'h':
      number((hour + 11) % 12 + 1);
      break;
    case 'm':
      number(second / 60 % 60);
      break;
    case 's':
      number(second % 60);
      break;
    case 'S':
      number(time.nanoseconds / nanosecondsPerMillisecond);
      break;
    case MaskPart::fraction:
      printFraction(out, time.nanoseconds, part.count);
      break;
    case 'z':
      printZoneName(out, period, full);
      break;
    case 'Z':
      printOffset(out, period.offset, 2);
      break;
    default:
      if (period.offset == 0)
        out.append('Z');
      else
        printOffset(out, period.offset, part.count);
    }
  }
}

void DateFormat::print(TextBuilder &out, Date date) const { print(out, toTimestamp(date)); }

std::string DateFormat::print(Date date) const {
  TextBuilder out;
  print(out, date);
  return std::string(out.current());
}

} // namespace ktrc::rt
