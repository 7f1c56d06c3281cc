#include "runtime/xml/tree/tree.h"

#include <libxml/parser.h>

#include <climits>

namespace ktrc::rt::xml {

static bool namesSchema(const xmlNode *root) {
  const xmlChar *instance = charactersOf("http://www.w3.org/2001/XMLSchema-instance");
  return xmlHasNsProp(root, charactersOf("schemaLocation"), instance) ||
         xmlHasNsProp(root, charactersOf("noNamespaceSchemaLocation"), instance);
}

static void keepFirstError(void *message, xmlError *error) {
  if (auto &first = *static_cast<std::string *>(message); first.empty() && error->level >= XML_ERR_ERROR)
    first = cat("line ", error->line, ": ", trimmed(error->message ? error->message : ""));
}

void validate(Text document, const Dtd *dtd, const xmlDoc &tree) {
  if (dtd ? dtd->isPartial() : namesSchema(xmlDocGetRootElement(&tree)))
    throw Error("validating against an external DTD or an XML Schema is not supported");
  if (!dtd)
    throw Error("the step validates, but the document has no DTD");
  if (document.size() > INT_MAX)
    throw Error("validating a document of over 2 GiB is not supported");

  // The parser has already held the document to our limits, and found that it uses nothing outside itself.
  std::string message;
  xmlSetStructuredErrorFunc(&message, keepFirstError);
  const Owned<xmlDoc, xmlFreeDoc> copy(
      xmlReadMemory(document.data(), static_cast<int>(document.size()), nullptr, "UTF-8",
                    XML_PARSE_NONET | XML_PARSE_IGNORE_ENC | XML_PARSE_HUGE | XML_PARSE_BIG_LINES));
  const Owned<xmlValidCtxt, xmlFreeValidCtxt> context(xmlNewValidCtxt());
  const bool isValid = copy && context && xmlValidateDocument(context.get(), copy.get());
  xmlSetStructuredErrorFunc(nullptr, nullptr);
  if (!isValid)
    throw Error("the document is not valid: ", message);
}

} // namespace ktrc::rt::xml
