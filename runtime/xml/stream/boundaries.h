// Where the blocks of a large document meet.
//
// A block ends before the first start tag after its nominal end, but a deeper element must lie further beyond that end
// to count. So blocks meet between the outermost elements that are small, where the state is nearly always the same,
// and a thread can guess both the place and the state from an earlier boundary.
#pragma once

#include "runtime/xml/parser/input.h"

#include <mutex>

namespace ktrc::rt::xml {

/// Where a parser must pause to end a block that nominally ends at that offset.
Parser::Pauses pausesAfter(int64_t offset, int64_t blockSize);

/// The state before a start tag at which a block has ended.
struct Boundary {
  std::shared_ptr<const DocumentFile> document;
  size_t file;
  /// `<` and the element's name.
  std::string tag;
  /// The number of open elements.
  size_t depth;
  Snapshot state;

  /// The offset in the text of the first such tag at or after `from`, or npos.
  size_t findIn(Text text, size_t from) const;
};

/// The latest few kinds of boundary. Any thread may use it.
class KnownBoundaries {
public:
  using List = std::array<std::shared_ptr<const Boundary>, 4>;

  void add(std::shared_ptr<const Boundary> boundary);
  /// The latest first. Any entry may be null.
  List of(size_t file) const;

private:
  mutable std::mutex mutex_;
  List known_;
};

} // namespace ktrc::rt::xml
