#include "frontend/db/secrets.h"

#include <set>

namespace ktrc::frontend {

static void collectPasswordVariables(Xml element, std::vector<std::string> &variables) {
  if (rt::asciiLower(element.tag()).find("password") != std::string::npos)
    if (const std::optional<std::string> variable = soleVariable(element.text()))
      variables.push_back(*variable);
  for (Xml child : element.children())
    collectPasswordVariables(child, variables);
}

/// Hands over the text under the key, or notes the variable from which it comes.
static void withhold(Compilation &compilation, const std::string &name, rt::Settings &definition,
                     std::string_view key) {
  const std::string text = definition[key].text();
  if (const std::optional<std::string> source = soleVariable(text))
    compilation.secretVariables.push_back(*source);
  else if (!text.empty())
    definition.set(key, rt::cat("${", handOver(compilation, "PASSWORD_" + name, text), "}"));
}

static void withhold(Compilation &compilation, const std::string &name, std::vector<ir::Op> &ops) {
  for (ir::Op &op : ops) {
    withhold(compilation, name, op.body);
    const std::string_view key = op.name == "assign_variables" ? "variables" : "parameters";
    if (op.name != "assign_variables" && op.settings["call"].isMissing())
      continue;
    rt::Settings list;
    for (rt::Settings assignment : op.settings[key].items()) {
      if (assignment["name"].text() == name)
        withhold(compilation, name, assignment, "value");
      list.push(std::move(assignment));
    }
    op.settings.set(key, std::move(list));
  }
}

static void withhold(Compilation &compilation, const std::string &name, ir::Module &module) {
  for (const ir::ScopePtr &scope : module.scopes) {
    rt::Settings definitions = scope->settings["define"], definition = definitions[name];
    for (std::string_view key : {"value", "passed"})
      withhold(compilation, name, definition, key);
    // The origins share the scope, so it is changed in place.
    std::const_pointer_cast<ir::Scope>(scope)->settings.set("define", definitions.set(name, definition));
  }
  withhold(compilation, name, module.ops);
  for (ir::Module &part : module.parts)
    withhold(compilation, name, part);
}

void withholdStoredPasswords(Compilation &compilation, const std::vector<Xml> &files) {
  std::vector<std::string> &variables = compilation.secretVariables;
  for (Xml file : files)
    collectPasswordVariables(file, variables);
  std::set<std::string> done;
  // The list grows meanwhile.
  for (size_t next = 0; next < variables.size();)
    if (const std::string name = variables[next++]; done.insert(name).second)
      withhold(compilation, name, compilation.module);
  variables.assign(done.begin(), done.end());
}

} // namespace ktrc::frontend
