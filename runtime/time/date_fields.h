// The calendar fields that a text gave, and the wall time that they stand for.
#pragma once

#include "runtime/time/calendar.h"

namespace ktrc::rt {

/// Where the fields name a day or an hour in more than one way, the way that was completed last decides.
class DateFields {
public:
  /// Era, HalfDay and Hour count from 0, and Weekday from 1 for Sunday.
  enum Field : uint8_t {
    Era,
    Year,
    WeekYear,
    Month,
    WeekOfYear,
    WeekOfMonth,
    DayOfYear,
    DayOfMonth,
    WeekdayInMonth,
    Weekday,
    HalfDay,
    Hour,
    HourOfDay,
    Minute,
    Second,
    Millisecond,
    FieldCount
  };

  explicit DateFields(WeekRules weeks) : weeks_(weeks) {}

  void set(Field field, int32_t value) {
    values_[field] = value;
    order_[field] = ++latest_;
  }
  void advance(Field field, int32_t by) { values_[field] += by; }
  bool has(Field field) const { return order_[field] != 0; }
  int64_t valueOr(Field field, int64_t fallback) const { return has(field) ? values_[field] : fallback; }

  /// A field beyond its range carries into the next. Nothing if the result is too far away for a Date.
  std::optional<int64_t> wallTime() const;
  /// Whether the wall time has every field as it was given.
  bool agreeWith(int64_t wall) const;

private:
  bool usesWeekYear() const { return order_[WeekYear] > order_[Year]; }
  /// When the pair was completed, or 0.
  int orderOfPair(Field a, Field b) const;
  int64_t dayInWeek(int64_t periodStart, Field week) const;
  int64_t day(int64_t year) const;
  int64_t hour() const;

  WeekRules weeks_;
  int32_t values_[FieldCount] = {};
  int order_[FieldCount] = {}, latest_ = 0;
};

} // namespace ktrc::rt
