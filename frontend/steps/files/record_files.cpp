// XBase input, De-serialize from file and Serialize to file. The two readers take their fields from a file's header.
#include "frontend/files/encoding.h"
#include "frontend/files/file_rows.h"
#include "frontend/files/output_file.h"
#include "frontend/job/result_files.h"
#include "frontend/lowering.h"
#include "frontend/steps/flow/flow.h"
#include "frontend/values/convert.h"
#include "frontend/values/dates.h"
#include "runtime/base/files.h"
#include "runtime/base/missing_input.h"
#include "runtime/functions/file_system.h"
#include "runtime/records/cube_file.h"
#include "runtime/records/dbf_file.h"

#include <utility>

namespace ktrc::frontend {
namespace {

/// The file whose header gives the fields. Its variables are not bound, as any file with those fields will do later.
std::string describingFile(const Step &step, Xml name) {
  Compilation &compilation = step.lowering().compilation;
  compilation.isReusable = false;
  std::vector<std::string> *asked = std::exchange(compilation.inputs.asked, nullptr);
  const std::string expanded = step.variables().expand(name.text());
  compilation.inputs.asked = asked;
  if (name.text().empty())
    name.fail("no file is named");
  if (expanded.empty())
    throw rt::MissingInput("the fields come from a file, whose name is empty; give a value to ", name.text());
  if (!rt::fn::pathKind(expanded) && !rt::fn::pathKind(rt::localPath(expanded)))
    throw rt::MissingInput("the fields come from the file ", rt::quote(expanded), ", which must exist when compiling");
  return expanded;
}

Column columnOf(const Step &step, const rt::DbfFile::Field &field, const ExprPtr &raw) {
  Column column{field.name, Type::String, {.length = static_cast<int>(field.size)}, raw};
  if (field.kind == 'L')
    return {field.name, Type::Boolean, {}, raw};
  if (field.kind == 'D')
    return {field.name, Type::Date, {}, parseDate(step, raw, Type::Date, {.mask = "yyyyMMdd"})};
  if (field.kind == 'N' || field.kind == 'F' || field.kind == 'I') {
    column.type = Type::Number;
    column.format.mask = defaultFormat(step, Type::Number).mask;
    column.format.precision = field.decimals;
    column.stored = ir::call(field.kind == 'I' ? "integer_to_number" : "parse_java_number", {raw});
  }
  return column;
}

void lowerXBaseInput(Step &step) {
  const Xml name = step["file_dbf"], charset = step["charset_name"];
  const bool takesNames = step["accept_filenames"].flag();
  if (takesNames && name.text().empty())
    step.notSupported(name, "taking names from a field, with no file named from which to learn the fields,");
  const std::string encoding = charset.text().empty() ? "ISO-8859-1" : readEncoding(step, charset);
  const rt::DbfFile file(describingFile(step, name), rt::Charset(encoding));

  Call reader(step, "read_dbf",
              {{"file", takesNames ? "" : name.text()},
               {"encoding", encoding},
               {"layout", file.layout()},
               {"to_result", resultSetting(step)}});
  if (takesNames) {
    const Rows names = step.inputFrom(step["accept_stepname"]);
    if (names.unknownLayout)
      return step.output(names);
    reader.input(names, {valueAs(step, names[step["accept_field"]], Type::String)}).blocks();
  }
  Rows rows = reader.output();
  std::vector<Column> columns;
  for (const rt::DbfFile::Field &field : file.fields()) {
    const Type type = field.kind == 'I' ? Type::Integer : field.kind == 'L' ? Type::Boolean : Type::String;
    columns.push_back(columnOf(step, field, reader.result(field.name, type)));
  }
  const ExprPtr path = reader.result("file", Type::String);
  reader.finish();
  applyRowLimit(step, rows);
  for (const Column &column : columns)
    step.add(rows, column, ir::blame(column.stored, column.name));
  if (step["add_rownr"].flag() && !step["field_rownr"].text().empty())
    step.add(rows, {step["field_rownr"].text(), Type::Integer, defaultFormat(step, Type::Integer)},
             ir::call("successor", {step.number(rows)}));
  if (step["include"].flag())
    step.add(rows, {newFieldName(step, step["include_field"]), Type::String, {.length = 100}},
             ir::concat({ir::string("file://"), path}));
  step.output(rows);
}

/// Copies what a Format and an rt::CubeFormat have in common.
template <class To, class From>
To translated(const From &from) {
  To to;
  const auto facts = [](auto &format) {
    return std::tie(format.mask, format.decimal, format.grouping, format.currency, format.timeZone, format.length,
                    format.precision, format.padded, format.lenientDate, format.lenientNumber);
  };
  facts(to) = facts(from);
  to.length = std::max(to.length, -1);
  to.trim = static_cast<decltype(to.trim)>(from.trim);
  return to;
}

void lowerCubeInput(Step &step) {
  const Xml name = step["file"]["name"];
  const rt::CubeFile file(describingFile(step, name));
  Call reader(step, "read_cube",
              {{"file", name.text()}, {"layout", file.layout()}, {"to_result", resultSetting(step)}});
  Rows rows = reader.output();
  for (const rt::CubeField &field : file.fields())
    rows.append({field.name,
                 field.type,
                 translated<Format>(field.format),
                 reader.result(field.name, field.storedType()),
                 field.lazy ? std::optional(translated<Format>(*field.lazy)) : std::nullopt,
                 {field.format.descending, field.format.ignoresCase}});
  reader.result("file", Type::String);
  reader.finish();
  if (!step["limit"].text().empty() && !step["limit"].is("0")) {
    const ExprPtr limit = integerSetting(step, step["limit"], 0), before = step.number(rows);
    rows = step.filter(rows, ir::logicalOr(isBelow(limit, ir::integer(1)), isBelow(before, limit)));
  }
  step.output(rows);
}

void lowerCubeOutput(Step &step) {
  const Xml file = step["file"];
  if (file["name"].text().empty())
    file["name"].fail("the output file has no name");
  const Rows rows = step.input();
  std::vector<rt::CubeField> fields;
  for (const Column &column : rows.columns) {
    rt::CubeField &field = fields.emplace_back(column.name, column.type, translated<rt::CubeFormat>(column.format));
    field.format.descending = column.sort.descending;
    field.format.ignoresCase = column.sort.ignoresCase;
    if (column.lazy)
      field.lazy = translated<rt::CubeFormat>(*column.lazy);
  }
  Settings header = Settings::list();
  for (const char byte : rt::cubeHeader(fields))
    header.push(int{static_cast<uint8_t>(byte)});
  Call writer(step, "write_cube",
              {{"file", readOutputFile(step, file)},
               {"header", header},
               {"opens_at_start", !file["do_not_open_newfile_init"].flag()}});
  writer.input(rows, rows.storedValues());
  step.output(finishWriting(step, writer, rows));
}

} // namespace

KTRC_STEP("XBaseInput", lowerXBaseInput, RunsWithoutRows);
KTRC_STEP("CubeInput", lowerCubeInput, RunsWithoutRows);
KTRC_STEP("CubeOutput", lowerCubeOutput, RunsWithoutRows);

} // namespace ktrc::frontend
