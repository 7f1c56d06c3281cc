// Text file input.
#include "frontend/files/encoding.h"
#include "frontend/files/file_list.h"
#include "frontend/job/result_files.h"
#include "frontend/steps/input/text_fields.h"
#include "frontend/steps/input/text_file_format.h"

namespace ktrc::frontend {
namespace {

class TextFileInput {
public:
  explicit TextFileInput(Step &step)
      : step_(step), fields_(step["fields"].all("field")), namedByRows_(step["accept_filenames"].flag()),
        ignoresErrors_(step["error_ignored"].flag()), bad_(conversions_, {"\t", "\n"}) {
    for (Xml field : fields_) {
      Format &format = columns_.emplace_back(readTextField(step, field)).format;
      format.lenientDate = !step["date_format_lenient"].is("N");
      format.locale = step["date_format_locale"].text();
    }
  }

  void lower() {
    read();
    convert();
    if (ignoresErrors_)
      handleBadValues();
    if (step_["include"].flag())
      step_.add(rows_, {step_["include_field"].text(), Type::String, {.length = 100}}, file_->name);
    if (step_["rownum"].flag())
      step_.add(rows_, {step_["rownum_field"].text(), Type::Integer, counterFormat}, rowNumber());
    appendFileFields(step_, rows_, file_->description);
    repeatValues();
    step_.output(rows_);
  }

private:
  ExprPtr rowNumber() {
    return step_["rownumByFile"].flag() ? file_->rowInFile
                                        : ir::call("count_if", {step_.number(rows_), ir::boolean(true)});
  }

  void read() {
    const bool skipsBadFiles = ignoresErrors_ && step_["skip_bad_files"].flag();
    Call source(step_, "text_input",
                readTextFileFormat(step_, columns_)
                    .set("listed", true)
                    .set("files", namedByRows_ ? Settings() : readFileList(step_["file"]))
                    .set("to_result", resultSetting(step_))
                    .set("ignores_missing", ignoresErrors_)
                    .set("skips_bad_files", skipsBadFiles)
                    .set("limit", step_["limit"].integer(0)));
    const Rows names = namedByRows_ ? step_.inputFrom(step_["accept_stepname"]) : Rows();
    const bool passesFields = namedByRows_ && step_["passing_through_fields"].flag();
    if (namedByRows_) {
      const ExprPtr name =
          names.unknownLayout ? ir::null(Type::String) : valueAs(step_, names[step_["accept_field"]], Type::String);
      (passesFields ? source.storedInput(names, {name}) : source.input(names, {name})).blocks();
    }

    rows_ = source.output();
    for (Column &column : columns_)
      column.stored = source.cell(column.name);
    file_.emplace(source);
    if (passesFields)
      rows_ = source.carry(0, names);
    if (!step_.hasErrorHop())
      return source.finish();

    Rows badFiles = source.output();
    const ExprPtr name = source.result("file", Type::String), message = source.result("error", Type::String);
    source.finish();
    for (const auto &[tag, value] : {std::pair("file_error_field", name), {"file_error_message_field", message}})
      if (!rt::trimmed(step_[tag].text()).empty())
        step_.add(badFiles, {step_.bind(step_[tag].text())}, value);
    if (badFiles.columns.empty())
      badFiles = step_.filter(badFiles, ir::boolean(false));
    step_.reject(badFiles, {name, ir::null(Type::String), ir::string("ERROR_CODE"), ir::integer(0)});
  }

  /// PDI takes an empty cell, and one that is exactly the "null if" text, for null before it applies its other rules.
  ExprPtr parseCell(Xml field, const Column &column) const {
    ExprPtr cell = column.stored;
    const ExprPtr nullIf = ir::string(field["nullif"].text());
    if (column.type == Type::String && emptyIsNull(step_))
      cell = ir::call("null_if_empty", {cell});
    if (!nullIf->text.empty())
      cell = ir::call("null_if_exactly", {cell, nullIf});
    return ir::blame(
        parseWithNulls(step_, cell, column.type, column.format, {nullIf, ir::string(field["ifnull"].text())}),
        column.name);
  }

  static ExprPtr describeBadValue(const Column &column, const ExprPtr &row) {
    const std::string &mask = column.format.mask;
    return ir::concat({ir::string(rt::cat("Couldn't parse field [", typeWithLength(column), "] with value [")),
                       ir::coalesce(ir::call("null_if_empty", {column.stored}), ir::string("null")),
                       ir::string(rt::cat("], format [", mask.empty() ? "null" : mask, "] on data row [")),
                       ir::call("format_integer", {row, ir::options({{"mask", "0"}})}), ir::string("].")});
  }

  void convert() {
    const ExprPtr row = ignoresErrors_ && !step_["error_text_field"].text().empty() ? rowNumber() : ir::integer(0);
    firstField_ = rows_.columns.size();
    for (size_t i = 0; i < columns_.size(); ++i) {
      Column column = columns_[i];
      const ExprPtr value = parseCell(fields_[i], column);
      column.stored = ignoresErrors_ ? bad_.tolerate(column.name, value, column.name, describeBadValue(column, row))
                                     : conversions_.define(column.name, value);
      rows_.append(std::move(column));
    }
    step_.apply(rows_, conversions_);
  }

  /// `kind` begins the tags of the folder and the extension.
  void writeErrorFiles(std::string_view kind, const Rows &rows, std::vector<ExprPtr> arguments, Settings files) {
    Call(step_, "error_files",
         {{"folder", step_[rt::cat(kind, "_files_destination_directory")].text()},
          {"extension", step_[rt::cat(kind, "_files_extension")].text()},
          {"encoding", readEncoding(step_, step_["encoding"])},
          {"files", std::move(files)},
          {"file", {{"create_folder", true}, {"to_result", resultSetting(step_, true)}}}})
        .input(rows, std::move(arguments))
        .finish();
  }

  void handleBadValues() {
    if (!step_["error_line_files_destination_directory"].text().empty() && !namedByRows_)
      writeErrorFiles("error_line", step_.repeat(0), {}, readFileList(step_["file"]));
    if (!step_["line_number_files_destination_directory"].text().empty())
      writeErrorFiles("line_number", step_.filter(rows_, ir::logicalNot(ir::isNull(bad_.fields))),
                      {file_->name, file_->line, bad_.count}, {});
    if (step_["error_line_skipped"].flag())
      rows_ = step_.filter(rows_, ir::isNull(bad_.fields));
    const auto addIfNamed = [&](std::string_view tag, const ExprPtr &value, Format format) {
      if (!step_[tag].text().empty())
        step_.add(rows_, {step_[tag].text(), value->type, std::move(format)}, value);
    };
    addIfNamed("error_count_field", bad_.count, counterFormat);
    addIfNamed("error_fields_field", ir::coalesce(bad_.fields, ir::string("")), {});
    addIfNamed("error_text_field", ir::coalesce(bad_.messages, ir::string("")), {});
  }

  void repeatValues() {
    std::vector<size_t> repeated;
    std::vector<ExprPtr> values;
    for (size_t i = 0; i < fields_.size(); ++i)
      if (fields_[i]["repeat"].flag())
        values.push_back(rows_.columns[repeated.emplace_back(firstField_ + i)].stored);
    if (repeated.empty())
      return;
    Call fill(step_, "fill_down");
    fill.input(rows_, values).output();
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = fill.result(rows_.columns[repeated[i]].name, values[i]->type);
    rows_ = fill.carry(0, rows_);
    fill.finish();
    for (size_t i = 0; i < values.size(); ++i)
      rows_.columns[repeated[i]].stored = values[i];
  }

  Step &step_;
  const std::vector<Xml> fields_;
  const bool namedByRows_, ignoresErrors_;
  /// Each holds its cell.
  std::vector<Column> columns_;
  std::optional<FileResults> file_;
  Assignments conversions_;
  BadValues bad_;
  Rows rows_;
  size_t firstField_ = 0;
};

} // namespace

KTRC_STEP("TextFileInput", [](Step &step) { TextFileInput(step).lower(); }, RunsWithoutRows);

} // namespace ktrc::frontend
