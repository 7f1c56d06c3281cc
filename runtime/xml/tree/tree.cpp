#include "runtime/xml/tree/tree.h"

#include "runtime/xml/parser/parser_loop.h"

#include <libxml/valid.h>

#include <algorithm>
#include <climits>
#include <utility>

namespace ktrc::rt::xml {

Tree::Tree(Parser &parser, const Options &options, std::function<void(xmlNode &)> beforePruning)
    : parser_(parser), options_(options), beforePruning_(std::move(beforePruning)),
      document_(allocated(xmlNewDoc(nullptr))), parent_(reinterpret_cast<xmlNode *>(document_.get())) {
  document_->dict = allocated(xmlDictCreate());
}

void Tree::run() { parser_.run(*this); }
bool Tree::run(Feeder &feeder) { return feeder.run(*this); }

int64_t Tree::offsetOf(const xmlNode &node) {
  const xmlNode *element = node.type == XML_NAMESPACE_DECL ? nullptr : &node;
  while (element && element->type != XML_ELEMENT_NODE)
    element = element->parent;
  return element ? reinterpret_cast<intptr_t>(element->_private) : 0;
}

const xmlChar *Tree::intern(Text name) const {
  return allocated(xmlDictLookup(document_->dict, charactersOf(name.data()), static_cast<int>(name.size())));
}

xmlNs *Tree::findNamespace(xmlNode *element, Text prefix) const {
  if (parser_.uriOf(prefix).empty())
    return nullptr;
  return xmlSearchNs(document_.get(), element, prefix.empty() ? nullptr : intern(prefix));
}

// xmlAddChild would join adjacent text nodes, which pruning must not do: it would take quadratic time.
void Tree::add(xmlNode *node) {
  allocated(node)->parent = parent_;
  node->prev = parent_->last;
  (parent_->last ? parent_->last->next : parent_->children) = node;
  parent_->last = node;
}

void Tree::endText() {
  if (!text_.empty()) {
    if (text_.size() > INT_MAX)
      throw Malformed(parser_.offset(), "a text is longer than 2 GiB");
    add(xmlNewDocTextLen(document_.get(), charactersOf(text_.data()), static_cast<int>(text_.size())));
    if (!markup_.empty())
      parent_->last->_private = &markups_.emplace_back(markup_);
  }
  text_.clear();
  markup_.clear();
}

void Tree::text(Text piece) {
  text_ += piece;
  if (!markup_.empty())
    appendEscaped(markup_, piece);
}

void Tree::cdata(Text piece) {
  if (markup_.empty())
    appendEscaped(markup_, text_);
  markup_ += cat("<![CDATA[", piece, "]]>");
  text_ += piece;
}

void Tree::aside(const Aside &aside) {
  if (aside.target.empty() && options_.ignoresComments)
    return;
  endText();
  const std::string content(aside.content);
  add(aside.target.empty() ? xmlNewDocComment(document_.get(), charactersOf(content.c_str()))
                           : xmlNewDocPI(document_.get(), intern(aside.target), charactersOf(content.c_str())));
}

void Tree::open() {
  endText();
  const Name &name = parser_.name();
  add(xmlNewDocNodeEatName(document_.get(), nullptr, const_cast<xmlChar *>(intern(name.local())), nullptr));
  xmlNode *element = parent_ = parent_->last;
  element->_private = reinterpret_cast<void *>(parser_.offset());
  // What xmlXPathOrderDocElems does, so that XPath sorts nodes quickly.
  element->content = reinterpret_cast<xmlChar *>(-++elements_);

  const std::vector<Binding> &bindings = parser_.bindings();
  for (auto own = std::ranges::lower_bound(bindings, parser_.depth(), {}, &Binding::depth); own != bindings.end();
       ++own) {
    xmlNewNs(element, intern(own->uri), own->prefix.empty() ? nullptr : intern(own->prefix));
    if (!own->prefix.empty())
      prefixes_[std::string(own->prefix)] = own->uri;
  }
  element->ns = findNamespace(element, name.prefix());

  for (const Attribute &attribute : parser_.attributes()) {
    const xmlChar *value = charactersOf(text_.assign(attribute.value).c_str());
    xmlNs *space = attribute.name.hasPrefix() ? findNamespace(element, attribute.name.prefix()) : nullptr;
    xmlAttr *added = allocated(xmlNewNsProp(element, space, intern(attribute.name.local()), value));
    // PDI's id() looks for attributes of this name, whatever the DTD says.
    if (attribute.name.written() == "ID" && !xmlGetID(document_.get(), value))
      xmlAddID(nullptr, document_.get(), value, added);
  }
  text_.clear();

  if (onPrunePath_ + 1 == parser_.depth() && onPrunePath_ < options_.prune.size() &&
      options_.prune[onPrunePath_] == name.local())
    ++onPrunePath_;
}

void Tree::close() {
  endText();
  xmlNode *element = std::exchange(parent_, parent_->parent);
  if (onPrunePath_ != parser_.depth() || onPrunePath_-- != options_.prune.size())
    return;
  beforePruning_(*element);
  // The indentation goes too, or it would pile up.
  for (xmlNode *removed : {element->prev && xmlIsBlankNode(element->prev) ? element->prev : nullptr, element}) {
    xmlUnlinkNode(removed);
    xmlFreeNode(removed);
  }
}

} // namespace ktrc::rt::xml
