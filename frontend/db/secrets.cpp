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

void withholdStoredPasswords(Compilation &compilation, const std::vector<Xml> &files) {
  std::vector<std::string> variables = compilation.secretVariables;
  for (Xml file : files)
    collectPasswordVariables(file, variables);
  for (std::set<std::string> done; !variables.empty();) {
    const std::string name = variables.back();
    variables.pop_back();
    if (!done.insert(name).second)
      continue;
    for (const ir::ScopePtr &scope : compilation.module.scopes) {
      rt::Settings definitions = scope->settings["define"], definition = definitions[name];
      for (std::string_view key : {"value", "passed"}) {
        const std::string text = definition[key].text();
        if (const std::optional<std::string> source = soleVariable(text))
          variables.push_back(*source);
        else if (!text.empty())
          definition.set(key, rt::cat("${", handOver(compilation, "PASSWORD_" + name, text), "}"));
      }
      // The origins share the scope, so it is changed in place.
      std::const_pointer_cast<ir::Scope>(scope)->settings.set("define", definitions.set(name, definition));
    }
  }
}

} // namespace ktrc::frontend
