// What a document's internal DTD adds to it: entities and default attributes. Nothing outside the document is read.
#pragma once

#include "runtime/xml/parser/syntax.h"

#include <map>

namespace ktrc::rt::xml {

/// The limits on entities, without which a small document could take any time and memory.
class ExpansionLimits {
public:
  static constexpr size_t deepestNesting = 32, freeBytes = 8 << 20, bytesPerByteRead = 16;

  void reset() { left_ = freeBytes; }
  void allowFor(size_t bytesRead) { left_ += bytesRead * bytesPerByteRead; }
  /// Counts the use of an entity's text, within `depth` others.
  void charge(const char *at, Text text, size_t depth);

private:
  size_t left_ = freeBytes;
};

class Dtd {
public:
  struct Attribute {
    Name name;
    /// Its type is not CDATA, so that spaces in its value are collapsed.
    bool isTokens;
    std::optional<Text> byDefault;
  };

  Dtd() = default;
  /// Reads the declaration that starts at `at`, and moves `at` past it. The characters are not checked.
  Dtd(const char *&at, const char *end, ExpansionLimits &limits);

  /// The padded text of the entity that a reference names. It is an error if the document does not hold it.
  Text entity(Text name) const;
  /// Null if none is declared.
  const std::vector<Attribute> *attributesOf(Text element) const;
  bool declaresAttributes() const { return !attributes_.empty(); }
  /// Whether it refers to declarations in other files.
  bool isPartial() const { return isPartial_; }

  /// Appends the value of an attribute whose opening quote is at `at`, and gives the place after the closing one.
  const char *appendValue(const char *at, TextBuilder &out, ExpansionLimits &limits) const;

private:
  class Reader;
  const char *appendValue(const char *at, char close, size_t depth, TextBuilder &out, ExpansionLimits &limits) const;

  TextBuilder text_;
  /// An external entity has no text.
  std::map<Text, std::optional<Text>> entities_, parameterEntities_;
  std::map<Text, std::vector<Attribute>> attributes_;
  bool isPartial_ = false;
};

/// A copy without spaces at its ends, and with each run of them made one.
Text collapseSpaces(Text value, TextBuilder &arena);

} // namespace ktrc::rt::xml
