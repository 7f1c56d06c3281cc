// How steps add files to the result of their transformation.
#pragma once

#include "runtime/base/settings.h"

namespace ktrc::rt {

class Site;

struct ResultFileType {
  /// A row has the label.
  std::string_view code, label;
};

inline constexpr ResultFileType resultFileTypes[] = {
    {"GENERAL", "General"}, {"LOG", "Log"}, {"ERRORLINE", "Error line"}, {"ERROR", "Error"}, {"WARNING", "Warning"}};

/// The name is a path or a URL. Any thread may call it.
void addResultFile(const Site &site, std::string_view name, std::string_view type, std::string_view comment);

/// Only a program whose settings ask for it links it.
extern "C" [[gnu::weak]] void ktrc_add_result_file(const Site &site, std::string_view name, std::string_view comment);

/// Adds the file if the operator's settings have `to_result`.
inline void offerResultFile(const Settings &settings, const Site &site, std::string_view name) {
  if (!settings["to_result"].isMissing())
    ktrc_add_result_file(site, name, settings["to_result"]["comment"].text());
}

} // namespace ktrc::rt
