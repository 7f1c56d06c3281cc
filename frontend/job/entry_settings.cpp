#include "frontend/job/entry_settings.h"

#include "frontend/values/dates.h"

namespace ktrc::frontend {

void failWhenReached(Step &entry, std::string_view message) {
  judge(entry, entry.repeat(1), ir::call("fail", {ir::string(message)}));
}

Settings readArguments(const Step &entry) {
  Settings arguments;
  for (Xml argument; !(argument = entry[rt::cat("argument", arguments.items().size())]).text().empty();)
    arguments.push(argument.text());
  return arguments;
}

Settings readItems(const Step &entry, std::initializer_list<std::string_view> tags) {
  Settings items;
  for (Xml field : entry["fields"].all("field")) {
    std::vector<std::string> texts;
    for (const std::string_view tag : tags)
      texts.push_back(field[tag].text());
    items.push(texts);
  }
  return items;
}

Settings oneItem(const std::vector<std::string> &texts) { return Settings::list().push(texts); }

Settings withSuccessCondition(const Step &entry, std::string_view limitTag, Settings settings) {
  const Xml condition = entry["success_condition"];
  return settings.set("limit", entry[limitTag].text())
      .set("success_if", condition.is("success_when_at_least")    ? "enough_done"
                         : condition.is("success_if_errors_less") ? "few_errors"
                                                                  : "no_errors");
}

bool countsFailure(const Step &entry) {
  return entry.bindSwitch("KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES");
}

Settings readThreshold(const Step &entry, Xml test) {
  return {{"is", rt::asciiLower(test.text())},
          {"value", entry["comparevalue"].text()},
          {"least", entry["minvalue"].text()},
          {"most", entry["maxvalue"].text()}};
}

std::string stampMask(Xml usesCustom, Xml custom, Xml addsDate, Xml addsTime) {
  if (usesCustom.flag() && !custom.text().empty())
    return custom.text();
  return rt::cat(addsDate.flag() ? "_yyyyMMdd" : "", addsTime.flag() ? "_HHmmssSSS" : "");
}

Settings stampOf(const Step &entry, const std::string &mask, bool beforeExtension) {
  if (mask.empty())
    return {};
  return {{"format", dateFormatSettings(entry, Type::Date, {.mask = mask})}, {"before_extension", beforeExtension}};
}

} // namespace ktrc::frontend
