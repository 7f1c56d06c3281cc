#include "frontend/steps/calculator/calculation.h"
#include "frontend/values/dates.h"
#include "frontend/values/locale.h"

namespace ktrc::frontend::calculator {
namespace {

using ir::call;
using ir::integer;
using Line = const Calculation &;

auto part(std::string_view function) {
  return [=](Line line) { return call(function, {line.wall(line.a())}); };
}

ExprPtr week(Line line, rt::WeekRules rules) {
  return call("wall_week", {line.wall(line.a()), integer(rules.firstDay), integer(rules.minimalDays)});
}

/// The only part that is taken in the field's own zone.
ExprPtr hourOfDay(Line line) {
  const bool inRunZone = rt::equalsIgnoringAsciiCase(
      line.step.bindVariable("KETTLE_COMPATIBILITY_CALCULATION_TIMEZONE_DECOMPOSITION").value_or(""), "true");
  return call("wall_hour", {line.wall(line.a(), inRunZone ? "" : line.a().format.timeZone)});
}

auto timeBetween(int64_t unit) {
  return [=](Line line) { return call("wall_difference", {line.wall(line.a()), line.wall(line.b()), integer(unit)}); };
}

/// `last` is the function's unit or zone. Unlike other functions, these fail on a null.
ExprPtr add(Line line, std::string_view function, ExprPtr last) {
  const ExprPtr sum =
      call(function, {line.as(Type::Date, line.a()), line.as(Type::Integer, line.b()), std::move(last)});
  const std::string message = rt::cat("cannot add ", rt::quote(line.b().name), " to the date ",
                                      rt::quote(line.a().name), ": one of them is null");
  return ir::coalesce(sum, failUnlessNull(ir::boolean(true), Type::Date, message));
}

auto addTime(int64_t unit) {
  return [=](Line line) { return add(line, "add_time", integer(unit)); };
}

/// B is the time as text, and C its mask.
ExprPtr addTimeOfDay(Line line) {
  const auto textOf = [&](const Column &operand) { return call("null_if_empty", {line.as(Type::String, operand)}); };
  const ExprPtr usual = ir::string("HH:mm:ss"), mask = line.hasC() ? ir::coalesce(textOf(line.c()), usual) : usual;
  return ir::with(line.as(Type::Date, line.a()), [&](const ExprPtr &date) {
    return ir::coalesce(call("add_time_of_day", {date, textOf(line.b()), mask}), date);
  });
}

} // namespace

std::vector<Function> dateFunctions() {
  constexpr Type count = Type::Integer, date = Type::Date;
  return {
      {"YEAR_OF_DATE", count, part("wall_year")},
      {"YEAR_OF_DATE_ISO8601", count, part("wall_iso_year")},
      {"QUARTER_OF_DATE", count, part("wall_quarter")},
      {"MONTH_OF_DATE", count, part("wall_month")},
      {"WEEK_OF_YEAR", count, [](Line line) { return week(line, Locale::ofRun(line.step).weekRules()); }},
      {"WEEK_OF_YEAR_ISO8601", count, [](Line line) { return week(line, rt::isoWeeks); }},
      {"DAY_OF_YEAR", count, part("wall_day_of_year")},
      {"DAY_OF_MONTH", count, part("wall_day_of_month")},
      {"DAY_OF_WEEK", count, part("wall_day_of_week")},
      {"HOUR_OF_DAY", count, hourOfDay},
      {"MINUTE_OF_HOUR", count, part("wall_minute")},
      {"SECOND_OF_MINUTE", count, part("wall_second")},
      {"DATE_DIFF", count, timeBetween(rt::millisecondsPerDay)},
      {"DATE_DIFF_HR", count, timeBetween(rt::millisecondsPerHour)},
      {"DATE_DIFF_MN", count, timeBetween(rt::millisecondsPerMinute)},
      {"DATE_DIFF_SEC", count, timeBetween(rt::millisecondsPerSecond)},
      {"DATE_DIFF_MSEC", count, timeBetween(1)},
      {"DATE_WORKING_DIFF", count,
       [](Line line) { return call("wall_working_days", {line.wall(line.a()), line.wall(line.b())}); }},
      {"ADD_MONTHS", date, [](Line line) { return add(line, "add_months", timeZone()); }},
      {"ADD_DAYS", date, [](Line line) { return add(line, "add_days", timeZone()); }},
      {"ADD_HOURS", date, addTime(rt::millisecondsPerHour)},
      {"ADD_MINUTES", date, addTime(rt::millisecondsPerMinute)},
      {"ADD_SECONDS", date, addTime(rt::millisecondsPerSecond)},
      {"ADD_TIME_TO_DATE", date, addTimeOfDay},
      {"REMOVE_TIME_FROM_DATE", date,
       [](Line line) { return call("remove_time", {line.as(date, line.a()), timeZone()}); }},
  };
}

} // namespace ktrc::frontend::calculator
