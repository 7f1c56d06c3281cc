// A step's variables, and the operators that it emits. Its hops are in step_hops.cpp.
#include "frontend/step.h"

#include "frontend/lowering.h"
#include "frontend/values/convert.h"

#include <algorithm>

namespace ktrc::frontend {

using ir::Op;

Step::Step(Lowering &lowering, size_t index, int copy)
    : lowering_(lowering), index_(index), origin_(lowering.origin(index, copy)),
      variables_(std::make_unique<rt::Variables>(
          rt::Variables::ofStep(lowering.variablesOf(index, copy), name(), copy, origin_->copies))),
      untaken_(node().sources) {}

Step::~Step() = default;

const StepNode &Step::node() const { return lowering_.transformation.steps[index_]; }
Xml Step::xml() const { return node().xml; }

void Step::notSupported(Xml where, std::string_view what) const {
  where.fail(rt::cat(what, " is not supported"), rt::StepUnavailable);
}

void Step::warn(Xml where, std::string_view message) const {
  lowering_.report(index_, {ir::Diagnostic::Warning, where.position(), std::string(message)});
}

ExprPtr Step::expand(const std::string &text) {
  return rt::mentionsVariable(text) ? ir::call("expand", {ir::options({{"text", text}})}) : ir::string(text);
}

std::string Step::bind(std::string_view text) const { return variables_->expand(text); }
std::optional<std::string> Step::bindVariable(std::string_view name) const { return variables_->get(name); }

bool Step::bindSwitch(std::string_view name) const {
  const std::string value = rt::asciiLower(bindVariable(name).value_or(""));
  return value == "y" || value == "yes" || value == "true" || value == "1";
}

void Step::emit(Op op) { lowering_.ops.push_back(std::move(op)); }

Op Step::newOp(Op::Kind kind, const Rows &input) const {
  return {.kind = kind, .origin = origin_, .inputs = {{input.stream}}};
}

ir::Output Step::newOutput(std::string_view suffix) const { return {ir::newStream(rt::cat(name(), suffix))}; }

ExprPtr Step::once(std::string name, ExprPtr value) {
  if (value->isConstant())
    return value;
  const ir::FieldPtr field = ir::newField(std::move(name), value->type);
  lowering_.compilation.module.globals.push_back({origin_, {field, std::move(value)}});
  return ir::ref(field);
}

void Step::apply(Rows &rows, Assignments work) {
  if (work.empty())
    return;
  Op map = newOp(Op::Map, rows);
  map.assignments = std::move(work);
  map.outputs = {newOutput()};
  rows.stream = map.outputs[0].stream;
  emit(std::move(map));
}

ExprPtr Step::compute(Rows &rows, std::string name, ExprPtr value) {
  if (value->isConstant() || value->kind == ir::Expr::Ref)
    return value;
  Assignments work;
  ExprPtr result = work.define(std::move(name), std::move(value));
  apply(rows, std::move(work));
  return result;
}

void Step::add(Rows &rows, Column column, ExprPtr value) {
  column.stored = compute(rows, column.name, std::move(value));
  rows.append(std::move(column));
}

void Step::applyOrReject(Rows &rows, Assignments work, std::string_view errorCode, const ExprPtr &errorField) {
  Rows failed = rows;
  apply(rows, std::move(work));
  if (!hasErrorHop())
    return;
  ir::Output errors = newOutput(".errors");
  const ExprPtr message = errors.add("error", Type::String), blamed = errors.add("error_field", Type::String);
  const Rejection rejection{message, errorField ? errorField : blamed, ir::string(errorCode)};
  if (failed.stream == rows.stream)
    return reject(filter(failed, ir::boolean(false)), {rejection.code, rejection.code, rejection.code});
  failed.stream = errors.stream;
  lowering_.ops.back().outputs.push_back(std::move(errors));
  reject(std::move(failed), rejection);
}

std::vector<Rows> Step::route(const Rows &rows, std::vector<ExprPtr> conditions) {
  Op op = newOp(Op::Route, rows);
  std::vector<Rows> branches(conditions.size() + 1, rows);
  for (size_t i = 0; i < branches.size(); ++i) {
    op.outputs.push_back(newOutput(i == conditions.size() ? ".rest" : ""));
    branches[i].stream = op.outputs.back().stream;
  }
  op.conditions = std::move(conditions);
  emit(std::move(op));
  return branches;
}

ExprPtr Step::number(Rows &rows) {
  Op op = newOp(Op::Number, rows);
  op.outputs = {newOutput()};
  rows.stream = op.outputs[0].stream;
  ExprPtr result = op.outputs[0].add("row", Type::Integer);
  emit(std::move(op));
  return result;
}

static bool haveSameLayout(const Rows &a, const Rows &b) {
  return std::ranges::equal(a.columns, b.columns, [](const Column &x, const Column &y) {
    return x.type == y.type && sameName(x.name, y.name);
  });
}

Rows Step::merge(std::vector<Rows> parts) {
  std::erase_if(parts, [](const Rows &part) { return part.unknownLayout; });
  if (parts.empty())
    return {.stream = repeat(0).stream, .unknownLayout = true};
  if (parts.size() == 1)
    return parts.front();

  Op op{.kind = Op::Union, .origin = origin_, .outputs = {newOutput(".in")}};
  Rows merged{op.outputs[0].stream, parts.front().columns};
  for (const Rows &part : parts) {
    if (!haveSameLayout(merged, part))
      xml()["name"].fail(rt::cat("rows of different layouts meet here:\n  ", merged.layout(), "\n  ", part.layout()));
    op.inputs.push_back({part.stream});
  }
  for (size_t i = 0; i < merged.columns.size(); ++i) {
    Column &column = merged.columns[i];
    if (std::ranges::any_of(parts, [&](const Rows &part) { return part.columns[i].lazy != column.lazy; }))
      column.lazy.reset();
    for (size_t part = 0; part < parts.size(); ++part) {
      const Column &from = parts[part].columns[i];
      op.inputs[part].arguments.push_back(column.lazy ? from.stored : valueOf(*this, from));
    }
    column.stored = op.outputs[0].add(column.name, column.lazy ? Type::String : column.type);
  }
  if (std::ranges::all_of(parts, [](const Rows &part) { return part.position != nullptr; })) {
    for (size_t part = 0; part < parts.size(); ++part)
      op.inputs[part].arguments.push_back(parts[part].position);
    merged.position = op.outputs[0].add("row", Type::Integer);
  }
  emit(std::move(op));
  return merged;
}

Rows Step::repeat(int64_t count) {
  Call source(*this, "repeat", {{"rows", count}});
  Rows rows = source.output();
  source.finish();
  return rows;
}

} // namespace ktrc::frontend
