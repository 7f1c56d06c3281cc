// The XPath of a loop on the first line, and that of a field on the second.
#include "frontend/xpath/xpath.h"

#include "runtime/xml/tree/evaluator.h"
#include "test/fuzz/fuzz.h"

#include <libxml/parser.h>

void ktrc::fuzz(std::string_view input) {
  namespace xpath = frontend::xpath;
  static xmlDoc *const document =
      xmlReadDoc(rt::xml::charactersOf("<r xmlns:p='urn:p'><a k='1'>x<b>2</b><!--c--></a><p:a p:k='é'/><?p i?></r>"),
                 nullptr, nullptr, 0);
  requireUtf8(input);
  xpath::Expr loop = xpath::parse(takeLine(input));
  const xpath::Expr field = xpath::parse(takeLine(input));
  if (input.size() & 1)
    xpath::ignoreDefaultNamespaces(loop);
  if (loop.type == xpath::ValueType::Nodes)
    xpath::planOnePass(loop, {field}, {}, input.size() & 2);
  rt::xml::Evaluator evaluator({xpath::print(loop), xpath::print(field)});
  for (const size_t path : {0, 1})
    rt::xml::stringOf(*evaluator.evaluate(path, *document, xmlDocGetRootElement(document)));
}
