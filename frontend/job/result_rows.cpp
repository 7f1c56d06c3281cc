#include "frontend/job/result_rows.h"

#include "frontend/values/convert.h"
#include "runtime/job/result.h"

namespace ktrc::frontend {

static constexpr std::pair<std::string_view, std::string Format::*> texts[] = {
    {"mask", &Format::mask},         {"decimal", &Format::decimal}, {"grouping", &Format::grouping},
    {"currency", &Format::currency}, {"locale", &Format::locale},   {"time_zone", &Format::timeZone},
    {"encoding", &Format::encoding}};
static constexpr std::pair<std::string_view, int Format::*> sizes[] = {{"length", &Format::length},
                                                                       {"precision", &Format::precision}};
static constexpr std::pair<std::string_view, bool Format::*> flags[] = {
    {"lenient_date", &Format::lenientDate}, {"lenient_number", &Format::lenientNumber}, {"padded", &Format::padded}};

Settings shapeOf(const std::vector<Column> &columns) {
  Settings shape;
  for (const auto &[name, type, format, stored, lazy, sort] : columns) {
    Settings column{{"name", name}, {"type", rt::typeName(type)}};
    for (const auto &[key, text] : texts)
      column.set(key, format.*text);
    for (const auto &[key, size] : sizes)
      column.set(key, format.*size == -1 || format.*size == Format::knownAtRun ? Settings() : Settings(format.*size));
    for (const auto &[key, flag] : flags)
      column.set(key, format.*flag);
    shape.push(column.set("trim", format.trim == Trim::None ? Settings() : Settings(static_cast<int>(format.trim))));
  }
  return shape;
}

static Format formatOf(const Settings &column) {
  Format format{.trim = static_cast<Trim>(column["trim"].integer())};
  for (const auto &[key, text] : texts)
    format.*text = column[key].text();
  for (const auto &[key, size] : sizes)
    format.*size = static_cast<int>(column[key].integer(-1));
  for (const auto &[key, flag] : flags)
    format.*flag = column[key].flag();
  return format;
}

std::vector<ExprPtr> tableArguments(const Step &step, const Rows &rows) {
  std::vector<ExprPtr> arguments;
  for (const Column &column : rows.columns)
    arguments.push_back(valueOf(step, column));
  // The text may never be asked for, so bytes that are no text must not fail the run.
  for (const Column &column : rows.columns)
    if (column.type != Type::String)
      arguments.push_back(ir::attempt(valueAs(step, column, Type::String), ir::null(Type::String)));
  return arguments;
}

Settings declaredShape(const Step &step, const std::vector<Xml> &fields, const std::string &prefix) {
  std::vector<Column> columns;
  for (Xml field : fields)
    if (!field[prefix + "name"].text().empty()) {
      const Type type = readType(step, field[prefix + "type"]).value_or(Type::String);
      Format format = defaultFormat(step, type);
      format.length = static_cast<int>(std::max<int64_t>(field[prefix + "length"].integer(-1), -1));
      format.precision = static_cast<int>(std::max<int64_t>(field[prefix + "precision"].integer(-1), -1));
      columns.push_back({field[prefix + "name"].text(), type, format});
    }
  return shapeOf(columns);
}

Rows outputOfShape(Call &call, const Settings &columns) {
  const rt::RowShape shape(columns);
  Rows rows = call.output();
  for (size_t index = 0; index < shape.types.size(); ++index)
    rows.columns.push_back({shape.name(index), shape.types[index], formatOf(columns.items()[index]),
                            call.result(shape.name(index), shape.types[index])});
  rows.unknownLayout = rows.columns.empty();
  return rows;
}

} // namespace ktrc::frontend
