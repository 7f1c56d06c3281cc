// `xml_events`: a row for each start tag, attribute, text and end tag. Its own results are those of `Column`.
// Settings, beyond DocumentOperator's: `prefixes`, `trims` and `has_texts`; and the texts `skip` and `last_row`, which
// count the rows of each document.
#include "runtime/functions/conversions.h"
#include "runtime/xml/document_operator.h"
#include "runtime/xml/parser/parser_loop.h"
#include "runtime/xml/stream/locator.h"

namespace ktrc::rt::xml {
namespace {

enum Column {
  RowNumber,
  TypeNumber,
  TypeName,
  Line,
  ColumnInLine,
  Id,
  ParentId,
  Level,
  Path,
  ParentPath,
  DataName,
  DataValue,
  ColumnCount
};

/// As Java's StAX numbers and names them.
struct EventType {
  int64_t number;
  Text name;
};
constexpr EventType startElement{1, "START_ELEMENT"}, endElement{2, "END_ELEMENT"}, characters{4, "CHARACTERS"},
    startDocument{7, "START_DOCUMENT"}, endDocument{8, "END_DOCUMENT"}, attribute{10, "ATTRIBUTE"},
    cdataSection{12, "CDATA"}, namespaceDeclaration{13, "NAMESPACE"};

class XmlEvents final : public DocumentOperator {
public:
  explicit XmlEvents(const OperatorSetup &setup)
      : DocumentOperator(setup, false), showsPrefixes_(setup.settings["prefixes"].flag()),
        trims_(setup.settings["trims"].flag()), hasTexts_(setup.settings["has_texts"].flag()),
        locates_(setup.outputs[0]->wanted[Line] || setup.outputs[0]->wanted[ColumnInLine]),
        skipped_(count(setup, "skip")), lastRow_(count(setup, "last_row")), places_(setup.site) {}

private:
  struct OpenElement {
    int64_t id;
    size_t pathSize;
  };
  /// Kept from one document to the next for its memory.
  struct Place {
    std::vector<OpenElement> open;
    std::string path, text;
  };
  struct LastRowSent {};

  /// Makes the rows of one document.
  class Writer : public Handler {
  public:
    Writer(XmlEvents &owner, const Task &task, Parser &parser, const RowEnd &rowEnd, Locator &locator)
        : owner_(owner), task_(task), parser_(parser), rowEnd_(rowEnd), locator_(locator), place_(owner.places_[task]) {
      place_.open.assign(1, {0, 0});
      place_.path.clear();
      place_.text.clear();
    }

    void open() {
      endText();
      place_.path.append("/").append(shown(parser_.name()));
      place_.open.push_back({++elements_, place_.path.size()});
      add(startElement, elementName());
      for (const Binding &binding : parser_.bindings())
        if (owner_.showsPrefixes_ && binding.depth == parser_.depth())
          add(namespaceDeclaration, binding.prefix, binding.uri);
      for (const Attribute &given : parser_.attributes())
        add(attribute, shown(given.name), given.value);
      stopAtLastRow();
    }
    void close() {
      endText();
      add(endElement, elementName());
      place_.open.pop_back();
      place_.path.resize(place_.open.back().pathSize);
    }
    bool wantsText() const { return owner_.hasTexts_; }
    void text(Text piece) {
      if (place_.text.empty())
        offset_ = parser_.offset();
      place_.text += piece;
    }
    void cdata(Text content) {
      endText();
      addText(cdataSection, content);
    }
    void aside(const Aside &) { endText(); }
    void outerSpace(Text space) {
      endText();
      addText(characters, space);
    }

    void start() {
      add(startDocument, std::nullopt);
      stopAtLastRow();
    }
    void finish() {
      endText();
      add(endDocument, std::nullopt);
      stopAtLastRow();
    }

  private:
    Text shown(const Name &name) const { return owner_.showsPrefixes_ ? name.written() : name.local(); }
    std::optional<Text> elementName() const {
      if (place_.open.size() == 1)
        return std::nullopt;
      return Text(place_.path).substr(place_.open.end()[-2].pathSize + 1);
    }

    /// As in PDI, this is not asked after an end tag, nor among an element's attributes.
    void stopAtLastRow() const {
      if (owner_.lastRow_ > 0 && rows_ >= owner_.lastRow_)
        throw LastRowSent();
    }

    /// Adds the text so far, and moves on to the parser's event.
    void endText() {
      addText(characters, place_.text);
      place_.text.clear();
      offset_ = parser_.offset();
    }
    void addText(const EventType &type, Text content) {
      content = owner_.trims_ ? fn::trimEnd(fn::trimStart(content)) : content;
      if (content.empty() || !owner_.hasTexts_)
        return;
      add(type, elementName(), content);
      stopAtLastRow();
    }

    void add(const EventType &type, std::optional<Text> name, std::optional<Text> value = std::nullopt) {
      if (++rows_ <= owner_.skipped_)
        return;
      Batch &out = task_.output();
      const auto copy = [&](std::optional<Text> text) { return text ? Value(task_.text().copy(*text)) : Value(); };
      const OpenElement *parent = place_.open.size() > 1 ? &place_.open.end()[-2] : nullptr;
      Value *row = out.reserveRow();
      row[RowNumber] = rows_;
      row[TypeNumber] = type.number;
      row[TypeName] = type.name;
      if (owner_.locates_)
        locator_.advanceTo(offset_);
      row[Line] = locator_.line();
      row[ColumnInLine] = locator_.column();
      row[Id] = place_.open.back().id;
      row[ParentId] = parent ? parent->id : Value();
      row[Level] = std::ssize(place_.open) - 1;
      row[Path] = copy(place_.path);
      row[ParentPath] = parent ? row[Path].text().substr(0, parent->pathSize) : Value();
      row[DataName] = copy(name);
      row[DataValue] = copy(value);
      rowEnd_.write(row, ColumnCount, out.stride, offset_);
      out.commitRow();
      if (out.isFull())
        owner_.flush(task_);
    }

    XmlEvents &owner_;
    const Task &task_;
    Parser &parser_;
    const RowEnd &rowEnd_;
    Locator &locator_;
    Place &place_;
    int64_t rows_ = 0, elements_ = 0;
    /// Where the current event starts.
    int64_t offset_ = 0;
  };

  static int64_t count(const OperatorSetup &setup, std::string_view key) {
    return toInteger(setup.site.variables().expand(setup.settings[key].text())).value_or(0);
  }

  template <class Parse>
  void read(const Task &task, Parser &parser, const RowEnd &rowEnd, Locator locator, Parse parse) {
    if (lastRow_ > 0)
      task.awaitTurn();
    if (isFinished_)
      return;
    Writer writer(*this, task, parser, rowEnd, locator);
    try {
      writer.start();
      parse(writer);
      writer.finish();
    } catch (const LastRowSent &) {
      isFinished_ = true;
    }
  }

  void readDocument(const Task &task, Parser &parser, const RowEnd &rowEnd) override {
    read(task, parser, rowEnd, Locator(parser.input()), [&](Writer &writer) { parser.run(writer); });
  }

  void readBlock(const Task &task, Parser &parser, const Block &block) override {
    const DocumentFile file = open(block.path);
    read(task, parser, block.rowEnd, Locator(file), [&](Writer &writer) {
      readInPieces(file, parser, blockSize(), [&](Feeder &feeder) { return feeder.run(writer); });
    });
  }

  const bool showsPrefixes_, trims_, hasTexts_, locates_;
  const int64_t skipped_, lastRow_;
  PerThread<Place> places_;
  /// Set only with a last row, and so in turn.
  bool isFinished_ = false;
};

} // namespace
KTRC_OPERATOR(xml_events, XmlEvents)
} // namespace ktrc::rt::xml
