// The elements of a .ktr or .kjb file, with their source positions.
#pragma once

#include "ir/diagnostics.h"

#include <memory>

namespace ktrc::frontend {

struct XmlElement;

/// An element, or the absence of one. As in PDI, tags match in any case and an empty element is as good as none.
class Xml {
public:
  Xml() = default;

  /// The first child with the tag. If there is none the result is absent, with this element's position.
  Xml operator[](std::string_view tag) const;
  std::vector<Xml> all(std::string_view tag) const;
  std::vector<Xml> children() const;
  explicit operator bool() const { return present_; }

  const std::string &tag() const;
  /// Not trimmed; empty if absent.
  const std::string &text() const;
  std::string textOr(std::string_view ifEmpty) const { return text().empty() ? std::string(ifEmpty) : text(); }
  std::string attribute(std::string_view name) const;
  /// Whether the text is the keyword, in any case.
  bool is(std::string_view keyword) const { return rt::equalsIgnoringAsciiCase(text(), keyword); }
  /// Whether the text is "Y".
  bool flag(bool ifEmpty = false) const { return text().empty() ? ifEmpty : is("Y"); }
  int64_t integer(int64_t ifNotANumber) const { return rt::toInteger(text()).value_or(ifNotANumber); }

  ir::Position position() const;
  [[noreturn]] void fail(std::string message, rt::ExitCode code = rt::CannotPrepare) const;

private:
  friend class XmlDocument;
  Xml(const XmlElement *element, bool present) : element_(element), present_(present) {}

  const XmlElement *element_ = nullptr;
  bool present_ = false;
};

class XmlDocument {
public:
  /// Throws a CompileError if the bytes are not well-formed. Nothing outside them is ever read.
  XmlDocument(const std::string &path, std::string_view bytes);
  Xml root() const;

private:
  struct Tree;
  std::shared_ptr<Tree> tree_;
};

} // namespace ktrc::frontend
