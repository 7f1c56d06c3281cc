// `join_xml`: adds fragments to a document, and gives its text with the fields of the document's row. Input 0 is the
// one document; input 1 has the fragments, and for a `complex` join the value that replaces each `?` in the `path`.
// Other settings: `encoding`, `omits_declaration` and `omits_empty`.
#include "runtime/engine/operator.h"
#include "runtime/output/xml_tree.h"

namespace ktrc::rt {
namespace {

/// A literal that is just the placeholder becomes a variable, so that a quote in the value stays text.
std::string fillPath(Text path, Text value) {
  std::string filled;
  while (!path.empty()) {
    const bool isLiteral = path.starts_with("'?'") || path.starts_with("\"?\"");
    filled += isLiteral ? "$value" : path[0] == '?' ? value : path.substr(0, 1);
    path.remove_prefix(isLiteral ? 3 : 1);
  }
  return filled;
}

class JoinXml : public SingleBlockOperator {
public:
  explicit JoinXml(const OperatorSetup &setup) : settings_(setup.settings), path_(settings_["path"].text()) {}

  void consume(const Task &task, size_t input, const Batch &rows) override {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row) {
      if (input == 0)
        setDocument(rows[row][0].textOrEmpty(), rows.carried(row));
      else if (tree_)
        XmlTree::append(fixedParent_ ? *fixedParent_ : parentFor(rows[row][1]), rows[row][0].textOrEmpty());
    }
  }

  void produce(const Task &task) override {
    if (!tree_)
      return;
    if (settings_["omits_empty"].flag())
      tree_->removeEmptyElements();
    result_ = tree_->serialize(settings_["encoding"].text(), !settings_["omits_declaration"].flag());
    task.output().push({Text(result_), Binary{carried_}});
  }

private:
  void setDocument(Text text, Value carried) {
    if (tree_)
      throw Error("the target step sends more than one row, but fragments are joined to one document only");
    tree_.emplace(text);
    carried_ = carried.text();
    if (!settings_["complex"].flag())
      fixedParent_ = &tree_->find(path_);
  }

  xmlNode &parentFor(Value compared) {
    if (compared.isNull())
      throw Error("the comparison field of a fragment is null");
    return tree_->find(fillPath(path_, compared.text()), compared.text());
  }

  const Settings &settings_;
  const std::string &path_;
  std::optional<XmlTree> tree_;
  xmlNode *fixedParent_ = nullptr;
  std::string carried_, result_;
};

} // namespace
KTRC_OPERATOR(join_xml, JoinXml)
} // namespace ktrc::rt
