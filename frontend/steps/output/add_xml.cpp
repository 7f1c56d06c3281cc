#include "frontend/files/encoding.h"
#include "frontend/steps/output/field_text.h"
#include "frontend/values/convert.h"
#include "frontend/values/dates.h"
#include "runtime/output/dom_order.h"

#include <map>

namespace ktrc::frontend {
namespace {

using rt::cat;

/// An element, an attribute or a text, which a row may leave out.
struct Node {
  ExprPtr isPresent, text;
};

struct Element {
  /// Empty for a text directly in the root.
  std::string name;
  Node node;
  /// Of several with one name, the last that is present counts.
  std::map<std::string, std::vector<Node>, rt::DomAttributeOrder> attributes;
};

class AddXml {
public:
  explicit AddXml(Step &step)
      : step_(step), rows_(step.input()), root_{xmlName(step["xml_repeat_element"])},
        encoding_(step["encoding"].text().empty() ? "UTF-8" : readEncoding(step, step["encoding"])) {}

  void lower() {
    for (const Xml field : step_["fields"].all("field")) {
      const std::string name = xmlNameOfField(field);
      if (field["attribute"].flag())
        addAttribute(name, readNode(field), field["attributeParentName"].text());
      else
        children_.push_back({name == root_.name ? "" : name, readNode(field)});
    }
    std::vector<ExprPtr> content;
    ExprPtr hasContent = ir::boolean(false);
    for (const Element &child : children_) {
      const auto &[isPresent, text] = child.node;
      const ExprPtr markup =
          child.name.empty() ? escaped(text, false) : tagged(child, hasText(text), escaped(text, false));
      content.push_back(ir::ifElse(isPresent, markup, ir::string("")));
      hasContent = ir::logicalOr(hasContent, child.name.empty() ? ir::logicalAnd(isPresent, hasText(text)) : isPresent);
    }
    const std::string declaration =
        step_["file"]["omitXMLheader"].flag() ? "" : rt::domDeclaration(step_["encoding"].textOr(encoding_), false);
    step_.add(rows_, {step_["valueName"].text()},
              ir::concat({ir::string(declaration), tagged(root_, hasContent, ir::concat(content))}));
    step_.output(rows_);
  }

private:
  static ExprPtr hasText(const ExprPtr &text) { return ir::logicalNot(ir::isNull(ir::call("null_if_empty", {text}))); }

  ExprPtr formatted(const Column &column, Xml field) const {
    Format format = readFormat(field);
    format.length = format.precision = -1;
    if (isNumeric(column.type)) {
      // Java's default mask, but with room for every fraction digit.
      constexpr size_t mostFractionDigits = 340;
      if (format.mask.empty())
        format.mask = column.type == Type::Integer ? "#,##0" : "#,##0." + std::string(mostFractionDigits, '#');
      return formatNumeric(step_, valueOf(step_, column), format);
    }
    if ((column.type == Type::Date || column.type == Type::Timestamp) && !format.mask.empty())
      return formatDate(step_, valueAs(step_, column, Type::Date), format);
    if (column.type == Type::Binary)
      return convert(step_, valueOf(step_, column), {.encoding = "UTF-8"}, Type::String);
    return valueAs(step_, column, Type::String);
  }

  Node readNode(Xml field) {
    const Column column = rows_[field["name"]];
    const ExprPtr isNull = step_.compute(rows_, column.name, isNullValue(step_, column));
    return {step_["file"]["omitNullValues"].flag() ? ir::logicalNot(isNull) : ir::boolean(true),
            step_.compute(rows_, column.name,
                          ir::ifElse(isNull, ir::string(field["nullif"].text()), formatted(column, field)))};
  }

  /// It goes to the first element so far that has the parent's name, or else to the root.
  void addAttribute(const std::string &name, Node node, const std::string &parent) {
    for (Element &child : children_)
      if (!parent.empty() && child.name == parent) {
        child.attributes[name].push_back(node);
        node.isPresent = ir::logicalAnd(node.isPresent, ir::logicalNot(child.node.isPresent));
      }
    root_.attributes[name].push_back(node);
  }

  ExprPtr escaped(const ExprPtr &text, bool inAttribute) const {
    return ir::call("escape_dom_xml", {text, ir::boolean(inAttribute), ir::options({{"encoding", encoding_}})});
  }

  ExprPtr tagged(const Element &element, const ExprPtr &hasContent, const ExprPtr &content) const {
    std::vector<ExprPtr> pieces{ir::string("<" + element.name)};
    for (const auto &[name, nodes] : element.attributes) {
      ExprPtr attribute = ir::string("");
      for (const Node &node : nodes)
        attribute = ir::ifElse(
            node.isPresent, ir::concat({ir::string(cat(" ", name, "=\"")), escaped(node.text, true), ir::string("\"")}),
            attribute);
      pieces.push_back(attribute);
    }
    pieces.push_back(ir::ifElse(hasContent,
                                ir::concat({ir::string(">"), content, ir::string(cat("</", element.name, ">"))}),
                                ir::string("/>")));
    return ir::concat(std::move(pieces));
  }

  Step &step_;
  Rows rows_;
  Element root_;
  std::vector<Element> children_;
  std::string encoding_;
};

void lowerAddXml(Step &step) { AddXml(step).lower(); }

} // namespace

KTRC_STEP("AddXML", lowerAddXml, Stateless);

} // namespace ktrc::frontend
