#include "runtime/json/row_maker.h"

#include <algorithm>

namespace ktrc::rt::json {

RowMaker::RowMaker(const Settings &settings, const Layout &output)
    : settings_(settings), leafToNull_(settings["leaf_to_null"].flag()),
      ignoresMissing_(settings["ignores_missing"].flag()) {
  for (const Settings &field : settings["fields"].items()) {
    const size_t text = 2 * fields_.size();
    fields_.push_back(
        {parsePath(field["path"].text()), output.types[text + 1], output.wanted[text] || output.wanted[text + 1]});
  }
  planBranches();
}

void RowMaker::planBranches() {
  std::optional<std::vector<std::string>> shared;
  for (size_t index = 0; const Field &field : fields_) {
    const auto wildcard = std::ranges::find_if_not(field.path, &Selector::isPlainMember);
    if (wildcard == field.path.end() || wildcard->kind != Selector::Wildcard || wildcard->isDeep)
      return;
    std::vector<std::string> prefix;
    for (const Selector &selector : std::span(field.path.begin(), wildcard))
      prefix.push_back(selector.names[0]);
    if (shared && shared != prefix)
      return;
    shared = prefix;
    Branch *branch = &branches_;
    for (const Selector &selector : std::span(wildcard + 1, field.path.end())) {
      if (!selector.isPlainMember())
        return;
      const auto child = std::ranges::find(branch->children, selector.names[0], &Branch::name);
      branch = child != branch->children.end() ? &*child : &branch->children.emplace_back(Branch{selector.names[0]});
    }
    branch->fields.push_back(index++);
  }
  prefix_ = shared;
}

std::optional<Array> RowMaker::arrayIn(Element root) const {
  if (!prefix_)
    return std::nullopt;
  for (const std::string &name : *prefix_) {
    Object object;
    const auto member = root.get(object) ? std::nullopt : memberOf(object, name);
    if (!member)
      return std::nullopt;
    root = *member;
  }
  Array array;
  return root.get(array) ? std::nullopt : std::optional(array);
}

void RowMaker::start(const Task &task, std::span<const Value> rowEnd) {
  out_ = &task.output();
  text_ = &task.text();
  rowEnd_ = rowEnd.first(out_->stride - 2 * fields_.size());
  tallies_.assign(fields_.size(), {});
}

inline Value *RowMaker::newRow() {
  rowHasValue_ = false;
  Value *row = out_->reserveRow();
  std::ranges::copy(rowEnd_, std::fill_n(row, 2 * fields_.size(), Value()));
  return row;
}

void RowMaker::addNulls() {
  newRow();
  out_->commitRow();
}

inline void RowMaker::put(size_t field, Element value) {
  rowHasValue_ = tallies_[field].hasNonNull = true;
  if (!fields_[field].isWanted)
    return;
  const Type type = fields_[field].type;
  if (int64_t integer = 0; type == Type::Integer && !value.get(integer)) {
    row_[2 * field + 1] = integer;
  } else if (double number = 0; type == Type::Number && !value.get(number)) {
    row_[2 * field + 1] = number;
  } else {
    text_->begin();
    writeText(*text_, value);
    row_[2 * field] = text_->current();
  }
}

void RowMaker::descend(Branch &branch, Element value) {
  Object object;
  if (value.get(object))
    return;
  for (const auto member : object)
    for (Branch &child : branch.children)
      if (member.key == child.name) {
        child.value = member.value;
        break;
      }
  for (Branch &child : branch.children) {
    for (const size_t field : child.fields) {
      tallies_[field].values += child.value || leafToNull_;
      if (child.value && !child.value->is_null())
        put(field, *child.value);
    }
    if (child.value && !child.children.empty())
      descend(child, *child.value);
    child.value.reset();
  }
}

void RowMaker::addElement(Element element) {
  row_ = newRow();
  for (const size_t field : branches_.fields) {
    ++tallies_[field].values;
    if (!element.is_null())
      put(field, element);
  }
  descend(branches_, element);
  if (rowHasValue_)
    out_->commitRow();
}

void RowMaker::addDocument(Element root) {
  if (const auto array = arrayIn(root)) {
    for (const Element element : *array)
      addElement(element);
    return finish(tallies_);
  }
  size_t rows = 0;
  for (size_t index = 0; Field &field : fields_) {
    field.selected.clear();
    select(field.path, root, leafToNull_, field.selected);
    rows = std::max(rows, tallies_[index++].values = field.selected.size());
  }
  for (size_t row = 0; row < rows; ++row) {
    row_ = newRow();
    for (size_t index = 0; index < fields_.size(); ++index)
      if (const auto &selected = fields_[index].selected; row < selected.size())
        if (const Found &value = selected[row])
          put(index, *value);
    if (rowHasValue_)
      out_->commitRow();
  }
  finish(tallies_);
}

void RowMaker::finish(const Tallies &tallies) {
  const auto pathOf = [&](size_t field) { return quote(settings_["fields"].items()[field]["path"].text()); };
  size_t rows = 0;
  for (size_t field = 0, previous = 0; field < tallies.size(); ++field) {
    const auto [values, hasNonNull] = tallies[field];
    if (values && rows && values != rows)
      throw Error("the path ", pathOf(field), " gives ", values, " values, but ", pathOf(previous), " gives ", rows);
    if (!hasNonNull && !ignoresMissing_)
      throw Error("the path ", pathOf(field), " finds no value");
    if (values) {
      rows = values;
      previous = field;
    }
  }
  if (rows <= 1 && std::ranges::none_of(tallies, &Tally::hasNonNull))
    addNulls();
}

} // namespace ktrc::rt::json
