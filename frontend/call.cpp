#include "frontend/step.h"

namespace ktrc::frontend {

Call::Call(Step &step, std::string name, Settings settings)
    : step_(step),
      op_{.kind = ir::Op::Call, .origin = step.origin(), .name = std::move(name), .settings = std::move(settings)} {}

Call &Call::blocks() {
  op_.blocks = true;
  return *this;
}

Call &Call::input(const Rows &rows, std::vector<ExprPtr> arguments) {
  op_.inputs.push_back({rows.stream, std::move(arguments)});
  return *this;
}

Call &Call::storedInput(const Rows &rows, std::vector<ExprPtr> arguments) {
  input(rows, std::move(arguments)).op_.inputs.back().stores = true;
  return *this;
}

Call &Call::renderedInput(const Rows &rows, std::vector<ExprPtr> pieces) {
  input(rows, std::move(pieces)).op_.inputs.back().renders = true;
  return *this;
}

Rows Call::output() { return {op_.outputs.emplace_back(ir::newStream(step_.name())).stream}; }

ExprPtr Call::result(std::string name, Type type) { return op_.outputs.back().add(std::move(name), type); }

ExprPtr Call::cell(std::string name) {
  ++op_.outputs.back().cells;
  return result(std::move(name), Type::String);
}

Rows Call::carry(size_t input, Rows rows) {
  ir::Output &output = op_.outputs.back();
  Assignments &fields = output.carries.emplace_back(input).fields;
  for (Column &column : rows.columns)
    column.stored = fields.define(column.name, column.stored);
  rows.position = rows.position ? fields.define("row", rows.position) : nullptr;
  rows.stream = output.stream;
  return rows;
}

void Call::finish() { step_.emit(std::move(op_)); }

} // namespace ktrc::frontend
