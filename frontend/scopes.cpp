#include "frontend/scopes.h"

#include "runtime/base/files.h"

namespace ktrc::frontend {

using rt::Settings;

static std::string internalPrefix(const Transformation &file) {
  return file.isJob() ? "Internal.Job." : "Internal.Transformation.";
}

static std::vector<std::string> folderVariables(const Transformation &file) {
  return {"Internal.Entry.Current.Directory", internalPrefix(file) + "Filename.Directory"};
}

static std::string folderOf(const Transformation &transformation) {
  return rt::parentFolder(rt::absolutePath(transformation.path));
}

static Settings ownDefinitions(const Transformation &transformation, std::string_view parametersFrom) {
  Settings definitions;
  for (Xml parameter : transformation.info()["parameters"].all("parameter"))
    definitions.set(parameter["name"].text(), {{"from", parametersFrom},
                                               {"value", parameter["default_value"].text()},
                                               {"description", parameter["description"].text()}});
  const std::string prefix = internalPrefix(transformation);
  definitions.set(prefix + "Name", {{"value", transformation.name}});
  definitions.set(prefix + "Filename.Name", {{"value", rt::baseName(transformation.path)}});
  definitions.set(prefix + "Repository.Directory", {{"value", transformation.info()["directory"].textOr("/")}});
  return definitions;
}

Settings topScope(const Transformation &transformation) {
  Settings definitions = ownDefinitions(transformation, "parameter");
  for (const std::string &name : folderVariables(transformation))
    definitions.set(name, {{"from", "property"}, {"value", rt::fileUrl(folderOf(transformation))}});
  return {{"define", definitions}};
}

Settings calledScope(const Transformation &called, const Transformation &caller, const rt::NameValues &passed,
                     bool inherits) {
  Settings definitions = ownDefinitions(called, inherits ? "parent" : "default");
  for (const auto &[name, text] : passed)
    definitions.set(name, Settings(definitions[name]).set("from", "parent").set("passed", text));

  // A folder under the caller's follows it when that is overridden.
  const std::string folder = folderOf(called), callerFolder = folderOf(caller);
  const bool isBelow = (folder + "/").starts_with(callerFolder + "/");
  for (const std::string &name : folderVariables(called))
    definitions.set(name, isBelow ? Settings{{"passed", rt::cat("${", name, "}", folder.substr(callerFolder.size()))}}
                                  : Settings{{"value", rt::fileUrl(folder)}});
  return {{"inherit", inherits}, {"define", definitions}};
}

} // namespace ktrc::frontend
