// Texts in the user's language.
#pragma once

#include "frontend/plugins/catalogue.h"

namespace ktrc::frontend::plugins {

class Messages {
public:
  /// The language that .kettle/.languageChoice selects, or else that of the environment; then its failover; then
  /// English.
  explicit Messages(const rt::Inputs &inputs);
  static Messages english() { return {}; }

  std::string of(const Plugin &plugin, const LocalText &text);
  /// One of ktrc's own, from messages/ beside this file.
  std::optional<std::string> builtIn(std::string_view key);
  /// The keys of those that start with `prefix`, without it.
  std::vector<std::string> builtInKeys(std::string_view prefix);

private:
  Messages() = default;
  const rt::NameValues &bundle(const std::string &path);
  std::optional<std::string> find(const std::vector<std::string> &folders, std::string_view key);

  std::vector<std::string> locales_ = {"en_US", "en", ""};
  std::map<std::string, rt::NameValues> bundles_;
};

} // namespace ktrc::frontend::plugins
