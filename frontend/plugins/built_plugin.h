// From the id that a file names to a plugin that is compiled and ready.
#pragma once

#include "frontend/compilation.h"
#include "frontend/plugins/catalogue.h"

namespace ktrc::frontend::plugins {

using rt::Settings;

/// Warns at `where` of each plugin that has the id of something built in, which wins.
void warnIfHidden(Compilation &compilation, Kind kind, std::string_view id, Xml where);

class BuiltPlugin {
public:
  /// Compiles the plugin, unless the cache has it, and says where it came from. If there is none the error, at `where`,
  /// is "WHAT 'ID' is not supported".
  BuiltPlugin(Compilation &compilation, Kind kind, std::string_view id, Xml where, std::string_view what);

  const Plugin &plugin() const { return plugin_; }
  /// What tools/plugin says of its class.
  const Settings &operator[](std::string_view key) const { return description_[key]; }
  /// The name of its scalar function, and the start of the names of any others.
  const std::string &function() const { return function_; }

  /// For a SettingReader in the executable: the children of `parent` that the class has members for, with their
  /// variables unexpanded and their passwords withheld.
  Settings settingsAtRun(Xml parent) const;
  /// Warns of each child of `parent` that is neither a setting nor one of `others`.
  void warnOfUnknownTags(Xml parent, std::initializer_list<std::string_view> others) const;

  /// For a kind that runs while ktrc compiles: runs it, with the settings that `tagOf` finds.
  Settings ask(Settings question, const std::function<Xml(const std::string &name)> &tagOf) const;

private:
  std::optional<Settings> cached(const std::string &manifest) const;
  Settings build() const;
  [[noreturn]] void fail(std::string_view what, const std::string &messages) const;

  Compilation &compilation_;
  Xml where_;
  const Plugin &plugin_;
  std::string function_;
  Settings description_;
};

} // namespace ktrc::frontend::plugins
