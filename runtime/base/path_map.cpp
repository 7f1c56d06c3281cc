#include "runtime/base/path_map.h"

#include "runtime/base/files.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

namespace ktrc::rt {
namespace {

struct Rule {
  std::string given, from, to;
  bool ignoresCase;
};

/// The rules, one on each line. Through it they reach a job's guests, which each have a runtime, and their compiler.
constexpr char rulesVariable[] = "KTRC_PATH_MAP";

/// Where the drive's letter is, in `C:/x` or in `/C:/x` as a URL has it.
std::optional<size_t> findDrive(std::string_view path) {
  const size_t at = std::min(path.find_first_not_of('/'), path.size());
  const std::string_view start = path.substr(at, 3);
  const bool isDrive = (start.substr(!start.empty()) == ":" || start.substr(!start.empty()) == ":/") &&
                       (start[0] | 32) >= 'a' && (start[0] | 32) <= 'z';
  return isDrive ? std::optional(at) : std::nullopt;
}

/// With one slash before each part, a drive included, and one at the end.
std::string comparable(std::string_view path) {
  const std::string clean = absolutePath(findDrive(path) ? cat("/", path) : path);
  return clean == "/" ? clean : clean + "/";
}

bool covers(const Rule &rule, std::string_view path) {
  return rule.ignoresCase ? equalsIgnoringAsciiCase(path.substr(0, rule.from.size()), rule.from)
                          : path.starts_with(rule.from);
}

std::string percentDecoded(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16).ptr == &text[i + 1] + 2;
    result += escape ? static_cast<char>(byte) : text[i];
    i += escape ? 2 : 0;
  }
  return result;
}

} // namespace

std::string plainPath(std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  if (!equalsIgnoringAsciiCase(name.substr(0, 5), "file:"))
    return path;
  path = percentDecoded(std::string_view(path).substr(5));
  while (path.starts_with("//"))
    path.erase(0, 1);
  return path;
}

UnmappedPath::UnmappedPath(std::string_view name, std::string root)
    : MissingInput("the path ", quote(name), " starts with a Windows ", root.ends_with(':') ? "drive letter" : "share",
                   ", which this machine does not have; say where it is with --map-path '", root, "=FOLDER'"),
      root(std::move(root)) {}

/// Keeps the longest first.
static void addTo(std::vector<Rule> &rules, std::string_view given) {
  const size_t equals = given.find('=');
  std::string from(given.substr(0, equals));
  std::ranges::replace(from, '\\', '/');
  if (equals == given.npos || given.contains('\n') || equals + 1 == given.size() ||
      !(from.starts_with('/') || findDrive(from)))
    throw Error("--map-path needs an absolute folder and its place here, such as 'C:\\etl=/srv/etl', not ",
                quote(given));
  const std::string to = comparable(given.substr(equals + 1));
  const Rule rule{cat(given.substr(0, equals + 1), to), comparable(from), to,
                  from.starts_with("//") || findDrive(from)};
  std::erase_if(rules, [&](const Rule &other) { return other.from == rule.from; });
  rules.insert(std::ranges::find_if(rules, [&](const Rule &other) { return other.from.size() < rule.from.size(); }),
               rule);
  // A path passes through localPath more than once on its way to a reader.
  for (const Rule &first : rules)
    for (const Rule &second : rules)
      if (!second.ignoresCase && (first.to.starts_with(second.from) || second.from.starts_with(first.to)))
        throw Error("--map-path: the target of ", quote(first.given), " overlaps the folder that ", quote(second.given),
                    " maps");
}

static std::vector<Rule> &rules() {
  static std::vector<Rule> all = [] {
    std::vector<Rule> inherited;
    const char *lines = std::getenv(rulesVariable);
    for (std::string_view line : split(lines ? lines : "", '\n'))
      if (!line.empty())
        addTo(inherited, line);
    return inherited;
  }();
  return all;
}

void addPathRule(std::string_view rule) {
  addTo(rules(), rule);
  setenv(rulesVariable, join(pathRules(), "\n").c_str(), true);
}

std::vector<std::string> pathRules() {
  std::vector<std::string> texts;
  for (const Rule &rule : rules())
    texts.push_back(rule.given);
  return texts;
}

std::string mappedPath(std::string path, std::string_view name) {
  const std::optional<size_t> drive = findDrive(path);
  const bool isShare = name.starts_with("\\\\") && !drive;
  if (!rules().empty() && !path.empty()) {
    const std::string whole = comparable(path);
    const bool isRemote = drive || path.starts_with("//") || name.contains("////");
    for (const Rule &rule : rules())
      if (covers(rule, whole) && rule.ignoresCase <= isRemote) {
        const std::string mapped = rule.to + whole.substr(rule.from.size());
        return path.ends_with('/') ? mapped : absolutePath(mapped);
      }
  }
  if (drive)
    throw UnmappedPath(name, {static_cast<char>(path[*drive] & ~32), ':'});
  if (isShare)
    throw UnmappedPath(name, std::string(name.substr(0, path.find('/', std::min(path.find('/', 2), path.size()) + 1))));
  return path;
}

} // namespace ktrc::rt
