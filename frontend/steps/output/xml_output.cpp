#include "frontend/files/encoding.h"
#include "frontend/files/output_file.h"
#include "frontend/steps/output/field_text.h"
#include "frontend/steps/output/write_text.h"
#include "frontend/values/convert.h"
#include "runtime/functions/markup.h"

#include <set>

namespace ktrc::frontend {
namespace {

using rt::cat;

class XmlOutput {
public:
  explicit XmlOutput(Step &step)
      : step_(step), rows_(step.input()),
        encoding_(step["encoding"].text().empty() ? "UTF-8" : readEncoding(step, step["encoding"])),
        highest_(highestPlainCharacter(rt::asciiLower(rt::Charset(encoding_).name()))) {}

  void lower() {
    const Xml file = step_["file"];
    const std::string root = xmlName(step_["xml_main_element"]);
    Settings settings{{"file", readOutputFile(step_, file)},
                      {"encoding", encoding_},
                      {"compression", file["zipped"].flag() ? "zip" : ""},
                      {"header", cat("<?xml version='1.0' encoding='", step_["encoding"].textOr(encoding_), "'?>\n<",
                                     root, namespaceDeclaration(), ">\n")},
                      {"footer", cat("</", root, ">\n")},
                      {"frames_empty", true},
                      {"opens_at_start", !file["do_not_open_newfile_init"].flag()}};
    if (const int64_t rows = file["splitevery"].integer(0); rows > 0)
      settings.set("split", rows).set("numbers", {{"from", 1}, {"digits", 5}});
    Rows sent = writeText(step_, rows_, std::move(settings), {row()});

    for (const Xml field : fields()) {
      Format &format = sent.columns[sent.require(field["name"].text(), field)].format;
      const Format listed = readFormat(field);
      format.length = listed.length;
      format.precision = listed.precision;
    }
    step_.output(sent);
  }

private:
  static int64_t highestPlainCharacter(const std::string &charset) {
    return charset.starts_with("utf") ? 0x10FFFF : charset.ends_with("ascii") ? 0x7F : 0xFF;
  }

  std::vector<Xml> fields() const { return rows_.unknownLayout ? std::vector<Xml>() : step_["fields"].all("field"); }

  std::string namespaceDeclaration() const {
    const Xml uri = step_["name_space"];
    rt::Frame frame;
    if (!rt::appendStreamedXml(frame, frame.text, uri.text(), true, highest_).ok)
      uri.fail(frame.message);
    return uri.text().empty() ? "" : cat(" xmlns=\"", frame.text.current(), "\"");
  }

  /// `before`, the column's escaped text and `after`; or `ifNull`.
  ExprPtr tagged(const Column &column, bool inAttribute, const std::string &before, const std::string &after,
                 const std::string &ifNull) const {
    return ir::with(valueAs(step_, column, Type::String), [&](const ExprPtr &text) {
      const ExprPtr escaped = ir::call("escape_streamed_xml", {text, ir::boolean(inAttribute), ir::integer(highest_)});
      return ir::ifElse(ir::isNull(text), ir::string(ifNull),
                        ir::concat({ir::string(before), ir::blame(escaped, column.name), ir::string(after)}));
    });
  }

  ExprPtr element(const Column &column, const std::string &name) const {
    return tagged(column, false, cat("<", name, ">"), cat("</", name, ">"), cat("<", name, " />"));
  }

  ExprPtr attribute(const Column &column, const std::string &name) const {
    const bool spellsNull =
        column.type == Type::String && step_.bindSwitch("KETTLE_COMPATIBILITY_XML_OUTPUT_NULL_VALUES");
    return tagged(column, true, cat(" ", name, "=\""), "\"", spellsNull ? cat(" ", name, "=\"null\"") : "");
  }

  ExprPtr row() const {
    const std::vector<Xml> listed = fields();
    // A field that is listed twice has the format of its last entry in both places.
    Rows formatted = rows_;
    for (const Xml field : listed) {
      Column &column = formatted.columns[formatted.require(field["name"].text(), field["name"])];
      column = withFormatOf(field, column);
    }
    std::vector<ExprPtr> attributes, content;
    std::set<std::string> attributeNames;
    // An element that is left out still has the space before it, so only the first can leave the row empty.
    ExprPtr isEmpty = ir::boolean(true);
    const auto addElement = [&](size_t index, const Column &column, const std::string &name, bool omitsNull) {
      const ExprPtr isOmitted = omitsNull ? isNullValue(step_, column) : ir::boolean(false);
      content.push_back(ir::string(index > 0 ? " " : ""));
      content.push_back(ir::ifElse(isOmitted, ir::string(""), element(column, name)));
      isEmpty = index > 0 ? ir::boolean(false) : isOmitted;
    };
    for (size_t index = 0; listed.empty() && index < rows_.columns.size(); ++index)
      addElement(index, rows_.columns[index], xmlName(rows_.columns[index].name, step_["fields"]), false);
    for (size_t index = 0; index < listed.size(); ++index) {
      const Xml field = listed[index];
      const Column &column = formatted[field["name"]];
      const std::string name = xmlNameOfField(field);
      if (!field["content_type"].is("Attribute"))
        addElement(index, column, name, step_["file"]["omit_null_values"].flag());
      else if (attributeNames.insert(name).second)
        attributes.push_back(attribute(column, name));
      else
        field.fail(cat("the attribute ", rt::quote(name), " is listed twice"));
    }
    const std::string name = xmlName(step_["xml_repeat_element"]);
    return ir::concat(
        {ir::string("<" + name), ir::concat(attributes),
         ir::ifElse(isEmpty, ir::string(" />\n"),
                    ir::concat({ir::string(">"), ir::concat(content), ir::string(cat("</", name, ">\n"))}))});
  }

  Step &step_;
  Rows rows_;
  std::string encoding_;
  /// Characters above it are written as references.
  int64_t highest_;
};

void lowerXmlOutput(Step &step) { XmlOutput(step).lower(); }

} // namespace

KTRC_STEP("XMLOutput", lowerXmlOutput, RunsWithoutRows);

} // namespace ktrc::frontend
