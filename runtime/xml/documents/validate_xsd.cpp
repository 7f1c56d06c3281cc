// `validate_xsd`: a DocumentProcessor. Its arguments are a document and the name of a schema, and its result says why
// the document is not valid, or is null. Settings: `names`, if the document is a file's name; `allows_doctype`.
#include "runtime/base/files.h"
#include "runtime/xml/documents/documents.h"

#include <libxml/xmlschemas.h>

namespace ktrc::rt::xml {
namespace {

void keepFirstError(void *, xmlError *error) {
  if (error->level >= XML_ERR_ERROR && libraryMessages().empty())
    noteLibraryMessage(nullptr, "%s", error->message ? error->message : "");
}

class ValidateXsd final : public DocumentProcessor {
public:
  explicit ValidateXsd(const OperatorSetup &setup)
      : takesNames_(setup.settings["names"].flag()), allowsDoctype_(setup.settings["allows_doctype"].flag()),
        schemas_(setup.site) {}

private:
  using Schema = Owned<xmlSchema, xmlSchemaFree>;

  static Schema compile(Text name) {
    const Owned<xmlSchemaParserCtxt, xmlSchemaFreeParserCtxt> parser(
        allocated(xmlSchemaNewParserCtxt(absolutePath(localPath(name)).c_str())));
    xmlSchemaSetParserStructuredErrors(parser.get(), keepFirstError, nullptr);
    Schema schema(xmlSchemaParse(parser.get()));
    if (!schema)
      throw Error("cannot use the schema ", quote(name), ": ", libraryMessages());
    libraryMessages().clear();
    return schema;
  }

  std::optional<std::string> process(const Task &task, const Value *arguments) override {
    const Text source = arguments[0].textOrEmpty(), name = arguments[1].textOrEmpty();
    const Schema &schema = schemas_[task].get(name, [&] { return compile(name); });
    // A file that cannot be opened is a failure, and not an invalid document.
    if (takesNames_)
      const InputFile exists(source);
    Document document;
    try {
      document = takesNames_ ? parseFile(source, allowsDoctype_) : parseText(source, allowsDoctype_);
    } catch (const Error &error) {
      return error.what();
    }
    const Owned<xmlSchemaValidCtxt, xmlSchemaFreeValidCtxt> validator(allocated(xmlSchemaNewValidCtxt(schema.get())));
    xmlSchemaSetValidStructuredErrors(validator.get(), keepFirstError, nullptr);
    if (xmlSchemaValidateDoc(validator.get(), document.get()) == 0)
      return std::nullopt;
    return std::string(trimmed(libraryMessages()));
  }

  const bool takesNames_, allowsDoctype_;
  PerThread<CompiledCache<Schema>> schemas_;
};

} // namespace
KTRC_OPERATOR(validate_xsd, ValidateXsd)
} // namespace ktrc::rt::xml
