// The shape of an XML document: each distinct path once, with what was found there.
#pragma once

#include "runtime/base/run_options.h"
#include "runtime/value/type.h"

#include <list>

namespace ktrc::driver {

/// The narrowest type that loses nothing of any value that it has seen.
class TypeGuess {
public:
  void see(std::string_view text);

  rt::Type type() const;
  std::string mask() const;
  /// Empty if every value was blank.
  const std::string &example() const { return example_; }

private:
  std::string example_;
  bool isBoolean_ = true, isDecimal_ = true, fitsInteger_ = true;
  size_t digits_ = 0, decimals_ = 0;
  /// Empty unless all values are dates of one form.
  std::string_view dateMask_;
};

struct XmlOutline {
  /// An element, or with `@` in its name an attribute.
  struct Node {
    bool isAttribute() const { return name.starts_with('@'); }
    std::string path() const;

    std::string name;
    Node *parent = nullptr;
    /// In the order in which they first appear.
    std::list<Node> children;
    std::map<std::string, Node *, std::less<>> byName;
    int64_t count = 0;
    /// Whether some parent has more than one, and the number of the parent that had the latest.
    bool repeats = false;
    int64_t latestParent = -1;
    TypeGuess values;
  };

  /// Reads the whole document, in pieces. One that is not well-formed is an rt::Error.
  XmlOutline(const std::string &file, const rt::RunOptions &options);

  /// Above the root element.
  Node document;
  bool hasNamespaces = false;
};

} // namespace ktrc::driver
