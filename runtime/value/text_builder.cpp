#include "runtime/value/text_builder.h"

#include <algorithm>
#include <new>
#include <utility>

namespace ktrc::rt {

struct TextBuilder::Chunk {
  Chunk *older;
  size_t capacity;

  char *bytes() { return reinterpret_cast<char *>(this + 1); }
  static void freeFrom(Chunk *chunk) {
    while (chunk)
      ::operator delete(std::exchange(chunk, chunk->older));
  }
};

TextBuilder::TextBuilder(TextBuilder &&other) noexcept { *this = std::move(other); }

TextBuilder &TextBuilder::operator=(TextBuilder &&other) noexcept {
  std::swap(cursor_, other.cursor_);
  std::swap(limit_, other.limit_);
  std::swap(start_, other.start_);
  std::swap(newest_, other.newest_);
  std::swap(footprint_, other.footprint_);
  return *this;
}

TextBuilder::~TextBuilder() { Chunk::freeFrom(newest_); }

void TextBuilder::grow(size_t count) {
  constexpr size_t smallest = 1 << 12, largestStep = 1 << 22;
  const Text partial = current();
  const size_t capacity = std::max(std::clamp(footprint_, smallest, largestStep), 2 * partial.size() + count + 1);
  newest_ = new (::operator new(sizeof(Chunk) + capacity + slack)) Chunk{newest_, capacity};
  footprint_ += capacity;
  start_ = newest_->bytes();
  limit_ = start_ + capacity;
  cursor_ = std::copy(partial.begin(), partial.end(), start_);
}

void TextBuilder::clear() {
  if (!newest_)
    return;
  Chunk::freeFrom(std::exchange(newest_->older, nullptr));
  footprint_ = newest_->capacity;
  start_ = cursor_ = newest_->bytes();
}

} // namespace ktrc::rt
