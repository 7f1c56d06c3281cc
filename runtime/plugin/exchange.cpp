#include "runtime/plugin/exchange.h"

#include "runtime/base/files.h"
#include "runtime/io/process.h"
#include "runtime/plugin/glue.h"

#include <cstdio>
#include <unistd.h>

namespace ktrc::rt::plugin {

/// The answer ends the standard output, to which a plugin may have printed. It holds no such character itself.
static constexpr char beforeAnswer = '\0';

Reply ask(const std::string &program, const Settings &question) {
  std::string output, errors;
  const int status =
      runProcess({.words = {program}, .input = question.print()},
                 [&](Channel from, std::string_view text) { (from == Channel::Output ? output : errors) += text; });
  Reply reply;
  if (const size_t mark = output.rfind(beforeAnswer); mark != output.npos) {
    if (status == Success)
      reply.answer = Settings::parse(std::string_view(output).substr(mark + 1));
    output.resize(mark);
  }
  constexpr int signalled = 128;
  reply.messages = trimmed(cat(output, errors, status > signalled ? strsignal(status - signalled) : ""));
  return reply;
}

int serve(const std::function<Settings(const Settings &question)> &answer) {
  try {
    const Settings answered = answer(Settings::parse(readFile("/proc/self/fd/0")));
    std::fflush(stdout);
    writeAll(STDOUT_FILENO, beforeAnswer + answered.print(), "the answer");
    // Destructors may still print.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return Success;
  } catch (...) {
    std::fprintf(stderr, "%s\n", exceptionMessage().c_str());
    return ProcessingFailed;
  }
}

} // namespace ktrc::rt::plugin
