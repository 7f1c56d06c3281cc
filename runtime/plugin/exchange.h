// How the compiler asks another program a question. Both the question and the answer are Settings.
#pragma once

#include "runtime/base/settings.h"

#include <functional>

namespace ktrc::rt::plugin {

struct Reply {
  /// Nothing if the program failed.
  std::optional<Settings> answer;
  /// What it printed.
  std::string messages;
};

Reply ask(const std::string &program, const Settings &question);
/// The body of the other program's `main`.
int serve(const std::function<Settings(const Settings &question)> &answer);

} // namespace ktrc::rt::plugin
