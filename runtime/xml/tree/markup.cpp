// Writes a node back as XML, for fields whose result type is a single node.
#include "runtime/xml/tree/tree.h"

#include <algorithm>

namespace ktrc::rt::xml {

void appendEscaped(std::string &out, Text text, bool inAttribute) {
  for (char c : text)
    if (const char *entity = c == '<'                  ? "&lt;"
                             : c == '>'                ? "&gt;"
                             : c == '&'                ? "&amp;"
                             : c == '"' && inAttribute ? "&quot;"
                                                       : nullptr)
      out += entity;
    else
      out += c;
}

namespace {

class MarkupWriter {
public:
  explicit MarkupWriter(std::string &out) : out_(out) {}

  void write(const xmlNode &node) {
    switch (node.type) {
    case XML_ELEMENT_NODE:
      return writeElement(node);
    case XML_ATTRIBUTE_NODE:
      writeName(node.ns, node.name);
      return writeValue(node.children ? textOf(node.children->content) : "");
    case XML_NAMESPACE_DECL:
      return writeNamespace(reinterpret_cast<const xmlNs &>(node));
    case XML_COMMENT_NODE:
      return void(out_ += cat("<!--", textOf(node.content), "-->"));
    case XML_PI_NODE:
      return void(out_ += cat("<?", textOf(node.name), " ", textOf(node.content), "?>"));
    case XML_DOCUMENT_NODE:
      out_ += "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
      return writeChildren(node);
    default:
      return Tree::markupOf(node) ? void(out_ += *Tree::markupOf(node)) : appendEscaped(out_, textOf(node.content));
    }
  }

private:
  void writeName(const xmlNs *space, const xmlChar *name) {
    if (space && space->prefix)
      out_.append(textOf(space->prefix)) += ':';
    out_ += textOf(name);
  }

  void writeValue(Text value) {
    out_ += "=\"";
    appendEscaped(out_, value, true);
    out_ += '"';
  }

  void writeNamespace(const xmlNs &space) {
    out_.append(space.prefix ? "xmlns:" : "xmlns") += textOf(space.prefix);
    writeValue(textOf(space.href));
  }

  /// Unless what has been written declares it already.
  void declare(const xmlNs &space) {
    const Text prefix = textOf(space.prefix);
    const auto latest = std::find_if(declared_.rbegin(), declared_.rend(),
                                     [&](const xmlNs *other) { return textOf(other->prefix) == prefix; });
    if (prefix == "xml" || textOf(space.href) == (latest == declared_.rend() ? "" : textOf((*latest)->href)))
      return;
    declared_.push_back(&space);
    out_ += ' ';
    writeNamespace(space);
  }

  void writeChildren(const xmlNode &parent) {
    for (const xmlNode *child = parent.children; child; child = child->next)
      write(*child);
  }

  void writeElement(const xmlNode &element) {
    const size_t declaredOutside = declared_.size();
    out_ += '<';
    writeName(element.ns, element.name);
    if (element.ns)
      declare(*element.ns);
    for (const xmlNs *space = element.nsDef; space; space = space->next)
      declare(*space);
    for (const xmlAttr *attribute = element.properties; attribute; attribute = attribute->next) {
      if (attribute->ns)
        declare(*attribute->ns);
      out_ += ' ';
      write(reinterpret_cast<const xmlNode &>(*attribute));
    }
    // To PDI a declaration is content.
    if (element.children || element.nsDef) {
      out_ += '>';
      writeChildren(element);
      out_ += "</";
      writeName(element.ns, element.name);
      out_ += '>';
    } else {
      out_ += "/>";
    }
    declared_.resize(declaredOutside);
  }

  std::string &out_;
  std::vector<const xmlNs *> declared_;
};

} // namespace

void appendMarkup(std::string &out, const xmlNode &node) {
  if (node.type == XML_TEXT_NODE)
    out += textOf(node.content);
  else
    MarkupWriter(out).write(node);
}

} // namespace ktrc::rt::xml
