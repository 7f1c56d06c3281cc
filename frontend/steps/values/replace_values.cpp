// The steps that overwrite fields: If field value is null, Null if, Set field value to a constant and Set field value.
#include "frontend/values/compare.h"
#include "frontend/values/convert.h"

#include <map>
#include <set>

namespace ktrc::frontend {
namespace {

/// Changes to a step's input, each of which sees those before it.
class Replacements {
public:
  explicit Replacements(Step &step) : step_(step), input_(step.input()), rows_(input_) {}

  std::vector<Column> &columns() { return rows_.columns; }
  Column &column(Xml where, std::string_view name) { return rows_.columns[rows_.require(name, where)]; }
  Column &column(Xml name) { return column(name, name.text()); }
  void requireFirstUse(const Column &column, Xml where) {
    if (!used_.insert(&column).second)
      where.fail(rt::cat("the field ", rt::quote(column.name), " is in the list twice"));
  }

  /// A value of the column's type. The text is read with the column's format, under `mask` if there is one.
  ExprPtr read(const Column &column, ExprPtr text, const std::string &mask) const {
    Format format = column.format;
    if (!mask.empty())
      format.mask = mask;
    return convert(step_, std::move(text), format, column.type);
  }
  void set(Column &column, const ExprPtr &value) {
    setValue(column, work_.define(column.name, ir::blame(value, column.name)));
  }

  /// `errorCode` is empty for a step that has no error hop.
  void finish(std::string_view errorCode = "") {
    errorCode.empty() ? step_.apply(input_, std::move(work_))
                      : step_.applyOrReject(input_, std::move(work_), errorCode);
    rows_.stream = input_.stream;
    step_.output(rows_);
  }

private:
  Step &step_;
  Rows input_, rows_;
  Assignments work_;
  std::set<const Column *> used_;
};

} // namespace

static std::vector<Xml> requireEntries(const Step &step, std::string_view list, std::string_view tag) {
  std::vector<Xml> entries = step[list].all(tag);
  if (entries.empty())
    step[list].fail("the list is empty");
  return entries;
}

static ExprPtr expandedOrNull(Step &step, Xml text) {
  return text.text().empty() ? ir::null(Type::String) : step.once("value", step.expand(text.text()));
}

static void lowerIfNull(Step &step) {
  Replacements changes(step);
  const auto replaceNull = [&](Column &column, Xml value, const std::string &mask, bool setsEmpty) {
    const ExprPtr replacement =
        setsEmpty ? emptyValue(column.type) : changes.read(column, expandedOrNull(step, value), step.bind(mask));
    changes.set(column, ir::coalesce(valueOrNull(step, column), replacement));
  };

  if (step["selectFields"].flag()) {
    for (Xml field : requireEntries(step, "fields", "field"))
      replaceNull(changes.column(field["name"]), field["value"], field["mask"].text(),
                  field["set_empty_string"].flag());
  } else if (step["selectValuesType"].flag()) {
    std::map<std::string, Xml, std::less<>> byType;
    for (Xml entry : requireEntries(step, "valuetypes", "valuetype")) {
      const Xml name = entry["name"];
      if (!name.is("-") && !name.is("Serializable") && !name.is("Internet Address") && !readType(step, name))
        name.fail(rt::cat(rt::quote(name.text()), " is not a type"));
      byType[rt::asciiLower(name.text())] = entry;
    }
    for (Column &column : changes.columns())
      if (const auto found = byType.find(rt::asciiLower(typeName(column.type))); found != byType.end()) {
        const Xml entry = found->second;
        replaceNull(column, entry["value"], entry["mask"].text(), entry["set_type_empty_string"].flag());
      }
  } else {
    for (Column &column : changes.columns()) {
      const bool isDate = column.type == Type::Date || column.type == Type::Timestamp;
      replaceNull(column, step["replaceAllByValue"], isDate ? step["replaceAllMask"].text() : "",
                  !isDate && step["setEmptyStringAll"].flag());
    }
  }
  changes.finish("IFNULL001");
}

static void lowerNullIf(Step &step) {
  Replacements changes(step);
  for (Xml field : step["fields"].all("field")) {
    Column &column = changes.column(field["name"]);
    const Format format = column.type == Type::Timestamp ? column.format : Format{.mask = column.format.mask};
    const Column marker{column.name, column.type, column.format,
                        convert(step, textOrNull(field["value"].text()), format, column.type)};
    // A lazy field stays lazy, and keeps its text.
    const std::optional<Format> lazy = column.lazy;
    changes.set(column, ir::ifElse(equal(step, column, marker), ir::null(column.stored->type), column.stored));
    column.lazy = lazy;
  }
  changes.finish();
}

static void lowerSetValueConstant(Step &step) {
  Replacements changes(step);
  for (Xml field : requireEntries(step, "fields", "field")) {
    Column &column = changes.column(field["name"]);
    changes.requireFirstUse(column, field["name"]);
    const ExprPtr text = field["set_empty_string"].flag() ? ir::string("")
                         : step["usevar"].flag()          ? expandedOrNull(step, field["value"])
                                                          : textOrNull(field["value"].text());
    changes.set(column, changes.read(column, text, field["mask"].text()));
  }
  changes.finish("SVC001");
}

static void lowerSetValueField(Step &step) {
  Replacements changes(step);
  for (Xml field : step["fields"].all("field")) {
    Column &target = changes.column(field["name"], step.bind(field["name"].text()));
    const Column &source = changes.column(field["replaceby"], step.bind(field["replaceby"].text()));
    changes.requireFirstUse(target, field["name"]);
    if (source.type != target.type)
      field["replaceby"].fail(rt::cat("the ", typeName(source.type), " field ", rt::quote(source.name),
                                      " cannot replace the ", typeName(target.type), " field ",
                                      rt::quote(target.name)));
    if (source.lazy && source.lazy == target.lazy)
      target.stored = source.stored;
    else
      changes.set(target, valueOf(step, source));
  }
  changes.finish("SetValueField001");
}

KTRC_STEP("IfNull", lowerIfNull, Stateless);
KTRC_STEP("NullIf", lowerNullIf, Stateless);
KTRC_STEP("SetValueConstant", lowerSetValueConstant, Stateless);
KTRC_STEP("SetValueField", lowerSetValueField, Stateless);

} // namespace ktrc::frontend
