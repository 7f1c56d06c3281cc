#include "frontend/plugins/rules.h"

#include "frontend/db/secrets.h"
#include "frontend/plugins/built_plugin.h"
#include "frontend/plugins/hooks.h"
#include "frontend/rows.h"
#include "runtime/base/kettle_home.h"
#include "runtime/base/secrets.h"

namespace ktrc::frontend::plugins {
namespace {

using ir::Diagnostic;
using rt::cat;
using rt::quote;

/// One <rule> applied to one file.
struct Check {
  void report(Diagnostic::Severity severity, ir::Position where, std::string_view message) const {
    compilation.report(
        {severity, std::move(where), cat("rule ", quote(rule["id"].text()), ": ", message), rt::CannotLoad});
  }
  void fail(Xml where, std::string_view message) const { report(Diagnostic::Error, where.position(), message); }
  bool isJob() const { return file.tag() == "job"; }
  Xml info() const { return isJob() ? file : file["info"]; }

  Compilation &compilation;
  Xml rule, file;
};

void hasDescription(const Check &check) {
  const Xml description = check.info()["description"];
  const int64_t least = std::max<int64_t>(check.rule["min_length"].integer(0), 1);
  if (std::ranges::count_if(description.text(), [](char byte) { return (byte & 0xC0) != 0x80; }) < least)
    check.fail(description, cat("the ", check.file.tag(), " needs a description of at least ", least, " characters"));
}

void hasNote(const Check &check) {
  if (!check.file["notepads"]["notepad"])
    check.fail(check.file["notepads"], cat("the ", check.file.tag(), " has no note"));
}

void hasNoDisabledHops(const Check &check) {
  for (Xml hop : check.file[check.isJob() ? "hops" : "order"].all("hop"))
    if (!hop["enabled"].flag(true))
      check.fail(hop, cat("the hop from ", quote(hop["from"].text()), " to ", quote(hop["to"].text()), " is disabled"));
}

void hasLogTable(const Check &check) {
  Xml table = check.isJob() ? check.file["job-log-table"] : check.info()["log"]["trans-log-table"];
  // Old files have one table, with no element of its own.
  table = table || check.isJob() ? table : check.info()["log"];
  if (table["connection"].text().empty() || table["table"].text().empty())
    return check.fail(table, cat("the ", check.file.tag(), " has no log table"));
  for (std::string_view part : {"schema", "table", "connection"})
    if (const std::string &wanted = check.rule[cat(part, "_name")].text();
        !wanted.empty() && table[part].text() != wanted)
      check.fail(table[part], cat("the log's ", part, " must be ", quote(wanted)));
}

void hasConnection(const Check &check) {
  const Xml wanted = check.rule["connection"];
  if (!wanted)
    return check.fail(check.rule, "it has no <connection> to compare with");
  const Unrecorded unrecorded(check.compilation);
  const rt::Variables variables(check.compilation.inputs);
  const auto valueIn = [&](Xml connection, std::string_view tag) {
    const std::string &text = connection[tag].text();
    return tag == "password" ? rt::revealed(text, variables)
           : tag == "port"   ? connectionAttribute(connection, "PORT_NUMBER").textOr(text)
                             : text;
  };
  for (Xml connection : check.file.all("connection"))
    for (std::string_view tag : {"database", "server", "port", "username", "password"})
      if (const std::string value = valueIn(wanted, tag); sameName(connection["name"].text(), wanted["name"].text()) &&
                                                          !value.empty() && valueIn(connection, tag) != value)
        check.fail(connection["name"],
                   cat("the ", tag, " of connection ", quote(wanted["name"].text()), " must be ",
                       tag == "password" || tag == "database" ? "the one in the rule" : quote(value)));
}

struct StandardRule {
  /// `root` is the root element of the files that it is for, or empty for all.
  std::string_view id, root;
  void (*apply)(const Check &check);
};
constexpr StandardRule standardRules[] = {{"DatabaseConfiguration", "", hasConnection},
                                          {"JobHasANote", "job", hasNote},
                                          {"JobHasDescription", "job", hasDescription},
                                          {"JobHasJobLogConfigured", "job", hasLogTable},
                                          {"JobHasNoDisabledHops", "job", hasNoDisabledHops},
                                          {"TransformationHasANote", "transformation", hasNote},
                                          {"TransformationHasDescription", "transformation", hasDescription},
                                          {"TransformationHasNoDisabledHops", "transformation", hasNoDisabledHops},
                                          {"TransformationHasTransLogConfigured", "transformation", hasLogTable}};

Settings describeElement(Xml xml) {
  Settings children;
  for (Xml child : xml.children())
    children.push(describeElement(child));
  const ir::Position position = xml.position();
  return {{"tag", xml.tag()},
          {"text", xml.text()},
          {"line", position.line},
          {"column", position.column},
          {"children", std::move(children)}};
}

void applyPlugin(const Check &check) {
  const BuiltPlugin plugin(check.compilation, Kind::Rule, check.rule["id"].text(), check.rule["id"], "the rule");
  plugin.warnOfUnknownTags(check.rule, {"id", "enabled"});
  const Settings findings =
      plugin.ask({{"file", describeElement(check.file)}}, [&](const std::string &name) { return check.rule[name]; });
  for (const Settings &finding : findings.items())
    check.report(finding["error"].flag() ? Diagnostic::Error : Diagnostic::Warning,
                 {check.file.position().file, static_cast<int>(finding["line"].integer()),
                  static_cast<int>(finding["column"].integer())},
                 finding["message"].text());
}

} // namespace

void checkImportRules(Compilation &compilation, Xml file) {
  const std::string path = rt::importRulesFile(compilation.inputs);
  if (path.empty())
    return;
  const XmlDocument rules(path, compilation.read(path));
  if (rules.root().tag() != "rules")
    rules.root().fail(cat("the root element is <", rules.root().tag(), ">, not <rules>"), rt::CannotLoad);
  for (Xml rule : rules.root().all("rule")) {
    if (const Xml enabled = rule["enabled"]; !enabled.flag() && !enabled.is("true") && !enabled.is("yes"))
      continue;
    const auto *standard =
        std::ranges::find_if(standardRules, [&](const auto &each) { return rule["id"].is(each.id); });
    if (standard == std::end(standardRules))
      applyPlugin({compilation, rule, file});
    else if (standard->root.empty() || standard->root == file.tag())
      standard->apply({compilation, rule, file});
  }
}

std::vector<std::string> standardRuleIds() {
  std::vector<std::string> ids;
  for (const StandardRule &rule : standardRules)
    ids.emplace_back(rule.id);
  return ids;
}

} // namespace ktrc::frontend::plugins
