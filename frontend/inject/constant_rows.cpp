#include "frontend/inject/constant_rows.h"

#include "ir/passes/passes.h"

#include <algorithm>
#include <ranges>

namespace ktrc::frontend {
namespace {

struct NotConstant {};

/// Fields are folded only when they are asked for, so that one which is not constant does no harm unless it is used.
using Row = std::map<ir::FieldPtr, ExprPtr>;

class Evaluator {
public:
  explicit Evaluator(Lowering &lowering) : lowering_(lowering) {}

  std::vector<Row> rowsOf(const ir::StreamPtr &stream) {
    for (const ir::Op &op : lowering_.ops)
      for (const auto &[port, output] : op.outputs | std::views::enumerate)
        if (output.stream == stream)
          return op.kind == ir::Op::Call ? rowsOfSource(op) : rowsAfter(op, port);
    throw NotConstant();
  }

  ExprPtr constant(const ExprPtr &expr, Row &row) {
    ExprPtr value = folded(resolve(expr, row));
    if (!value->isConstant())
      throw NotConstant();
    return value;
  }

private:
  static ExprPtr folded(ExprPtr expr) {
    ir::Module module{.ops = {{.kind = ir::Op::Call, .inputs = {{.arguments = {std::move(expr)}}}}}};
    ir::foldConstants(module);
    return module.ops.front().inputs.front().arguments.front();
  }

  /// Under `ktrc run` a variable has the value that it will have. Elsewhere, one that is not defined may yet be.
  std::string expand(const std::string &text, const ir::Origin &origin) const {
    const rt::Variables variables = rt::Variables::ofStep(lowering_.variables, origin.step, origin.copy, origin.copies);
    return lowering_.compilation.callees == Compilation::Check ? variables.expand(text)
                                                               : variables.expandFully(text, "the metadata");
  }

  ExprPtr resolve(const ExprPtr &expr, Row &row, const ir::Origin *origin = nullptr) {
    return ir::rewrite(expr, [&](const ExprPtr &node) {
      if (origin && node->kind == ir::Expr::Call && node->function->name == "expand")
        return ir::string(expand(node->operands.front()->settings["text"].text(), *origin));
      if (node->kind != ir::Expr::Ref)
        return node;
      if (const auto found = row.find(node->field); found != row.end())
        return found->second = constant(found->second, row);
      for (const ir::Global &global : lowering_.compilation.module.globals)
        if (global.assignment.field == node->field && global.origin->scope == lowering_.scope)
          return resolve(global.assignment.value, row, global.origin.get());
      return node;
    });
  }

  static std::vector<Row> rowsOfSource(const ir::Op &op) {
    constexpr int64_t mostRows = 100'000;
    const Settings &given = op.settings["rows"];
    if (op.name == "repeat" && op.settings["limit"].isMissing() && given.integer() <= mostRows)
      return std::vector<Row>(given.integer());
    if (op.name != "table")
      throw NotConstant();
    std::vector<Row> rows;
    for (const Settings &line : given.items()) {
      Row &row = rows.emplace_back();
      for (const auto &[index, result] : op.outputs.front().results | std::views::enumerate) {
        const bool isNull = index >= std::ssize(line.items()) || line.items()[index].isMissing();
        row[result.field] = isNull ? ir::null(Type::String) : ir::string(line.items()[index].text());
      }
    }
    return rows;
  }

  std::vector<Row> rowsAfter(const ir::Op &op, ptrdiff_t port) {
    if (op.kind > ir::Op::Union || (op.kind == ir::Op::Map && op.outputs.size() > 1))
      throw NotConstant();
    const std::vector<ir::Result> &results = op.outputs[port].results;
    std::vector<Row> rows;
    for (const ir::Input &input : op.inputs)
      for (Row &row : rowsOf(input.stream)) {
        for (const ir::Assignment &assignment : op.assignments)
          if (assignment.field)
            row[assignment.field] = assignment.value;
        for (const auto &[result, argument] : std::views::zip(results, input.arguments))
          row[result.field] = argument;
        if (op.kind == ir::Op::Number)
          row[results.front().field] = ir::integer(std::ssize(rows));
        const auto isMet = [&](const ExprPtr &condition) {
          const ExprPtr value = constant(condition, row);
          return value->kind != ir::Expr::Null && value->value().boolean();
        };
        if (std::ranges::find_if(op.conditions, isMet) - op.conditions.begin() == port)
          rows.push_back(std::move(row));
      }
    return rows;
  }

  Lowering &lowering_;
};

} // namespace

std::optional<std::vector<Settings>> constantTexts(Lowering &lowering, const Rows &rows,
                                                   const std::vector<ExprPtr> &texts) {
  std::vector<Settings> columns(texts.size(), Settings::list());
  try {
    Evaluator evaluator(lowering);
    for (Row &row : evaluator.rowsOf(rows.stream))
      for (const auto &[column, text] : std::views::zip(columns, texts)) {
        const ExprPtr value = evaluator.constant(text, row);
        column.push(value->kind == ir::Expr::Null ? Settings() : Settings(value->text));
      }
    return columns;
  } catch (const NotConstant &) {
    return std::nullopt;
  }
}

} // namespace ktrc::frontend
