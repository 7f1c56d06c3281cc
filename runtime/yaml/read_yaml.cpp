// `read_yaml`: rows from the YAML that is its argument, or that is in the file which a Binary argument describes. A
// document that is a map gives one row, and a list one for each item. Settings: `keys`, one for each result, with
// variables; and `date`, the DateFormat of a time that is read as a String. It carries its input.
#include "runtime/engine/operator.h"
#include "runtime/functions/file_facts.h"
#include "runtime/io/input_file.h"
#include "runtime/time/date_format.h"
#include "runtime/value/big_number.h"
#include "runtime/yaml/document.h"

namespace ktrc::rt {
namespace {

using yaml::Node;

class ReadYaml final : public Operator {
public:
  explicit ReadYaml(const OperatorSetup &setup)
      : takesFiles_(setup.inputs[0]->types[0] == Type::Binary), dates_(setup.settings["date"], setup.site) {
    for (const Settings &key : setup.settings["keys"].items())
      keys_.push_back(setup.site.variables().expand(key.text()));
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    for (size_t row = 0; row < rows.size(); ++row) {
      const Value source = rows[row][0];
      if (takesFiles_ && source.isNull())
        throw Error("the field holds no file name");
      const Text path = takesFiles_ ? fn::describedPath(source.binary()) : "the YAML in the field";
      const std::string content = takesFiles_ ? InputFile(path).readAll() : "";
      try {
        yaml::forEachDocument(takesFiles_ ? content : source.textOrEmpty(),
                              [&](const Node &document) { addRows(task, document, rows.carried(row)); });
      } catch (const Error &error) {
        throw Error(path, ": ", error.what());
      }
    }
  }

private:
  void addRows(const Task &task, const Node &document, Value carried) const {
    const auto addEntries = [&](const Node &map) {
      addRow(task, carried, [&](size_t field) { return keys_[field].empty() ? &document : map.find(keys_[field]); });
    };
    const auto hasAnyKey = [&](const Node &map) {
      return std::ranges::any_of(keys_, [&](const std::string &key) { return map.find(key); });
    };
    if (document.kind == Node::Map)
      return addEntries(document);
    if (document.kind != Node::List && document.kind != Node::Null)
      throw Error("line ", document.line, ": the document is neither a map nor a list");
    // PDI looks into an item only if it is the only one. Otherwise the first field gets the whole item.
    for (const Node *item : document.items)
      if (hasAnyKey(*item) && (document.items.size() == 1 || keys_.size() > 1))
        addEntries(*item);
      else if (item->kind != Node::Null)
        addRow(task, carried, [&](size_t field) { return field == 0 ? item : nullptr; });
  }

  template <class Select>
  void addRow(const Task &task, Value carried, Select select) const {
    Batch &out = task.output();
    Value *row = out.reserveRow();
    for (size_t field = 0; field < keys_.size(); ++field) {
      const Node *node = select(field);
      const Type type = out.layout().types[field];
      const bool isNull = !node || node->kind == Node::Null;
      row[field] = isNull ? Value() : valueOf(*node, type, keys_[field].empty(), task.text());
      if (!isNull && row[field].isNull())
        throw Error("line ", node->line, ": the value ", quote(javaText(*node)), " of ", quote(keys_[field]),
                    " is not of type ", typeName(type));
    }
    row[keys_.size()] = carried;
    out.commitRow();
    task.flushIfFull();
  }

  /// Null if it cannot have the type.
  Value valueOf(const Node &node, Type type, bool isWholeDocument, TextBuilder &arena) const {
    switch (type) {
    case Type::Boolean:
      return node.kind == Node::Boolean ? Value(node.text == "true") : Value();
    case Type::Integer:
      return readJavaInteger(node.text);
    case Type::Number:
      return readJavaNumber(node.text);
    case Type::BigNumber:
      return big::parse(arena, node.text);
    case Type::Date:
      return node.kind == Node::Time ? node.time : Value();
    case Type::Timestamp:
      return node.kind == Node::Time ? toTimestamp(node.time) : Value();
    default:
      return arena.copy(isWholeDocument           ? javaText(node)
                        : node.kind == Node::List ? yaml::dump(node)
                                                  : javaText(node, true));
    }
  }

  /// Java's toString, or with `asPdi` the form in which PDI writes maps, which can be read as YAML again.
  std::string javaText(const Node &node, bool asPdi = false) const {
    if (node.kind < Node::List)
      return node.kind == Node::Time ? dates_.print(node.time) : node.text;
    const bool isMap = node.kind == Node::Map;
    std::string text = isMap ? "{" : "[";
    for (size_t at = 0; at < node.items.size(); ++at) {
      if (at > 0)
        text += isMap && at % 2 == 1 ? (asPdi ? ":  " : "=") : isMap && asPdi ? "," : ", ";
      text += javaText(*node.items[at], isMap && asPdi);
    }
    return text + (isMap ? "}" : "]");
  }

  const bool takesFiles_;
  const DateFormat dates_;
  std::vector<std::string> keys_;
};

} // namespace
KTRC_OPERATOR(read_yaml, ReadYaml)
} // namespace ktrc::rt
