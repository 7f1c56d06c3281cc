// Microsoft Excel input. A cell has a type of its own, so each field has a conversion from each that it may meet.
#include "frontend/files/file_rows.h"
#include "frontend/job/result_files.h"
#include "frontend/steps/input/text_fields.h"

#include <array>
#include <utility>

namespace ktrc::frontend {
namespace {

/// In the order of rt::spreadsheet::Cell::Kind.
constexpr std::array cellTypes{Type::String, Type::Number, Type::Date, Type::Boolean};

class ExcelInput {
public:
  explicit ExcelInput(Step &step)
      : step_(step), fields_(step["fields"].all("field")), limit_(step["limit"].integer(0)),
        ignoresErrors_(step["error_ignored"].flag()),
        skipsBadRows_(ignoresErrors_ && step["error_line_skipped"].flag()) {
    if (fields_.empty())
      step["fields"].fail("no fields are defined");
    for (Xml field : fields_)
      columns_.push_back(readTextField(step, field));
    for (const char *tag : {"error_line_files_destination_directory", "line_number_files_destination_directory"})
      if (ignoresErrors_ && !step[tag].text().empty())
        step.notSupported(step[tag], "noting ignored errors in files");
    if (const Xml password = step["password"];
        engine() == "POI" && !password.text().empty() && rt::trimmed(password.text()) != "Encrypted")
      step.notSupported(password, "reading a workbook with a password");
  }

  void lower() {
    read();
    convertCells();
    const auto append = [&](std::string_view tag, const ExprPtr &value, const Format &format) {
      if (!step_[tag].text().empty())
        step_.add(rows_, {step_[tag].text(), value->type, format}, value);
    };
    append("filefield", pathOf(file_), {.length = 250});
    append("sheetfield", sheet_, {.length = 250});
    append("sheetrownumfield", line_, counterFormat);
    if (!step_["rownumfield"].text().empty())
      append("rownumfield", ir::call("successor", {step_.number(rows_)}), counterFormat);
    appendFileFields(step_, rows_, file_);
    repeatValues();
    step_.output(rows_);
  }

private:
  std::string engine() const {
    const std::string &name = step_["spreadsheet_type"].text();
    return name == "POI" || name == "SAX_POI" || name == "ODS" ? name : "JXL";
  }

  Settings sheets() const {
    std::vector<Xml> sheets = step_["sheets"].all("sheet");
    if (sheets.empty())
      sheets.push_back(step_["sheets"]["sheet"]);
    Settings list = Settings::list();
    for (Xml sheet : sheets) {
      if (sheet["name"].text().empty() && sheets.size() > 1)
        sheet.fail("one of several sheets has no name");
      list.push({{"name", sheet["name"].text()},
                 {"row", std::max<int64_t>(sheet["startrow"].integer(0), 0) + step_["header"].flag()},
                 {"column", std::max<int64_t>(sheet["startcol"].integer(0), 0)}});
    }
    return list;
  }

  void read() {
    Settings fields = Settings::list();
    for (const Column &column : columns_)
      fields.push({{"name", column.name}, {"type", rt::typeName(column.type)}});
    const bool namedByRows = step_["accept_filenames"].flag();
    Call reader(step_, "read_sheets",
                {{"files", namedByRows ? Settings() : readFileList(step_["file"])},
                 {"to_result", resultSetting(step_)},
                 {"engine", engine()},
                 {"encoding", step_["encoding"].text()},
                 {"sheets", sheets()},
                 {"fields", fields},
                 {"limit", limit_ > 0 && !skipsBadRows_ ? Settings(limit_) : Settings()},
                 {"header", step_["header"].flag()},
                 {"skips_empty", step_["noempty"].flag(true)},
                 {"stops_on_empty", step_["stoponempty"].flag() || step_["noempty"].text().empty()},
                 {"strict", step_["strict_types"].flag()},
                 {"ignores_errors", ignoresErrors_}});
    if (namedByRows) {
      const Rows names =
          step_["accept_stepname"].text().empty() ? step_.input() : step_.inputFrom(step_["accept_stepname"]);
      if (!names.unknownLayout)
        reader.blocks().input(names, {valueAs(step_, names[step_["accept_field"]], Type::String)});
    }
    rows_ = reader.output();
    for (const Column &column : columns_)
      for (const Type type : cellTypes)
        cells_.push_back(reader.result(column.name, type));
    file_ = reader.result("file", Type::Binary);
    sheet_ = reader.result("sheet", Type::String);
    line_ = reader.result("line", Type::Integer);
    stretch_ = reader.result("stretch", Type::Integer);
    isMistyped_ = reader.result("mistyped", Type::Boolean);
    reader.finish();
  }

  ExprPtr convertCell(ExprPtr cell, const Column &column) const {
    const Format &own = column.format, format{own.mask, own.decimal, own.grouping, own.currency};
    if (cell->type == Type::String)
      cell = trimmed(cell, own.trim);
    // With a mask, a number such as 20210315 spells a date.
    if (cell->type == Type::Number && column.type == Type::Date && !own.mask.empty())
      cell = convert(step_, cell, {.mask = "0.##########", .decimal = "."}, Type::String);
    try {
      return convert(step_, cell, format, column.type);
    } catch (const rt::Error &error) {
      // A mask need only suit the types of cell that are really there.
      return failUnlessNull(cell, column.type, error.what());
    }
  }

  void convertCells() {
    Assignments work;
    BadValues bad(work, {});
    for (auto cell = cells_.begin(); Column column : columns_) {
      ExprPtr value = convertCell(*cell++, column);
      for (size_t kind = 1; kind < cellTypes.size(); ++kind, ++cell)
        value = ir::ifElse(ir::isNull(*cell), value, convertCell(*cell, column));
      value = ir::blame(value, column.name);
      column.stored = ignoresErrors_ ? bad.tolerate(column.name, value, column.name) : work.define(column.name, value);
      column.format.trim = Trim::None;
      rows_.append(std::move(column));
    }
    step_.apply(rows_, std::move(work));
    if (!skipsBadRows_)
      return;
    rows_ = step_.filter(rows_, ir::logicalAnd(ir::isNull(bad.fields), ir::logicalNot(isMistyped_)));
    applyRowLimit(step_, rows_);
  }

  /// Each value is filled down together with the stretch that it comes from, so that none crosses to another sheet.
  void repeatValues() {
    std::vector<size_t> repeated;
    std::vector<ExprPtr> values{stretch_};
    for (size_t i = 0; i < fields_.size(); ++i)
      if (fields_[i]["repeat"].flag()) {
        const ExprPtr value = valueOrNull(step_, rows_.columns[repeated.emplace_back(i)]);
        values.insert(values.end(), {value, ir::ifElse(ir::isNull(value), ir::null(Type::Integer), stretch_)});
      }
    if (repeated.empty())
      return;
    Call fill(step_, "fill_down");
    fill.input(rows_, values).output();
    for (ExprPtr &value : values)
      value = fill.result("repeated", value->type);
    rows_ = fill.carry(0, rows_);
    fill.finish();
    for (size_t i = 0; i < repeated.size(); ++i) {
      Column &column = rows_.columns[repeated[i]];
      const ExprPtr isNear = ir::call("is_equal", {ir::call("compare_integers", {values[0], values[2 * i + 2]})});
      column.stored = step_.compute(rows_, column.name, ir::ifElse(isNear, values[2 * i + 1], column.stored));
    }
  }

  Step &step_;
  const std::vector<Xml> fields_;
  const int64_t limit_;
  const bool ignoresErrors_, skipsBadRows_;
  std::vector<Column> columns_;
  Rows rows_;
  std::vector<ExprPtr> cells_;
  ExprPtr file_, sheet_, line_, stretch_, isMistyped_;
};

void lowerExcelInput(Step &step) { ExcelInput(step).lower(); }

} // namespace

KTRC_STEP("ExcelInput", lowerExcelInput, RunsWithoutRows);

} // namespace ktrc::frontend
