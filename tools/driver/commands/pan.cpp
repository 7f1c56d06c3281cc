// `pan` and `kitchen` for a file in a repository. The launcher serves `-file` by itself.
#include "tools/driver/pan.h"

#include "frontend/plugins/repositories.h"
#include "tools/driver/commands.h"
#include "tools/driver/compile.h"

namespace ktrc::driver {

using frontend::plugins::ObjectKind;

template <ObjectKind kind>
static int runFromRepository(rt::Arguments &arguments) {
  PanCommand pan(arguments);
  frontend::Compilation compilation(pan.command.options.inputs, {});
  try {
    pan.file = frontend::plugins::repositoryPath(compilation, pan.repository, pan.folder, pan.name, kind);
  } catch (const rt::Error &error) {
    const std::string message = rt::cat("error: ", error.what(), "\n");
    std::fputs(message.c_str(), stderr);
    logCompilerErrors(pan.command.options, message);
    return rt::CannotLoad;
  }
  if (!pan.repository.empty())
    pan.command.runArguments.push_back("-DKETTLE_REPOSITORY=" + pan.repository);
  pan.run();
}

[[maybe_unused]] static const bool registered =
    registerCommand({"pan", runFromRepository<ObjectKind::Transformation>,
                     "-file=FILE | -rep=NAME -dir=FOLDER -trans=NAME [-level=LEVEL] [-logfile=FILE] [ARGUMENT]...",
                     "run a transformation as PDI's pan.sh does; also a command of its own",
                     "pan.sh -file=orders.ktr -param:DAY=2024-05-01"}) &&
    registerCommand({"kitchen", runFromRepository<ObjectKind::Job>,
                     "-file=FILE | -rep=NAME -dir=FOLDER -job=NAME [-level=LEVEL] [-logfile=FILE] [ARGUMENT]...",
                     "run a job as PDI's kitchen.sh does; also a command of its own",
                     "kitchen.sh -file=nightly.kjb -level=Minimal -logfile=nightly.log"});

} // namespace ktrc::driver
