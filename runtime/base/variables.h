// PDI's variables. The compiler and the executable resolve them with this one implementation.
#pragma once

#include "runtime/base/settings.h"

#include <map>

namespace ktrc::rt {

using NameValues = std::map<std::string, std::string, std::less<>>;

class Variables;

/// The values that come from outside a transformation or a job.
struct Inputs {
  NameValues parameters;
  /// `-D` values over kettle.properties over the JVM's standard properties.
  NameValues properties;
  /// For a file that another one runs: the caller's variables, which lie below the properties.
  const Variables *caller = nullptr;
  /// Whether a parameter that is not given takes the property of its name.
  bool inheritsParameters = false;
  /// When set, collects the name of every input that is asked for, defined or not.
  std::vector<std::string> *asked = nullptr;

  /// Adds kettle.properties and the standard properties, below what is already there.
  void loadDefaults();
  std::optional<std::string> parameter(std::string_view name) const;
  std::optional<std::string> property(std::string_view name) const;
  NameValues allProperties() const;
};

/// The variables that one transformation, or one step of it, sees. A scope is described by Settings:
///
///     {inherit: true, define: {NAME: {value: "fallback", from: "parameter"}, OTHER: {passed: "${NAME}"}}}
///
/// A definition takes the first that is not empty of: `passed`, expanded in the parent; what `from` names ("parameter"
/// or "property" of the inputs, or "parent"); and `value`. Other names come from the parent if `inherit` is set, and
/// otherwise from the properties.
class Variables {
public:
  /// All three must outlive it.
  Variables(const Inputs &inputs, const Variables *parent, const Settings &scope);
  Variables(const Inputs &inputs, const Variables *parent, Settings &&scope) = delete;
  /// A scope that defines nothing.
  explicit Variables(const Inputs &inputs);
  /// The scope of one copy of a step, with the Internal.Step.* variables.
  static Variables ofStep(const Variables &transformation, std::string_view step, int copy, int copies);

  std::optional<std::string> get(std::string_view name) const;
  /// Every variable of the transformation. None of them counts as asked for.
  NameValues all() const;
  /// Replaces `%%X%%`, then `${X}`, then `$[hex]`. An undefined name stays as written.
  std::string expand(std::string_view text) const;
  /// As expand, but an undefined name is an Error. `what` says what the text is, such as "the output file".
  std::string expandFully(std::string_view text, std::string_view what) const;
  const Inputs &inputs() const { return *inputs_; }

private:
  std::string substitute(std::string_view text, std::string_view open, std::string_view close, int depth) const;

  const Inputs *inputs_;
  const Variables *parent_;
  const Settings *scope_;
  /// For the scope of a step.
  std::string_view step_;
  int copy_ = 0, copies_ = 0;
};

/// Whether expanding the text could change it.
bool mentionsVariable(std::string_view text);

} // namespace ktrc::rt
