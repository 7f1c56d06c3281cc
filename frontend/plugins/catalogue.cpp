#include "frontend/plugins/catalogue.h"

#include "frontend/plugins/declarations.h"
#include "runtime/base/caching.h"
#include "runtime/base/files.h"
#include "runtime/base/kettle_home.h"
#include "runtime/io/unpack.h"

#include <algorithm>
#include <set>
#include <sys/stat.h>

namespace ktrc::frontend::plugins {
namespace {

using rt::cat;

std::vector<std::string> searchFolders(const rt::Inputs &inputs) {
  std::vector<std::string> folders = rt::homeList(inputs, "KTRC_PLUGIN_PATH", ':');
  std::vector<std::string> standard = rt::homeList(inputs, "KETTLE_PLUGIN_BASE_FOLDERS");
  if (standard.empty())
    standard = {rt::kettleHome(inputs) + "/plugins", rt::kettleFolder(inputs) + "/plugins", "plugins"};
  folders.insert(folders.end(), standard.begin(), standard.end());
  return folders;
}

Kind kindOfFolder(std::string_view name, Kind outer) {
  for (auto [folder, kind] : {std::pair("steps", Kind::Step), std::pair("jobentries", Kind::JobEntry),
                              std::pair("repositories", Kind::Repository), std::pair("databases", Kind::Database),
                              std::pair("rules", Kind::Rule)})
    if (name == folder)
      return kind;
  return outer;
}

class Search {
public:
  explicit Search(const rt::Inputs &inputs) {
    for (const std::string &folder : rt::homeList(inputs, "KTRC_PLUGIN_PATH", ':'))
      if (struct stat status; stat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode))
        found.problems.push_back(
            {ir::Diagnostic::Warning, {}, cat("the plugin path ", rt::quote(folder), " is not a folder")});
    for (const std::string &folder : searchFolders(inputs)) {
      constexpr int deepest = 4;
      searchFolder(rt::absolutePath(folder), Kind::Step, deepest);
      ++rank_;
    }
    for (const std::string &name : rt::homeList(inputs, "KETTLE_PLUGIN_CLASSES"))
      addClass(name, rt::kettleHome(inputs));
    ++rank_;
    for (const char *variable : {"KETTLE_CORE_STEPS_FILE", "KETTLE_CORE_JOBENTRIES_FILE"})
      if (const std::string path = rt::homeSetting(inputs, variable); !path.empty())
        addFile(rt::absolutePath(path), Kind::Step);
    dropAnnotationsThatXmlRepeats();
  }

  Catalogue found;

private:
  /// Links, and folders that are searched twice, must not make a plugin its own duplicate.
  bool isNew(const std::string &path) {
    struct stat status;
    return stat(path.c_str(), &status) != 0 || seen_.emplace(status.st_dev, status.st_ino).second;
  }

  void searchFolder(const std::string &folder, Kind kind, int depth) {
    if (!isNew(folder))
      return;
    kind = kindOfFolder(rt::baseName(folder), kind);
    const std::vector<std::string> entries = rt::folderEntries(folder);
    found.searched[folder + "/"] = rt::join(entries, "\n");
    for (const std::string &name : entries) {
      const std::string path = cat(folder, "/", name);
      if (name.ends_with('/') && depth > 0)
        searchFolder(path.substr(0, path.size() - 1), kind, depth - 1);
      else if (isSourceFile(name) || name == "plugin.xml" || name == "kettle-steps.xml" ||
               name == "kettle-job-entries.xml")
        addFile(path, kind);
      else if (name.ends_with(".jar") && !folder.ends_with("/lib"))
        found.jars.push_back(path);
    }
  }

  void addFile(const std::string &path, Kind kind) {
    if (!isNew(path))
      return;
    try {
      const std::string &bytes = found.searched[path] = rt::readFile(path);
      for (Plugin &plugin : isSourceFile(path) ? readAnnotations(path, bytes) : readPluginXml(path, bytes, kind))
        found.plugins.emplace_back(std::move(plugin)).rank = rank_;
    } catch (const ir::CompileError &error) {
      found.problems.push_back({ir::Diagnostic::Warning, error.diagnostic.position, error.diagnostic.message});
    } catch (const rt::Error &error) {
      found.problems.push_back({ir::Diagnostic::Warning, {}, error.what()});
    }
  }

  void addClass(const std::string &name, const std::string &home) {
    std::string path = isSourceFile(name) ? name : sourceOfClass(".", name);
    path = path.empty() ? sourceOfClass(home, name) : path;
    if (!path.empty())
      return addFile(rt::absolutePath(path), Kind::Step);
    found.problems.push_back(
        {ir::Diagnostic::Warning, {}, cat("KETTLE_PLUGIN_CLASSES names ", rt::quote(name), ", which has no C++ file")});
  }

  void dropAnnotationsThatXmlRepeats() {
    std::set<std::tuple<Kind, std::string, std::string>> inXml;
    for (const Plugin &plugin : found.plugins)
      if (!isSourceFile(plugin.declared.file))
        for (const std::string &source : plugin.sources)
          inXml.emplace(plugin.kind, plugin.ids[0], source);
    std::erase_if(found.plugins, [&](const Plugin &plugin) {
      return inXml.contains({plugin.kind, plugin.ids[0], plugin.declared.file});
    });
  }

  int rank_ = 0;
  std::set<std::pair<dev_t, ino_t>> seen_;
};

/// Whether a class in the jar has one of PDI's annotations, and the id among its constants.
bool declares(const std::string &jar, std::string_view id) {
  const std::string constant = std::string{1, 0, static_cast<char>(id.size())}.append(id);
  try {
    return std::ranges::any_of(rt::zipEntries(jar), [&](const std::string &entry) {
      if (!entry.ends_with("Meta.class") && !rt::baseName(entry).starts_with("Job"))
        return false;
      const std::string bytes = rt::unzip(jar, entry)->readAll();
      return bytes.contains("Lorg/pentaho/di/core/") && bytes.contains(constant);
    });
  } catch (const rt::Error &) {
    // A damaged jar would be no more use than a sound one.
    return false;
  }
}

} // namespace

bool Plugin::hasId(std::string_view id) const {
  return std::ranges::any_of(ids, [&](const std::string &own) { return rt::equalsIgnoringAsciiCase(own, id); });
}

const Catalogue &Catalogue::of(const rt::Inputs &inputs) {
  static const Catalogue catalogue = Search(inputs).found;
  return catalogue;
}

std::vector<const Plugin *> Catalogue::compilable(Kind kind, std::string_view id) const {
  std::vector<const Plugin *> matches;
  for (const Plugin &plugin : plugins)
    if (plugin.kind == kind && !plugin.sources.empty() && plugin.hasId(id))
      matches.push_back(&plugin);
  return matches;
}

std::string Catalogue::javaOrigin(Kind kind, std::string_view id) const {
  for (const Plugin &plugin : plugins)
    if (plugin.kind == kind && plugin.sources.empty() && plugin.hasId(id))
      return plugin.jars.empty() ? plugin.origin() : plugin.jars.front();
  const auto jar = std::ranges::find_if(jars, [&](const std::string &path) { return declares(path, id); });
  return jar == jars.end() ? "" : *jar;
}

} // namespace ktrc::frontend::plugins
