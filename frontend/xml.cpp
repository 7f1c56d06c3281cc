#include "frontend/xml.h"

#include <xercesc/framework/MemBufInputSource.hpp>
#include <xercesc/parsers/SAXParser.hpp>
#include <xercesc/sax/AttributeList.hpp>
#include <xercesc/sax/HandlerBase.hpp>
#include <xercesc/sax/Locator.hpp>
#include <xercesc/util/SecurityManager.hpp>
#include <xercesc/util/TransService.hpp>

#include <deque>

namespace ktrc::frontend {

struct XmlElement {
  const std::string *file;
  /// Just after the start tag, where the value begins.
  int line, column;
  std::string tag, text;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<const XmlElement *> children;
};

struct XmlDocument::Tree {
  std::string file;
  std::deque<XmlElement> elements;
};

namespace {

using namespace xercesc;

class TreeBuilder : public HandlerBase {
public:
  TreeBuilder(const std::string &file, std::deque<XmlElement> &elements) : file_(file), elements_(elements) {}

  void setDocumentLocator(const Locator *locator) override { locator_ = locator; }

  void startElement(const XMLCh *name, AttributeList &attributes) override {
    XmlElement &element = elements_.emplace_back(&file_, static_cast<int>(locator_->getLineNumber()),
                                                 static_cast<int>(locator_->getColumnNumber()), utf8(name));
    // What reads the tree may recurse.
    constexpr size_t deepest = 500;
    if (open_.size() > deepest)
      throw ir::CompileError{{ir::Diagnostic::Error,
                              {file_, element.line, element.column},
                              rt::cat("elements are nested more than ", deepest, " deep"),
                              rt::CannotLoad}};
    for (XMLSize_t i = 0; i < attributes.getLength(); ++i)
      element.attributes.emplace_back(utf8(attributes.getName(i)), utf8(attributes.getValue(i)));
    if (!open_.empty())
      open_.back()->children.push_back(&element);
    open_.push_back(&element);
    text_.clear();
  }

  void characters(const XMLCh *text, XMLSize_t length) override { text_.append(text, length); }

  void endElement(const XMLCh *) override {
    if (open_.back()->children.empty())
      open_.back()->text = utf8(text_);
    open_.pop_back();
  }

  void fatalError(const SAXParseException &error) override {
    throw ir::CompileError{{ir::Diagnostic::Error,
                            {file_, static_cast<int>(error.getLineNumber()), static_cast<int>(error.getColumnNumber())},
                            "the file is not well-formed XML: " + utf8(error.getMessage()),
                            rt::CannotLoad}};
  }

private:
  std::string utf8(std::u16string_view text) const {
    const TranscodeToStr bytes(text.data(), text.size(), transcoder_.get());
    return {reinterpret_cast<const char *>(bytes.str()), bytes.length()};
  }

  const std::string &file_;
  std::deque<XmlElement> &elements_;
  const Locator *locator_ = nullptr;
  std::vector<XmlElement *> open_;
  std::u16string text_;
  XMLTransService::Codes outcome_{};
  std::unique_ptr<XMLTranscoder> transcoder_{
      XMLPlatformUtils::fgTransService->makeNewTranscoderFor(XMLRecognizer::UTF_8, outcome_, 1 << 12)};
};

} // namespace

XmlDocument::XmlDocument(const std::string &path, std::string_view bytes) : tree_(std::make_shared<Tree>(path)) {
  [[maybe_unused]] static const bool initialised = (XMLPlatformUtils::Initialize(), true);
  TreeBuilder builder(tree_->file, tree_->elements);
  SecurityManager entityLimit;
  // Xerces counts expansions, and each may be as long as the file.
  constexpr size_t mostExpanded = 32 << 20;
  entityLimit.setEntityExpansionLimit(std::max<size_t>(mostExpanded / (bytes.size() + 1), 1));
  SAXParser parser;
  parser.setDocumentHandler(&builder);
  parser.setErrorHandler(&builder);
  parser.setSecurityManager(&entityLimit);
  parser.setLoadExternalDTD(false);
  parser.setDisableDefaultEntityResolution(true);
  parser.parse(MemBufInputSource(reinterpret_cast<const XMLByte *>(bytes.data()), bytes.size(), "ktr"));
}

Xml XmlDocument::root() const { return {&tree_->elements.front(), true}; }

std::vector<Xml> Xml::children() const {
  std::vector<Xml> result;
  if (present_)
    for (const XmlElement *child : element_->children)
      result.push_back({child, true});
  return result;
}

std::vector<Xml> Xml::all(std::string_view tag) const {
  std::vector<Xml> result = children();
  std::erase_if(result, [&](Xml child) { return !rt::equalsIgnoringAsciiCase(child.tag(), tag); });
  return result;
}

Xml Xml::operator[](std::string_view tag) const {
  if (present_)
    for (const XmlElement *child : element_->children)
      if (rt::equalsIgnoringAsciiCase(child->tag, tag))
        return {child, true};
  return {element_, false};
}

static const std::string nothing;
const std::string &Xml::tag() const { return present_ ? element_->tag : nothing; }
const std::string &Xml::text() const { return present_ ? element_->text : nothing; }

std::string Xml::attribute(std::string_view name) const {
  if (present_)
    for (const auto &[key, value] : element_->attributes)
      if (key == name)
        return value;
  return "";
}

ir::Position Xml::position() const {
  return element_ ? ir::Position{*element_->file, element_->line, element_->column} : ir::Position();
}

void Xml::fail(std::string message, rt::ExitCode code) const {
  throw ir::CompileError{{ir::Diagnostic::Error, position(), std::move(message), code}};
}

} // namespace ktrc::frontend
