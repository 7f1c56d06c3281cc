#include "tools/driver/inspect/source_files.h"

#include <filesystem>
#include <set>

namespace ktrc::driver {

namespace fs = std::filesystem;

static std::set<std::string> sourcesAt(const std::string &path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored))
    return {path};
  std::set<std::string> found;
  for (const auto &entry : fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied))
    if (const std::string extension = rt::asciiLower(entry.path().extension().string());
        (extension == ".ktr" || extension == ".kjb") && entry.is_regular_file(ignored))
      found.insert(entry.path());
  if (found.empty())
    throw UsageError("the folder ", rt::quote(path), " holds no .ktr or .kjb file");
  return found;
}

ManyFilesCommand::ManyFilesCommand(rt::Arguments &arguments, const std::function<bool()> &takeOwn) {
  std::vector<std::string> paths;
  const CommandLine command(arguments, [&] {
    if (arguments.peek() != "-" && arguments.peek().starts_with('-'))
      return takeOwn && takeOwn();
    // The first path is the command line's file.
    paths.emplace_back(arguments.peek());
    return paths.size() > 1 && arguments.takeFlag(paths.back());
  });
  inputs = command.options.inputs;
  for (const std::string &path : paths)
    files.append_range(sourcesAt(path));
}

} // namespace ktrc::driver
