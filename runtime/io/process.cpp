#include "runtime/io/process.h"

#include "runtime/base/files.h"
#include "runtime/io/staged_file.h"

#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ktrc::rt {

NameValues wholeEnvironment() {
  NameValues values;
  for (char **entry = environ; *entry; ++entry)
    if (const std::string_view text = *entry; text.contains('='))
      values.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  return values;
}

NameValues inheritedEnvironment() {
  NameValues values = wholeEnvironment();
  if (const auto handedOver = values.extract("KTRC_HANDED_OVER"))
    for (const std::string_view name : split(handedOver.mapped(), ' '))
      values.erase(std::string(name));
  return values;
}

namespace {

struct Pipe {
  explicit Pipe(const std::string &program) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
      throw systemError("run", program);
    reader = OwnedDescriptor(ends[0]);
    writer = OwnedDescriptor(ends[1]);
  }

  OwnedDescriptor reader, writer;
};

std::vector<char *> pointersTo(std::vector<std::string> &texts) {
  std::vector<char *> pointers;
  for (std::string &text : texts)
    pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(const Command &command, int output, int errors) {
  std::vector<std::string> words = command.words, environment;
  for (const std::string &word : words)
    if (word.contains('\0'))
      throw Error("an argument for ", quote(words.front()), " holds a NUL character");
  for (const auto &[name, value] : command.environment)
    environment.push_back(cat(name, "=", value));
  if (!command.folder.empty() && access(command.folder.c_str(), X_OK) != 0)
    throw systemError("enter the working folder", command.folder);

  // Unlike a pipe, it never fills.
  const OwnedDescriptor input(memfd_create("input", MFD_CLOEXEC));
  writeAll(input.get(), command.input, "the input of " + words.front());
  if (lseek(input.get(), 0, SEEK_SET) != 0)
    throw systemError("run", words.front());

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  // Client libraries may leave their sockets open across exec.
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  if (!command.folder.empty())
    posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  // An executable ignores these two, which would be inherited.
  sigset_t ignored;
  sigemptyset(&ignored);
  sigaddset(&ignored, SIGPIPE);
  sigaddset(&ignored, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const auto start = [&] {
    return posix_spawnp(&child, words.front().c_str(), &actions, &attributes, pointersTo(words).data(),
                        pointersTo(environment).data());
  };
  int failure = start();
  if (failure == ENOEXEC) {
    // As in Java, a script without a first line of `#!` is one for the shell.
    words.insert(words.begin(), {"/bin/sh", "-c", R"("$0" "$@")"});
    failure = start();
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if ((errno = failure))
    throw systemError("run", command.words.front());
  return child;
}

int waitFor(pid_t child, const std::string &program) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      throw systemError("wait for", program);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

} // namespace

int runProcess(const Command &command, const std::function<void(Channel, std::string_view)> &take) {
  if (command.words.empty() || command.words.front().empty())
    throw Error("the command is empty");
  const std::string &program = command.words.front();
  Pipe output(program), errors(program);
  const pid_t child = spawn(command, output.writer.get(), errors.writer.get());
  output.writer = OwnedDescriptor();
  errors.writer = OwnedDescriptor();
  try {
    pollfd ends[] = {{output.reader.get(), POLLIN, 0}, {errors.reader.get(), POLLIN, 0}};
    while (ends[0].fd >= 0 || ends[1].fd >= 0) {
      if (poll(ends, 2, -1) < 0) {
        if (errno != EINTR)
          throw systemError("read the output of", program);
        continue;
      }
      for (pollfd &end : ends) {
        if (!end.revents)
          continue;
        char buffer[1 << 14];
        if (const ssize_t count = read(end.fd, buffer, sizeof buffer); count > 0)
          take(&end == ends ? Channel::Output : Channel::Errors, std::string_view(buffer, count));
        else if (count == 0 || errno != EINTR)
          end.fd = -1;
      }
    }
  } catch (...) {
    kill(child, SIGKILL);
    waitFor(child, program);
    throw;
  }
  return waitFor(child, program);
}

} // namespace ktrc::rt
