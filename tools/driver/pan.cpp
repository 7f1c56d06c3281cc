#include "tools/driver/pan.h"

#include "tools/driver/installation.h"

#include <algorithm>

namespace ktrc::driver {

/// PDI's scripts hand these to the JVM.
static std::vector<std::string> javaProperties() {
  std::vector<std::string> words;
  for (const char *variable : {"OPT", "PENTAHO_DI_JAVA_OPTIONS"})
    for (std::string_view word : rt::split(std::getenv(variable) ? std::getenv(variable) : "", ' '))
      if (word.starts_with("-D") && word.size() > 2)
        words.emplace_back(word);
  return words;
}

/// A file repository has no users, the log has no buffer, and the compiler has already made safe mode's checks.
static bool takeNeedless(rt::Arguments &arguments) {
  constexpr std::string_view options[] = {"user", "pass", "trustuser", "maxloglines", "maxlogtimeout", "initialDir"};
  return std::ranges::any_of(options,
                             [&](std::string_view name) { return arguments.takePanOption(name).has_value(); }) ||
         arguments.takePanFlag("safemode").has_value() || arguments.takeFlag("");
}

static void refuseUnsupported(rt::Arguments &arguments) {
  for (std::string_view name : {"listdir", "listtrans", "listjobs", "listrep", "exprep", "export", "jarfile", "zip",
                                "uuid", "stepname", "copynum", "metrics", "custom"})
    if (arguments.takePanFlag(name).has_value())
      throw rt::Error("the option -", name, " is not supported");
}

void PanCommand::takeOwn(rt::Arguments &arguments) {
  for (auto [option, text] :
       {std::pair("file", &file), {"rep", &repository}, {"dir", &folder}, {"trans", &name}, {"job", &name}})
    if (const std::optional<std::string> value = arguments.takePanOption(option))
      return void(*text = *value);
  refuseUnsupported(arguments);
  if (const std::optional<bool> flag = arguments.takePanFlag("norep"))
    ignoresRepository = *flag;
  else if (!takeNeedless(arguments))
    positional.push_back(arguments.take(""));
}

PanCommand::PanCommand(rt::Arguments &arguments)
    : command(arguments, [&] { return takeOwn(arguments), true; }, CommandLine::WithoutFile) {
  if (file.empty() && !needsRepository() && !command.options.showsVersion)
    throw UsageError("give -file, or -rep with -trans or -job");
}

void PanCommand::run() const {
  std::vector<std::string> words = {"run", file.starts_with('-') ? "./" + file : file, "-level=Basic"};
  for (const std::vector<std::string> &more : {javaProperties(), command.runArguments, {"--"}, positional})
    words.insert(words.end(), more.begin(), more.end());
  become(launcherPath(), words);
}

} // namespace ktrc::driver
