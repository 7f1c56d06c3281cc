#include "frontend/plugins/hooks.h"

#include "frontend/plugins/built_plugin.h"
#include "runtime/base/kettle_home.h"

namespace ktrc::frontend::plugins {

void addLifecyclePlugins(Compilation &compilation) {
  for (const std::string &id : rt::homeList(compilation.inputs, "KTRC_LIFECYCLE"))
    const BuiltPlugin linked(compilation, Kind::Lifecycle, id, {}, "the Lifecycle plugin");
}

std::string pluginUrl(Compilation &compilation, Xml connection, Xml where) {
  const std::string &type = connection["type"].text();
  const BuiltPlugin plugin(compilation, Kind::Database, type, where, "a database of type");
  const auto tagOf = [&](const std::string &name) {
    // The URL is compiled in, so the password goes its own way.
    if (rt::asciiLower(name).find("password") != name.npos)
      where.fail(rt::cat("the plugin ", rt::quote(type), " cannot have the setting ", rt::quote(name),
                         "; ktrc gives the connection's password to the driver itself"));
    return connection[name] ? connection[name] : connectionAttribute(connection, name);
  };
  const std::string url = plugin.ask({}, tagOf).texts().at(0);
  if (!url.starts_with("jdbc:"))
    where.fail(rt::cat("the URL from the plugin ", rt::quote(type), " does not start with jdbc:"));
  return url;
}

Xml connectionAttribute(Xml connection, std::string_view code) {
  for (Xml attribute : connection["attributes"].all("attribute"))
    if (attribute["code"].is(code))
      return attribute["attribute"];
  return {};
}

} // namespace ktrc::frontend::plugins
