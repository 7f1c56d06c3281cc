// Date, Timestamp and SimpleDateFormat.
#include "frontend/java/method.h"
#include "frontend/values/dates.h"

namespace ktrc::frontend::java {

static ExprPtr datePart(In in, std::string_view function, int64_t origin = 0) {
  return call("wrapping_subtract", {call(function, {wallTime(in[0])}), integer(origin)});
}

std::vector<Method> dateMethods() {
  return {
      {"Date.new", {}, Date, "now"},
      {"Date.new", {Long}, Date, "integer_to_date"},
      {"Date.new",
       {Int, Int, Int},
       Date,
       [](In in) {
         return call("formula_date", {call("wrapping_add", {in[0], integer(1900)}),
                                      call("wrapping_add", {in[1], integer(1)}), in[2], timeZone()});
       }},
      {"Timestamp.new", {Long}, Timestamp, [](In in) { return call("integer_to_timestamp", {in[0], integer(1000)}); }},
      {"System.currentTimeMillis", {}, Long, [](In) { return call("date_to_integer", {call("now", {})}); }},
      {"getTime", {Date}, Long, "date_to_integer"},
      {"getYear", {Date}, Int, [](In in) { return datePart(in, "wall_year", 1900); }},
      {"getMonth", {Date}, Int, [](In in) { return datePart(in, "wall_month", 1); }},
      {"getDate", {Date}, Int, [](In in) { return datePart(in, "wall_day_of_month"); }},
      {"getDay", {Date}, Int, [](In in) { return datePart(in, "wall_day_of_week", 1); }},
      {"getHours", {Date}, Int, [](In in) { return datePart(in, "wall_hour"); }},
      {"getMinutes", {Date}, Int, [](In in) { return datePart(in, "wall_minute"); }},
      {"getSeconds", {Date}, Int, [](In in) { return datePart(in, "wall_second"); }},
      {"compareTo", {Timestamp, Timestamp}, Int, compared},
      {"before", {Timestamp, Timestamp}, Boolean, [](In in) { return call("is_less", {compared(in)}); }},
      {"after", {Timestamp, Timestamp}, Boolean, [](In in) { return call("is_greater", {compared(in)}); }},
      {"compareTo", {Date, Date}, Int, compared},
      {"before", {Date, Date}, Boolean, [](In in) { return call("is_less", {compared(in)}); }},
      {"after", {Date, Date}, Boolean, [](In in) { return call("is_greater", {compared(in)}); }},
      {"SimpleDateFormat.new", {String}, SimpleDateFormat, itself},
      {"SimpleDateFormat.new", {String, Locale}, SimpleDateFormat, itself},
      {"format",
       {SimpleDateFormat, Long},
       String,
       [](In in) { return formatDate(in.source.step, call("integer_to_date", {in[1]}), in.mask()); }},
      {"format", {SimpleDateFormat, Date}, String, [](In in) { return formatDate(in.source.step, in[1], in.mask()); }},
      {"parse",
       {SimpleDateFormat, String},
       Date,
       [](In in) { return parseDate(in.source.step, in[1], Type::Date, in.mask()); }},
  };
}

} // namespace ktrc::frontend::java
