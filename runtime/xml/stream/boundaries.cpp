#include "runtime/xml/stream/boundaries.h"

#include <algorithm>

namespace ktrc::rt::xml {

Parser::Pauses pausesAfter(int64_t offset, int64_t blockSize) {
  Parser::Pauses pauses{INT64_MAX};
  for (size_t depth = 1; depth < pauses.size(); ++depth)
    pauses[depth] = offset + blockSize - (blockSize >> (depth - 1));
  return pauses;
}

size_t Boundary::findIn(Text text, size_t from) const {
  while (from < text.size()) {
    const auto *found = static_cast<const char *>(memmem(&text[from], text.size() - from, tag.data(), tag.size()));
    if (!found)
      break;
    if (const char next = found[tag.size()]; next == '>' || next == '/' || isSpace(next))
      return found - text.data();
    from = found - text.data() + 1;
  }
  return Text::npos;
}

void KnownBoundaries::add(std::shared_ptr<const Boundary> boundary) {
  const std::lock_guard lock(mutex_);
  if (known_[0] && known_[0]->file != boundary->file)
    known_ = {};
  const auto replaced = std::find_if(known_.begin(), known_.end() - 1, [&](const auto &known) {
    return known && known->tag == boundary->tag && known->depth == boundary->depth;
  });
  *replaced = std::move(boundary);
  std::rotate(known_.begin(), replaced, replaced + 1);
}

KnownBoundaries::List KnownBoundaries::of(size_t file) const {
  const std::lock_guard lock(mutex_);
  return known_[0] && known_[0]->file == file ? known_ : List();
}

} // namespace ktrc::rt::xml
