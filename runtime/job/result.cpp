#include "runtime/job/result.h"

#include <algorithm>

namespace ktrc::rt {

RowShape::RowShape(Settings given) : columns(std::move(given)), signature(columns.print()) {
  for (const Settings &column : columns.items())
    types.push_back(static_cast<Type>(std::ranges::find(typeNames, column["type"].text()) - typeNames));
}

std::optional<size_t> RowShape::find(std::string_view wanted) const {
  for (size_t column = 0; column < types.size(); ++column)
    if (equalsIgnoringAsciiCase(name(column), wanted))
      return column;
  return std::nullopt;
}

void RowTable::append(const Value *row) {
  const std::vector<Type> &types = shape_->types;
  const auto keep = [&](Value view) { return view.isNull() ? view : Value(bytes_.copy(view.text())); };
  const size_t first = cells_.size();
  for (Type type : types)
    cells_.push_back(isView(type) ? keep(*row++) : *row++);
  for (size_t column = 0; column < types.size(); ++column)
    cells_.push_back(types[column] == Type::String ? Value(cells_[first + column]) : keep(*row++));
  ++size_;
}

void RowTable::clear() {
  cells_.clear();
  bytes_.clear();
  size_ = 0;
}

std::optional<Text> RowSlice::text(std::string_view field) const {
  const std::optional<size_t> column = table->shape().find(field);
  if (!column)
    throw Error("the result rows have no field ", quote(field));
  const Value value = table->texts(begin)[*column];
  return value.isNull() ? std::nullopt : std::optional(value.text());
}

size_t Result::rowCount() const {
  size_t count = 0;
  for (const RowSlice &slice : rows)
    count += slice.end - slice.begin;
  return count;
}

const RowShape *Result::shape() const {
  const auto filled = std::ranges::find_if(rows, [](const RowSlice &slice) { return slice.begin < slice.end; });
  if (filled != rows.end())
    return &filled->table->shape();
  return rows.empty() || rows.front().table->shape().types.empty() ? nullptr : &rows.front().table->shape();
}

void Result::succeedWith(Result next) {
  succeeded = next.succeeded;
  errors = next.errors;
  filesRetrieved = next.filesRetrieved;
  lines = next.lines;
  logText = std::move(next.logText);
  for (auto &[path, file] : next.files)
    files[path] = std::move(file);
  if (!next.rows.empty())
    rows = std::move(next.rows);
}

} // namespace ktrc::rt
