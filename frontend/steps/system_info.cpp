#include "frontend/db/log_tables.h"
#include "frontend/lowering.h"
#include "frontend/values/dates.h"
#include "frontend/values/locale.h"
#include "frontend/values/numbers.h"
#include "runtime/base/files.h"
#include "runtime/functions/caller.h"

#include <algorithm>

namespace ktrc::frontend {

using ir::call;
using ir::integer;

template <class Value, size_t Count>
static const Value *lookUp(const std::pair<std::string_view, Value> (&table)[Count], std::string_view name) {
  const auto *found = std::ranges::find(table, name, &std::pair<std::string_view, Value>::first);
  return found == std::end(table) ? nullptr : &found->second;
}

/// Such as "yesterday start", "next quarter end" or "this week end us". Null for any other name.
static ExprPtr periodBound(Step &step, std::string_view name) {
  constexpr std::pair<std::string_view, int> days[] = {{"yesterday", -1}, {"today", 0}, {"tomorrow", 1}},
                                             shifts[] = {{"last", -1}, {"prev", -1}, {"this", 0}, {"next", 1}},
                                             months[] = {{"month", 1}, {"quarter", 3}, {"year", 12}};
  const auto takeWord = [&] {
    const std::string_view word = name.substr(0, name.find(' '));
    name.remove_prefix(std::min(word.size() + 1, name.size()));
    return word;
  };
  const std::string_view first = takeWord(), unit = lookUp(days, first) ? "day" : takeWord();
  const int *shift = unit == "day" ? lookUp(days, first) : lookUp(shifts, first), *length = lookUp(months, unit);
  // The open end of a week is the end of Friday.
  const bool isWeek = unit == "week", isOpenEnd = isWeek && name == "open end";
  const bool fromSunday = isOpenEnd || (isWeek && (name == "start us" || name == "end us"));
  if (!shift || !(length || isWeek || unit == "day") || !(fromSunday || name == "start" || name == "end"))
    return nullptr;

  const bool isEnd = !name.starts_with("start");
  const ExprPtr now = startOfRun(step), periods = integer(*shift + isEnd);
  const int firstDay = isWeek && !fromSunday ? Locale::ofRun(step).weekRules().firstDay : 1;
  ExprPtr bound = length
                      ? call("start_of_months", {now, integer(*length), periods, timeZone()})
                      : call("start_of_days", {now, integer(isWeek ? 7 : 1), periods, integer(firstDay), timeZone()});
  if (isEnd)
    bound = call("add_time", {bound, integer(-1), integer(1)});
  return step.once("bound", isOpenEnd ? call("add_days", {bound, integer(-1), timeZone()}) : bound);
}

/// What comes from a job, an executor, a logging table or Pan's arguments.
static ExprPtr fromCaller(Step &step, std::string_view name) {
  const auto ask = [&](std::string_view function, std::vector<ExprPtr> arguments) {
    arguments.push_back(ir::options({}));
    return step.once(std::string(function), call(function, std::move(arguments)));
  };
  const auto after = [&](std::string_view start) { return name.starts_with(start) ? name.substr(start.size()) : ""; };
  if (name == "job start date range" || name == "job end date range")
    return ask("job_date", {ir::boolean(name == "job end date range")});
  if (name == "batch id" || name == "job batch id")
    return ask(name == "batch id" ? "batch_id" : "job_batch_id", {});
  if (const bool isEnd = name == "end date range"; isEnd || name == "start date range")
    return dateRangeBound(step, isEnd);
  if (const int64_t number = rt::toInteger(after("command line argument ")).value_or(0); number > 0)
    return ask("caller_argument", {integer(number - 1)});
  const std::string_view fact = after("previous result ");
  if (fact == "result" || fact == "log text")
    return ask(fact == "result" ? "previous_success" : "previous_log_text", {});
  if (rt::isPreviousCount(fact))
    return ask("previous_count", {ir::string(fact)});
  // A job that is stopped starts nothing more.
  return fact == "is stopped" ? ir::boolean(false) : nullptr;
}

static ExprPtr fromMachine(Step &step, std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> steady[] = {{"hostname", "host_name"},
                                                                      {"hostname real", "host_name"},
                                                                      {"ip address", "host_address"},
                                                                      {"current pid", "process_id"},
                                                                      {"available processors", "processor_count"},
                                                                      {"jvm max memory", "total_memory"},
                                                                      {"total physical memory size", "total_memory"},
                                                                      {"total swap space size", "total_swap"}},
                                                          changing[] = {
                                                              {"system date (variable)", "now"},
                                                              {"jvm total memory", "heap_size"},
                                                              {"jvm free memory", "free_heap"},
                                                              {"jvm available memory", "free_memory"},
                                                              {"jvm cpu time", "processor_time"},
                                                              {"committed virtual memory size", "mapped_memory"},
                                                              {"free physical memory size", "free_memory"},
                                                              {"free swap space size", "free_swap"}};
  if (name.starts_with("hostname"))
    if (const std::string given = step.bindVariable("KETTLE_SYSTEM_HOSTNAME").value_or(""); !given.empty())
      return ir::string(given);
  if (const std::string_view *function = lookUp(steady, name))
    return step.once(std::string(*function), call(*function, {}));
  const std::string_view *function = lookUp(changing, name);
  return function ? call(*function, {}) : nullptr;
}

static ExprPtr fromTransformation(Step &step, std::string_view name) {
  const Transformation &transformation = step.lowering().transformation;
  const auto textOrNull = [](const std::string &text) {
    return text.empty() ? ir::null(Type::String) : ir::string(text);
  };
  const Xml info = transformation.xml()["info"];
  if (name == "system date (fixed)")
    return startOfRun(step);
  if (name == "copy of step")
    return integer(step.origin()->copy);
  if (name == "transformation name")
    return textOrNull(transformation.name);
  if (name == "transformation file name")
    return ir::string(rt::absolutePath(transformation.path));
  if (name == "user modified")
    return textOrNull(info["modified_user"].text());
  if (name == "date modified") {
    const std::string &text = info["modified_date"].text();
    const Format format{.mask = "yyyy/MM/dd HH:mm:ss.SSS", .lenientDate = true, .locale = "en"};
    return text.empty() ? startOfRun(step)
                        : step.once("modified", parseDate(step, ir::string(text), Type::Date, format));
  }
  if (name == "kettle version" || name == "kettle build version")
    return step.expand("${Internal.Kettle.Version}");
  return name == "kettle build date" ? ir::null(Type::Date) : nullptr;
}

static ExprPtr systemValue(Step &step, Xml type) {
  const std::string name = rt::asciiLower(type.text());
  for (const ExprPtr &value :
       {periodBound(step, name), fromCaller(step, name), fromMachine(step, name), fromTransformation(step, name)})
    if (value)
      return value;
  step.notSupported(type, rt::cat("system information of the type ", rt::quote(type.text())));
}

static void lowerSystemInfo(Step &step) {
  Rows rows = step.sources().empty() ? step.repeat(1) : step.input();
  if (rows.unknownLayout)
    return step.output(rows);
  for (const Xml field : step["fields"].all("field")) {
    const ExprPtr value = systemValue(step, field["type"]);
    Format format = defaultFormat(step, value->type);
    if (value->type == Type::Integer) {
      format.length = 10;
      format.precision = 0;
    }
    step.add(rows, {field["name"].text(), value->type, format}, value);
  }
  step.output(rows);
}

KTRC_STEP("SystemInfo", lowerSystemInfo, RunsWithoutRows);

} // namespace ktrc::frontend
