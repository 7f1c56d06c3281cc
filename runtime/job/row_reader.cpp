#include "runtime/job/row_reader.h"

namespace ktrc::rt {

void emitResultRows(const Task &task, const RowSlice &rows, const Settings &wanted, bool byPosition) {
  if (rows.begin == rows.end)
    return;
  const RowShape &shape = rows.table->shape();
  const std::vector<Type> &types = task.output().layout().types;
  std::vector<size_t> sources;
  for (const Settings &column : wanted.items()) {
    const std::string &name = column["name"].text();
    const size_t position = sources.size();
    const bool isInPlace = byPosition || (position < shape.types.size() && shape.name(position) == name);
    const size_t source = isInPlace ? position : shape.find(name).value_or(position);
    if (source >= shape.types.size())
      throw Error("the result rows have no field ", quote(name));
    if (shape.types[source] != types[position])
      throw Error("the result field ", quote(shape.name(source)), " is of type ", typeName(shape.types[source]),
                  ", but ", quote(name), " is of type ", typeName(types[position]));
    sources.push_back(source);
  }
  for (size_t row = rows.begin; row < rows.end; ++row) {
    Value *out = task.output().reserveRow();
    for (size_t column = 0; column < sources.size(); ++column) {
      const Value value = rows.table->values(row)[sources[column]];
      out[column] = isView(types[column]) && !value.isNull() ? Value(task.text().copy(value.text())) : value;
    }
    task.output().commitRow();
    task.flushIfFull();
  }
}

} // namespace ktrc::rt
