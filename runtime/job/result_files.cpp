#include "runtime/job/result_files.h"

#include "runtime/base/files.h"
#include "runtime/engine/site.h"
#include "runtime/io/archive_url.h"
#include "runtime/job/invocation.h"
#include "runtime/time/calendar.h"

namespace ktrc::rt {

void addResultFile(const Site &site, std::string_view name, std::string_view type, std::string_view comment) {
  const std::optional<ArchiveUrl> url = ArchiveUrl::parse(name);
  std::string path = url ? url->text() : absolutePath(localPath(name));
  ResultFile file{.type = std::string(type),
                  .parentOrigin = site.variables().get("Internal.Transformation.Name").value_or(""),
                  .origin = site.step(),
                  .comment = std::string(comment),
                  .time = currentDate()};
  Invocation &invocation = site.context().invocation;
  const std::lock_guard lock(invocation.resultMutex);
  invocation.result.files.insert_or_assign(std::move(path), std::move(file));
}

extern "C" void ktrc_add_result_file(const Site &site, std::string_view name, std::string_view comment) {
  addResultFile(site, name, "GENERAL", comment);
}

} // namespace ktrc::rt
