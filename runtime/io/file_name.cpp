#include "runtime/io/file_name.h"

#include "runtime/base/files.h"
#include "runtime/time/date_format.h"

namespace ktrc::rt {

FileName::FileName(const Settings &settings, const Site &site)
    : settings_(settings), site_(site), suffix_(settings["suffix"].text()) {
  if (const Settings &stamp = settings["stamp"]; !stamp.isMissing())
    suffix_.insert(0, DateFormat(stamp, site).print(currentDate()));
}

std::string FileName::stemFor(std::string_view name, std::string_view split) const {
  const std::string expanded = site_.variables().expandFully(name, "the output file");
  if (expanded.empty())
    throw Error("the output file has no name");
  return localPath(cat(expanded, suffix_, split.empty() ? "" : "_", split));
}

std::string FileName::extension() const {
  const std::string text = site_.variables().expandFully(settings_["extension"].text(), "the output file's extension");
  // It may hold more of a path, but cannot start one.
  return text.empty() ? "" : localPath(cat("/.", text)).substr(1);
}

} // namespace ktrc::rt
