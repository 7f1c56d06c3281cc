// `ktrc steps` and `ktrc plugins`: what is built in, and what the plugin folders add.
#include "frontend/plugins/listing.h"
#include "tools/driver/commands.h"

#include <algorithm>
#include <cstdio>

namespace ktrc::driver {
namespace {

using namespace frontend::plugins;
using rt::cat;

void printLine(std::vector<std::string> cells) {
  for (std::string &cell : cells)
    std::ranges::replace_if(cell, [](unsigned char c) { return c < ' '; }, ' ');
  std::puts(rt::join(cells, "\t").c_str());
}

void print(const Listed &listed, bool showsKind, bool asJson) {
  if (asJson) {
    std::puts(rt::Settings{{"kind", kindName(listed.kind)},
                           {"id", listed.id},
                           {"category", listed.category},
                           {"name", listed.name},
                           {"tooltip", listed.tooltip},
                           {"origin", listed.origin},
                           {"icon", listed.icon},
                           {"error_help", listed.errorHelp}}
                  .json()
                  .c_str());
    return;
  }
  std::vector<std::string> cells = {listed.id, listed.category, listed.name, listed.tooltip, listed.origin};
  if (showsKind)
    cells.emplace(cells.begin(), kindName(listed.kind));
  printLine(std::move(cells));
}

/// docs/reference.md.
void printReference() {
  Messages english = Messages::english();
  std::vector<Listed> list = listBuiltIn(english);
  std::ranges::stable_sort(list, {}, [](const Listed &each) { return std::tie(each.kind, each.category); });
  std::string text = "# What is built in\n\n`tools/update-reference` writes this page from the compiler's own lists. "
                     "The texts are in\n`frontend/plugins/messages/messages_en.properties`.\n";
  for (auto [kind, heading] : {std::pair(Kind::Step, "Steps"), std::pair(Kind::JobEntry, "Job entries")}) {
    text += cat("\n## ", heading, "\n\n| Category | Type | Name | What it does |\n|---|---|---|---|\n");
    for (const Listed &each : list)
      if (each.kind == kind)
        text += cat("| ", each.category, " | `", each.id, "` | ", each.name, " | ", each.tooltip, " |\n");
  }
  text += "\n## Variables\n\nSet them with `-D` or in `kettle.properties`. ktrc gives no meaning to PDI's other "
          "`KETTLE_*` variables.\n\n| Variable | Default | What it does |\n|---|---|---|\n";
  for (const std::string &name : english.builtInKeys("Variable.")) {
    const std::string entry = *english.builtIn("Variable." + name);
    const size_t bar = entry.find('|');
    text += cat("| `", name, "` | ", entry.substr(0, bar), " | ", entry.substr(bar + 1), " |\n");
  }
  std::fputs(text.c_str(), stdout);
}

int list(rt::Arguments &arguments, bool allKinds) {
  if (allKinds && arguments.left() == 1 && arguments.takeFlag("--reference"))
    return printReference(), rt::Success;
  bool asJson = false;
  const CommandLine command(
      arguments, [&] { return arguments.takeFlag("--json") && (asJson = true); }, CommandLine::WithoutFile);
  const Catalogue &catalogue = Catalogue::of(command.options.inputs);
  Messages messages(command.options.inputs);
  for (const Listed &listed : listAll(catalogue, messages))
    if (allKinds || listed.kind == Kind::Step)
      print(listed, allKinds, asJson);
  std::fflush(stdout);
  int code = rt::Success;
  for (const ir::Diagnostic &problem : problemsOf(catalogue)) {
    std::fputs(problem.render().c_str(), stderr);
    code = problem.severity == ir::Diagnostic::Error ? problem.code : code;
  }
  return code;
}

[[maybe_unused]] const bool registered =
    registerCommand({"steps", [](rt::Arguments &arguments) { return list(arguments, false); }, "[--json]",
                     "list the step types, built in or from plugins", "ktrc steps | cut -f1"}) &&
    registerCommand({"plugins", [](rt::Arguments &arguments) { return list(arguments, true); }, "[--json]",
                     "list the plugins of every kind, and what is built in", "ktrc plugins --plugin-path plugins/"});

} // namespace
} // namespace ktrc::driver
