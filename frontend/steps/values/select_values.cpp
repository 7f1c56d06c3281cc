// Select values: its three lists apply in turn, each to the fields that the one before has left.
#include "frontend/lowering.h"
#include "frontend/values/convert.h"
#include "runtime/text/unicode.h"

#include <algorithm>
#include <set>

namespace ktrc::frontend {

static void requireDistinct(const std::vector<Xml> &entries, std::string_view list, bool byNewName = false) {
  std::set<std::string> names;
  for (Xml entry : entries) {
    const Xml name = byNewName && !entry["rename"].text().empty() ? entry["rename"] : entry["name"];
    if (!names.insert(name.text()).second)
      name.fail(rt::cat("the field ", rt::quote(name.text()), " is in the ", list, " list twice"));
  }
}

static void setSize(Format &format, Xml entry) {
  constexpr int unset = -2;
  for (auto [size, tag] : {std::pair{&format.length, "length"}, {&format.precision, "precision"}})
    if (const int64_t value = entry[tag].integer(unset); value != unset)
      *size = static_cast<int>(value);
}

static bool isListed(const std::vector<Xml> &entries, std::string_view name) {
  return std::ranges::any_of(entries, [&](Xml entry) { return sameName(entry["name"].text(), name); });
}

/// The mapping inputs upstream that pass on the fields which they do not list.
static std::vector<Xml> openMappingInputs(const Step &step) {
  const Transformation &transformation = step.lowering().transformation;
  std::set<size_t> upstream{transformation.find(step.name()).value_or(0)};
  std::vector<Xml> inputs;
  for (size_t i = transformation.steps.size(); i-- > 0;) {
    const StepNode &node = transformation.steps[i];
    if (!upstream.contains(i))
      continue;
    upstream.insert(node.sources.begin(), node.sources.end());
    if (node.type == "MappingInput" && node.xml["fields"]["select_unspecified"].flag())
      inputs.push_back(node.xml);
  }
  return inputs;
}

/// The author of a mapping does not see its callers' other fields, and so loses them unawares.
static void warnOfLostFields(const Step &step, const std::vector<Xml> &entries, const std::vector<Column> &dropped) {
  if (!step.lowering().caller)
    return;
  const Transformation &transformation = step.lowering().transformation;
  for (Xml input : openMappingInputs(step)) {
    const std::vector<Xml> declared = input["fields"].all("field");
    std::vector<std::string> lost;
    for (const Rows &given : step.lowering().sent(transformation.find(input["name"].text()).value_or(0)))
      for (const Column &column : dropped)
        if (given.find(column.name) && !isListed(declared, column.name) &&
            !std::ranges::contains(lost, rt::quote(column.name)))
          lost.push_back(rt::quote(column.name));
    if (!lost.empty())
      step.warn(entries.front(),
                rt::cat("this list drops ", rt::join(lost, ", "), ", which \"include unspecified fields\" of ",
                        rt::quote(input["name"].text()),
                        " was to pass along; to drop only some fields, name them on the Remove tab instead"));
  }
}

static void select(const Step &step, Rows &rows, const std::vector<Xml> &entries) {
  requireDistinct(entries, "select", true);
  const Rows all = rows;
  rows.columns.clear();
  for (Xml entry : entries) {
    Column column = all[entry["name"]];
    column.name = entry["rename"].textOr(column.name);
    setSize(column.format, entry);
    rows.append(std::move(column));
  }
  std::vector<Column> others = all.columns;
  std::erase_if(others, [&](const Column &column) { return isListed(entries, column.name); });
  if (!step["fields"]["select_unspecified"].flag())
    return warnOfLostFields(step, entries, others);
  std::ranges::sort(others, [](const Column &a, const Column &b) { return rt::compareUtf16(a.name, b.name) < 0; });
  for (Column &column : others)
    rows.append(std::move(column));
}

static void remove(Rows &rows, const std::vector<Xml> &entries) {
  requireDistinct(entries, "remove");
  for (Xml entry : entries)
    rows.columns.erase(rows.columns.begin() +
                       static_cast<ptrdiff_t>(rows.require(entry["name"].text(), entry["name"])));
}

/// The settings that govern the conversion itself as well as its result.
static void setFormat(Format &format, Xml entry) {
  format.mask = entry["conversion_mask"].textOr(format.mask);
  format.decimal = entry["decimal_symbol"].textOr(format.decimal);
  format.grouping = entry["grouping_symbol"].textOr(format.grouping);
  format.currency = entry["currency_symbol"].textOr(format.currency);
  format.encoding = entry["encoding"].textOr(format.encoding);
  format.lenientDate = entry["date_format_lenient"].is("true");
  format.lenientNumber = entry["lenient_string_to_number"].is("true");
  format.locale = entry["date_format_locale"].text();
  format.timeZone = entry["date_format_timezone"].text();
}

static void changeMetadata(const Step &step, Column &column, Xml entry, Assignments &work) {
  const Type type = readType(step, entry["type"]).value_or(column.type);
  const Xml storage = entry["storage_type"];
  if (storage.is("indexed"))
    step.notSupported(storage, "indexed storage");

  Column source = column;
  setFormat(source.format, entry);
  if (type != column.type) {
    setValue(column, work.define(column.name, valueAs(step, source, type)));
    column.type = type;
    column.format.currency.clear();
    column.format.padded = column.sort.descending = false;
    if (source.type == Type::String || source.type == Type::Boolean)
      column.format.precision = -1;
    else if (source.type == Type::Integer || source.type == Type::Binary)
      column.format.precision = 0;
    if (step.bindSwitch("KETTLE_COMPATIBILITY_SELECT_VALUES_TYPE_CHANGE_USES_TYPE_DEFAULTS"))
      column.format = defaultFormat(step, type), column.sort = {};
  } else if (column.lazy && storage.is("normal")) {
    setValue(column, work.define(column.name, valueOf(step, source)));
  }
  setSize(column.format, entry);
  setFormat(column.format, entry);
}

static void rename(Rows &rows, size_t index, const std::string &name) {
  Rows others = rows;
  others.columns.erase(others.columns.begin() + static_cast<ptrdiff_t>(index));
  others.append({name});
  rows.columns[index].name = others.columns.back().name;
}

static void lowerSelectValues(Step &step) {
  const Xml lists = step["fields"];
  const std::vector<Xml> selected = lists.all("field"), removed = lists.all("remove"), changed = lists.all("meta");
  if (selected.empty() && removed.empty() && changed.empty())
    step["name"].fail("no field is selected, removed or changed");

  Rows input = step.input(), rows = input;
  if (!selected.empty())
    select(step, rows, selected);
  remove(rows, removed);

  requireDistinct(changed, "metadata");
  const Rows unchanged = rows;
  Assignments work;
  for (Xml entry : changed) {
    const size_t index = unchanged.require(entry["name"].text(), entry["name"]);
    if (!entry["rename"].text().empty())
      rename(rows, index, entry["rename"].text());
    changeMetadata(step, rows.columns[index], entry, work);
  }
  step.applyOrReject(input, std::move(work), "SELECT001");
  rows.stream = input.stream;
  step.output(rows);
}

KTRC_STEP("SelectValues", lowerSelectValues, Stateless);

} // namespace ktrc::frontend
