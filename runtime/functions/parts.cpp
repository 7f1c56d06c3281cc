#include "runtime/functions/parts.h"

#include "runtime/base/error.h"
#include "runtime/text/short_text.h"

#include <utility>

namespace ktrc::rt {

PartsBuilder::PartsBuilder(TextBuilder &out, Text text) : out_(out), text_(text) {
  if (text.size() >= Parts::Span::absent)
    throw Error("a text of 4 GB or more cannot be taken apart");
  out.copy(text);
}

void PartsBuilder::addUnenclosed(Text part, Text mark) {
  const size_t first = part.find(mark), last = part.rfind(mark);
  if (first == Text::npos || last < first + mark.size())
    return add(part);
  char *copy = out_.reserve(0) - out_.size() + (part.data() - text_.data()) + first;
  for (const Text kept : {part.substr(0, last).substr(first + mark.size()), part.substr(last + mark.size())})
    copy += kept.copy(copy, kept.size());
  add(part.substr(0, part.size() - 2 * mark.size()));
}

namespace {

/// The pieces between a text's delimiters, without the empty ones at the end.
class Pieces {
public:
  Pieces(Text text, Text delimiter) : rest_(text), delimiter_(delimiter), more_(text.empty() || !restIsEmptyPieces()) {}

  bool more() const { return more_; }
  Text next() {
    const size_t end = delimiter_.empty() ? Text::npos : findInText(rest_, delimiter_);
    const Text piece = rest_.substr(0, end);
    rest_.remove_prefix(end == Text::npos ? rest_.size() : end + delimiter_.size());
    more_ = !restIsEmptyPieces();
    return piece;
  }

private:
  bool restIsEmptyPieces() const {
    Text rest = rest_;
    while (!rest.empty() && !delimiter_.empty() && rest[0] == delimiter_[0] && rest.starts_with(delimiter_))
      rest.remove_prefix(delimiter_.size());
    return rest.empty();
  }

  Text rest_, delimiter_;
  bool more_;
};

size_t occurrences(Text text, Text mark) {
  size_t count = 0;
  for (size_t at = 0; (at = findInText(text, mark)) != Text::npos; text.remove_prefix(at + mark.size()))
    ++count;
  return count;
}

} // namespace

Binary fn::splitParts(Frame &frame, Text text, Text delimiter) {
  PartsBuilder parts(frame.text, text);
  if (ShortText held; delimiter.size() == 1 && !text.ends_with(delimiter[0]) && held.load(text)) {
    const char *begin = text.begin();
    for (uint64_t ends = held.positionsOf(delimiter[0]) | uint64_t{1} << text.size(); ends; ends &= ends - 1) {
      const char *end = text.begin() + std::countr_zero(ends);
      parts.add(Text(begin, end));
      begin = end + 1;
    }
    return parts.finish();
  }
  for (Pieces pieces(text, delimiter); pieces.more();)
    parts.add(pieces.next());
  return parts.finish();
}

Binary fn::splitEnclosedParts(Frame &frame, Text text, Text delimiter, Text enclosure, bool removesEnclosure) {
  if (enclosure.empty())
    return splitParts(frame, text, delimiter);
  PartsBuilder parts(frame.text, text);
  for (Pieces pieces(text, delimiter); pieces.more();) {
    Text part = pieces.next();
    if (occurrences(part, enclosure) == 1)
      for (Pieces ahead = pieces; ahead.more();) {
        const Text piece = ahead.next();
        // As in PDI, any piece with more than two enclosures ends its part.
        if (const size_t count = occurrences(piece, enclosure); count == 1 || count > 2) {
          part = {part.begin(), piece.end()};
          pieces = ahead;
          break;
        }
      }
    if (removesEnclosure)
      parts.addUnenclosed(part, enclosure);
    else
      parts.add(part);
  }
  return parts.finish();
}

std::optional<Text> fn::partWithPrefix(Binary parts, Text prefix, bool removesPrefix) {
  const Parts all(parts);
  for (size_t i = 0; i < all.size(); ++i)
    if (const std::optional<Text> part = all[i]; part && part->starts_with(prefix))
      return part->substr(removesPrefix ? prefix.size() : 0);
  return std::nullopt;
}

} // namespace ktrc::rt
