#include "frontend/plugins/repositories.h"

#include "frontend/plugins/built_plugin.h"
#include "frontend/rows.h"
#include "runtime/base/files.h"
#include "runtime/base/kettle_home.h"

#include <algorithm>
#include <unistd.h>

namespace ktrc::frontend::plugins {
namespace {

using rt::cat;
using rt::quote;

bool isDefault(Xml repository) { return repository["is_default"].is("true"); }

class Repositories {
public:
  explicit Repositories(Compilation &compilation) : path_(rt::repositoriesFile(compilation.inputs)) {
    if (!path_.empty())
      all = document_.emplace(path_, compilation.read(path_)).root().all("repository");
  }

  Xml find(std::string_view name) const {
    std::vector<std::string> known;
    for (Xml repository : all) {
      known.push_back(repository["name"].text());
      if (name.empty() ? isDefault(repository) : sameName(known.back(), name))
        return repository;
    }
    throw rt::Error(name.empty() ? "there is no default repository" : "there is no repository called " + quote(name),
                    path_.empty() ? ", as there is no repositories.xml here or in .kettle" : " in " + path_,
                    name.empty() ? "" : ir::suggestion(name, known));
  }

  std::vector<Xml> all;

private:
  std::string path_;
  std::optional<XmlDocument> document_;
};

bool isFileRepository(Xml repository) { return repository["id"].is("KettleFileRepository"); }

std::string baseFolder(const Compilation &compilation, Xml repository) {
  const rt::Variables variables(compilation.inputs);
  if (repository["base_directory"].text().empty())
    throw rt::Error("the repository ", quote(repository["name"].text()), " has no base_directory");
  return rt::absolutePath(
      rt::localPath(variables.expandFully(repository["base_directory"].text(), "the repository's folder")));
}

std::string askPlugin(Compilation &compilation, Xml repository, Settings question) {
  const BuiltPlugin plugin(compilation, Kind::Repository, repository["id"].textOr("KettleDatabaseRepository"),
                           repository["id"], "the repository type");
  // Nothing tells what its answer depends on.
  compilation.isReusable = false;
  const auto tagOf = [&](const std::string &name) { return repository[name]; };
  return plugin.ask(std::move(question), tagOf).texts().at(0);
}

} // namespace

std::string repositoryPath(Compilation &compilation, std::string_view repositoryName, std::string_view folder,
                           std::string_view name, ObjectKind kind) {
  const Repositories repositories(compilation);
  const Xml repository = repositories.find(
      repositoryName.empty() ? rt::homeSetting(compilation.inputs, "KETTLE_REPOSITORY") : std::string(repositoryName));
  const std::string_view extension = kind == ObjectKind::Job ? ".kjb" : ".ktr";
  const std::string object = rt::absolutePath(cat("/", folder, "/", name));
  const std::string path =
      isFileRepository(repository)
          ? cat(baseFolder(compilation, repository), object, object.ends_with(extension) ? "" : extension)
          : askPlugin(compilation, repository,
                      {{"folder", rt::parentFolder(object)}, {"name", rt::baseName(object)}, {"extension", extension}});
  if (path.empty() || access(path.c_str(), F_OK) != 0)
    throw rt::Error("the repository ", quote(repository["name"].text()), " has no ",
                    kind == ObjectKind::Job ? "job " : "transformation ", quote(object),
                    path.empty() ? "" : " at " + path);
  return rt::absolutePath(path);
}

bool hasDefaultRepository(Compilation &compilation) {
  return std::ranges::any_of(Repositories(compilation).all, isDefault);
}

std::string repositoryOf(Compilation &compilation, const std::string &path) {
  std::string name = rt::homeSetting(compilation.inputs, "KETTLE_REPOSITORY"), innermost;
  if (!name.empty())
    return name;
  const Repositories repositories(compilation);
  for (Xml repository : repositories.all)
    try {
      const std::string base = isFileRepository(repository) ? baseFolder(compilation, repository) : "";
      if (base.size() > innermost.size() && rt::absolutePath(path).starts_with(base + "/"))
        innermost = base, name = repository["name"].text();
    } catch (const rt::Error &) {
      // A folder that is not on this machine cannot hold the file.
    }
  return name;
}

} // namespace ktrc::frontend::plugins
