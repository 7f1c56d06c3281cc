#pragma once

#include "runtime/xml/tree/tree.h"

#include <libxml/xpath.h>

namespace ktrc::rt::xml {

/// libxml2's XPath, on one thread, with the extra functions of PDI's engine and Java's exact conversions of numbers.
class Evaluator {
public:
  using Result = Owned<xmlXPathObject, xmlXPathFreeObject>;

  /// The paths come from frontend::xpath::print. An empty one must not be evaluated.
  explicit Evaluator(const std::vector<std::string> &paths);

  /// Prefixes stand for the latest URIs that they have in the tree.
  void useAllPrefixes(const Tree &tree);
  /// Prefixes stand for what they do at the node.
  void usePrefixesAt(const xmlNode *node);
  void setVariable(const std::string &name, const std::string &value);

  Result evaluate(size_t path, xmlDoc &document, xmlNode *context);

private:
  Owned<xmlXPathContext, xmlXPathFreeContext> context_;
  std::vector<Owned<xmlXPathCompExpr, xmlXPathFreeCompExpr>> paths_;
  std::vector<xmlNs *> namespaces_;
};

std::span<xmlNode *> nodesOf(const xmlXPathObject &value);
/// XPath's string().
std::string stringOf(xmlXPathObject &value);

} // namespace ktrc::rt::xml
