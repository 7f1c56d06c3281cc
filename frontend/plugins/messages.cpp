#include "frontend/plugins/messages.h"

#include "runtime/base/files.h"
#include "runtime/base/kettle_home.h"
#include "runtime/base/library_folder.h"
#include "runtime/base/properties.h"
#include "runtime/simd/utf8.h"

#include <algorithm>

namespace ktrc::frontend::plugins {

using rt::cat;

static std::string ambientLocale(const rt::Inputs &inputs) {
  if (const std::string language = rt::homeSetting(inputs, "user.language"); !language.empty())
    return cat(language, "_", rt::homeSetting(inputs, "user.country"));
  for (const char *variable : {"LC_ALL", "LC_MESSAGES", "LANG"})
    if (const std::string name = rt::homeSetting(inputs, variable); !name.empty())
      return name.substr(0, name.find_first_of(".@"));
  return "";
}

Messages::Messages(const rt::Inputs &inputs) {
  rt::NameValues choice = bundle(rt::kettleFolder(inputs) + "/.languageChoice");
  choice.try_emplace("LocaleDefault", ambientLocale(inputs));
  for (const char *key : {"LocaleFailover", "LocaleDefault"})
    if (std::string locale(rt::trimmed(choice[key])); !locale.empty()) {
      std::ranges::replace(locale, '-', '_');
      locales_.insert(locales_.begin(), {locale, locale.substr(0, locale.find('_'))});
    }
}

const rt::NameValues &Messages::bundle(const std::string &path) {
  const auto [entry, isNew] = bundles_.try_emplace(path);
  std::string bytes = isNew ? rt::readFileIfExists(path).value_or("") : "";
  if (constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF"; bytes.starts_with(byteOrderMark))
    bytes.erase(0, byteOrderMark.size());
  try {
    if (bytes.contains('\0'))
      throw rt::Error("the file seems to be in UTF-16; save it as UTF-8");
    for (auto &[key, value] : rt::parseProperties(bytes, rt::simd::isValidUtf8(bytes)))
      entry->second[key] = value;
  } catch (const rt::Error &error) {
    throw rt::Error(path, ": ", error.what());
  }
  return entry->second;
}

std::optional<std::string> Messages::find(const std::vector<std::string> &folders, std::string_view key) {
  for (const std::string &locale : locales_)
    for (const std::string &folder : folders) {
      const rt::NameValues &texts =
          bundle(cat(folder, "/messages/messages", locale.empty() ? "" : "_", locale, ".properties"));
      if (const auto found = texts.find(key); found != texts.end())
        return found->second;
    }
  return std::nullopt;
}

std::optional<std::string> Messages::builtIn(std::string_view key) { return find({rt::libraryFolder()}, key); }

std::vector<std::string> Messages::builtInKeys(std::string_view prefix) {
  std::vector<std::string> keys;
  for (const auto &[key, text] : bundle(rt::libraryFolder() + "/messages/messages_en.properties"))
    if (key.starts_with(prefix))
      keys.push_back(key.substr(prefix.size()));
  return keys;
}

std::string Messages::of(const Plugin &plugin, const LocalText &text) {
  if (const std::vector<std::string_view> parts = rt::split(text.text, ':'); parts.size() == 3 && parts[0] == "i18n") {
    const std::string folder = rt::parentFolder(plugin.declared.file), key(parts[2]);
    std::string package(parts[1]);
    std::ranges::replace(package, '.', '/');
    std::optional<std::string> found = find({cat(folder, "/", package), folder}, key);
    // Most plugins take their category from PDI's own messages.
    if (const size_t category = key.find("Category."); !found && category != key.npos)
      found = builtIn(key.substr(category)).value_or(key.substr(key.rfind('.') + 1));
    return found.value_or(cat("!", key, "!"));
  }
  for (const std::string &locale : locales_)
    if (const auto found = text.translations.find(rt::asciiLower(locale)); found != text.translations.end())
      return found->second;
  return text.text;
}

} // namespace ktrc::frontend::plugins
