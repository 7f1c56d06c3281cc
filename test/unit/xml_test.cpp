// The XML parser against libxml2, on random documents and on damaged copies of them.
#include "runtime/simd/target.h"
#include "runtime/xml/parser/input.h"
#include "runtime/xml/parser/parser_loop.h"

#include <gtest/gtest.h>
#include <libxml/parser.h>

#include <random>

namespace ktrc::rt::xml {
namespace {

/// Writes a document's events in a form that is the same for both parsers.
struct Recorder : Handler {
  explicit Recorder(Parser &parser) : parser(parser) {}

  bool takeLeaf(const Name &name, Text text) {
    events += cat("<{", parser.uriOf(name.prefix()), "}", name.local(), ">", text, "</>");
    return true;
  }
  void open() {
    events += cat("<{", parser.uriOf(parser.name().prefix()), "}", parser.name().local());
    for (const Attribute &a : parser.attributes())
      events += cat(" {", a.name.hasPrefix() ? a.uri : "", "}", a.name.local(), "=", a.value);
    events += ">";
  }
  void close() { events += "</>"; }
  bool wantsText() const { return true; }
  void text(Text piece) { events += piece; }
  void cdata(Text piece) { events += piece; }
  void aside(const Aside &aside) { events += cat("(", aside.target, ":", aside.content, ")"); }

  Parser &parser;
  std::string events;
};

std::string eventsOrError(const std::string &document) {
  Parser parser;
  Recorder recorder(parser);
  try {
    parser.startDocument();
    feedChecked(parser, DocumentDecoder().decode(copyPadded(parser.arena(), document), parser.arena()));
    parser.run(recorder);
    return recorder.events;
  } catch (const Error &error) {
    return cat("error: ", error.what());
  }
}

const char *textOf(const xmlChar *text) { return text ? reinterpret_cast<const char *>(text) : ""; }

std::string referenceEvents(const xmlNode *node) {
  std::string events;
  for (; node; node = node->next) {
    if (node->type == XML_ELEMENT_NODE) {
      events += cat("<{", node->ns ? textOf(node->ns->href) : "", "}", textOf(node->name));
      for (const xmlAttr *a = node->properties; a; a = a->next)
        events += cat(" {", a->ns ? textOf(a->ns->href) : "", "}", textOf(a->name), "=",
                      a->children ? textOf(a->children->content) : "");
      events += cat(">", referenceEvents(node->children), "</>");
    } else if (node->type == XML_COMMENT_NODE || node->type == XML_PI_NODE) {
      events += cat("(", node->type == XML_PI_NODE ? textOf(node->name) : "", ":", textOf(node->content), ")");
    } else if (node->type != XML_DTD_NODE) {
      events += textOf(node->content);
    }
  }
  return events;
}

std::optional<std::string> referenceEvents(const std::string &document) {
  xmlSetExternalEntityLoader([](const char *, const char *, xmlParserCtxt *) -> xmlParserInput * { return nullptr; });
  bool failed = false;
  // Java, like our parser, takes any text as a namespace's name.
  xmlSetStructuredErrorFunc(&failed, [](void *flag, xmlError *error) {
    *static_cast<bool *>(flag) |= error->level >= XML_ERR_ERROR && error->code != XML_WAR_NS_URI;
  });
  const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> tree(
      xmlReadMemory(document.data(), static_cast<int>(document.size()), nullptr, nullptr,
                    XML_PARSE_NOENT | XML_PARSE_DTDATTR | XML_PARSE_NONET),
      xmlFreeDoc);
  xmlSetStructuredErrorFunc(nullptr, nullptr);
  return tree && !failed ? std::optional(referenceEvents(tree->children)) : std::nullopt;
}

class Generator {
public:
  size_t below(size_t count) { return random_() % count; }
  std::string oneOf(std::initializer_list<const char *> choices) { return choices.begin()[below(choices.size())]; }

  std::string prolog() {
    hasDtd_ = below(3) == 0;
    return oneOf({"", "\xEF\xBB\xBF", "<?xml version='1.0'?>",
                  "<?xml version=\"1.0\" encoding='UTF-8' standalone='no' ?>\n"}) +
           oneOf({"", "<!-- a -->\n", "<?p?>"}) +
           (hasDtd_ ? "<!DOCTYPE r [<!ENTITY t 'x&#38;#60;\ty'><!ENTITY % p '<!ENTITY u \"&t;é\">'> %p; <!-- ] -->\n"
                      "<!ELEMENT a (#PCDATA|b)*><!ELEMENT b ((a,b?)|c+)><!ENTITY m '<i k=\"&u;\">&t;</i>z'>"
                      "<!ATTLIST a d CDATA ' 1 ' j NMTOKENS #IMPLIED e (x|y) #FIXED ' x'>]>"
                    : "");
  }

  std::string root() {
    return "<r xmlns:p='urn:p' xmlns:q='urn:q'>" + content(4) + "</r>" + oneOf({"", "\n", "<!--z--> "});
  }

  std::string damaged(std::string text) {
    const size_t at = below(text.size());
    if (below(8) == 0)
      return text.substr(0, at);
    return text.replace(at, below(3),
                        oneOf({"",    "<",  ">",    "&",    "\"",           "'",  "/", " ",      "=",        ";",
                               "]]>", "--", "\x01", "\xC3", "\xEF\xBF\xBF", "x:", "1", " k='1'", " p:k='' ", "&#0;"}));
  }

private:
  std::string characters() {
    std::string text;
    for (size_t count = below(4); count > 0; --count)
      text += hasDtd_ && below(4) == 0 ? "&u;"
                                       : oneOf({"a", "  ", "\r\n", "\r", "\t", "é，😀", "&amp;", "&#x1F600;", "&#13;",
                                                "&lt;", "] ", " >", "0123456789 0123456789 0123456789"});
    return text;
  }

  std::string content(int depth) {
    std::string text;
    for (size_t count = below(5); count > 0; --count) {
      const size_t kind = below(8);
      text += kind < 4 && depth > 0  ? element(depth - 1)
              : kind == 4            ? oneOf({"<![CDATA[<a>&]]]>", "<!-- <a> - -->", "<?p <a> ?>", "<![CDATA[]]>"})
              : kind == 5 && hasDtd_ ? "&m;"
                                     : characters();
    }
    return text;
  }

  std::string element(int depth) {
    const std::string name =
        oneOf({"a", "b", "p:a", "名前", "ﬁ", "sixteen-letters_", "a.name.of.more.than.thirty-two.letters"});
    std::string tag =
        "<" + name + (hasDtd_ ? "" : oneOf({"", "", "", " xmlns='urn:d'", " xmlns=''", " xmlns:p='urn:other'"}));
    for (const char *attribute : {"k", "j", "p:k", "q:k", "xml:lang2"})
      if (const std::string quote = oneOf({"'", "\""}); below(4) == 0)
        tag += oneOf({" ", "\n  "}) + attribute + oneOf({"=", "=", " = "}) + quote + characters() + quote;
    return below(4) == 0 ? tag + oneOf({"/>", " />"})
                         : tag + ">" + content(depth) + "</" + name + oneOf({">", ">", " >"});
  }

  std::mt19937 random_{1};
  bool hasDtd_ = false;
};

TEST(XmlParser, AgreesWithLibxml2) {
  Generator generate;
  const std::vector<simd::Target> targets = simd::supportedTargets();
  for (int round = 0; round < 3000; ++round) {
    simd::forceTarget(targets[round % targets.size()]);
    const std::string prolog = generate.prolog(), root = generate.root();
    ASSERT_EQ(eventsOrError(prolog + root), referenceEvents(prolog + root).value_or("rejected")) << prolog + root;
    const std::string damaged = prolog + generate.damaged(root), events = eventsOrError(damaged);
    ASSERT_EQ(events.starts_with("error: ") ? "error" : events, referenceEvents(damaged).value_or("error"))
        << damaged << "\n"
        << events;
    // Where a DTD is damaged the parsers differ in what they forgive, so this only has to end.
    eventsOrError(generate.damaged(prolog + " ") + root);
  }
  simd::forceTarget(targets.back());
}

TEST(XmlParser, ReadsTheDeclaredEncoding) {
  for (const char *encoding : {"windows-1252", "UTF-16LE", "UTF-16BE", "UTF-32BE", "IBM500", "GB18030"})
    EXPECT_EQ(eventsOrError(Charset(encoding).encode(cat("<?xml version='1.0' encoding='", encoding, "'?><é>ü</é>"))),
              "<{}é>ü</>");
}

TEST(XmlParser, KeepsToItsLimits) {
  const auto expectError = [](const std::string &document, const char *cause) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, eventsOrError(document));
  };
  std::string doubling = "<!DOCTYPE r [<!ENTITY e0 ''>", deep;
  for (int level = 1; level <= 30; ++level)
    doubling += cat("<!ENTITY e", level, " '&e", level - 1, ";&e", level - 1, ";'>");
  expectError(doubling + "]><r a='&e30;'/>", "entities expand to more than");
  expectError(doubling + "]><r>&e30;</r>", "entities expand to more than");
  expectError("<!DOCTYPE r [<!ENTITY e '&e;'>]><r>&e;</r>", "refers to itself");
  expectError("<!DOCTYPE r [<!ENTITY e SYSTEM 'other.xml'>]><r>&e;</r>", "never read");
  expectError("<!DOCTYPE r SYSTEM 'r.dtd'><r>&e;</r>", "never read");
  expectError("<!DOCTYPE r [<!ENTITY e '</r>'>]><r>&e;", "has no start tag");
  for (size_t depth = 0; depth <= Parser::deepestNesting; ++depth)
    deep += "<a>";
  expectError(deep, "nested more than");
}

} // namespace
} // namespace ktrc::rt::xml
