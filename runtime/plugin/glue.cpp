#include "runtime/plugin/glue.h"

#include "runtime/base/secrets.h"
#include "runtime/engine/site.h"
#include "runtime/simd/utf8.h"

#include <charconv>

namespace ktrc::rt::plugin {

SettingReader::SettingReader(const Settings &settings, const Site &site) : SettingReader(settings, &site.variables()) {}

std::string SettingReader::textOf(const Settings &setting) const {
  if (variables_ && !setting["secret"].isMissing())
    return revealed(resolveSecret(setting, *variables_, "the plugin's password"), *variables_);
  return variables_ ? variables_->expand(setting.text()) : setting.text();
}

void SettingReader::read(const char *name, bool &member) const {
  const std::string text = asciiLower(trimmed(textOf(settings_[name])));
  if (text == "y" || text == "yes" || text == "true")
    member = true;
  else if (text == "n" || text == "no" || text == "false")
    member = false;
  else if (!text.empty())
    throw Error("the setting ", quote(name), " must be Y or N, not ", quote(text));
}

template <class Number>
void SettingReader::readNumber(const char *name, Number &member, std::string_view expected) const {
  const std::string whole = textOf(settings_[name]);
  if (const std::string_view text = trimmed(whole); !text.empty())
    if (const auto [end, error] = std::from_chars(text.begin(), text.end(), member);
        error != std::errc() || end != text.end())
      throw Error("the setting ", quote(name), " must be ", expected, ", not ", quote(text));
}

void SettingReader::read(const char *name, int &member) const { readNumber(name, member, "a 32-bit integer"); }
void SettingReader::read(const char *name, int64_t &member) const { readNumber(name, member, "a 64-bit integer"); }
void SettingReader::read(const char *name, double &member) const { readNumber(name, member, "a number"); }

void SettingReader::read(const char *name, std::string &member) const {
  if (std::string text = textOf(settings_[name]); !text.empty())
    member = std::move(text);
}

void SettingReader::read(const char *name, std::vector<std::string> &member) const {
  if (!settings_[name].isMissing())
    member.clear();
  for (const Settings &item : settings_[name].items())
    member.push_back(textOf(item));
}

std::string exceptionMessage() {
  std::string message;
  try {
    throw;
  } catch (const std::exception &error) {
    message = error.what();
  } catch (const std::string &text) {
    message = text;
  } catch (const char *text) {
    message = text ? text : "";
  } catch (...) {
    message = "the plugin threw something that is not a std::exception";
  }
  return message.substr(0, simd::validUtf8Size(message));
}

void rethrowAsError() { throw Error(exceptionMessage()); }

Outcome failWithException(Frame &frame) {
  frame.message = exceptionMessage();
  return Outcome::Failed;
}

void checkUtf8(const char *field, Text text) {
  if (!simd::isValidUtf8(text))
    throw Error("the plugin's output ", quote(field), " is not valid UTF-8");
}

void refusePartition(int64_t partition, int64_t partitions) {
  throw Error("the partitioner chose partition ", partition, ", but they go from 0 to ", partitions - 1);
}

} // namespace ktrc::rt::plugin
