#include "runtime/base/settings.h"

#include "runtime/base/text_cursor.h"

#include <algorithm>

namespace ktrc::rt {

Settings::Settings() = default;
Settings::Settings(Kind kind, int64_t number) : kind_(kind), number_(number) {}
Settings::Settings(bool flag) : Settings(Kind::Flag, flag) {}
Settings::Settings(std::string text) : kind_(Kind::Text), text_(std::move(text)) {}
Settings::Settings(std::string_view text) : Settings(std::string(text)) {}
Settings::Settings(const char *text) : Settings(std::string(text)) {}
Settings::Settings(const std::vector<std::string> &texts) : kind_(Kind::List), items_(texts.begin(), texts.end()) {}
Settings::Settings(std::initializer_list<Member> members) : kind_(Kind::Record) {
  for (const Member &member : members)
    set(member.key, member.value);
}
Settings::Settings(const Settings &) = default;
Settings::Settings(Settings &&) noexcept = default;
Settings &Settings::operator=(const Settings &) = default;
Settings &Settings::operator=(Settings &&) noexcept = default;
Settings::~Settings() = default;

Settings Settings::list() { return Settings(Kind::List, 0); }

Settings &Settings::push(Settings item) {
  kind_ = Kind::List;
  items_.push_back(std::move(item));
  return *this;
}

Settings &Settings::set(std::string_view key, Settings value) {
  kind_ = Kind::Record;
  if (const auto old = std::find(keys_.begin(), keys_.end(), key); old != keys_.end()) {
    items_.erase(items_.begin() + (old - keys_.begin()));
    keys_.erase(old);
  }
  if (value.kind_ == Kind::Integer || value.flag() || !value.text_.empty() || !value.items_.empty()) {
    keys_.emplace_back(key);
    items_.push_back(std::move(value));
  }
  return *this;
}

const Settings &Settings::operator[](std::string_view key) const {
  static const Settings missing;
  const auto found = std::find(keys_.begin(), keys_.end(), key);
  return found == keys_.end() ? missing : items_[found - keys_.begin()];
}

std::vector<std::string> Settings::texts() const {
  std::vector<std::string> result;
  for (const Settings &item : items_)
    result.push_back(item.text());
  return result;
}

std::string Settings::print(std::optional<size_t> indent, bool quotesKeys) const {
  switch (kind_) {
  case Kind::Missing:
    return "null";
  case Kind::Flag:
    return flag() ? "true" : "false";
  case Kind::Integer:
    return cat(number_);
  case Kind::Text:
    return quotedLiteral(text_);
  case Kind::List:
  case Kind::Record:
    break;
  }
  constexpr size_t lineWidth = 100;
  if (indent)
    if (std::string line = print(); *indent + line.size() <= lineWidth)
      return line;
  const std::optional<size_t> deeper = indent ? std::optional(*indent + 2) : std::nullopt;
  std::string result = kind_ == Kind::List ? "[" : "{";
  for (size_t i = 0; i < items_.size(); ++i) {
    result += i ? "," : "";
    result += deeper ? "\n" + std::string(*deeper, ' ') : i ? " " : "";
    if (kind_ == Kind::Record) {
      const std::string &key = keys_[i];
      result += !quotesKeys && !key.empty() && std::all_of(key.begin(), key.end(), isWordCharacter)
                    ? key
                    : quotedLiteral(key);
      result += ": ";
    }
    result += items_[i].print(deeper, quotesKeys);
  }
  if (indent)
    result += "\n" + std::string(*indent, ' ');
  return result + (kind_ == Kind::List ? "]" : "}");
}

Settings Settings::parse(TextCursor &cursor) {
  if (cursor.peek() == '"')
    return cursor.quoted();
  if (cursor.accept("[")) {
    Settings result = list();
    cursor.until("]", [&] { result.push(parse(cursor)); });
    return result;
  }
  if (cursor.accept("{")) {
    Settings result(Kind::Record, 0);
    cursor.until("}", [&] {
      const std::string key = cursor.peek() == '"' ? cursor.quoted() : std::string(cursor.word());
      cursor.expect(":");
      result.set(key, parse(cursor));
    });
    return result;
  }
  if (cursor.accept("null"))
    return {};
  if (cursor.accept("true"))
    return true;
  if (cursor.accept("false"))
    return false;
  return cursor.integer();
}

Settings Settings::parse(std::string_view text) {
  TextCursor cursor(text);
  return parse(cursor);
}

} // namespace ktrc::rt
