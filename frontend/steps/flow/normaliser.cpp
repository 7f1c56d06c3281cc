#include "frontend/steps/flow/flow.h"
#include "frontend/steps/output/field_text.h"
#include "frontend/values/compare.h"
#include "frontend/values/convert.h"
#include "runtime/functions/text.h"

#include <algorithm>
#include <utility>

namespace ktrc::frontend {

namespace {

struct NewField {
  /// It takes its type and format from its first source.
  Column column;
  /// For each row that a row becomes: the index of the source, if there is one.
  std::vector<std::optional<size_t>> sources;
};

} // namespace

static ExprPtr storedAs(const Step &step, const Column &source, const Column &target) {
  if (target.lazy)
    return source.stored;
  const bool ignoresMask = target.type == Type::String && source.type != Type::Binary;
  return ignoresMask ? javaText(step, valueOf(step, source)) : valueAs(step, source, target.type);
}

static void addSource(NewField &field, size_t row, Xml name, const Rows &rows) {
  const Column &source = rows[name];
  Column &target = field.column;
  field.sources.resize(std::max(field.sources.size(), row + 1));
  if (std::exchange(field.sources[row], rows.indexOf(name.text())))
    name.fail(rt::cat("two fields of the same type go to the new field ", rt::quote(target.name)));
  if (target.type != Type::String && commonType(source.type, target.type) != target.type)
    name.fail(rt::cat("the ", typeName(source.type), " field ", rt::quote(source.name), " cannot go to the ",
                      typeName(target.type), " field ", rt::quote(target.name)));
  if (!source.lazy || (target.type != Type::String && (source.lazy != target.lazy || source.type != target.type)))
    target.lazy.reset();
}

static void lowerNormaliser(Step &step) {
  Rows rows = step.input();
  const std::vector<Xml> entries = step["fields"].all("field");
  std::vector<std::string> types;
  std::vector<NewField> fields;
  for (Xml entry : entries) {
    const size_t row = std::ranges::find(types, entry["value"].text()) - types.begin();
    if (row == types.size())
      types.push_back(entry["value"].text());
    const std::string &name = entry["norm"].text();
    auto field = std::ranges::find_if(fields, [&](const NewField &known) { return known.column.name == name; });
    if (field == fields.end()) {
      field = fields.insert(field, {rows[entry["name"]]});
      field->column.name = name;
    }
    addSource(*field, row, entry["name"], rows);
  }
  if (types.empty()) {
    rows = step.filter(rows, ir::boolean(false));
    types.emplace_back();
  }

  const ExprPtr index = repeatEach(step, rows, ir::integer(std::ssize(types) - 1));
  Column typeField{step["typefield"].text()};
  std::vector<ExprPtr> values;
  for (const std::string &type : types) {
    values.push_back(type.empty() ? ir::null(Type::String) : ir::string(type));
    typeField.format.length = std::max(typeField.format.length, static_cast<int>(rt::fn::textLength(type)));
  }
  step.add(rows, typeField, choose(index, values));
  for (NewField &field : fields) {
    field.sources.resize(types.size());
    std::ranges::transform(field.sources, values.begin(), [&](std::optional<size_t> source) {
      return source ? storedAs(step, rows.columns[*source], field.column)
                    : ir::null(field.column.lazy ? Type::String : field.column.type);
    });
    step.add(rows, field.column, choose(index, values));
  }
  for (Xml entry : entries)
    std::erase_if(rows.columns, [&](const Column &column) { return sameName(column.name, entry["name"].text()); });
  step.output(rows);
}

KTRC_STEP("Normaliser", lowerNormaliser, Stateless);

} // namespace ktrc::frontend
