// Keeping passwords out of all that the compiler writes.
#pragma once

#include "frontend/compilation.h"
#include "runtime/base/secrets.h"

#include <cstdlib>
#include <utility>

namespace ktrc::frontend {

/// While it lives, the variables that are read do not become bound.
class Unrecorded {
public:
  explicit Unrecorded(Compilation &compilation)
      : inputs_(compilation.inputs), asked_(std::exchange(inputs_.asked, nullptr)) {}
  Unrecorded(const Unrecorded &) = delete;
  ~Unrecorded() { inputs_.asked = asked_; }

private:
  rt::Inputs &inputs_;
  std::vector<std::string> *asked_;
};

/// The variable's name, if the text is one variable and no more.
inline std::optional<std::string> soleVariable(std::string_view text) {
  if (text.starts_with("${") && text.find('}') == text.size() - 1)
    return std::string(text.substr(2, text.size() - 3));
  if (text.size() > 4 && text.starts_with("%%") && text.find("%%", 2) == text.size() - 2)
    return std::string(text.substr(2, text.size() - 4));
  return std::nullopt;
}

/// The environment variable that lists those which the compiler has set, and not the user.
inline constexpr const char *handedOverList = "KTRC_HANDED_OVER";

/// Puts a secret into the environment, which the program inherits under `ktrc run`, unless the user has set it there.
/// Gives its name: KTRC_ and the label in capitals.
inline std::string handOver(Compilation &compilation, std::string label, const std::string &secret) {
  const std::string stem = rt::environmentName(std::move(label));
  std::string name = stem;
  for (int count = 2; compilation.secrets.try_emplace(name, secret).first->second != secret; ++count)
    name = rt::cat(stem, "_", count);
  if (!std::getenv(name.c_str())) {
    setenv(name.c_str(), secret.c_str(), false);
    const char *others = std::getenv(handedOverList);
    setenv(handedOverList, rt::cat(others ? others : "", " ", name).c_str(), true);
  }
  compilation.isReusable = false;
  return name;
}

/// For rt::resolveSecret: the variable that the text is, or else one through which the text is handed over.
inline rt::Settings secretSetting(Compilation &compilation, std::string label, const std::string &text) {
  if (text.empty() || text == "Encrypted ")
    return {};
  const std::string variable = soleVariable(text).value_or("");
  compilation.secretVariables.push_back(variable);
  return {{"secret", variable.empty() ? handOver(compilation, std::move(label), text) : variable}};
}

/// For rt::resolveSecret: a step's URL, which is a secret if it may hold a password.
inline rt::Settings urlSetting(Compilation &compilation, std::string_view step, const std::string &url) {
  const bool mayHoldPassword = url.contains('@') || rt::asciiLower(url).find("password=") != url.npos;
  return mayHoldPassword ? secretSetting(compilation, rt::cat("URL_", step), url) : rt::Settings(url);
}

/// A parameter's default, and what a mapping or a job passes or sets, are compiled in. Those that are passwords are
/// handed over instead.
void withholdStoredPasswords(Compilation &compilation, const std::vector<Xml> &files);

} // namespace ktrc::frontend
