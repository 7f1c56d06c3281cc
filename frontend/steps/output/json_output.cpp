#include "frontend/files/encoding.h"
#include "frontend/files/output_file.h"
#include "frontend/steps/output/field_text.h"
#include "frontend/steps/output/write_text.h"
#include "frontend/values/convert.h"
#include "runtime/functions/markup.h"
#include "runtime/output/java_order.h"

#include <algorithm>

namespace ktrc::frontend {

/// The name as an object's key, with the colon.
static std::string jsonKey(std::string_view name) {
  rt::TextBuilder escaped;
  rt::appendJson(escaped, name);
  return rt::cat("\"", escaped.current(), "\":");
}

static ExprPtr jsonValue(const Step &step, const Column &column) {
  const bool isBare = isNumeric(column.type) || column.type == Type::Boolean;
  ExprPtr value = isBare ? valueOf(step, column) : valueAs(step, column, Type::String);
  if (column.type == Type::Number)
    value = ir::call("null_unless_finite", {value});
  return ir::with(value, [&](const ExprPtr &known) {
    const ExprPtr quote = ir::string("\"");
    return ir::ifElse(ir::isNull(known), ir::string("null"),
                      isBare ? javaText(step, known) : ir::concat({quote, ir::call("escape_json", {known}), quote}));
  });
}

/// A row as one object, or in compatibility mode as one for each field.
static ExprPtr jsonRow(const Step &step, const Rows &rows) {
  const bool objectPerField = step["compatibility_mode"].flag();
  std::vector<std::string> names;
  std::vector<ExprPtr> values;
  for (const Xml field : rows.unknownLayout ? std::vector<Xml>() : step["fields"].all("field")) {
    const std::string name = step.bind(field["element"].textOr("null"));
    const ExprPtr value = jsonValue(step, rows[field["name"]]);
    if (const auto same = std::ranges::find(names, name); same != names.end() && !objectPerField) {
      step.warn(field["element"], rt::cat("only the last field with the name ", rt::quote(name), " is written"));
      values[same - names.begin()] = value;
      continue;
    }
    names.push_back(name);
    values.push_back(value);
  }
  const std::vector<size_t> order = rt::hashMapOrder(names);
  std::vector<ExprPtr> pieces{ir::string("{")};
  for (size_t position = 0; position < names.size(); ++position) {
    const size_t index = objectPerField ? position : order[position];
    pieces.push_back(ir::string(rt::cat(position == 0 ? "" : objectPerField ? "},{" : ",", jsonKey(names[index]))));
    pieces.push_back(values[index]);
  }
  pieces.push_back(ir::string("}"));
  return ir::concat(std::move(pieces));
}

/// The comma before each row but the first of its block.
static ExprPtr leadingComma(Step &step, Rows &rows, int64_t blockRows) {
  if (blockRows == 1)
    return ir::string("");
  const ExprPtr turns = ir::integer(blockRows > 0 ? blockRows : INT64_MAX);
  return ir::ifElse(ir::call("is_turn", {step.number(rows), turns, ir::integer(0)}), ir::string(""), ir::string(","));
}

static void lowerJsonOutput(Step &step) {
  const Xml operation = step["operation_type"], file = step["file"], blockSize = step["nrRowsInBloc"];
  const bool writesFile = operation.is("writetofile") || operation.is("both"), addsField = !operation.is("writetofile");
  const std::string field = step.bind(step["outputValue"].text());
  if (addsField && field.empty())
    step["outputValue"].fail("the output field has no name");
  if (writesFile && file["name"].text().empty() && !file["servlet_output"].flag())
    file["name"].fail("the output file has no name");

  Rows rows = step.input();
  const int64_t blockRows = std::max<int64_t>(rt::toInteger(step.bind(blockSize.text())).value_or(0), 0);
  const std::string opening = rt::cat("{", jsonKey(step.bind(step["jsonBloc"].text())), "["), closing = "]}";
  ExprPtr text = ir::concat({leadingComma(step, rows, blockRows), jsonRow(step, rows)});

  if (writesFile) {
    Settings settings{{"file", readOutputFile(step, file)},
                      {"encoding", readEncoding(step, step["encoding"])},
                      {"header", opening},
                      {"footer", closing},
                      {"split", blockRows},
                      {"opens_at_start", !file["DoNotOpenNewFileInit"].flag()}};
    // The files are numbered unless the setting is, as written, a number below 1.
    if (blockSize.integer(1) > 0)
      settings.set("numbers", {{"from", 0}});
    if (!addsField)
      return step.output(writeText(step, rows, std::move(settings), {text}));
    // As a column, the text is made once and stays in scope after the file.
    step.add(rows, {"json"}, text);
    rows = writeText(step, rows, std::move(settings), {rows.columns.back().stored});
    text = rows.columns.back().stored;
    rows.columns.pop_back();
  }
  if (rows.unknownLayout)
    return step.output(rows);

  ExprPtr block = ir::concat({ir::string(opening), text, ir::string(closing)});
  if (blockRows != 1) {
    Call gather(step, "gather_text", {{"header", opening}, {"footer", closing}, {"rows", blockRows}});
    gather.input(rows, {text}).output();
    block = gather.result(field, Type::String);
    rows = gather.carry(0, rows);
    gather.finish();
  }
  step.add(rows, {field}, block);
  step.output(rows);
}

KTRC_STEP("JsonOutput", lowerJsonOutput, RunsWithoutRows);

} // namespace ktrc::frontend
