#include "frontend/plugins/built_plugin.h"

#include "frontend/db/secrets.h"
#include "ir/external_code.h"
#include "runtime/base/caching.h"
#include "runtime/base/files.h"
#include "runtime/base/library_folder.h"
#include "runtime/plugin/exchange.h"
#include "runtime/plugin/glue.h"

namespace ktrc::frontend::plugins {
namespace {

using ir::Diagnostic;
using rt::cat;
using rt::quote;

bool runsWhileCompiling(Kind kind) { return kind == Kind::Database || kind == Kind::Repository || kind == Kind::Rule; }

std::string whyMissing(const Catalogue &catalogue, Kind kind, std::string_view id) {
  if (const std::string origin = catalogue.javaOrigin(kind, id); !origin.empty())
    return cat(": it is a Java plugin (", origin, "), and ktrc needs its source in C++");
  std::vector<std::string> known;
  for (const Plugin &plugin : catalogue.plugins)
    if (plugin.kind == kind)
      known.insert(known.end(), plugin.ids.begin(), plugin.ids.end());
  return ir::suggestion(id, known);
}

const Plugin &choose(Compilation &compilation, Kind kind, std::string_view id, Xml where, std::string_view what) {
  const Catalogue &catalogue = Catalogue::of(compilation.inputs);
  const std::vector<const Plugin *> matches = catalogue.compilable(kind, id);
  if (matches.empty()) {
    for (const Diagnostic &problem : catalogue.problems)
      compilation.report(problem);
    where.fail(cat(what, " ", quote(id), " is not supported", whyMissing(catalogue, kind, id)), rt::StepUnavailable);
  }
  const Plugin &first = *matches.front();
  for (const Plugin *other : std::span(matches).subspan(1)) {
    const std::string both = cat("two plugins have the id ", quote(id), ": ", first.origin(), " and ", other->origin());
    if (other->rank == first.rank)
      where.fail(both);
    compilation.report({Diagnostic::Warning, where.position(), both + "; the first is used"});
  }
  compilation.files.insert(catalogue.searched.begin(), catalogue.searched.end());
  return first;
}

std::string functionName(const Plugin &plugin) {
  std::string name = plugin.kind == Kind::Step ? "plugin_" : cat(rt::asciiLower(kindName(plugin.kind)), "_plugin_");
  for (unsigned char c : plugin.ids[0])
    name += std::isalnum(c) ? std::string(1, c) : cat("_", +c, "x");
  return name;
}

template <class Text>
Settings readSetting(Xml tag, const Settings &type, Text textOf) {
  if (type.text() != "list")
    return textOf(tag.text());
  Settings items;
  for (Xml item : tag.children())
    items.push(textOf(item.text()));
  return items;
}

/// Reads the text now as the executable would, so that the error has a place.
void checkSetting(const std::string &name, const std::string &type, Xml tag) {
  const Settings settings{{name, tag.text()}};
  const auto readAs = [&](auto member) { rt::plugin::SettingReader(settings, nullptr).read(name.c_str(), member); };
  try {
    type == "bool"      ? readAs(false)
    : type == "int"     ? readAs(0)
    : type == "int64_t" ? readAs(int64_t{0})
    : type == "double"  ? readAs(0.0)
                        : void();
  } catch (const rt::Error &error) {
    tag.fail(error.what());
  }
  if (type == "list" && !rt::trimmed(tag.text()).empty())
    tag.fail(cat("the setting ", quote(name), " is a list, so each item needs an element of its own"));
}

} // namespace

void warnIfHidden(Compilation &compilation, Kind kind, std::string_view id, Xml where) {
  for (const Plugin *plugin : Catalogue::of(compilation.inputs).compilable(kind, id))
    compilation.report({Diagnostic::Warning, where.position(),
                        cat(quote(id), " is built in, so the plugin at ", plugin->origin(), " is not used")});
}

BuiltPlugin::BuiltPlugin(Compilation &compilation, Kind kind, std::string_view id, Xml where, std::string_view what)
    : compilation_(compilation), where_(where), plugin_(choose(compilation, kind, id, where, what)),
      function_(functionName(plugin_)), description_(build()) {
  const std::string named = cat("the ", kindName(kind), " plugin ", quote(plugin_.ids[0]));
  compilation.report({Diagnostic::Remark, {}, cat("using ", named, " from ", plugin_.origin())});
  if (const std::string &warnings = description_["warnings"].text(); !warnings.empty())
    compilation.report({Diagnostic::Warning, {}, cat("in ", named, ":\n", warnings)});
  if (runsWhileCompiling(kind))
    return;
  std::vector<std::string> &modules = ir::externalBitcode();
  if (std::string bitcode = rt::readFile(description_["product"].text()); !std::ranges::contains(modules, bitcode))
    modules.push_back(std::move(bitcode));
}

void BuiltPlugin::fail(std::string_view what, const std::string &messages) const {
  where_.fail(cat("the plugin ", quote(plugin_.ids[0]), " ", what, ":\n", messages,
                  plugin_.errorHelp.empty() ? "" : "\nFor help, see " + plugin_.errorHelp));
}

std::optional<Settings> BuiltPlugin::cached(const std::string &manifest) const {
  try {
    Settings description = Settings::parse(rt::readFile(manifest));
    for (const Settings &file : description["files"].items())
      if (rt::digest(compilation_.read(file["path"].text())) != file["digest"].text())
        return std::nullopt;
    return rt::touch(manifest) && rt::touch(description["product"].text()) ? std::optional(description) : std::nullopt;
  } catch (const rt::Error &) {
    // Compiling will mend the cache, or name the file that is missing.
    return std::nullopt;
  }
}

Settings BuiltPlugin::build() const {
  const std::string folder = rt::libraryFolder(), compiler = folder + "/ktrc-plugin-compiler";
  Settings question{{"kind", kindName(plugin_.kind)},
                    {"id", plugin_.ids[0]},
                    {"class", plugin_.className},
                    {"sources", plugin_.sources},
                    {"libraries", plugin_.libraries},
                    {"function", function_},
                    {"program", runsWhileCompiling(plugin_.kind)},
                    {"library_folder", folder},
                    {"version", rt::fileVersion(compiler)}};
  const std::string stem = cat(rt::cacheFolder(), "/plugin-", rt::digest(question.print()));
  if (std::optional<Settings> description = cached(stem + ".manifest"))
    return *description;

  for (const std::string &source : plugin_.sources)
    compilation_.read(source);
  rt::createCacheFolder();
  rt::plugin::Reply reply = rt::plugin::ask(compiler, question.set("stem", stem));
  if (!reply.answer)
    fail("does not compile", reply.messages);
  rt::replaceFile(stem + ".manifest", reply.answer->set("warnings", reply.messages).print());
  // This also makes the program depend on the plugin's headers.
  if (!cached(stem + ".manifest"))
    compilation_.isReusable = false;
  return *reply.answer;
}

Settings BuiltPlugin::settingsAtRun(Xml parent) const {
  Settings settings;
  for (const std::string &name : description_["settings"].keys()) {
    const Settings &type = description_["settings"][name];
    const Xml tag = parent[name];
    if (!rt::mentionsVariable(tag.text()) || type.text() == "list")
      checkSetting(name, type.text(), tag);
    const bool isSecret = rt::asciiLower(name).find("password") != name.npos;
    settings.set(name, readSetting(tag, type, [&](const std::string &text) {
                   return isSecret ? secretSetting(compilation_, cat(name, "_", parent["name"].text()), text) : text;
                 }));
  }
  return settings;
}

void BuiltPlugin::warnOfUnknownTags(Xml parent, std::initializer_list<std::string_view> others) const {
  const std::vector<std::string> &settings = description_["settings"].keys();
  for (Xml child : parent.children()) {
    const auto isTag = [&](std::string_view name) { return rt::equalsIgnoringAsciiCase(name, child.tag()); };
    if (std::ranges::none_of(settings, isTag) && std::ranges::none_of(others, isTag))
      compilation_.report({Diagnostic::Warning, child.position(),
                           cat("the plugin ", quote(plugin_.ids[0]), " has no setting ", quote(child.tag()),
                               ir::suggestion(child.tag(), settings))});
  }
}

Settings BuiltPlugin::ask(Settings question, const std::function<Xml(const std::string &)> &tagOf) const {
  Settings settings;
  for (const std::string &name : description_["settings"].keys()) {
    const Settings &type = description_["settings"][name];
    checkSetting(name, type.text(), tagOf(name));
    settings.set(name, readSetting(tagOf(name), type, [](const std::string &text) { return Settings(text); }));
  }
  const rt::plugin::Reply reply = rt::plugin::ask(description_["product"].text(), question.set("settings", settings));
  if (!reply.answer)
    fail("failed", reply.messages);
  if (!reply.messages.empty())
    compilation_.report({Diagnostic::Remark, {}, cat("the plugin ", quote(plugin_.ids[0]), " says: ", reply.messages)});
  return *reply.answer;
}

} // namespace ktrc::frontend::plugins
