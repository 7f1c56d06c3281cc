// Passwords, which a program gets from outside when it runs.
#pragma once

#include "runtime/base/missing_input.h"
#include "runtime/base/variables.h"

#include <charconv>
#include <cstdlib>

namespace ktrc::rt {

/// KTRC_ and the label in capitals.
inline std::string environmentName(std::string label) {
  for (char &c : label)
    c = std::isalnum(static_cast<unsigned char>(c)) ? static_cast<char>(std::toupper(c)) : '_';
  return "KTRC_" + label;
}

/// PDI's obfuscated form is the password, as a big number, xored with a seed.
inline std::string revealed(std::string password, const Variables &variables) {
  constexpr std::string_view prefix = "Encrypted ";
  if (!password.starts_with(prefix))
    return password;
  std::string seed, hidden;
  const auto readInto = [](std::string &littleEndian, std::string_view digits, unsigned base) {
    for (const char &digit : digits) {
      unsigned carry = 0;
      std::from_chars(&digit, &digit + 1, carry, 16);
      for (char &byte : littleEndian) {
        carry += static_cast<unsigned char>(byte) * base;
        byte = static_cast<char>(carry);
        carry >>= 8;
      }
      if (carry)
        littleEndian += static_cast<char>(carry);
    }
  };
  readInto(hidden, trimmed(std::string_view(password).substr(prefix.size())), 16);
  if (hidden.empty())
    return "";
  readInto(seed,
           variables.get("KETTLE_TWO_WAY_PASSWORD_ENCODER_SEED").value_or("0933910847463829827159347601486730416058"),
           10);
  hidden.resize(std::max(hidden.size(), seed.size()));
  for (size_t at = 0; at < seed.size(); ++at)
    hidden[at] = static_cast<char>(hidden[at] ^ seed[at]);
  hidden.erase(hidden.find_last_not_of('\0') + 1);
  return {hidden.rbegin(), hidden.rend()};
}

/// A text with variables, or {secret: NAME} for one that must not be stored.
inline std::string resolveSecret(const Settings &setting, const Variables &variables, const std::string &what) {
  const std::string &name = setting["secret"].text();
  if (name.empty())
    return variables.expandFully(setting.text(), what);
  if (const std::optional<std::string> value = variables.get(name)) {
    // The compiler leaves such a name in the place of a parameter's stored value.
    const std::string text = variables.expand(*value);
    const bool isWithheld = text.starts_with("${KTRC_") && text.ends_with('}') && !name.starts_with("KTRC_");
    return isWithheld ? resolveSecret({{"secret", text.substr(2, text.size() - 3)}}, variables, what) : text;
  }
  if (const char *value = std::getenv(name.c_str()))
    return variables.expand(value);
  throw MissingInput(what, " is missing; set ", name, " in the environment or in kettle.properties");
}

} // namespace ktrc::rt
