// `transform_xslt`: a DocumentProcessor. Its arguments are a document, a stylesheet and the values of the `parameters`.
// Settings: also `names`, if the stylesheet is a file's name; `output`, of {name, value}, which overrides xsl:output.
#include "runtime/base/files.h"
#include "runtime/xml/documents/documents.h"

#include <libxml/uri.h>

#include <libexslt/exslt.h>
#include <libxslt/documents.h>
#include <libxslt/imports.h>
#include <libxslt/security.h>
#include <libxslt/transform.h>
#include <libxslt/variables.h>
#include <libxslt/xsltutils.h>

namespace ktrc::rt::xml {
namespace {

void release(xmlChar *text) { xmlFree(text); }
using OwnedText = Owned<xmlChar, release>;

/// The document knows where it is, so that it can name others.
Document loadFile(Text name) {
  Document document = parseFile(name);
  const std::string path = absolutePath(localPath(name));
  document->URL = xmlURIEscapeStr(charactersOf(("file://" + path).c_str()), charactersOf("/:"));
  return document;
}

/// For xsl:include, xsl:import and document(). Only local files can be read.
xmlDoc *loadNamed(const xmlChar *uri, xmlDict *, int, void *context, xsltLoadType type) try {
  return loadFile(textOf(uri)).release();
} catch (const std::exception &error) {
  noteLibraryMessage(nullptr, "%s ", error.what());
  if (type == XSLT_LOAD_DOCUMENT)
    static_cast<xsltTransformContext *>(context)->state = XSLT_STATE_STOPPED;
  return nullptr;
}

bool prepareLibrary() {
  xsltInit();
  exsltRegisterAll();
  xsltSetGenericErrorFunc(nullptr, noteLibraryMessage);
  xsltSetLoaderFunc(loadNamed);
  xsltSecurityPrefs *limits = allocated(xsltNewSecurityPrefs());
  for (const xsltSecurityOption option :
       {XSLT_SECPREF_WRITE_FILE, XSLT_SECPREF_CREATE_DIRECTORY, XSLT_SECPREF_READ_NETWORK, XSLT_SECPREF_WRITE_NETWORK})
    xsltSetSecurityPrefs(limits, option, xsltSecurityForbid);
  xsltSetDefaultSecurityPrefs(limits);
  return true;
}

struct Stylesheet {
  Owned<xsltStylesheet, xsltFreeStylesheet> compiled;
  /// Java's, which unlike libxslt's always names the encoding and ends no line.
  std::string declaration;
  Charset charset{"UTF-8"};
};

class Transformer {
public:
  Transformer(const Settings &settings, const Variables &variables) : settings_(settings), variables_(variables) {
    [[maybe_unused]] static const bool isPrepared = prepareLibrary();
    for (const Settings &name : settings_["parameters"].items())
      parameters_.push_back(variables_.expand(name.text()));
  }

  Stylesheet compile(Text source) const {
    Document document = settings_["names"].flag() ? loadFile(source) : parseText(source);
    xmlNode *root = xmlDocGetRootElement(document.get());
    const bool isWhole = root->ns && xmlStrEqual(root->ns->href, XSLT_NAMESPACE);
    const OwnedText version(xmlGetNsProp(root, charactersOf("version"), isWhole ? nullptr : XSLT_NAMESPACE));
    if (version && !textOf(version.get()).starts_with('1'))
      throw Error("XSLT ", textOf(version.get()), " is not supported");
    if (!settings_["output"].items().empty())
      isWhole ? overrideOutput(root) : throw Error("output properties for a simplified stylesheet are not supported");
    Stylesheet sheet{decltype(sheet.compiled)(xsltParseStylesheetDoc(document.get()))};
    if (sheet.compiled)
      std::ignore = document.release();
    if (!sheet.compiled || sheet.compiled->errors > 0)
      throw Error("cannot use the stylesheet: ", libraryMessages());

    const xmlChar *declared = nullptr;
    int omits = -1, standalone = -1;
    XSLT_GET_IMPORT_PTR(declared, sheet.compiled.get(), encoding)
    XSLT_GET_IMPORT_INT(omits, sheet.compiled.get(), omitXmlDeclaration)
    XSLT_GET_IMPORT_INT(standalone, sheet.compiled.get(), standalone)
    const std::string encoding(declared ? textOf(declared) : "UTF-8");
    sheet.charset = Charset(encoding);
    if (omits != 1)
      sheet.declaration = cat(R"(<?xml version="1.0" encoding=")", encoding,
                              standalone < 0 ? ""
                              : standalone   ? R"(" standalone="yes)"
                                             : R"(" standalone="no)",
                              "\"?>");
    sheet.compiled->omitXmlDeclaration = 1;
    if (!declared)
      sheet.compiled->encoding = xmlStrdup(charactersOf("UTF-8"));
    return sheet;
  }

  std::string apply(const Stylesheet &sheet, const Document &input, const Value *values) const {
    const Owned<xsltTransformContext, xsltFreeTransformContext> context(
        allocated(xsltNewTransformContext(sheet.compiled.get(), input.get())));
    for (size_t index = 0; index < parameters_.size(); ++index)
      if (const Value value = values[index]; !value.isNull())
        if (xsltQuoteOneUserParam(context.get(), charactersOf(parameters_[index].c_str()),
                                  charactersOf(std::string(value.text()).c_str())) != 0)
          throw Error("cannot set the parameter ", quote(parameters_[index]), ": ", libraryMessages());
    const Document result(
        xsltApplyStylesheetUser(sheet.compiled.get(), input.get(), nullptr, nullptr, nullptr, context.get()));
    if (!result || context->state != XSLT_STATE_OK)
      throw Error("the stylesheet failed: ", libraryMessages());
    return serialise(sheet, result.get());
  }

private:
  void overrideOutput(xmlNode *root) const {
    xmlNode *output = allocated(xmlNewChild(root, root->ns, charactersOf("output"), nullptr));
    for (const Settings &property : settings_["output"].items())
      xmlSetProp(output, charactersOf(property["name"].text().c_str()),
                 charactersOf(variables_.expand(property["value"].text()).c_str()));
  }

  static std::string serialise(const Stylesheet &sheet, xmlDoc *result) {
    xmlChar *bytes = nullptr;
    int size = 0, indents = -1;
    const bool failed = xsltSaveResultToString(&bytes, &size, result, sheet.compiled.get()) != 0;
    const OwnedText owner(bytes);
    if (failed)
      throw Error("cannot write the result: ", libraryMessages());
    std::string text =
        size > 0 ? sheet.charset.decode({reinterpret_cast<char *>(bytes), static_cast<size_t>(size)}) : "";
    const xmlChar *method = nullptr;
    XSLT_GET_IMPORT_PTR(method, sheet.compiled.get(), method)
    XSLT_GET_IMPORT_INT(indents, sheet.compiled.get(), indent)
    if (method ? textOf(method) != "xml" : result->type == XML_HTML_DOCUMENT_NODE)
      return text;
    if (indents == -1 && text.ends_with('\n'))
      text.pop_back();
    return cat(sheet.declaration, indents == 1 && !sheet.declaration.empty() ? "\n" : "", text);
  }

  const Settings &settings_;
  const Variables &variables_;
  std::vector<std::string> parameters_;
};

class TransformXslt final : public DocumentProcessor {
public:
  explicit TransformXslt(const OperatorSetup &setup)
      : transformer_(setup.settings, setup.site.variables()), stylesheets_(setup.site) {}

private:
  std::optional<std::string> process(const Task &task, const Value *arguments) override {
    const Text source = arguments[1].textOrEmpty();
    const Stylesheet &sheet = stylesheets_[task].get(source, [&] { return transformer_.compile(source); });
    return transformer_.apply(sheet, parseText(arguments[0].textOrEmpty()), arguments + 2);
  }

  const Transformer transformer_;
  PerThread<CompiledCache<Stylesheet>> stylesheets_;
};

} // namespace

std::string transformFile(Text document, Text stylesheet, const Settings &settings, const Variables &variables) {
  prepareLibxml();
  beginLibraryMessages();
  const Transformer transformer(settings, variables);
  TextBuilder texts;
  std::vector<Value> values;
  for (const Settings &value : settings["values"].items())
    values.emplace_back(texts.copy(variables.expand(value.text())));
  const Stylesheet sheet = transformer.compile(stylesheet);
  return cat(sheet.charset.mark(), sheet.charset.encode(transformer.apply(sheet, parseFile(document), values.data())));
}

KTRC_OPERATOR(transform_xslt, TransformXslt)
} // namespace ktrc::rt::xml
