// `write_sheet`: its arguments, each a String, Integer, Number, Date or Boolean, as the rows of new workbooks.
// Settings: `file`; `xlsx`; `sheet`, which is made valid if `mends_name`; `row` and `column`, of the first cell;
// `fields`, a list of {title, format}; `numbered` and `split`, the rows in each file; the flags `header`,
// `header_needs_rows`, `footer`, `counts_titles`, `lazy`, `fits_widths` and `null_is_text`; and for xls `first_height`,
// `title_look` and `row_look`.
#include "runtime/spreadsheet/sheet_writer.h"
#include "runtime/text/unicode.h"
#include "runtime/time/time_zone.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace ktrc::rt::spreadsheet {

void copySpooled(const SpillFile &spool, OutputFile &file) {
  std::string bytes;
  for (size_t offset = 0; offset < spool.size(); offset += bytes.size()) {
    bytes.resize(std::min(spoolingStep, spool.size() - offset));
    spool.read({offset, bytes.size()}, bytes.data());
    file.write(bytes);
  }
}

namespace {

std::string readSheetName(const Settings &settings, const Site &site) {
  constexpr size_t longest = 31;
  const std::string given = site.variables().expand(settings["sheet"].text());
  std::string name(substring(given, 0, longest));
  std::ranges::replace_if(name, [](char c) { return Text("*:?\\/[]").find(c) != Text::npos; }, '@');
  if (name.starts_with('\''))
    name.front() = '@';
  if (name.ends_with('\''))
    name.back() = '@';
  if (name != given && !settings["mends_name"].flag())
    throw Error("the sheet name ", quote(given), " must have at most ", longest,
                " characters, none of * : ? \\ / [ ], and no apostrophe at either end");
  return name.empty() ? "Sheet1" : name;
}

class WriteSheet final : public FileWriter {
public:
  explicit WriteSheet(const OperatorSetup &setup)
      : FileWriter(setup), settings_(setup.settings), fields_(settings_["fields"].items()),
        zone_(TimeZone::ofRun(site().variables())), isXlsx_(settings_["xlsx"].flag()),
        fitsWidths_(settings_["fits_widths"].flag()), nullIsText_(settings_["null_is_text"].flag()),
        split_(settings_["split"].integer()), firstColumn_(settings_["column"].integer()),
        outline_{readSheetName(settings_, site()), 0, firstColumn_ + std::ssize(fields_)}, cells_(fields_.size()) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row, ++rowsWritten_) {
      if (sheet_ && split_ > 0 && rowsWritten_ % split_ == 0)
        endFile();
      if (!sheet_)
        beginFile(true);
      texts_.clear();
      for (size_t field = 0; field < cells_.size(); ++field)
        setCell(field, rows.layout().types[field], rows[row][field]);
      addRow(false);
    }
  }

private:
  void finishFiles() override {
    if (!sheet_ && !settings_["lazy"].flag())
      beginFile(!settings_["header_needs_rows"].flag());
    if (sheet_)
      endFile();
  }

  void beginFile(bool mayHaveHeader) {
    file_ = &open(fileName().path(settings_["numbered"].flag() ? cat(files_++) : ""), false);
    sheet_ = (isXlsx_ ? makeXlsxWriter : makeXlsWriter)(settings_, site());
    outline_.rows = settings_["row"].integer();
    outline_.widths.assign(outline_.columns, 0);
    if (mayHaveHeader && settings_["header"].flag())
      addTitles();
  }

  void endFile() {
    if (settings_["footer"].flag())
      addTitles();
    sheet_->finish(outline_, *file_);
    sheet_.reset();
  }

  void addTitles() {
    for (size_t field = 0; field < cells_.size(); ++field)
      setCell(field, Type::String, Text(fields_[field]["title"].text()));
    addRow(true);
    site().count(&LineCounts::output, settings_["counts_titles"].flag());
  }

  void addRow(bool isTitles) {
    if (const int64_t most = isXlsx_ ? mostRows : 1 << 16; outline_.rows >= most)
      throw Error("cannot write ", quote(file_->path()), ": a sheet of an ", isXlsx_ ? "xlsx" : "xls",
                  " file holds at most ", most, " rows; split the output into several files");
    sheet_->addRow(outline_.rows++, cells_, isTitles);
  }

  void setCell(size_t field, Type type, Value value) {
    constexpr int64_t longestText = 32'767, widestColumn = 255;
    Cell &cell = cells_[field] = cellOf(type, value);
    cell.column = firstColumn_ + static_cast<int64_t>(field);
    if (cell.value.isNull())
      return;
    if (cell.kind == Cell::String && cell.value.text().size() > longestText &&
        utf16Length(cell.value.text()) > longestText)
      throw Error("cannot write row ", outline_.rows + 1, " of ", quote(file_->path()), ": the text in ",
                  quote(fields_[field]["title"].text()), " is longer than the ", longestText,
                  " characters that a cell holds");
    if (int64_t &width = outline_.widths[cell.column]; fitsWidths_)
      width = std::clamp(widthOf(cell, fields_[field]["format"].text()) + 2, width, widestColumn);
  }

  /// An estimate, as formats are not applied here.
  static int64_t widthOf(const Cell &cell, Text format) {
    constexpr int64_t plainWidth = 10;
    if (cell.kind == Cell::String)
      return static_cast<int64_t>(utf16Length(cell.value.text()));
    const int digits = cell.kind == Cell::Number ? std::clamp(std::ilogb(cell.value.number()), 0, 64) * 2 / 5 : 0;
    return std::max(plainWidth, digits + std::ssize(format));
  }

  /// What no cell of its own kind can hold becomes text.
  Cell cellOf(Type type, Value value) {
    constexpr int64_t largestExact = int64_t{1} << 53;
    if (value.isNull())
      return {0, Cell::String, nullIsText_ ? Value(Text("")) : value};
    switch (type) {
    case Type::Integer:
      if (value.integer() > largestExact || value.integer() < -largestExact)
        return {0, Cell::String, texts_.copy(cat(value.integer()))};
      return {0, Cell::Number, static_cast<double>(value.integer())};
    case Type::Date:
      return dateCell(zone_.wallTime(value.date()));
    default:
      return {0, type == Type::String ? Cell::String : type == Type::Number ? Cell::Number : Cell::Boolean, value};
    }
  }

  Cell dateCell(int64_t wall) {
    const int64_t day = dayOf(wall) + serialOf1970, time = timeOfDay(wall);
    if (day > 1)
      return {0, Cell::Date,
              static_cast<double>(day - (day < serialOfMarch1900)) + static_cast<double>(time) / millisecondsPerDay};
    const CivilDate date = civilFromDays(dayOf(wall));
    char text[64];
    std::snprintf(text, sizeof text, "%04ld/%02d/%02d %02ld:%02ld:%02ld.%03ld", date.year, date.month, date.day,
                  time / millisecondsPerHour, time / millisecondsPerMinute % 60, time / 1000 % 60, time % 1000);
    return {0, Cell::String, texts_.copy(text)};
  }

  const Settings &settings_;
  const std::vector<Settings> &fields_;
  const TimeZone zone_;
  const bool isXlsx_, fitsWidths_, nullIsText_;
  const int64_t split_, firstColumn_;
  SheetOutline outline_;
  std::vector<Cell> cells_;
  TextBuilder texts_;
  std::unique_ptr<SheetWriter> sheet_;
  OutputFile *file_ = nullptr;
  int64_t rowsWritten_ = 0, files_ = 0;
};

} // namespace
KTRC_OPERATOR(write_sheet, WriteSheet)
} // namespace ktrc::rt::spreadsheet
