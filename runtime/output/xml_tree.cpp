#include "runtime/output/xml_tree.h"

#include "runtime/output/dom_order.h"

#include <libxml/parser.h>
#include <libxml/xpathInternals.h>

#include <climits>
#include <map>
#include <mutex>
#include <utility>

namespace ktrc::rt {

static Text textOf(const xmlChar *text) { return text ? reinterpret_cast<const char *>(text) : ""; }
static const xmlChar *bytesOf(const char *text) { return reinterpret_cast<const xmlChar *>(text); }

template <class T, class Free>
static std::unique_ptr<T, Free> owned(T *pointer, Free free) {
  if (!pointer)
    throw std::bad_alloc();
  return {pointer, free};
}

static std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> parse(Text text) {
  static std::once_flag initialised;
  std::call_once(initialised, xmlInitParser);
  if (text.empty() || text.size() > INT_MAX)
    throw Error("the XML is ", text.empty() ? "empty" : "longer than 2 GB");
  const auto parser = owned(xmlNewParserCtxt(), xmlFreeParserCtxt);
  parser->sax->internalSubset = [](void *context, const xmlChar *, const xmlChar *, const xmlChar *) {
    auto *stopped = static_cast<xmlParserCtxt *>(context);
    stopped->_private = stopped;
    xmlStopParser(stopped);
  };
  std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document(
      xmlCtxtReadMemory(parser.get(), text.data(), static_cast<int>(text.size()), nullptr, "UTF-8",
                        XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_IGNORE_ENC),
      xmlFreeDoc);
  if (parser->_private)
    throw Error("the XML ", quote(text), " has a DOCTYPE, which this step does not allow");
  if (const xmlError &error = parser->lastError; !document)
    throw Error("the XML ", quote(text), " is not well-formed at line ", error.line, ": ",
                trimmed(error.message ? error.message : ""));
  return document;
}

/// Moves each namespace to `_private`, where XPath does not see it and the prefix can still be found.
static void hideNamespaces(xmlNode &node) {
  if (node.type != XML_ELEMENT_NODE)
    return;
  node._private = std::exchange(node.ns, nullptr);
  for (xmlAttr *attribute = node.properties; attribute; attribute = attribute->next)
    attribute->_private = std::exchange(attribute->ns, nullptr);
  for (xmlNode *child = node.children; child; child = child->next)
    hideNamespaces(*child);
}

template <class Node>
static std::string qualifiedName(const Node &node) {
  const Text prefix = node._private ? textOf(static_cast<const xmlNs *>(node._private)->prefix) : "";
  return cat(prefix, prefix.empty() ? "" : ":", textOf(node.name));
}

/// The parser is told to ignore it, as the text has been decoded already.
static std::string readDeclaredEncoding(Text text) {
  const Text declaration = text.starts_with("<?xml ") ? text.substr(0, text.find("?>")) : "";
  const size_t open = declaration.find_first_of("'\"", declaration.find("encoding"));
  return open == Text::npos ? "" : std::string(split(declaration.substr(open), declaration[open])[1]);
}

XmlTree::XmlTree(Text text)
    : document_(parse(text)), paths_(owned(xmlXPathNewContext(document_.get()), xmlXPathFreeContext)),
      declaredEncoding_(readDeclaredEncoding(text)) {
  hideNamespaces(*xmlDocGetRootElement(document_.get()));
  paths_->error = [](void *, xmlError *) {};
}

xmlNode &XmlTree::find(const std::string &path, Text value) {
  xmlXPathRegisterVariable(paths_.get(), bytesOf("value"), xmlXPathNewCString(std::string(value).c_str()));
  const std::unique_ptr<xmlXPathObject, decltype(&xmlXPathFreeObject)> found(
      xmlXPathNodeEval(reinterpret_cast<xmlNode *>(document_.get()), bytesOf(path.c_str()), paths_.get()),
      xmlXPathFreeObject);
  if (!found)
    throw Error("the XPath ", quote(path), " is not valid");
  xmlNode *first = found->type == XPATH_NODESET ? xmlXPathNodeSetItem(found->nodesetval, 0) : nullptr;
  if (!first || first->type != XML_ELEMENT_NODE)
    throw Error("the XPath ", quote(path), " finds no element", value.empty() ? "" : cat(" for ", quote(value)));
  return *first;
}

void XmlTree::append(xmlNode &parent, Text fragment) {
  // The walks over the tree are recursive, and the parser bounds only the depth of each fragment.
  constexpr int deepest = 2000;
  int depth = 0;
  for (const xmlNode *above = &parent; above; above = above->parent)
    if (++depth > deepest)
      throw Error("the joined XML is nested more than ", deepest, " deep");
  xmlNode *copy = xmlDocCopyNode(xmlDocGetRootElement(parse(fragment).get()), parent.doc, 1);
  if (!copy)
    throw std::bad_alloc();
  hideNamespaces(*copy);
  xmlAddChild(&parent, copy);
}

static void removeEmptyAmong(xmlNode *node) {
  while (node) {
    xmlNode *current = std::exchange(node, node->next);
    if (current->type != XML_ELEMENT_NODE)
      continue;
    removeEmptyAmong(current->children);
    if (!current->children && !current->properties && !current->nsDef) {
      xmlUnlinkNode(current);
      xmlFreeNode(current);
    }
  }
}

void XmlTree::removeEmptyElements() { removeEmptyAmong(document_->children); }

static void writeNodes(TextBuilder &out, const xmlNode *node, const DomEscaper &escaper);

static void writeElement(TextBuilder &out, const xmlNode &element, const DomEscaper &escaper) {
  std::map<std::string, Text, DomAttributeOrder> attributes;
  for (const xmlNs *declared = element.nsDef; declared; declared = declared->next)
    attributes[cat("xmlns", declared->prefix ? ":" : "", textOf(declared->prefix))] = textOf(declared->href);
  for (const xmlAttr *attribute = element.properties; attribute; attribute = attribute->next)
    attributes[qualifiedName(*attribute)] = attribute->children ? textOf(attribute->children->content) : "";

  const std::string name = qualifiedName(element);
  out.append("<" + name);
  for (const auto &[key, value] : attributes) {
    out.append(cat(" ", key, "=\""));
    escaper.append(out, value, true);
    out.append('"');
  }
  if (!element.children)
    return out.append("/>");
  out.append('>');
  writeNodes(out, element.children, escaper);
  out.append(cat("</", name, ">"));
}

static void writeNodes(TextBuilder &out, const xmlNode *node, const DomEscaper &escaper) {
  for (; node; node = node->next) {
    const Text content = textOf(node->content);
    if (node->type == XML_ELEMENT_NODE)
      writeElement(out, *node, escaper);
    else if (node->type == XML_COMMENT_NODE)
      out.append(cat("<!--", content, "-->"));
    else if (node->type == XML_PI_NODE)
      out.append(cat("<?", textOf(node->name), content.empty() ? "" : " ", content, "?>"));
    // The parser joins sections that touch, which is how a "]]>" gets into one.
    else if (node->type == XML_CDATA_SECTION_NODE && !content.contains("]]>"))
      out.append(cat("<![CDATA[", content, "]]>"));
    else
      escaper.append(out, content, false);
  }
}

std::string XmlTree::serialize(const std::string &encoding, bool withDeclaration) const {
  const std::string &chosen = declaredEncoding_.empty() ? encoding : declaredEncoding_;
  TextBuilder out;
  if (withDeclaration)
    out.append(domDeclaration(chosen, document_->standalone == 1));
  writeNodes(out, document_->children, DomEscaper(chosen));
  return std::string(out.current());
}

} // namespace ktrc::rt
