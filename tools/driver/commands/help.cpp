// `ktrc help`: the help texts, the manual page and the shell's completion, all from the table of commands.
#include "tools/driver/commands.h"
#include "tools/driver/inspect/text.h"

#include <algorithm>

namespace ktrc::driver {
namespace {

using rt::cat;

constexpr std::string_view purpose = "compiles Pentaho Data Integration (Kettle) files to native executables";

struct Option {
  std::string_view form, meaning;
};
constexpr Option commonOptions[] = {
    {"-param:NAME=VALUE", "set a named parameter"},
    {"-DNAME=VALUE", "set a variable"},
    {"--map-path FROM=TO", "read and write in the folder TO where a file says FROM, such as C:\\etl"},
    {"--plugin-path FOLDER", "look for plugins there first, when compiling"},
    {"--rules FILE", "apply these import rules, when compiling"},
};
constexpr Option exitCodes[] = {
    {"0", "success"},
    {"1", "a step failed while rows were flowing"},
    {"2", "an unexpected error"},
    {"3", "the transformation could not be prepared"},
    {"7", "the file could not be loaded"},
    {"8", "a step or an option is not supported"},
    {"9", "a mistake on the command line"},
};

std::vector<std::string_view> examplesOf(const Command &command) {
  return command.examples.empty() ? std::vector<std::string_view>() : rt::split(command.examples, '\n');
}

std::string usageOf(const Command &command) {
  return cat("ktrc ", command.name, command.synopsis.empty() ? "" : " ", command.synopsis);
}

std::string describeCommonOptions() {
  Table table;
  for (const auto &[form, meaning] : commonOptions)
    table.body.push_back({"", std::string(form), std::string(meaning)});
  return table.render();
}

std::string overview() {
  Table table;
  for (const auto &[name, command] : commands())
    table.body.push_back({"", name, std::string(command.summary)});
  return cat("ktrc ", purpose, ".\n\nUsage: ktrc COMMAND ...\n\n", table.render(),
             "\nEach command that reads a file also takes:\n", describeCommonOptions(),
             "\n`ktrc COMMAND --help` gives its options, with examples. A FILE of - is standard input.\n");
}

std::string helpOf(const Command &command) {
  std::string text = cat("Usage: ", usageOf(command), "\n  ", command.summary, "\n");
  if (command.synopsis.contains("FILE") || command.synopsis.contains("PATH"))
    text += "\nIt also takes:\n" + describeCommonOptions();
  text += command.examples.empty() ? "" : "\nExamples:\n";
  for (std::string_view example : examplesOf(command))
    text += cat("  ", example, "\n");
  return text;
}

std::string roff(std::string_view text) {
  std::string line = text.starts_with('.') ? "\\&" : "";
  for (char c : text)
    line += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\'' ? "\\(aq" : std::string(1, c);
  return line + "\n";
}

std::string manualPage() {
  const auto item = [](std::string_view term, std::string_view meaning) {
    return cat(".TP\n.B ", roff(term), roff(meaning));
  };
  std::string page = cat(".TH KTRC 1\n.nh\n.ad l\n.SH NAME\nktrc \\- ", purpose,
                         "\n.SH SYNOPSIS\n.B ktrc\n.IR COMMAND \" ...\"\n.SH COMMANDS\n");
  for (const auto &[name, command] : commands()) {
    page += item(usageOf(command), command.summary);
    if (command.examples.empty())
      continue;
    page += ".IP\n.EX\n";
    for (std::string_view example : examplesOf(command))
      page += roff(example);
    page += ".EE\n";
  }
  page += ".SH OPTIONS\nEach command that reads a file takes these, and an executable takes the first three.\n";
  for (const auto &[form, meaning] : commonOptions)
    page += item(form, meaning);
  page += ".SH EXIT STATUS\n";
  for (const auto &[code, meaning] : exitCodes)
    page += item(code, meaning);
  return cat(page, ".SH FILES\n", item("$KETTLE_HOME/.kettle/kettle.properties", "the values of variables"),
             item("$XDG_CACHE_HOME/ktrc", "the executables that ktrc run keeps"));
}

/// The cases for one command. In a synopsis an option starts with a dash, and `a|b` lists the words that may follow.
std::string completionOf(const Command &command) {
  std::string cases, options = "--help --map-path --plugin-path --rules", previous(command.name),
                     synopsis(command.synopsis);
  std::erase_if(synopsis, [](char c) { return c == '[' || c == ']' || c == '.'; });
  for (std::string_view piece : rt::split(synopsis, ' ')) {
    std::string word(piece);
    std::ranges::replace(word, '|', ' ');
    if (word.starts_with('-'))
      options += " " + word;
    else if (word != piece && word == rt::asciiLower(word))
      cases += cat("    '", command.name, " ", previous, " '*) words='", word, "' ;;\n");
    previous = piece;
  }
  return cat(cases, "    '", command.name, " '*' -'*) words='", options, "' ;;\n");
}

std::string bashCompletion() {
  std::string names, cases;
  for (const auto &[name, command] : commands()) {
    names += name + " ";
    cases += completionOf(command);
  }
  return cat("# bash completion for ktrc. Where it offers nothing, bash completes file names.\n"
             "_ktrc() {\n  local words=\n  case \"${COMP_WORDS[1]} $3 $2\" in\n",
             cases, "  esac\n  if ((COMP_CWORD == 1)) || [[ $3 == help && $2 != -* ]]; then words='", names,
             "--help --version'; fi\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
             "complete -o default -F _ktrc ktrc\n");
}

int help(rt::Arguments &arguments) {
  if (arguments.takeFlag("--man"))
    printOut(manualPage());
  else if (arguments.takeFlag("--bash"))
    printOut(bashCompletion());
  else
    printHelp(arguments.empty() ? "" : arguments.take(""));
  return rt::Success;
}

[[maybe_unused]] const bool registered =
    registerCommand({"help", help, "[COMMAND] [--man] [--bash]",
                     "explain a command, or print the manual page or the completion for bash",
                     "ktrc help graph\n"
                     "ktrc help --man | man -l -\n"
                     "source <(ktrc help --bash)"});

// The launcher runs it, so the compiler is only asked to explain it.
[[maybe_unused]] const bool benchIsRegistered =
    registerCommand({"bench", nullptr, "FILE [--runs N] [--warmup N] [--against COMMAND] [--json] [--allow-changes]",
                     "time repeated runs, and show where the rows and the time go",
                     "ktrc bench orders.ktr --runs 5\n"
                     "ktrc bench orders.ktr --against '/opt/pdi/pan.sh -file=orders.ktr'"});

} // namespace

int printHelp(const std::string &name) {
  printOut(name.empty() ? overview() : helpOf(findCommand(name)));
  return rt::Success;
}

} // namespace ktrc::driver
