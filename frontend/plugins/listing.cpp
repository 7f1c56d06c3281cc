#include "frontend/plugins/listing.h"

#include "frontend/job/entry.h"
#include "frontend/plugins/rules.h"

#include <algorithm>

namespace ktrc::frontend::plugins {

using rt::cat;

/// The kinds that have no registry are known by their messages alone.
static std::vector<std::string> builtInIds(Kind kind, Messages &messages) {
  return kind == Kind::Step       ? stepTypeIds()
         : kind == Kind::JobEntry ? entryTypeIds()
         : kind == Kind::Rule     ? standardRuleIds()
                                  : messages.builtInKeys(cat(kindName(kind), "."));
}

std::vector<Listed> listBuiltIn(Messages &messages) {
  std::vector<Listed> list;
  for (const std::string_view &name : kindNames) {
    const auto kind = static_cast<Kind>(&name - kindNames);
    for (const std::string &id : builtInIds(kind, messages)) {
      const std::string text = messages.builtIn(cat(name, ".", id)).value_or("");
      std::vector<std::string_view> parts = rt::split(text, '|');
      parts.resize(3);
      list.push_back({kind, id, messages.builtIn(cat("Category.", parts[0])).value_or(std::string(parts[0])),
                      std::string(parts[1]), std::string(parts[2])});
    }
  }
  return list;
}

static auto isBuiltIn(const Plugin &plugin) {
  return [&](const Listed &listed) {
    return listed.kind == plugin.kind && listed.origin == Listed().origin && plugin.hasId(listed.id);
  };
}

std::vector<Listed> listAll(const Catalogue &catalogue, Messages &messages) {
  std::vector<Listed> list = listBuiltIn(messages);
  for (const Plugin &plugin : catalogue.plugins) {
    Listed listed{plugin.kind,
                  rt::join(plugin.ids, ","),
                  messages.of(plugin, plugin.category),
                  messages.of(plugin, plugin.name),
                  messages.of(plugin, plugin.tooltip),
                  cat(plugin.origin(), plugin.sources.empty() ? " (Java only)" : ""),
                  plugin.icon,
                  plugin.errorHelp};
    const auto builtIn = std::ranges::find_if(list, isBuiltIn(plugin));
    if (builtIn == list.end() || !plugin.sources.empty()) {
      list.push_back(std::move(listed));
      continue;
    }
    // A declaration without sources gives other texts to what is built in.
    for (auto text : {&Listed::category, &Listed::name, &Listed::tooltip})
      if (!(listed.*text).empty() && !(listed.*text).starts_with('!'))
        *builtIn.*text = listed.*text;
  }
  std::ranges::stable_sort(list, {}, [](const Listed &each) { return std::pair(each.kind, rt::asciiLower(each.id)); });
  return list;
}

std::vector<ir::Diagnostic> problemsOf(const Catalogue &catalogue) {
  Messages english = Messages::english();
  const std::vector<Listed> builtIn = listBuiltIn(english);
  std::vector<ir::Diagnostic> problems = catalogue.problems;
  for (const Plugin &plugin : catalogue.plugins) {
    if (plugin.sources.empty())
      continue;
    if (const auto hiding = std::ranges::find_if(builtIn, isBuiltIn(plugin)); hiding != builtIn.end())
      problems.push_back(
          {ir::Diagnostic::Warning, plugin.declared, cat(rt::quote(hiding->id), " is built in, so this is not used")});
    for (const std::string &id : plugin.ids)
      if (const Plugin *first = catalogue.compilable(plugin.kind, id).front(); first != &plugin)
        problems.push_back({first->rank == plugin.rank ? ir::Diagnostic::Error : ir::Diagnostic::Warning,
                            plugin.declared,
                            cat("two plugins have the id ", rt::quote(id), ": this one and ", first->origin())});
  }
  return problems;
}

} // namespace ktrc::frontend::plugins
