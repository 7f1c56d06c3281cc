#include "frontend/called_file.h"

#include "frontend/lowering.h"
#include "frontend/plugins/repositories.h"
#include "runtime/base/files.h"
#include "runtime/base/missing_input.h"

#include <unistd.h>

namespace ktrc::frontend {

/// A file repository is a tree of folders, and each file in it records its own place there.
static std::string repositoryRoot(const Transformation &caller) {
  const std::string folder = rt::parentFolder(rt::absolutePath(caller.path));
  const std::string own = rt::absolutePath("/" + caller.info()["directory"].text());
  return own != "/" && folder.ends_with(own) ? folder.substr(0, folder.size() - own.size()) : folder;
}

static bool isByName(const Step &step) {
  return step["specification_method"].is("rep_name") || step["filename"].text().empty();
}

Settings describeCall(const Step &step, std::string_view nameTag, std::string_view folderTag,
                      std::string_view extension) {
  const Transformation &caller = step.lowering().transformation;
  const Xml method = step["specification_method"], name = step[nameTag], file = step["filename"];
  // An exported file has the name beside the id.
  if (method.is("rep_ref") && name.text().empty() && file.text().empty())
    step.notSupported(method, "a reference by repository id");
  if (!isByName(step) || (name.text().empty() && !file.text().empty()))
    return {{"name", file.text()}, {"base", rt::parentFolder(rt::absolutePath(caller.path))}, {"extension", extension}};
  if (name.text().empty())
    name.fail("it names no file to call");
  return {{"name", rt::cat(step[folderTag].text(), "/", name.text())},
          {"base", repositoryRoot(caller)},
          {"in_repository", true},
          {"repository", plugins::repositoryOf(step.lowering().compilation, caller.path)},
          {"extension", extension}};
}

static std::string findOnDisk(const Settings &call) {
  const std::string path = rt::localPath(call["name"].text()), &extension = call["extension"].text();
  const bool inRepository = call["in_repository"].flag();
  if (path.empty() || path.ends_with('/'))
    throw rt::MissingInput("the name of the file to call is empty; give a value to the variable or parameter in it");
  std::vector<std::string> places = {path};
  // In a repository, Spoon writes the caller's folder as a variable, whose value here is already a place on the disk.
  if (!path.starts_with('/') || (inRepository && !path.starts_with(call["base"].text() + "/")))
    places.push_back(call["base"].text() + "/" + path);
  for (const std::string &place : places)
    for (const std::string &candidate : {place + extension, place})
      if (access(candidate.c_str(), F_OK) == 0)
        return rt::absolutePath(candidate);
  const bool mayHaveMoved = places.size() == 1 && access(rt::parentFolder(path).c_str(), F_OK) != 0;
  throw rt::Error("the file ", rt::quote(inRepository ? rt::absolutePath(places.back()) + extension : path),
                  " does not exist", mayHaveMoved ? "; if its folder has moved, say where with --map-path" : "");
}

/// The caller's own repository comes first. The default one comes last, so that a copy of a tree calls its own files.
std::string findCalledFile(Compilation &compilation, const Settings &call) {
  const std::string &repository = call["repository"].text();
  if (!call["in_repository"].flag() || (repository.empty() && !plugins::hasDefaultRepository(compilation)))
    return findOnDisk(call);
  const auto onDisk = [&] { return findOnDisk(call); };
  const auto inRepository = [&] {
    const bool isJob = call["extension"].text() == ".kjb";
    return plugins::repositoryPath(compilation, repository, "", rt::localPath(call["name"].text()),
                                   isJob ? plugins::ObjectKind::Job : plugins::ObjectKind::Transformation);
  };
  try {
    return repository.empty() ? onDisk() : inRepository();
  } catch (const rt::Error &first) {
    try {
      return repository.empty() ? inRepository() : onDisk();
    } catch (const rt::Error &second) {
      throw rt::Error(first.what(), ", and ", second.what());
    }
  }
}

std::string calledFile(const Step &step, std::string_view nameTag, std::string_view extension) {
  Settings call = describeCall(step, nameTag, "directory_path", extension);
  call.set("name", step.variables().expandFully(call["name"].text(), "the file name"));
  try {
    return findCalledFile(step.lowering().compilation, call);
  } catch (const rt::MissingInput &) {
    throw;
  } catch (const rt::Error &error) {
    step[isByName(step) ? nameTag : "filename"].fail(error.what(), rt::CannotLoad);
  }
}

} // namespace ktrc::frontend
