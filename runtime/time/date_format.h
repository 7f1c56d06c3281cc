// Dates and Timestamps as text under any mask. This is the general path behind fixed_layout.h.
#pragma once

#include "runtime/time/calendar.h"
#include "runtime/time/date_mask.h"
#include "runtime/value/text_builder.h"

namespace ktrc::rt {

struct ZoneNames;

/// Settings: `mask`; `timestamp`; `lenient`; `zone`; `first_day` and `minimal_days` of weeks; and where they are not
/// the English ones, the lists `months`, `short_months`, `lone_months`, `lone_short_months`, `days`, `short_days`,
/// `half_days`, `eras`, and the record `zone_abbreviations` of translations.
class DateFormat {
public:
  struct Parsed {
    Timestamp time;
    /// Why the text was refused, or null.
    const char *problem = nullptr;
  };

  DateFormat(const Settings &settings, const Site &site);
  /// Ignores the setting `zone`.
  DateFormat(const Settings &settings, TimeZone zone);

  const std::string &mask() const { return mask_; }
  const TimeZone &zone() const { return zone_; }

  /// A Timestamp may also be in JDBC's form, whatever the mask.
  Parsed parse(Text text) const;
  void print(TextBuilder &out, Timestamp time) const;
  void print(TextBuilder &out, Date date) const;
  std::string print(Date date) const;

private:
  friend class DateReader;
  using Names = std::vector<std::string>;

  void printZoneName(TextBuilder &out, TimeZone::Period period, bool full) const;
  Text translated(Text abbreviation) const;

  TimeZone zone_, runZone_;
  std::string mask_;
  bool isTimestamp_, lenient_;
  std::vector<MaskPart> parts_;
  WeekRules weeks_;
  Names months_, shortMonths_, loneMonths_, loneShortMonths_, days_, shortDays_, halfDays_, eras_;
  Names englishAbbreviations_, localAbbreviations_;
  const ZoneNames *zoneNames_ = nullptr;
  /// A year of two digits is in the hundred years from here.
  Date centuryStart_;
};

} // namespace ktrc::rt
