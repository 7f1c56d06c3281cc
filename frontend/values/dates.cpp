#include "frontend/values/dates.h"

#include "frontend/lowering.h"
#include "frontend/values/locale.h"
#include "runtime/time/date_mask.h"

#include <algorithm>

namespace ktrc::frontend {

static std::string maskOf(const Step &step, Type type, const Format &format) {
  if (!format.mask.empty())
    return format.mask;
  const bool isDate = type == Type::Date;
  const std::string chosen =
      step.bindVariable(isDate ? "KETTLE_DEFAULT_DATE_FORMAT" : "KETTLE_DEFAULT_TIMESTAMP_FORMAT").value_or("");
  return !chosen.empty() ? chosen : isDate ? "yyyy/MM/dd HH:mm:ss.SSS" : "yyyy/MM/dd HH:mm:ss.SSSSSSSSS";
}

static void addNames(Settings &settings, const rt::MaskPart &part, const Locale &locale) {
  if (!part.isMonthName() && !part.isOneOf("EaG"))
    return;
  const DateNames names = locale.dateNames();
  if (part.letter == 'E') {
    settings.set("days", names.days).set("short_days", names.shortDays);
  } else if (part.letter == 'a') {
    settings.set("half_days", names.halfDays);
  } else if (part.letter == 'G') {
    settings.set("eras", names.eras);
  } else {
    settings.set("months", names.months).set("short_months", names.shortMonths);
    if (names.loneMonths != names.months || names.loneShortMonths != names.shortMonths)
      settings.set("lone_months", names.loneMonths).set("lone_short_months", names.loneShortMonths);
  }
}

static void addZoneNames(const Step &step, Settings &settings, const rt::MaskPart &part, const Locale &locale) {
  const bool translates =
      std::ranges::count(rt::split("de es fr it ja ko sv zh", ' '), locale.language) || locale.name() == "pt_BR";
  if (translates && part.letter == 'z' && part.count >= 4)
    step.notSupported(step["name"], rt::cat("the full name of a time zone in the locale ", locale.name()));
  if (locale.language == "de")
    settings.set(
        "zone_abbreviations",
        {{"CET", "MEZ"}, {"CEST", "MESZ"}, {"EET", "OEZ"}, {"EEST", "OESZ"}, {"WET", "WEZ"}, {"WEST", "WESZ"}});
}

/// The part of a format's settings that decides its layout.
static Settings layoutSettings(const std::string &mask, Type type, const std::string &zone = "") {
  return {{"mask", mask}, {"timestamp", type == Type::Timestamp}, {"zone", zone}};
}

Settings dateFormatSettings(const Step &step, Type type, const Format &format) {
  const std::string mask = maskOf(step, type, format);
  const Locale locale = Locale::named(step, format.locale);
  // Java counts Buddhist years in the one, and writes Devanagari digits in the other.
  if (locale.name() == "th_TH" || locale.name() == "hi_IN" || format.locale == "ja_JP_JP")
    step.notSupported(step["name"], rt::cat("the date locale ", format.locale.empty() ? locale.name() : format.locale));
  Settings settings = layoutSettings(mask, type, format.timeZone);
  settings.set("lenient", format.lenientDate);
  for (const rt::MaskPart &part : rt::splitDateMask(mask, type == Type::Timestamp)) {
    if (part.isOneOf("YwWF"))
      settings.set("first_day", locale.weekRules().firstDay).set("minimal_days", locale.weekRules().minimalDays);
    else if (part.isOneOf("zZ"))
      addZoneNames(step, settings, part, locale);
    else if (locale.language != "en")
      addNames(settings, part, locale);
  }
  return settings;
}

static ExprPtr callWithFormat(std::string_view verb, ExprPtr value, Type type, const Settings &format) {
  return ir::call(rt::cat(verb, type == Type::Date ? "_date" : "_timestamp"),
                  {std::move(value), ir::options(layoutSettings(format["mask"].text(), type, format["zone"].text())),
                   ir::options(format)});
}

ExprPtr parseDate(const Step &step, ExprPtr text, Type type, const Format &format) {
  return callWithFormat("parse", std::move(text), type, dateFormatSettings(step, type, format));
}

ExprPtr formatDate(const Step &step, ExprPtr value, const Format &format) {
  const Type type = value->type;
  return callWithFormat("format", std::move(value), type, dateFormatSettings(step, type, format));
}

bool dateTextMayContain(const Step &step, Type type, const Format &format, char byte) {
  const auto has = [&](std::string_view text) { return text.contains(byte); };
  return std::ranges::any_of(rt::splitDateMask(maskOf(step, type, format), type == Type::Timestamp),
                             [&](const rt::MaskPart &part) {
                               if (!part.letter)
                                 return has(part.literal);
                               // Only an era's name can have one of the usual separators or a double quote, in any
                               // locale.
                               if (part.isMonthName() || part.isOneOf("EaGz"))
                                 return part.letter == 'G' || !has(",;|\"\t\r\n");
                               return has("0123456789") || (part.isOneOf("ZX") && has("+-:Z"));
                             });
}

ExprPtr javaDateText(ExprPtr value) {
  if (value->type == Type::Date)
    return callWithFormat("format", std::move(value), Type::Date,
                          layoutSettings("EEE MMM dd HH:mm:ss zzz y", Type::Date));
  const Settings format = layoutSettings("yyyy-MM-dd HH:mm:ss.SSSSSSSSS", Type::Timestamp);
  return ir::call("trim_second_fraction", {callWithFormat("format", std::move(value), Type::Timestamp, format)});
}

ExprPtr timeZone(const std::string &id) { return ir::options({{"zone", id}}); }

ExprPtr wallTime(ExprPtr date, const std::string &zone) {
  return ir::call("wall_time", {std::move(date), timeZone(zone)});
}

ExprPtr startOfRun(Step &step) {
  const ExprPtr now = ir::call("now", {});
  for (const ir::Global &global : step.lowering().compilation.module.globals)
    if (global.assignment.value->function == now->function)
      return ir::ref(global.assignment.field);
  return step.once("start_of_run", now);
}

} // namespace ktrc::frontend
