// The date and time functions of formulas.
#include "frontend/formula/function.h"
#include "frontend/values/dates.h"

namespace ktrc::frontend::formula {
namespace {

Function datePart(std::string_view function) {
  return strict({Date}, [=](Args a) { return call(function, {wallTime(a[0])}); });
}

/// A strict function whose result has a time of day.
Function timed(std::vector<Type> types, Body body) {
  Function function = strict(std::move(types), std::move(body));
  function.lower = [lower = std::move(function.lower)](In in) {
    return Value{.expr = lower(in).expr, .hasTime = true};
  };
  return function;
}

ExprPtr midnight(ExprPtr date) { return call("remove_time", {std::move(date), timeZone()}); }
ExprPtr dayBefore(ExprPtr date) { return call("add_days", {std::move(date), integer(-1), timeZone()}); }

Value parsedDate(In in) {
  if (in.values.size() > 2)
    in.source.notSupported("PARSEDATE with a locale or a time zone");
  return {.expr =
              parseDate(in.source.step, in.as(String, 0), Date, {.mask = in.literal(1, "a mask"), .lenientDate = true}),
          .hasTime = true};
}

ExprPtr timeOfDay(Args a) { return call("formula_time_of_day", {wallTime(a[0]), timeZone()}); }

ExprPtr previousWeekday(Args a) {
  return ir::with(call("now", {}), [&](const ExprPtr &now) {
    return midnight(call("add_days", {now, call("formula_days_to_workday", {wallTime(now), orOne(a, 0)}), timeZone()}));
  });
}

} // namespace

Functions dateFunctions() {
  return {
      {"NOW", timed({}, [](Args) { return call("now", {}); })},
      {"TODAY", strict({}, [](Args) { return midnight(call("now", {})); })},
      {"YESTERDAY", strict({}, [](Args) { return midnight(dayBefore(call("now", {}))); })},
      {"DATE", strict({Integer, Integer, Integer},
                      [](Args a) { return call("formula_date", {a[0], a[1], a[2], timeZone()}); })},
      {"DATEVALUE", strict({Date}, [](Args a) { return midnight(a[0]); })},
      {"PARSEDATE", {2, 4, parsedDate}},
      {"MONTHEND", strict({Date},
                          [](Args a) {
                            return midnight(
                                dayBefore(call("start_of_months", {a[0], integer(1), integer(1), timeZone()})));
                          })},
      {"YEAR", datePart("wall_year")},
      {"MONTH", datePart("wall_month")},
      {"DAY", datePart("wall_day_of_month")},
      {"HOUR", datePart("wall_hour")},
      {"MINUTE", datePart("wall_minute")},
      {"SECOND", datePart("wall_second")},
      {"WEEKDAY",
       strict(
           {Date, Integer}, [](Args a) { return call("formula_weekday", {wallTime(a[0]), orOne(a, 1)}); }, 1)},
      {"DATEDIF",
       strict({Date, Date, String},
              [](Args a) { return call("formula_date_difference", {wallTime(a[0]), wallTime(a[1]), a[2]}); })},
      {"DAYS", strict({Date, Date},
                      [](Args a) {
                        return call("formula_date_difference", {wallTime(a[0]), wallTime(a[1]), ir::string("d")});
                      })},
      {"DATETIMEVALUE", timed({Date}, [](Args a) { return a[0]; })},
      {"TIMEVALUE", timed({Date}, timeOfDay)},
      {"TIME",
       timed({Integer, Integer, Integer}, [](Args a) { return call("formula_time", {a[0], a[1], a[2], timeZone()}); })},
      {"PREVWEEKDAY", strict({Integer}, previousWeekday, 1)},
  };
}

} // namespace ktrc::frontend::formula
