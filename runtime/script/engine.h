// A JavaScript interpreter (Duktape) that holds what PDI gives to scripts. The library is in library/*.js.inc.
//
// Duktape reports errors by longjmp, so code that may raise one keeps no object with a destructor on its stack.
#pragma once

#include "runtime/numbers/number_mask.h"
#include "runtime/time/date_format.h"

#include <duktape.h>
#include <map>
#include <unordered_map>

namespace ktrc::rt {
class Site;
}

namespace ktrc::rt::script {

/// What native functions know of the step that runs a script.
struct Host {
  const Site *site = nullptr;
  /// For each locale that the scripts name, and for "run": `dates` and `numbers`, the settings of its formats.
  const Settings *locales = nullptr;
  TimeZone zone;
  int64_t rowsRead = 0, rowsWritten = 0, rowsRejected = 0;

  std::map<std::string, DateFormat> dateFormats;
  std::map<std::string, NumberMask> numberMasks;
  /// The live Java strings by their text, which Duktape interns. It does not keep them alive.
  std::unordered_map<const void *, void *> javaStrings;
  /// Scratch space, cleared at each native call.
  Frame frame;
};

class Engine {
public:
  /// With `inJob`, the library also has what the script of a job entry sees.
  explicit Engine(bool inJob = false);
  Engine(const Engine &) = delete;
  Engine &operator=(const Engine &) = delete;
  ~Engine();

  static Engine &of(duk_context *context);
  duk_context *context() const { return context_; }

  /// Runs `work`, and gives the message if it raised a JavaScript error or threw.
  template <class Work>
  std::optional<std::string> attempt(Work work) {
    const auto body = [](duk_context *context, void *address) -> duk_ret_t {
      return guarded(context, *static_cast<Work *>(address)), 0;
    };
    return finishAttempt(duk_safe_call(context_, body, &work, 0, 1));
  }
  /// Runs `work`, and turns what it throws into a JavaScript error.
  template <class Work>
  static void guarded(duk_context *context, Work &&work) {
    try {
      work();
      return;
    } catch (const std::exception &error) {
      duk_push_error_object(context, DUK_ERR_ERROR, "%s", error.what());
    }
    (void)duk_throw(context);
  }

  /// Replaces the top `arguments` values by the result of one of the library's hooks.
  void callHook(const char *name, int arguments);
  /// Compiles a program and keeps it, for duk_push_heapptr.
  void *compile(Text source, const char *name);

  /// Duktape holds a character beyond U+FFFF as two surrogates.
  void pushText(Text text);
  /// Converts the value to a string. The result lies in the engine or in `host.frame`.
  Text text(duk_idx_t index);
  void pushBytes(Text bytes);
  /// The bytes of a byte array, or nothing for another value.
  std::optional<Text> bytes(duk_idx_t index);

  Host host;

private:
  std::optional<std::string> finishAttempt(duk_int_t status);

  duk_context *context_;
  void *hooks_ = nullptr;
};

/// Pushes the object that holds the library's native functions.
void pushNatives(duk_context *context);

} // namespace ktrc::rt::script
