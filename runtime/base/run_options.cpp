#include "runtime/base/run_options.h"

#include "runtime/base/path_map.h"

namespace ktrc::rt {

std::string Arguments::take(std::string_view what) {
  if (empty())
    throw Error("missing ", what);
  return std::string(words_[next_++]);
}

bool Arguments::takeFlag(std::string_view name) { return !empty() && peek() == name && ++next_; }

std::optional<std::string> Arguments::takeOption(std::string_view name) {
  if (takeFlag(name))
    return take(cat("the value of ", name));
  if (!empty() && peek().starts_with(cat(name, "=")))
    return take(name).substr(name.size() + 1);
  return std::nullopt;
}

/// What follows the name, if the word is that option of Pan's.
static std::optional<std::string_view> afterPanName(std::string_view word, std::string_view name) {
  if (!(word.starts_with('-') || word.starts_with('/')) || !word.substr(1).starts_with(name))
    return std::nullopt;
  const std::string_view rest = word.substr(1 + name.size());
  return rest.empty() || rest.starts_with('=') || rest.starts_with(':') ? std::optional(rest) : std::nullopt;
}

std::optional<std::string> Arguments::takePanOption(std::string_view name) {
  const std::optional<std::string_view> rest = empty() ? std::nullopt : afterPanName(peek(), name);
  // A slash and a name alone may well be a folder.
  if (!rest || (rest->empty() && peek().starts_with('/')))
    return std::nullopt;
  ++next_;
  return rest->empty() ? take(cat("the value of -", name)) : std::string(rest->substr(1));
}

std::optional<bool> Arguments::takePanFlag(std::string_view name) {
  const std::optional<std::string_view> rest = empty() ? std::nullopt : afterPanName(peek(), name);
  if (!rest)
    return std::nullopt;
  ++next_;
  return rest->empty() || equalsIgnoringAsciiCase(rest->substr(1), "Y") ||
         equalsIgnoringAsciiCase(rest->substr(1), "true");
}

static void assign(NameValues &values, std::string_view assignment) {
  const size_t equals = assignment.find('=');
  values[std::string(assignment.substr(0, equals))] = equals == assignment.npos ? "" : assignment.substr(equals + 1);
}

static size_t parseSize(std::string_view text) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::optional<int64_t> count = toInteger(text.substr(0, digits));
  const std::string unit = asciiLower(text.substr(digits));
  int shift = 0;
  for (std::string_view letter : {"", "k", "m", "g", "t"}) {
    if ((unit == letter || unit == cat(letter, "b") || unit == cat(letter, "ib")) && count && *count > 0 &&
        *count < INT64_MAX >> shift)
      return static_cast<size_t>(*count) << shift;
    shift += 10;
  }
  throw Error("--memory needs a size such as 512M or 4G, not ", quote(text));
}

bool RunOptions::takePositional(Arguments &words) {
  if (words.takeFlag("--"))
    while (!words.empty())
      arguments.push_back(words.take(""));
  else if (!words.peek().starts_with('-'))
    arguments.push_back(words.take(""));
  else
    return false;
  return true;
}

bool RunOptions::takeFrom(Arguments &arguments) {
  constexpr int mostThreads = 1024;
  const std::string_view word = arguments.peek();
  if (const auto parameter = arguments.takePanOption("param")) {
    if (parameter->find('=') == parameter->npos)
      throw Error("expected -param:NAME=VALUE, not ", quote(word));
    assign(inputs.parameters, *parameter);
  } else if (const auto level = arguments.takePanOption("level")) {
    logLevel = *level;
  } else if (auto path = arguments.takePanOption("logfile"); path || (path = arguments.takePanOption("log"))) {
    logFile = *path;
  } else if (const auto lists = arguments.takePanFlag("listparam")) {
    listsParameters = *lists;
  } else if (const auto shows = arguments.takePanFlag("version")) {
    showsVersion = *shows;
  } else if (word.starts_with("-D") && word.size() > 2) {
    assign(inputs.properties, arguments.take("").substr(2));
  } else if (const auto count = arguments.takeOption("--threads")) {
    const int64_t number = toInteger(*count).value_or(0);
    if (number < 1 || number > mostThreads)
      throw Error("--threads needs a number from 1 to ", mostThreads, ", not ", quote(*count));
    threads = static_cast<int>(number);
  } else if (const auto size = arguments.takeOption("--memory")) {
    memory = parseSize(*size);
  } else if (const auto rule = arguments.takeOption("--map-path")) {
    addPathRule(*rule);
  } else if (const auto folder = arguments.takeOption("--scratch")) {
    scratch = *folder;
  } else if (const auto file = arguments.takeOption("--profile")) {
    profile = *file;
  } else if (arguments.takeFlag("--tap")) {
    const std::string step = arguments.take("the step to tap");
    taps[step] = arguments.take("the file of the tap");
  } else {
    return false;
  }
  return true;
}

} // namespace ktrc::rt
