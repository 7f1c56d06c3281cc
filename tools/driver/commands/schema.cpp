#include "frontend/compilation.h"
#include "runtime/base/files.h"
#include "tools/driver/commands.h"
#include "tools/driver/inspect/source_files.h"

#include <cstdio>
#include <filesystem>
#include <set>

namespace ktrc::driver {

using Snapshots = std::map<std::string, rt::Settings>;

/// Adds the queries of the file and of those that it calls, unless it has an error.
static int describe(const std::string &file, const rt::Inputs &inputs, Snapshots &snapshots) {
  frontend::Compilation compilation(inputs, {});
  compilation.ignoresSnapshots = true;
  compilation.lower(file);
  int code = rt::Success;
  for (const ir::Diagnostic &diagnostic : compilation.diagnostics) {
    std::fputs(diagnostic.render().c_str(), stderr);
    if (diagnostic.severity == ir::Diagnostic::Error && code == rt::Success)
      code = diagnostic.code;
  }
  if (code != rt::Success)
    return code;
  // Several jobs may call one file, each with queries of its own.
  for (const auto &[path, snapshot] : compilation.described) {
    rt::Settings &all = snapshots[std::filesystem::proximate(path)], queries;
    std::set<std::string> seen;
    for (const rt::Settings &from : {all, snapshot})
      for (const rt::Settings &query : from["queries"].items())
        if (seen.insert(query.print()).second)
          queries.push(query);
    all = rt::Settings(snapshot).set("queries", queries);
  }
  return code;
}

static int schema(rt::Arguments &arguments) {
  const ManyFilesCommand command(arguments);
  Snapshots snapshots;
  int code = rt::Success;
  for (const std::string &file : command.files)
    if (const int outcome = describe(file, command.inputs, snapshots); code == rt::Success)
      code = outcome;
  for (const auto &[path, snapshot] : snapshots) {
    rt::replaceFile(path, snapshot.print(0) + "\n");
    std::printf("wrote %s\n", path.c_str());
  }
  if (snapshots.empty() && code == rt::Success)
    std::puts("no step needs a database's columns");
  return code;
}

[[maybe_unused]] static const bool registered =
    registerCommand({"schema", schema, "PATH...", "save the columns of queries, so that a build needs no database",
                     "ktrc schema orders.ktr -DDB_HOST=localhost\n"
                     "ktrc schema etl/"});

} // namespace ktrc::driver
