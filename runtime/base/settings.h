// The constant data that configures an operator or a function: written by the frontend, printed in the IR, embedded
// in the executable as text, and read by the runtime.
#pragma once

#include "runtime/base/error.h"

namespace ktrc::rt {

class TextCursor;

/// Nothing, a flag, an integer, a text, a list or a record. Reading what is missing gives false, 0, "" or no items, so
/// a record does not store false, "" or an empty list.
class Settings {
public:
  struct Member;

  Settings();
  Settings(bool flag);
  template <class T>
    requires(std::is_integral_v<T> && sizeof(T) > 1)
  Settings(T number) : Settings(Kind::Integer, static_cast<int64_t>(number)) {}
  Settings(std::string text);
  Settings(std::string_view text);
  Settings(const char *text);
  Settings(const std::vector<std::string> &texts);
  Settings(std::initializer_list<Member> members);
  Settings(const Settings &);
  Settings(Settings &&) noexcept;
  Settings &operator=(const Settings &);
  Settings &operator=(Settings &&) noexcept;
  ~Settings();

  static Settings list();
  Settings &push(Settings item);
  Settings &set(std::string_view key, Settings value);

  const Settings &operator[](std::string_view key) const;
  bool isMissing() const { return kind_ == Kind::Missing; }
  bool flag() const { return number_ != 0; }
  int64_t integer(int64_t ifMissing = 0) const { return isMissing() ? ifMissing : number_; }
  const std::string &text() const { return text_; }
  /// A list's items, or a record's values.
  const std::vector<Settings> &items() const { return items_; }
  const std::vector<std::string> &keys() const { return keys_; }
  std::vector<std::string> texts() const;

  /// One line, or with `indent`, broken into lines where long.
  std::string print(std::optional<size_t> indent = {}) const { return print(indent, false); }
  std::string json() const { return print({}, true); }
  static Settings parse(TextCursor &cursor);
  static Settings parse(std::string_view text);

private:
  enum class Kind : uint8_t { Missing, Flag, Integer, Text, List, Record };
  Settings(Kind kind, int64_t number);
  std::string print(std::optional<size_t> indent, bool quotesKeys) const;

  Kind kind_ = Kind::Missing;
  int64_t number_ = 0;
  std::string text_;
  std::vector<std::string> keys_;
  std::vector<Settings> items_;
};

struct Settings::Member {
  std::string_view key;
  Settings value;
};

} // namespace ktrc::rt
