// Locales, with the data that Java 8 has for them. They exist only in the compiler: plans take what they need.
#pragma once

#include "frontend/step.h"
#include "runtime/time/calendar.h"

namespace ktrc::frontend {

/// Each is UTF-8. Every locale that Java 8 knows has "-", "E", "%", "‰" and "∞" for the other symbols.
struct NumberSymbols {
  /// The decimal symbol serves for money too.
  std::string decimal, grouping;
  /// "$" and "USD".
  std::string currency, currencyCode;
  std::string notANumber;
};

struct DateNames {
  /// From January. Some languages inflect a month in a date, and have other names for one that stands alone.
  std::vector<std::string> months, shortMonths, loneMonths, loneShortMonths;
  /// From Sunday.
  std::vector<std::string> days, shortDays;
  /// AM and PM; BC and AD.
  std::vector<std::string> halfDays, eras;
};

/// What Java 8 has for some locales, whose names are separated by spaces.
struct LocaleFact {
  std::string_view locales, value;
};

struct Locale {
  /// In lower case and in upper case. Either may be empty.
  std::string language, country;

  /// From `user.language` and `user.country`, or else the compiler's LC_ALL or LANG.
  static Locale ofRun(const Step &step);
  /// From a name such as "pt_BR". The run's locale if the name is empty.
  static Locale named(const Step &step, std::string_view name);

  /// "pt_BR", or "pt".
  std::string name() const { return country.empty() ? language : language + "_" + country; }
  NumberSymbols numberSymbols() const;
  rt::WeekRules weekRules() const;
  DateNames dateNames() const;

private:
  /// A locale inherits from its language.
  std::optional<std::string> lookUp(std::span<const LocaleFact> facts) const;
};

} // namespace ktrc::frontend
