#include "frontend/plugins/declarations.h"

#include "runtime/base/files.h"

#include <algorithm>
#include <unistd.h>

namespace ktrc::frontend::plugins {
namespace {

using rt::cat;

std::vector<std::string> splitIds(std::string_view list) {
  std::vector<std::string> ids;
  for (std::string_view id : rt::split(list, ','))
    if (!rt::trimmed(id).empty())
      ids.emplace_back(rt::trimmed(id));
  return ids;
}

/// Words, quoted literals and single marks, without the comments.
class Tokens {
public:
  explicit Tokens(std::string_view source) : source_(source) {}

  /// Empty at the end.
  std::string_view next() {
    skipBlanks();
    const size_t start = at_;
    if (at_ == source_.size())
      return {};
    const char first = source_[at_++];
    if (first == '"' || first == '\'') {
      while (at_ < source_.size() && source_[at_] != first && source_[at_] != '\n')
        at_ += 1 + (source_[at_] == '\\');
      at_ = std::min(at_ + 1, source_.size());
    } else if (isWordByte(first)) {
      // An apostrophe separates digits.
      while (at_ < source_.size() && (isWordByte(source_[at_]) || (source_[at_] == '\'' && first <= '9')))
        ++at_;
      if (source_[at_ - 1] == 'R' && source_.substr(at_).starts_with('"'))
        skipPast(cat(")", source_.substr(at_ + 1, source_.find('(', at_) - at_ - 1), "\""));
    }
    return source_.substr(start, at_ - start);
  }

  ir::Position position(const std::string &path, std::string_view token) const {
    const std::string_view before = source_.substr(0, token.data() - source_.data());
    return {path, static_cast<int>(std::ranges::count(before, '\n') + 1),
            static_cast<int>(before.size() - before.rfind('\n'))};
  }

private:
  static bool isWordByte(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

  void skipPast(std::string_view end) {
    at_ = std::min(source_.find(end, at_), source_.size() - end.size()) + end.size();
  }

  void skipBlanks() {
    for (std::string_view rest; !(rest = source_.substr(at_)).empty();)
      if (rest.starts_with("//"))
        skipPast("\n");
      else if (rest.starts_with("/*"))
        at_ += 2, skipPast("*/");
      else if (static_cast<unsigned char>(rest[0]) <= ' ')
        ++at_;
      else
        return;
  }

  std::string_view source_;
  size_t at_ = 0;
};

std::string unquoted(std::string_view literal) {
  std::string text;
  for (size_t at = 1; at + 1 < literal.size(); ++at)
    if (literal[at] != '\\')
      text += literal[at];
    else
      text += literal[++at] == 'n' || literal[at] == 't' ? ' ' : literal[at];
  return text;
}

/// Reads what follows the word KTRC_PLUGIN.
Plugin readAnnotation(Tokens &tokens, const ir::Position &position) {
  const auto fail = [&](const std::string &message) {
    throw ir::CompileError{{ir::Diagnostic::Error, position, message}};
  };
  const std::string_view open = tokens.next(), kindWord = tokens.next();
  const auto *kind = std::ranges::find(kindNames, kindWord);
  if (open == "(" && kind == std::end(kindNames))
    fail(cat("there is no kind of plugin called ", rt::quote(kindWord),
             ir::suggestion(kindWord, {std::begin(kindNames), std::end(kindNames)})));
  std::vector<std::string> texts;
  std::string_view token = tokens.next();
  for (; token == "," || (token.starts_with('"') && !texts.empty()); token = tokens.next())
    token == "," ? texts.push_back("") : void(texts.back() += unquoted(token));
  constexpr size_t mostTexts = 4;
  if (open != "(" || token != ")" || texts.empty() || texts.size() > mostTexts || splitIds(texts[0]).empty())
    fail(R"(expected KTRC_PLUGIN(Kind, "id", "name", "category", "tooltip"), with string literals)");
  texts.resize(mostTexts);
  return {.kind = static_cast<Kind>(kind - kindNames),
          .ids = splitIds(texts[0]),
          .name = {texts[1]},
          .category = {texts[2]},
          .tooltip = {texts[3]},
          .declared = position,
          .sources = {position.file}};
}

std::string tagOrAttribute(Xml xml, std::string_view name) {
  return std::string(rt::trimmed(xml[name].textOr(xml.attribute(name))));
}

LocalText readText(Xml xml, std::string_view tag) {
  LocalText result{tagOrAttribute(xml, tag)};
  for (Xml translation : xml[cat("localized_", tag)].all(tag))
    if (!translation.text().empty())
      result.translations[rt::asciiLower(translation.attribute("locale"))] = translation.text();
  return result;
}

Plugin readDeclaration(Xml xml, Kind kind, const std::string &folder) {
  const auto beside = [&](const std::string &name) {
    return name.empty() ? name : rt::absolutePath(name.starts_with('/') ? name : cat(folder, "/", name));
  };
  Plugin plugin{.kind = kind,
                .ids = splitIds(tagOrAttribute(xml, "id")),
                .name = readText(xml, "description"),
                .category = readText(xml, "category"),
                .tooltip = readText(xml, "tooltip"),
                .declared = xml.position(),
                .className = tagOrAttribute(xml, "classname"),
                .icon = beside(tagOrAttribute(xml, "iconfile")),
                .errorHelp = beside(xml["errorhelpfile"].textOr(xml.attribute("errorhelpfile")))};
  if (plugin.errorHelp.empty())
    plugin.errorHelp = beside(xml.attribute("ErrorHelpFile"));
  if (plugin.ids.empty())
    xml.fail("the plugin has no id");
  for (Xml library : xml["libraries"].all("library"))
    if (const std::string path = beside(library.attribute("name")); !path.empty())
      (isSourceFile(path) ? plugin.sources : path.ends_with(".jar") ? plugin.jars : plugin.libraries).push_back(path);
  if (const std::string source = plugin.sources.empty() ? sourceOfClass(folder, plugin.className) : ""; !source.empty())
    plugin.sources = {source};
  return plugin;
}

} // namespace

std::vector<Plugin> readAnnotations(const std::string &path, std::string_view source) {
  constexpr std::string_view marker = "KTRC_PLUGIN";
  std::vector<Plugin> plugins;
  if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF"))
    throw ir::CompileError{{ir::Diagnostic::Error, {path}, "the file is in UTF-16; save it as UTF-8"}};
  if (!source.contains(marker))
    return plugins;
  Tokens tokens(source);
  for (std::string_view token; !(token = tokens.next()).empty();)
    if (token == marker)
      plugins.push_back(readAnnotation(tokens, tokens.position(path, token)));
  return plugins;
}

std::vector<Plugin> readPluginXml(const std::string &path, std::string_view bytes, Kind folderKind) {
  const XmlDocument document(path, bytes);
  const std::pair<std::string_view, Kind> tags[] = {{"plugin", folderKind},
                                                    {"step", Kind::Step},
                                                    {"job-entry", Kind::JobEntry},
                                                    {"plugin-partitioner", Kind::Partitioner}};
  const std::string &root = document.root().tag();
  const bool isList = root == "steps" || root == "job-entries" || root == "plugins";
  std::vector<Plugin> plugins;
  for (Xml xml : isList ? document.root().children() : std::vector{document.root()})
    for (const auto &[tag, kind] : tags)
      if (xml.tag() == tag)
        plugins.push_back(readDeclaration(xml, kind, rt::parentFolder(path)));
  return plugins;
}

bool isSourceFile(std::string_view path) {
  return path.ends_with(".cpp") || path.ends_with(".cc") || path.ends_with(".cxx");
}

std::string sourceOfClass(const std::string &folder, std::string_view className) {
  std::string nested(className);
  std::ranges::replace_if(nested, [](char c) { return c == '.' || c == ':'; }, '/');
  for (const std::string &name : {nested, rt::baseName(nested)})
    if (const std::string path = cat(folder, "/", name, ".cpp"); access(path.c_str(), F_OK) == 0)
      return rt::absolutePath(path);
  return "";
}

} // namespace ktrc::frontend::plugins
