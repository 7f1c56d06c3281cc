// JavaScript's Date. As with arrays, a method that sets a part gives the date's variable a new value.
#include "frontend/values/dates.h"

#include "frontend/script/builder.h"
#include "runtime/base/strings.h"

#include <algorithm>

namespace ktrc::frontend::script {
namespace {

using ir::call;
using Text = std::string_view;

/// In the order of ecma_time_part.
constexpr Text partNames[] = {"FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds", "Day"};
constexpr size_t firstOfClock = 3, settableParts = 7;

/// A method such as getUTCMonth.
struct Accessor {
  size_t part;
  bool isUtc;

  static std::optional<Accessor> named(Text name, Text verb) {
    for (size_t part = 0; part < std::size(partNames); ++part)
      for (const bool isUtc : {false, true})
        if (name == rt::cat(verb, isUtc ? "UTC" : "", partNames[part]))
          return Accessor{part, isUtc};
    return std::nullopt;
  }
};

ExprPtr wallTimeOf(ExprPtr time) { return call("ecma_wall_time", {std::move(time), timeZone()}); }
ExprPtr fromWallTime(ExprPtr wall) { return call("ecma_from_wall_time", {std::move(wall), timeZone()}); }
ExprPtr partOf(ExprPtr time, size_t part) {
  return call("ecma_time_part", {std::move(time), ir::integer(static_cast<int64_t>(part))});
}

} // namespace

Value Builder::fromDate(ExprPtr date, bool nullable) {
  return {Value::Date, call("ecma_from_date", {std::move(date)}), nullable};
}

ExprPtr Builder::toDate(const Value &date) {
  return call(date.traits & Value::InvalidDate ? "ecma_to_valid_date" : "ecma_to_date", {date.expr});
}

std::optional<Value> Builder::dateFunction(Text name, Arguments arguments) {
  const auto made = [](ExprPtr time, uint8_t traits) {
    return Value{
        .kind = Value::Date, .expr = std::move(time), .traits = static_cast<uint8_t>(Value::ScriptDate | traits)};
  };
  const size_t count = arguments.size();
  if (name != "new Date" && !(name == "Date.UTC" && count > 1) && !(name == "Date.now" && count == 0))
    return std::nullopt;
  if (count == 0) {
    const ExprPtr time = share(fromDate(call("now", {}), false).expr);
    return name == "Date.now" ? Value::number(time) : made(time, 0);
  }
  if (count == 1 && arguments[0].asPrimitive().kind == Value::String)
    decline("a date made from text");
  if (count == 1 && arguments[0].kind == Value::Date && !arguments[0].mayBeUndefined())
    return made(toNumber(arguments[0]), arguments[0].traits & Value::InvalidDate);
  if (count == 1)
    return made(call("ecma_clip_time", {toNumber(arguments[0])}), Value::InvalidDate);

  std::vector<ExprPtr> parts;
  for (size_t i = 0; i < settableParts; ++i)
    parts.push_back(i < count ? toNumber(arguments[i]) : ir::number(partNames[i] == "Date" ? 1 : 0));
  parts[0] = call("ecma_full_year", {parts[0]});
  const ExprPtr wall = call("ecma_make_time", std::move(parts));
  return name == "Date.UTC" ? Value::number(wall) : made(fromWallTime(wall), Value::InvalidDate);
}

std::optional<Value> Builder::dateMethod(const Value &self, Text name, Arguments arguments) {
  if (name == "getTime" || name == "valueOf")
    return Value::number(self.expr);
  if (const std::optional<Accessor> getter = Accessor::named(name, "get"))
    return Value::number(partOf(getter->isUtc ? self.expr : wallTimeOf(self.expr), getter->part));
  if (name == "getYear")
    return binary("-", Value::number(partOf(wallTimeOf(self.expr), 0)), Value::number(ir::number(1900)));
  if (name == "getTimezoneOffset") {
    const Value time = share(Value::number(self.expr));
    return binary("/", binary("-", time, Value::number(wallTimeOf(time.expr))), Value::number(ir::number(60'000)));
  }
  // These are Java's.
  if ((name == "before" || name == "after") && !(self.traits & Value::ScriptDate) && arguments.size() == 1 &&
      arguments[0].kind == Value::Date)
    return binary(name == "before" ? "<" : ">", self, dereference(arguments[0], "getTime"));
  return std::nullopt;
}

std::optional<Value> Builder::changeDate(Value &self, Text name, Arguments arguments) {
  const std::optional<Accessor> setter = Accessor::named(name, "set");
  if (arguments.empty() || (name != "setTime" && (!setter || setter->part >= settableParts)))
    return std::nullopt;
  if (setter) {
    ExprPtr before = share(setter->isUtc ? self.expr : wallTimeOf(self.expr));
    if (setter->part == 0)
      before = share(ir::ifElse(call("ecma_is_nan", {before}), ir::number(0), before));
    // Further arguments set the smaller parts of the day, or of the clock.
    const size_t first = setter->part;
    const size_t end = std::min(first + arguments.size(), first < firstOfClock ? firstOfClock : settableParts);
    std::vector<ExprPtr> parts;
    for (size_t i = 0; i < settableParts; ++i)
      parts.push_back(i >= first && i < end ? toNumber(arguments[i - first]) : partOf(before, i));
    const ExprPtr after = call("ecma_make_time", std::move(parts));
    self.expr = share(setter->isUtc ? after : fromWallTime(after));
  } else {
    self.expr = share(call("ecma_clip_time", {toNumber(arguments[0])}));
  }
  self.traits |= Value::InvalidDate;
  return Value::number(self.expr);
}

} // namespace ktrc::frontend::script
