// A libxml2 tree, built by our own parser so that errors, limits and encodings are the same with a tree and without.
#pragma once

#include "runtime/xml/parser/input.h"

#include <libxml/tree.h>

#include <deque>
#include <functional>

namespace ktrc::rt::xml {

inline Text textOf(const xmlChar *text) { return text ? reinterpret_cast<const char *>(text) : ""; }
inline const xmlChar *charactersOf(const char *text) { return reinterpret_cast<const xmlChar *>(text); }

template <class T, void (*Free)(T *)>
struct FreeWith {
  void operator()(T *object) const { Free(object); }
};
/// Owns something that libxml2 has made.
template <class T, void (*Free)(T *)>
using Owned = std::unique_ptr<T, FreeWith<T, Free>>;

template <class T>
T *allocated(T *object) {
  return object ? object : throw std::bad_alloc();
}

class Tree : public Handler {
public:
  struct Options {
    bool ignoresComments;
    /// The local names on the way to the elements that are removed as soon as they have been read.
    std::vector<std::string> prune;
  };

  /// `beforePruning` is called with each element that is about to be removed.
  Tree(Parser &parser, const Options &options, std::function<void(xmlNode &)> beforePruning);

  /// These are as Matcher::run.
  void run();
  bool run(Feeder &feeder);

  xmlDoc &document() const { return *document_; }
  /// The latest URI of each prefix.
  const std::map<std::string, std::string> &prefixes() const { return prefixes_; }
  /// Where the start tag of the node's element is in the document.
  static int64_t offsetOf(const xmlNode &node);
  /// How a text node was written if it held a CDATA section, and otherwise null.
  static const std::string *markupOf(const xmlNode &text) { return static_cast<const std::string *>(text._private); }

private:
  friend class Parser;
  void open();
  void close();
  bool wantsText() const { return true; }
  void text(Text piece);
  void cdata(Text piece);
  void aside(const Aside &aside);

  const xmlChar *intern(Text name) const;
  xmlNs *findNamespace(xmlNode *element, Text prefix) const;
  void add(xmlNode *node);
  void endText();

  Parser &parser_;
  const Options &options_;
  std::function<void(xmlNode &)> beforePruning_;
  Owned<xmlDoc, xmlFreeDoc> document_;
  xmlNode *parent_;
  ptrdiff_t elements_ = 0;
  /// How many of the open elements follow the prune path.
  size_t onPrunePath_ = 0;
  std::map<std::string, std::string> prefixes_;
  std::string text_, markup_;
  std::deque<std::string> markups_;
};

/// Appends the node as XML, as PDI writes it.
void appendMarkup(std::string &out, const xmlNode &node);
void appendEscaped(std::string &out, Text text, bool inAttribute = false);

/// An Error unless the document, which is well-formed, is valid by its internal DTD.
void validate(Text document, const Dtd *dtd, const xmlDoc &tree);

} // namespace ktrc::rt::xml
