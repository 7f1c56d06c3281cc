// A copy of a file's XML that can be changed, and then read as a transformation again.
#pragma once

#include "frontend/transformation.h"

#include <list>

namespace ktrc::frontend {

struct Element {
  explicit Element(Xml xml);
  explicit Element(std::string_view tag, std::string text = "") : tag(tag), text(std::move(text)) {}

  /// The first descendant with the path "tag/tag", which is added if there is none. An empty path is this element.
  Element &operator[](std::string_view path);
  std::vector<Element *> all(std::string_view childTag);
  Element &add(std::string_view childTag, std::string childText = "");
  void remove(std::string_view childTag);

  // For the root of a transformation.
  /// Null if there is none.
  Element *findStep(std::string_view name);
  /// The step runs even without a hop.
  Element &addStep(const std::string &name, const std::string &type);
  void addHop(const std::string &from, const std::string &to);
  /// Each element keeps its line, so that messages point into the file at `path`.
  Transformation asTransformation(const std::string &path) const;
  /// An indented document, in UTF-8.
  std::string print() const;

  std::string tag, text;
  /// A list, so that adding a child moves no other.
  std::list<Element> children;
  /// As Xml::position, or 0 for a new element.
  int line = 0, column = 0;
};

} // namespace ktrc::frontend
