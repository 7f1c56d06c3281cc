// How to write a scalar function. Declare it with KTRC_FUNCTION in a header of runtime/functions, in ktrc::rt::fn; the
// build scans the declaration, and the IR knows it by its name in snake case. An inline body is inlined into the row
// loop, so keep it to the common case and call out for the rest.
//
// Parameters:
//   bool, int64_t, double, Text, Binary, BigNumber, Date, Timestamp
//                      an argument; if it is null the result is null and the function is not called
//   std::optional<T>   an argument that may be null
//   Frame &            for `fail`, and for an arena; not an argument
//   TextBuilder &      the function appends its String result here, and returns void or Status; not an argument
//   const P &          a plan, if P is trivially copyable and has the constructor P(const Settings &): built by the
//                      compiler and embedded as a constant, which LLVM folds into the body
//   const O &          an object, with the constructor O(const Settings &, const Site &): built when a run starts
//   S &                state, built as an object is: the calls then come one at a time, in row order
//
// Results: one of the value types; std::optional<T> if it may be null; Checked<...> of either if it may fail.
// A function whose result does not follow from its arguments alone is declared with KTRC_EFFECT instead.
#pragma once

#include "runtime/base/strings.h"
#include "runtime/value/text_builder.h"

#define KTRC_FUNCTION [[clang::annotate("ktrc.function")]]
#define KTRC_EFFECT [[clang::annotate("ktrc.effect")]]

namespace ktrc::rt {

class Settings;
class Site;

struct Failed {};

/// A result, unless the function has failed.
template <class T>
struct [[nodiscard]] Checked {
  template <class U>
    requires std::is_convertible_v<U, T>
  Checked(U result) : value(result), ok(true) {}
  Checked(Failed) : value(), ok(false) {}

  T value;
  bool ok;
};

struct [[nodiscard]] Status {
  Status() = default;
  Status(Failed) : ok(false) {}

  bool ok = true;
};

/// One thread's surroundings for the functions that it calls.
struct Frame {
  /// For results. They last until the rows being processed have reached their ends.
  TextBuilder text;
  /// Generated code joins strings here, while their pieces are made in `text`.
  TextBuilder joined;
  /// The last failure. It names the value and the cause; the engine adds the file, line, step and field.
  std::string message;

  template <class... Pieces>
  [[gnu::cold, gnu::noinline]] void setMessage(Pieces... pieces) {
    message = cat(pieces...);
  }
  template <class... Pieces>
  Failed fail(const Pieces &...pieces) {
    setMessage<std::decay_t<const Pieces &>...>(pieces...);
    return {};
  }
};

enum class Outcome : uint8_t { Value, Null, Failed };

/// The one calling convention, which the scan wraps around each function.
using Thunk = Outcome(Frame &frame, TextBuilder &out, Value &result, const Value *arguments);

template <class T>
Outcome deliver(Value &result, const T &value) {
  result = Value(value);
  return Outcome::Value;
}
template <class T>
Outcome deliver(Value &result, const std::optional<T> &value) {
  return value ? deliver(result, *value) : Outcome::Null;
}
template <class T>
Outcome deliver(Value &result, const Checked<T> &checked) {
  return checked.ok ? deliver(result, checked.value) : Outcome::Failed;
}
inline Outcome deliver(Value &, Status status) { return status.ok ? Outcome::Value : Outcome::Failed; }

/// An object or state, with the way to destroy it.
struct Object {
  void *address;
  void (*destroy)(void *);
};
using ObjectFactory = void(Object &object, const Settings &settings, const Site &site);
using PlanFactory = void(std::string &bytes, const Settings &settings);

template <class T>
void makeObject(Object &object, const Settings &settings, const Site &site) {
  object = {new T(settings, site), [](void *address) { delete static_cast<T *>(address); }};
}

template <class T>
void makePlan(std::string &bytes, const Settings &settings) {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 16);
  // A string of this size is on the heap, and so aligned.
  bytes.assign(sizeof(T) + 16, 0);
  new (bytes.data()) T(settings);
}

} // namespace ktrc::rt
