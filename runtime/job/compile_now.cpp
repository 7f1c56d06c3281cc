// A host's way to the compiler. The request goes to `ktrc guest` as its standard input and the answer is its standard
// output, so that no variable's value is on a command line or a disk.
#include "runtime/base/files.h"
#include "runtime/io/staged_file.h"
#include "runtime/job/library.h"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ktrc::rt {

static Settings askCompiler(const Settings &request) {
  const char *ktrc = std::getenv("KTRC_COMMAND");
  if (!ktrc)
    throw Error("this executable comes from the cache, and only ktrc run can start it");
  const OwnedDescriptor question(memfd_create("request", MFD_CLOEXEC)), answer(memfd_create("answer", MFD_CLOEXEC)),
      diagnostics(memfd_create("diagnostics", MFD_CLOEXEC));
  writeAll(question.get(), request.print(), "the request to the compiler");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, question.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, answer.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, diagnostics.get(), STDERR_FILENO);
  const char *words[] = {ktrc, "guest", nullptr};
  pid_t child;
  errno = posix_spawn(&child, ktrc, &actions, nullptr, const_cast<char *const *>(words), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (errno != 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
    throw systemError("run", ktrc);
  const auto read = [](const OwnedDescriptor &file) { return readFile(cat("/proc/self/fd/", file.get())); };
  if (status != 0)
    throw Error("cannot compile ", quote(request["call"]["name"].text()), ":\n", trimmed(read(diagnostics)));
  return Settings::parse(read(answer)).set("warnings", read(diagnostics));
}

extern "C" void ktrc_compile_now(const Settings &request, Unit &unit) {
  const Settings answer = askCompiler(request);
  // A library stays loaded, as result rows and open connections may outlive its run. The caller holds a lock.
  static auto &plans = *new std::map<std::string, Plan>;
  const std::string &path = answer["library"].text();
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void *program = library ? dlsym(library, "ktrc_program") : nullptr;
  if (!program)
    throw Error("cannot load ", quote(path), ": ", dlerror());
  unit.plan = &plans.try_emplace(path, *reinterpret_cast<const Program *(*)()>(program)()).first->second;
  unit.warnings = answer["warnings"].text();
  for (const std::string &name : answer["secrets"].keys())
    unit.secrets[name] = answer["secrets"][name].text();
}

} // namespace ktrc::rt
