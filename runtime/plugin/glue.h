// What the code that tools/plugin writes around a plugin's class is made of. It is installed beside ktrc/plugin.h.
#pragma once

#include "ktrc/plugin.h"
#include "runtime/value/function.h"

namespace ktrc::rt {
class Operator;
struct OperatorSetup;
class Variables;
} // namespace ktrc::rt

namespace ktrc::rt::plugin {

/// Fills a plugin's members from a record of texts. A member whose text is missing or empty keeps its default.
class SettingReader {
public:
  /// Without variables, the texts are taken as they are.
  SettingReader(const Settings &settings, const Variables *variables) : settings_(settings), variables_(variables) {}
  SettingReader(const Settings &settings, const Site &site);

  void read(const char *name, bool &member) const;
  void read(const char *name, int &member) const;
  void read(const char *name, int64_t &member) const;
  void read(const char *name, double &member) const;
  void read(const char *name, std::string &member) const;
  void read(const char *name, std::vector<std::string> &member) const;

private:
  std::string textOf(const Settings &setting) const;
  template <class Number>
  void readNumber(const char *name, Number &member, std::string_view expected) const;

  const Settings &settings_;
  const Variables *variables_;
};

/// Gives a new instance its settings, and starts it. Each plugin's glue defines one.
template <class Plugin>
using Configure = void(Plugin &, const SettingReader &);

// Within a `catch (...)`. A plugin may throw anything, whereas the engine catches only a std::exception.
std::string exceptionMessage();
[[noreturn]] void rethrowAsError();
[[gnu::cold]] Outcome failWithException(Frame &frame);

template <class Plugin>
Object makeInstance(Configure<Plugin> *configure, const SettingReader &settings) {
  Plugin *plugin = nullptr;
  try {
    configure(*(plugin = new Plugin()), settings);
  } catch (...) {
    delete plugin;
    rethrowAsError();
  }
  return {plugin, [](void *address) { delete static_cast<Plugin *>(address); }};
}

// Steps and partitioners.

/// Throws unless the text is valid UTF-8, on which all that reads a String relies.
void checkUtf8(const char *field, Text text);
[[noreturn]] void refusePartition(int64_t partition, int64_t partitions);

template <class T>
Value outputValue(Frame &, const char *, const T &value) {
  return value;
}
inline Value outputValue(Frame &frame, const char *field, const std::string &text) {
  char allBits = 0;
  for (char byte : text)
    allBits |= byte;
  if (allBits & 0x80)
    checkUtf8(field, text);
  return frame.text.copy(text);
}
template <class T>
Value outputValue(Frame &frame, const char *field, const std::optional<T> &value) {
  return value ? outputValue(frame, field, *value) : Value();
}

/// A scalar function has one result, so a row's outputs travel as one Binary, from which each is read in turn.
template <size_t Count>
[[gnu::always_inline]] inline Outcome deliverOutputs(Frame &frame, Value &result, const Value (&outputs)[Count]) {
  frame.text.begin();
  char *record = frame.text.reserve(sizeof outputs);
  frame.text.advanceTo(record + sizeof outputs);
  std::memcpy(record, outputs, sizeof outputs);
  return deliver(result, Text(record, sizeof outputs));
}

[[gnu::always_inline]] inline Outcome readOutput(Value &result, Value record, size_t index) {
  std::memcpy(&result, record.text().data() + index * sizeof(Value), sizeof(Value));
  return result.isNull() ? Outcome::Null : Outcome::Value;
}

// Job entries.

/// An operator that calls `run` each time that the job reaches the entry, which succeeds if it gives true.
Operator *makeEntry(const OperatorSetup &setup, bool (*run)(const SettingReader &settings, ktrc::Job &job));

// Lifecycle plugins.

struct LifecycleHooks {
  Object (*start)(const ktrc::Run &run);
  void (*end)(void *instance, const ktrc::Run &run, int exitCode);
  const char *id;
};
/// For a static's initialiser.
bool enrol(LifecycleHooks hooks);

// The kinds that run while ktrc compiles. Each is a program of its own, which answers one question.

class Question final : public Findings {
public:
  /// The body of `main`.
  static int answerWith(void (*answer)(Question &question));

  SettingReader settings() const;
  std::string_view text(const char *key) const;
  Element file() const;

  void answer(std::string_view text);
  void error(const Element &where, std::string_view message) override { find(where, message, true); }
  void warning(const Element &where, std::string_view message) override { find(where, message, false); }

private:
  Question(const Settings &asked, Settings &answer) : asked_(asked), answer_(answer) {}
  void find(const Element &where, std::string_view message, bool isError);

  const Settings &asked_;
  Settings &answer_;
};

} // namespace ktrc::rt::plugin
