#pragma once

#include <cstddef>
#include <cstdint>

namespace ktrc::rt::xml {

/// The bytes of a padded text at which a parser must stop: `<`, `&`, `]`, and those that may start a character that
/// XML forbids, as the final NUL does. They are found with vector instructions, one cache-sized span at a time.
class Marks {
public:
  Marks() = default;
  Marks(const Marks &) = delete;

  void reset(const char *begin, const char *end) {
    span_ = begin;
    end_ = end;
    next_ = last_ = offsets_;
    offsets_[0] = 0;
  }

  /// No mark comes before this.
  const char *bound() const { return span_ + *next_; }
  /// Whether `bound` is the next mark.
  bool isReady() const { return next_ != last_; }
  /// Not to be called after it has given the final NUL.
  const char *take() {
    while (next_ == last_) [[unlikely]]
      scanSpan();
    return span_ + *next_++;
  }
  /// Takes the next mark if it is before `limit`, and otherwise gives null.
  const char *takeBefore(const char *limit) {
    while (next_ == last_ && bound() < limit)
      scanSpan();
    return bound() < limit ? take() : nullptr;
  }

private:
  static constexpr size_t spanSize = 4096;
  void scanSpan();

  const char *span_, *end_;
  /// `last_` points to the size of the span, which follows the offsets of its marks.
  const uint16_t *next_, *last_;
  size_t (*find_)(const char *text, size_t size, uint16_t *offsets) = nullptr;
  uint16_t offsets_[spanSize + 64];
};

} // namespace ktrc::rt::xml
