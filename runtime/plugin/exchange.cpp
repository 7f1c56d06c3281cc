#include "runtime/plugin/exchange.h"

#include "runtime/base/files.h"
#include "runtime/plugin/glue.h"

#include <cstdio>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ktrc::rt::plugin {
namespace {

/// Not standard output, to which a plugin may print.
constexpr int answerDescriptor = 3;

std::string contentOf(int descriptor) { return readFile(cat("/proc/self/fd/", descriptor)); }

/// Unlike a pipe it never fills, and unlike a temporary file it puts no password on a disk.
struct MemoryFile {
  MemoryFile() {
    if (descriptor < 0)
      throw systemError("create", "a file in memory");
  }
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile() { close(descriptor); }

  const int descriptor = memfd_create("ktrc", MFD_CLOEXEC);
};

} // namespace

Reply ask(const std::string &program, const Settings &question) {
  const MemoryFile input, messages, answer;
  writeAll(input.descriptor, question.print(), program);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages.descriptor, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages.descriptor, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, answer.descriptor, answerDescriptor);
  char *const words[] = {const_cast<char *>(program.c_str()), nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, program.c_str(), &actions, nullptr, words, environ);
  posix_spawn_file_actions_destroy(&actions);
  if ((errno = error))
    throw systemError("run", program);
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      throw systemError("wait for", program);

  Reply reply{std::nullopt, std::string(trimmed(contentOf(messages.descriptor)))};
  if (WIFSIGNALED(status))
    reply.messages += cat(reply.messages.empty() ? "" : "\n", strsignal(WTERMSIG(status)));
  else if (const std::string text = contentOf(answer.descriptor); status == 0 && !text.empty())
    reply.answer = Settings::parse(text);
  return reply;
}

int serve(const std::function<Settings(const Settings &question)> &answer) {
  try {
    writeAll(answerDescriptor, answer(Settings::parse(contentOf(STDIN_FILENO))).print(), "the answer");
    return Success;
  } catch (...) {
    std::fprintf(stderr, "%s\n", exceptionMessage().c_str());
    return ProcessingFailed;
  }
}

} // namespace ktrc::rt::plugin
