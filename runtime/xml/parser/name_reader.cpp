#include "runtime/xml/parser/name_reader.h"

namespace ktrc::rt::xml {

NameReader::Known *NameReader::learn(const char *at, uint64_t context) {
  const Name name = Name::read(at);
  const size_t size = name.written().size();
  if (size > longestName)
    throw SyntaxError(at, "a name is longer than ", longestName, " bytes");
  Known &known = known_[mixHash(name.hash, context + size) >> (64 - indexBits)];
  known = {.size = static_cast<uint32_t>(size),
           .localOffset = static_cast<uint32_t>(name.localBegin - at),
           .hash = name.hash,
           .next = known.next};
  // Whether a character beyond ASCII ends a name cannot be told from its first byte.
  if (size < sizeof known.bytes && *name.end >= 0) {
    std::memcpy(known.bytes, at, sizeof known.bytes);
    known.ignored = ~1U << size;
  }
  return last_->next = &known;
}

} // namespace ktrc::rt::xml
