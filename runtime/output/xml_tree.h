// A libxml2 document that behaves as PDI's DOM trees do: namespaces mean nothing to its paths, and it has no DTD.
#pragma once

#include "runtime/functions/markup.h"

#include <libxml/xpath.h>

namespace ktrc::rt {

class XmlTree {
public:
  /// Text that is not well-formed is an Error.
  explicit XmlTree(Text text);

  /// The first element that the XPath selects, in which `$value` is the given text. It is an Error if there is none.
  xmlNode &find(const std::string &path, Text value = "");
  /// Adds a fragment's root element as the last child of `parent`.
  static void append(xmlNode &parent, Text fragment);
  /// Those without attributes or content, and then the ones that this leaves so.
  void removeEmptyElements();
  /// The encoding applies unless the document declares its own.
  std::string serialize(const std::string &encoding, bool withDeclaration) const;

private:
  std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document_;
  std::unique_ptr<xmlXPathContext, decltype(&xmlXPathFreeContext)> paths_;
  std::string declaredEncoding_;
};

} // namespace ktrc::rt
