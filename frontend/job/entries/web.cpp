// HTTP, and Check web service availability.
#include "frontend/db/secrets.h"
#include "frontend/job/entry_settings.h"
#include "frontend/lowering.h"

namespace ktrc::frontend {

static bool mayHoldSecret(const std::string &header) {
  const std::string name = rt::asciiLower(header);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"auth", "cookie", "key", "password", "secret", "token"},
      [&](std::string_view word) { return name.contains(word); });
}

static Settings readHeaders(const Step &entry) {
  Settings headers;
  for (Xml header : entry["headers"].all("header")) {
    const std::string &name = header["header_name"].text(), &value = header["header_value"].text();
    if (value.empty())
      continue;
    if (mayHoldSecret(name) && (soleVariable(value) || !rt::mentionsVariable(value)))
      headers.push({{"name", name},
                    {"secret",
                     secretSetting(entry.lowering().compilation, rt::cat("HEADER_", entry.name(), "_", name), value)}});
    else
      headers.push({{"name", name}, {"value", value}});
  }
  return headers;
}

static void lowerHttp(Step &entry) {
  Compilation &compilation = entry.lowering().compilation;
  Settings settings{{"headers", readHeaders(entry)},
                    {"proxy_host", entry["proxy_host"].text()},
                    {"proxy_port", entry["proxy_port"].text()},
                    {"direct_hosts", entry["non_proxy_hosts"].text()},
                    {"appends", entry["file_appended"].flag()},
                    {"adds_result", entry["addfilenameresult"].flag(true)}};
  if (entry["run_every_row"].flag())
    settings.set("fields", {{"url", entry["url_fieldname"].textOr("URL")},
                            {"upload", entry["upload_fieldname"].textOr("UPLOAD")},
                            {"target", entry["dest_fieldname"].textOr("DESTINATION")}});
  else
    settings.set("url", urlSetting(compilation, entry.name(), entry["url"].text()))
        .set("upload", entry["uploadfilename"].text())
        .set("target", entry["targetfilename"].text());
  if (const std::string &user = entry["username"].text(); !user.empty())
    settings.set("user", user)
        .set("password", secretSetting(compilation, "PASSWORD_" + entry.name(), entry["password"].text()));
  if (entry["date_time_added"].flag())
    settings.set("stamp", stampOf(entry, "_yyyyMMdd_HHmmss", false))
        .set("extension", entry["targetfilename_extension"].textOr(entry["targetfilename_extention"].text()));
  perform(entry, "http_to_file", settings);
}

static void lowerAvailability(Step &entry) {
  perform(entry, "probe_url",
          {{"url", urlSetting(entry.lowering().compilation, entry.name(), entry["url"].text())},
           {"connect_timeout", entry["connectTimeOut"].text()},
           {"silence_timeout", entry["readTimeOut"].text()}});
}

KTRC_ENTRY("HTTP", lowerHttp, ChangesWorld);
KTRC_ENTRY("WEBSERVICE_AVAILABLE", lowerAvailability);

} // namespace ktrc::frontend
