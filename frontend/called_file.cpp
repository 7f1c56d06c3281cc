#include "frontend/called_file.h"

#include "frontend/lowering.h"
#include "runtime/base/files.h"

#include <unistd.h>

namespace ktrc::frontend {

/// A file repository is a tree of folders, and each file in it records its own place there.
static std::string repositoryRoot(const Transformation &caller) {
  const std::string folder = rt::parentFolder(rt::absolutePath(caller.path));
  const std::string own = rt::absolutePath("/" + caller.xml()["info"]["directory"].text());
  return own != "/" && folder.ends_with(own) ? folder.substr(0, folder.size() - own.size()) : folder;
}

std::string calledFile(const Step &step, std::string_view nameTag, std::string_view extension) {
  const Xml method = step["specification_method"], file = step["filename"];
  const Transformation &caller = step.lowering().transformation;
  if (method.is("rep_ref"))
    step.notSupported(method, "a reference by repository id");
  const bool byName = method.is("rep_name") || file.text().empty();
  const Xml where = byName ? step[nameTag] : file;
  if (where.text().empty())
    where.fail("it names no file to call");
  const std::string path = rt::localPath(step.variables().expandFully(
      byName ? rt::cat(step["directory_path"].text(), "/", where.text()) : file.text(), "the file name"));

  std::vector<std::string> places = {path};
  if (byName)
    places.push_back(repositoryRoot(caller) + "/" + path);
  else if (!path.starts_with('/'))
    places.push_back(rt::parentFolder(caller.path) + "/" + path);
  for (const std::string &place : places)
    for (const std::string &candidate : {rt::cat(place, extension), place})
      if (access(candidate.c_str(), F_OK) == 0)
        return rt::absolutePath(candidate);
  where.fail(rt::cat("the file ", rt::quote(byName ? rt::cat(rt::absolutePath(places.back()), extension) : path),
                     " does not exist"),
             rt::CannotLoad);
}

} // namespace ktrc::frontend
