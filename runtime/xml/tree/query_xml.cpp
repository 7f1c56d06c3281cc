// `query_xml`: rows from XML by any XPath, which libxml2 evaluates on a tree. Its own results are the fields, as
// Strings.
//
// Settings, beyond DocumentOperator's: `loop`, a path, without which each pruned element is a row; `fields`, a list of
// {path, as_xml, token}; `prune`, a list of names; `validates`; and `namespace_aware`, `missing_is_null` and
// `ignores_comments`. A field with a `token`, {type, trims_start, trims_end}, sets the variable $fieldN.
#include "runtime/functions/conversions.h"
#include "runtime/xml/document_operator.h"
#include "runtime/xml/tree/evaluator.h"

#include <libxml/parser.h>

namespace ktrc::rt::xml {
namespace {

/// The field's value as Java prints it.
std::string tokenFor(const Settings &token, Value value) {
  Text text = value.textOrEmpty();
  text = token["trims_start"].flag() ? fn::trimStart(text) : text;
  text = token["trims_end"].flag() ? fn::trimEnd(text) : text;
  if (token["type"].text() == "String" && !value.isNull())
    return std::string(text);
  const std::optional<int64_t> integer = toInteger(text);
  if (!integer && !text.empty())
    throw Error("a token for the Integer ", quote(text), ", which is not plain digits, is not supported");
  return integer ? cat(*integer) : "null";
}

class QueryXml final : public DocumentOperator {
public:
  explicit QueryXml(const OperatorSetup &setup)
      : DocumentOperator(setup, false),
        treeOptions_{setup.settings["ignores_comments"].flag(), setup.settings["prune"].texts()},
        isAware_(setup.settings["namespace_aware"].flag()), validates_(setup.settings["validates"].flag()),
        missing_(setup.settings["missing_is_null"].flag() ? Value() : Text("")), evaluators_(setup.site) {
    xmlInitParser();
    for (const Settings &field : setup.settings["fields"].items()) {
      const Settings *token = field["token"].isMissing() ? nullptr : &field["token"];
      fields_.push_back({token || setup.outputs[0]->wanted[fields_.size()], field["as_xml"].flag(), token});
      paths_.push_back(field["path"].text());
    }
    paths_.push_back(setup.settings["loop"].text());
  }

private:
  struct Field {
    bool isWanted, asXml;
    const Settings *token;
  };

  Evaluator &evaluatorOf(const Task &task) {
    std::optional<Evaluator> &evaluator = evaluators_[task];
    return evaluator ? *evaluator : evaluator.emplace(paths_);
  }

  /// `parse` fills the tree, and gives the document's text if it is to be validated.
  template <class Parse>
  void read(const Task &task, Parser &parser, const RowEnd &rowEnd, Parse parse) {
    Tree tree(parser, treeOptions_, [&](xmlNode &pruned) { addRows(task, tree, &pruned, rowEnd); });
    if (const Text document = parse(tree); validates_)
      validate(document, parser.dtd(), tree.document());
    if (treeOptions_.prune.empty())
      addRows(task, tree, nullptr, rowEnd);
  }

  void readDocument(const Task &task, Parser &parser, const RowEnd &rowEnd) override {
    read(task, parser, rowEnd, [&](Tree &tree) { return tree.run(), parser.input(); });
  }

  void readBlock(const Task &task, Parser &parser, const Block &block) override {
    if (isAtLimit(task))
      return;
    const DocumentFile file = open(block.path);
    read(task, parser, block.rowEnd, [&](Tree &tree) {
      readInPieces(file, parser, validates_ ? file.size() : blockSize(), [&](Feeder &feeder) {
        return tree.run(feeder) && (treeOptions_.prune.empty() || !isAtLimit(task));
      });
      return parser.input();
    });
  }

  void addRows(const Task &task, const Tree &tree, xmlNode *pruned, const RowEnd &rowEnd) {
    Evaluator &evaluator = evaluatorOf(task);
    xmlDoc &document = tree.document();
    if (isAware_)
      evaluator.useAllPrefixes(tree);
    if (paths_.back().empty())
      return addRow(task, document, pruned, rowEnd);
    if (!isAware_)
      evaluator.usePrefixesAt(xmlDocGetRootElement(&document));
    const Evaluator::Result loop = evaluator.evaluate(fields_.size(), document, reinterpret_cast<xmlNode *>(&document));
    for (xmlNode *node : nodesOf(*loop))
      addRow(task, document, node, rowEnd);
  }

  void addRow(const Task &task, xmlDoc &document, xmlNode *node, const RowEnd &rowEnd) {
    if (isAtLimit(task))
      return;
    Evaluator &evaluator = evaluatorOf(task);
    if (!isAware_)
      evaluator.usePrefixesAt(node->type == XML_DOCUMENT_NODE ? xmlDocGetRootElement(&document) : node);
    Batch &out = task.output();
    Value *row = out.reserveRow();
    for (size_t index = 0; index < fields_.size(); ++index) {
      const Field &field = fields_[index];
      if (field.isWanted)
        row[index] = valueOf(*evaluator.evaluate(index, document, node), field, task.text());
      if (field.token)
        evaluator.setVariable(cat("field", index), tokenFor(*field.token, row[index]));
    }
    rowEnd.write(row, fields_.size(), out.stride, Tree::offsetOf(*node));
    out.commitRow();
    if (out.isFull())
      flush(task);
  }

  Value valueOf(xmlXPathObject &result, const Field &field, TextBuilder &arena) const {
    if (result.type == XPATH_NODESET && nodesOf(result).empty())
      return missing_;
    if (!field.asXml)
      return arena.copy(stringOf(result));
    std::string markup;
    appendMarkup(markup, *nodesOf(result).front());
    return arena.copy(markup);
  }

  const Tree::Options treeOptions_;
  const bool isAware_, validates_;
  const Value missing_;
  std::vector<Field> fields_;
  /// The fields' paths, then the loop's.
  std::vector<std::string> paths_;
  PerThread<std::optional<Evaluator>> evaluators_;
};

} // namespace
KTRC_OPERATOR(query_xml, QueryXml)
} // namespace ktrc::rt::xml
