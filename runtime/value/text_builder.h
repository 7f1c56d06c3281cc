#pragma once

#include "runtime/value/value.h"

#include <cstring>

namespace ktrc::rt {

/// Whether `Count` bytes can be read at a view's start, however short the view: they lie in its page. This lets short
/// strings be copied and parsed with one load, in place of branches on their length that the processor mispredicts.
template <size_t Count>
inline bool canOverread(const char *data) {
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
  return (void)data, false;
#else
  constexpr uintptr_t page = 4096;
  // The first byte of a page is refused too: an empty view may point there, just past its mapping, or be null.
  return (reinterpret_cast<uintptr_t>(data) - 1) % page < page - Count;
#endif
}

/// An arena in which one string at a time grows. Finished strings stay where they are until `clear`.
class TextBuilder {
public:
  /// Bytes that may be written beyond any reservation.
  static constexpr size_t slack = 32;

  TextBuilder() = default;
  TextBuilder(TextBuilder &&other) noexcept;
  TextBuilder &operator=(TextBuilder &&other) noexcept;
  ~TextBuilder();

  void begin() { start_ = cursor_; }
  /// The string since `begin`.
  Text current() const { return {start_, size()}; }
  size_t size() const { return cursor_ - start_; }
  void truncate(size_t size) { cursor_ = start_ + size; }

  /// Room for `count` more bytes. Write them, then `advanceTo` their end. This may move the current string.
  char *reserve(size_t count) {
    if (static_cast<size_t>(limit_ - cursor_) <= count) [[unlikely]]
      grow(count);
    return cursor_;
  }
  void advanceTo(char *end) { cursor_ = end; }

  void append(char c) {
    char *out = reserve(1);
    *out = c;
    advanceTo(out + 1);
  }
  void append(Text text) { advanceTo(copyWithSlack(reserve(text.size()), text)); }

  /// A new string that is a copy.
  Text copy(Text text) {
    begin();
    append(text);
    return current();
  }

  /// Copies to a place that has `slack` writable bytes after the text, and returns the end.
  static char *copyWithSlack(char *out, Text text) {
    if (!__builtin_constant_p(text.size()) && text.size() <= slack && canOverread<slack>(text.data())) [[likely]]
      std::memmove(out, text.data(), slack);
    else if (!text.empty())
      std::memcpy(out, text.data(), text.size());
    return out + text.size();
  }

  /// Forgets every string, and keeps the newest chunk for reuse.
  void clear();
  /// The bytes held from the allocator.
  size_t footprint() const { return footprint_; }

private:
  struct Chunk;
  void grow(size_t count);

  char *cursor_ = nullptr, *limit_ = nullptr, *start_ = nullptr;
  Chunk *newest_ = nullptr;
  size_t footprint_ = 0;
};

} // namespace ktrc::rt
