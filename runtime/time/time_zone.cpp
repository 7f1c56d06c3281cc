#include "runtime/time/time_zone.h"

#include "runtime/base/files.h"
#include "runtime/engine/site.h"
#include "runtime/time/zone_names.h"

#include <absl/time/internal/cctz/include/cctz/time_zone.h>

#include <algorithm>
#include <climits>
#include <ctime>
#include <memory>
#include <mutex>
#include <unistd.h>
#include <utility>

namespace ktrc::rt {
namespace {

namespace cctz = absl::time_internal::cctz;
using Period = TimeZone::Period;

constexpr int64_t startOfYear(int year) { return daysFromGregorian({year, 1, 1}) * millisecondsPerDay; }

/// The ids of Java 1.1, which no file is named for.
constexpr std::pair<Text, Text> oldIds[] = {{"ACT", "Australia/Darwin"},
                                            {"AET", "Australia/Sydney"},
                                            {"AGT", "America/Argentina/Buenos_Aires"},
                                            {"ART", "Africa/Cairo"},
                                            {"AST", "America/Anchorage"},
                                            {"BET", "America/Sao_Paulo"},
                                            {"BST", "Asia/Dhaka"},
                                            {"CAT", "Africa/Harare"},
                                            {"CNT", "America/St_Johns"},
                                            {"CST", "America/Chicago"},
                                            {"CTT", "Asia/Shanghai"},
                                            {"EAT", "Africa/Addis_Ababa"},
                                            {"ECT", "Europe/Paris"},
                                            {"EST", "Etc/GMT+5"},
                                            {"HST", "Etc/GMT+10"},
                                            {"IET", "America/Indiana/Indianapolis"},
                                            {"IST", "Asia/Kolkata"},
                                            {"JST", "Asia/Tokyo"},
                                            {"MIT", "Pacific/Apia"},
                                            {"MST", "Etc/GMT+7"},
                                            {"NET", "Asia/Yerevan"},
                                            {"NST", "Pacific/Auckland"},
                                            {"PLT", "Asia/Karachi"},
                                            {"PNT", "America/Phoenix"},
                                            {"PRT", "America/Puerto_Rico"},
                                            {"PST", "America/Los_Angeles"},
                                            {"SST", "Pacific/Guadalcanal"},
                                            {"VST", "Asia/Ho_Chi_Minh"}};

std::string fileOf(Text id) {
  const auto *old = std::ranges::find(oldIds, id, &std::pair<Text, Text>::first);
  return std::string(old == std::end(oldIds) ? id : old->second);
}

/// The offset of a zone that needs no file: UTC, GMT, GMT+2, GMT-0330 or GMT+05:30.
std::optional<int32_t> fixedOffset(Text id) {
  if (id == "UTC" || id == "Etc/UTC" || id == "GMT" || id == "Etc/GMT")
    return 0;
  if (!id.starts_with("GMT+") && !id.starts_with("GMT-"))
    return std::nullopt;
  std::string digits(id.substr(4));
  if (digits.size() > 3 && digits[digits.size() - 3] == ':')
    digits.erase(digits.size() - 3, 1);
  if (digits.empty() || digits.size() > 4 || digits.find_first_not_of("0123456789") != Text::npos)
    return std::nullopt;
  const int64_t number = toInteger(digits).value_or(0) * (digits.size() <= 2 ? 100 : 1);
  if (number / 100 > 23 || number % 100 > 59)
    return std::nullopt;
  return (id[3] == '-' ? -1 : 1) * (number / 100 * millisecondsPerHour + number % 100 * millisecondsPerMinute);
}

/// As in Java, history starts in 1900, and earlier times have the zone's present standard offset.
std::vector<Period> readPeriods(const cctz::time_zone &zone) {
  using Instant = cctz::time_point<cctz::seconds>;
  std::vector<Period> periods(1);
  Instant time(cctz::seconds(startOfYear(1900) / millisecondsPerSecond));
  int32_t standard = 0;
  for (cctz::time_zone::civil_transition next;; time = zone.lookup(next.to).trans) {
    const cctz::time_zone::absolute_lookup found = zone.lookup(time);
    const auto offset = static_cast<int32_t>(found.offset * millisecondsPerSecond);
    int32_t saving = !found.is_dst ? 0 : offset == standard ? millisecondsPerHour : offset - standard;
    // Irish winters are recorded as negative saving, where Java has saving in summer.
    if (saving < 0)
      periods.back().saving = -std::exchange(saving, 0);
    if (!found.is_dst)
      standard = offset;
    periods.push_back({time.time_since_epoch().count() * millisecondsPerSecond, offset, saving});
    if (!zone.next_transition(time, &next) || periods.size() == UINT16_MAX)
      break;
  }
  periods[0] = {INT64_MIN, periods.back().offset - periods.back().saving, 0};
  return periods;
}

std::string machineZone() {
  if (const char *variable = std::getenv("TZ"); variable && *variable)
    return variable + (*variable == ':');
  char target[PATH_MAX];
  if (const ssize_t size = readlink("/etc/localtime", target, sizeof target); size > 0)
    return {target, target + size};
  return std::string(trimmed(readFileIfExists("/etc/timezone").value_or("")));
}

/// Java keeps only the present offset of a zone that it cannot name, such as one given as a POSIX rule.
std::string presentOffsetId() {
  const time_t now = std::time(nullptr);
  tm parts{};
  localtime_r(&now, &parts);
  return parts.tm_gmtoff ? offsetZoneId(static_cast<int32_t>(parts.tm_gmtoff * millisecondsPerSecond)) : "GMT";
}

} // namespace

struct TimeZone::Rules {
  std::string id;
  std::vector<Period> periods;
  std::vector<uint16_t> firstPeriods;
  TimeZone handle;

  static std::unique_ptr<Rules> load(Text id) {
    auto rules = std::make_unique<Rules>();
    rules->id = id;
    if (const std::optional<int32_t> offset = fixedOffset(id)) {
      rules->handle.fixedOffset_ = *offset;
      if (id.starts_with("GMT") && id != "GMT")
        rules->id = offsetZoneId(*offset);
    } else if (cctz::time_zone zone; id.find_first_of(".:") == Text::npos && !id.starts_with('/') &&
                                     cctz::load_time_zone(fileOf(id), &zone)) {
      rules->tabulate(readPeriods(zone));
    } else if (cctz::time_zone any; id.contains('/') && !cctz::load_time_zone("Europe/Paris", &any)) {
      throw Error("cannot load the time zone ", quote(id), ": install the tzdata package");
    } else {
      return nullptr;
    }
    rules->handle.id_ = rules->id;
    return rules;
  }

  void tabulate(std::vector<Period> history) {
    periods = std::move(history);
    // cctz extends a yearly rule to a little over 400 years.
    const bool recurs = periods.back().start > startOfYear(2300);
    const int64_t end = recurs ? periods.back().start - 2 * millisecondsPerDay : startOfYear(2600);
    periods.push_back({INT64_MAX, 0, 0});
    uint16_t first = 0;
    for (int64_t time = tableStart; time <= end; time += int64_t{1} << bucketBits) {
      while (periods[first + 1].start <= time)
        ++first;
      firstPeriods.push_back(first);
    }
    handle.periods_ = periods.data();
    handle.firstPeriods_ = firstPeriods.data();
    handle.tableLength_ = end - earliest;
  }
};

std::optional<TimeZone> TimeZone::find(std::string_view id) {
  static std::mutex mutex;
  static std::map<std::string, std::unique_ptr<Rules>, std::less<>> loaded;
  const std::lock_guard lock(mutex);
  auto found = loaded.find(id);
  if (found == loaded.end())
    found = loaded.emplace(id, id.empty() ? nullptr : Rules::load(id)).first;
  return found->second ? std::optional(found->second->handle) : std::nullopt;
}

static TimeZone gmt() { return TimeZone::find("GMT").value_or(TimeZone()); }

TimeZone TimeZone::ofRun(const Variables &variables) {
  if (const std::string id = variables.inputs().property("user.timezone").value_or(""); !id.empty())
    return find(id).value_or(gmt());
  std::string id = machineZone();
  for (const Text folder : {"zoneinfo/", "posix/"})
    if (const size_t at = id.find(folder); at != Text::npos)
      id.erase(0, at + folder.size());
  const std::optional<TimeZone> named = find(id);
  return named ? *named : find(presentOffsetId()).value_or(TimeZone());
}

TimeZone::TimeZone(const Settings &settings, const Site &site) {
  const std::string &id = settings["zone"].text();
  const std::optional<TimeZone> zone = id.empty() ? ofRun(site.variables()) : find(id);
  if (!zone)
    site.warn(cat("the time zone ", quote(id), " is unknown, so GMT is used"));
  *this = zone ? *zone : gmt();
}

} // namespace ktrc::rt
