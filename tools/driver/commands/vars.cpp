// `ktrc vars`: the variables of a file and of all that it calls.
#include "runtime/base/files.h"
#include "runtime/base/properties.h"
#include "tools/driver/commands.h"
#include "tools/driver/inspect/survey.h"
#include "tools/driver/inspect/text.h"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace ktrc::driver {
namespace {

using frontend::Xml;
using rt::cat;

struct Value {
  std::string text, source;
};

struct Variable {
  /// What the files themselves give it.
  std::optional<Value> parameterDefault;
  std::vector<Value> assignments;
  std::vector<std::string> uses;
  bool isSecret = false;
};

bool mentionsAny(std::string_view text, std::initializer_list<std::string_view> words) {
  const std::string lower = rt::asciiLower(text);
  return std::ranges::any_of(words, [&](std::string_view word) { return lower.contains(word); });
}

/// For the name of a variable, a tag or a header.
bool suggestsSecret(std::string_view name) {
  return mentionsAny(cat(name, "_"),
                     {"passw", "pass_", "passphrase", "pwd", "_pw_", "secret", "token", "credential", "authoriz",
                      "auth_", "apikey", "api_key", "api-key", "accesskey", "_key_", ".key_"});
}

bool looksSecret(std::string_view value) {
  return value.starts_with("Encrypted ") || mentionsAny(value, {"password", "pwd=", "token=", "key=", "bearer "}) ||
         (value.contains('@') && value.find(':') < value.find('@'));
}

std::vector<std::string> namesIn(std::string_view text) {
  std::vector<std::string> names;
  for (auto [open, close] : {std::pair("${", "}"), std::pair("%%", "%%")})
    for (size_t begin, end = 0;
         (begin = text.find(open, end)) != text.npos && (end = text.find(close, begin + 2)) != text.npos;) {
      const std::string_view name = text.substr(begin + 2, end - begin - 2);
      if (!name.empty() && name.find_first_of("\n'\"") == name.npos)
        names.emplace_back(name);
      end += std::string_view(close).size();
    }
  return names;
}

class VariableTable {
public:
  VariableTable(const CommandLine &command, const frontend::Compilation &compilation)
      : command_(command), compilation_(compilation) {
    for (const auto &[path, bytes] : compilation.files)
      try {
        const frontend::XmlDocument document(path, bytes);
        scanFile(document.root(), path == command.file);
      } catch (const ir::CompileError &) { // NOLINT(bugprone-empty-catch): a snapshot of columns is not XML.
      }
    for (const std::string &name : compilation.boundNames)
      if (command.options.inputs.property(name))
        variables_[name];
    for (const std::string &name : compilation.secretVariables)
      if (!name.empty())
        variables_[name].isSecret = true;
    followValues();
  }

  std::string render() const {
    constexpr size_t widestValue = 60;
    Table table{.head = {{"Name", "Value", "Source", "Read", "Used by"}}};
    for (const auto &[name, variable] : variables_) {
      const std::vector<Value> values = valuesOf(name);
      for (size_t line = 0; line < std::max(values.size(), variable.uses.size()); ++line) {
        const Value value = line < values.size() ? values[line] : Value();
        table.body.push_back({line ? "" : name, printable(shown(variable, value), widestValue), value.source,
                              line            ? ""
                              : isBound(name) ? "when compiling"
                                              : "when running",
                              line < variable.uses.size() ? variable.uses[line] : ""});
      }
    }
    return variables_.empty() ? "no variable is used\n" : table.render();
  }

  std::string renderJson() const {
    std::string text;
    for (const auto &[name, variable] : variables_) {
      const Value value = valuesOf(name).front();
      text +=
          cat("{\"name\": ", rt::Settings(name).json(), ", \"value\": ", rt::Settings(shown(variable, value)).json(),
              ", \"source\": ", rt::Settings(value.source).json(), ", \"bound\": ", rt::Settings(isBound(name)).json(),
              ", \"uses\": ", rt::Settings(variable.uses).json(), "}\n");
    }
    return text;
  }

private:
  void scanFile(Xml root, bool isTop) {
    const std::string file = rt::baseName(root.position().file);
    for (Xml parameter : (root["info"] ? root["info"] : root)["parameters"].all("parameter")) {
      Variable &variable = variables_[parameter["name"].text()];
      const Value value{parameter["default_value"].text(), isTop ? "default" : "default in " + file};
      isTop ? void(variable.parameterDefault = value) : variable.assignments.push_back(value);
    }
    std::vector<Xml> parts = root.children();
    for (std::string_view group : {"steps", "entries"})
      for (Xml part : root[group].children())
        parts.push_back(part);
    for (Xml part : parts)
      if (const std::string &tag = part.tag(); tag == "step" || tag == "entry" || tag == "connection")
        scanPart(part, cat(tag, " ", rt::quote(part["name"].text())));
  }

  void scanPart(Xml part, const std::string &label) {
    forEachText(part, [&](Xml element, Xml parent) {
      const ir::Position at = element.position();
      const bool holdsSecret = suggestsSecret(element.tag()) || suggestsSecret(parent["name"].text()) ||
                               suggestsSecret(parent["code"].text()) || looksSecret(element.text());
      for (const std::string &name : namesIn(element.text())) {
        Variable &variable = variables_[name];
        variable.isSecret |= holdsSecret;
        if (std::ranges::none_of(variable.uses, [&](const std::string &use) {
              return use.ends_with(label) && use.starts_with(rt::baseName(at.file));
            }))
          variable.uses.push_back(cat(rt::baseName(at.file), ":", at.line, ": ", label));
      }
      if (element.tag() == "variable_name" && (part["type"].is("SetVariable") || part["type"].is("SET_VARIABLES")))
        variables_[element.text()].assignments.push_back({parent["variable_value"].text(), "set by " + label});
      else if (element.tag() == "variable" && parent.tag() == "variablemapping")
        variables_[element.text()].assignments.push_back({parent["input"].text(), "passed by " + label});
      else if (element.tag() == "name" && parent.tag() == "parameter" && part.tag() == "entry")
        variables_[element.text()].assignments.push_back({parent["value"].text(), "passed by " + label});
    });
  }

  /// A value may use other variables, and those of a secret are secret too.
  void followValues() {
    for (bool changed = true; std::exchange(changed, false);)
      for (auto &[name, variable] : variables_) {
        for (const Value &value : valuesOf(name)) {
          changed |= (suggestsSecret(name) || looksSecret(value.text)) && !std::exchange(variable.isSecret, true);
          for (const std::string &other : namesIn(value.text)) {
            Variable &used = variables_[other];
            changed |= variable.isSecret && !std::exchange(used.isSecret, true);
            if (const std::string use = "the value of " + name; !std::ranges::contains(used.uses, use)) {
              used.uses.push_back(use);
              changed = true;
            }
          }
        }
      }
  }

  bool isOnCommandLine(const std::string &name) const {
    return std::ranges::any_of(command_.runArguments,
                               [&](const std::string &word) { return (word + "=").starts_with(cat("-D", name, "=")); });
  }

  bool isInKettleProperties(const std::string &name) const {
    const rt::Inputs &inputs = command_.options.inputs;
    const std::string home = inputs.property("KETTLE_HOME").value_or(*inputs.property("user.home"));
    const auto entries = rt::parseProperties(rt::readFileIfExists(home + "/.kettle/kettle.properties").value_or(""));
    return std::ranges::contains(entries, std::pair(name, *inputs.property(name)));
  }

  std::optional<Value> valueAtStart(const std::string &name) const {
    const rt::Inputs &inputs = command_.options.inputs;
    if (const std::optional<Value> &fallback = variables_.at(name).parameterDefault) {
      const std::string given = inputs.parameter(name).value_or("");
      return given.empty() ? *fallback : Value{given, "-param"};
    }
    if (isOnCommandLine(name))
      return Value{*inputs.property(name), "-D"};
    if (name.starts_with("Internal.") && !compilation_.module.scopes.empty())
      return Value{rt::Variables(inputs, nullptr, compilation_.module.scopes.front()->settings).get(name).value_or(""),
                   "built in"};
    if (const std::optional<std::string> text = inputs.property(name))
      return Value{*text, isInKettleProperties(name) ? "kettle.properties" : "built in"};
    return std::nullopt;
  }

  /// At least one: the value at the start, then those that steps and called files give.
  std::vector<Value> valuesOf(const std::string &name) const {
    std::vector<Value> values = variables_.at(name).assignments;
    if (const std::optional<Value> first = valueAtStart(name); first || values.empty())
      values.insert(values.begin(), first.value_or(Value{"", "undefined"}));
    return values;
  }

  bool isBound(const std::string &name) const { return std::ranges::contains(compilation_.boundNames, name); }
  static std::string shown(const Variable &variable, const Value &value) {
    return variable.isSecret && !value.text.empty() ? "********" : value.text;
  }

  const CommandLine &command_;
  const frontend::Compilation &compilation_;
  std::map<std::string, Variable> variables_;
};

int vars(rt::Arguments &arguments) {
  bool json = false;
  const CommandLine command(arguments, [&] { return takeFlag(arguments, "--json", json); });
  const Survey survey(command.file, command.options.inputs);
  survey.requireLoaded();
  const VariableTable table(command, survey.compilation);
  printOut(json ? table.renderJson() : table.render());
  if (survey.compilation.failed())
    std::fputs("ktrc: warning: a called file or a binding may be missing here, as ktrc check does not find "
               "this file ready\n",
               stderr);
  return rt::Success;
}

[[maybe_unused]] const bool registered =
    registerCommand({"vars", vars, "FILE [--json]", "list its variables, with their values, sources and uses",
                     "ktrc vars orders.ktr -param:DAY=2024-05-01"});

} // namespace
} // namespace ktrc::driver
