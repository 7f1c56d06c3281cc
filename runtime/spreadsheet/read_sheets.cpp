// `read_sheets`: the rows of workbooks, one block for each file. For each field it has four results, one for each
// Cell::Kind, of which at most one is not null. Those of `Extra` follow.
// Settings: `files`, unless an input gives the names; `engine`; `encoding`; `sheets`, a list of {name, row, column} in
// which a lone nameless one stands for all; `fields`, a list of {name, type}; `limit`; and the flags `header`,
// `skips_empty`, `stops_on_empty`, `strict` and `ignores_errors`.
#include "runtime/engine/operator.h"
#include "runtime/io/file_list.h"
#include "runtime/io/header_check.h"
#include "runtime/io/input_file.h"
#include "runtime/job/result_files.h"
#include "runtime/spreadsheet/biff.h"
#include "runtime/spreadsheet/workbook.h"
#include "runtime/text/unicode.h"
#include "runtime/time/time_zone.h"

#include <algorithm>
#include <utility>

namespace ktrc::rt::spreadsheet {
namespace {

constexpr size_t kindCount = 4;
/// Values repeat only within a `Stretch`. `IsMistyped` says that a cell has failed the strict check.
enum Extra { File, Sheet, Line, Stretch, IsMistyped };

bool suitsStrictly(const Cell &cell, Text type) {
  if (cell.isFormula || type == "String")
    return !cell.isFormula;
  const bool isPlainNumber = type == "Integer" || type == "Number";
  switch (cell.kind) {
  case Cell::String:
    return !isPlainNumber && type != "Boolean" && type != "Date";
  case Cell::Number:
    return isPlainNumber || type == "BigNumber";
  default:
    return type == (cell.kind == Cell::Date ? "Date" : "Boolean");
  }
}

std::vector<std::string> namesOf(const std::vector<Settings> &fields) {
  std::vector<std::string> names;
  for (const Settings &field : fields)
    names.push_back(field["name"].text());
  return names;
}

/// A text for each column from the first.
std::vector<std::string> textsOf(std::span<const Cell> cells, int64_t firstColumn) {
  std::vector<std::string> texts;
  for (const Cell &cell : cells)
    if (cell.kind == Cell::String && cell.column >= firstColumn && cell.column < mostColumns) {
      texts.resize(cell.column - firstColumn);
      texts.emplace_back(cell.value.text());
    }
  return texts;
}

class ReadSheets final : public Operator {
public:
  explicit ReadSheets(const OperatorSetup &setup)
      : settings_(setup.settings), site_(setup.site), fields_(settings_["fields"].items()),
        zone_(TimeZone::ofRun(site_.variables())), limit_(settings_["limit"].integer(INT64_MAX)),
        skipsEmpty_(settings_["skips_empty"].flag()), stopsOnEmpty_(settings_["stops_on_empty"].flag()),
        isStrict_(settings_["strict"].flag()), ignoresErrors_(settings_["ignores_errors"].flag()),
        checksHeader_(settings_["header"].flag() && checksLayout(site_)), header_(site_, namesOf(fields_)),
        isListed_(!setup.inputs.empty()), places_(site_) {}

  void consume(const Task &task, size_t, const Batch &names) override {
    task.awaitTurn();
    for (size_t row = 0; row < names.size(); ++row) {
      if (names[row][0].textOrEmpty().empty())
        throw Error("the name of a file to read is empty");
      files_.add({.name = std::string(names[row][0].text()), .required = true});
      files_.checkRequired();
    }
  }

  bool claim(const Task &task) override {
    if (!std::exchange(isListed_, true)) {
      files_ = FileList(settings_["files"], site_);
      if (!ignoresErrors_ || files_.paths().empty())
        files_.checkRequired();
      for (const std::string &problem : files_.problems())
        site_.warn(problem);
    }
    places_[task].file = nextFile_;
    return nextFile_++ < files_.paths().size();
  }

  void produce(const Task &task) override {
    if (limit_ != INT64_MAX)
      task.awaitTurn();
    if (isAtLimit())
      return;
    Place &place = places_[task];
    const std::string &path = files_.paths()[place.file];
    place.stretch = static_cast<int64_t>(place.file) << 32;
    place.sheet.clear();
    try {
      const std::unique_ptr<Workbook> book = open(path);
      place.description = describeFile(path);
      offerResultFile(settings_, site_, path);
      for (const Settings &request : settings_["sheets"].items())
        for (const size_t sheet : sheetsFor(request["name"].text(), *book, path))
          readSheet(task, *book, sheet, request);
    } catch (const Error &error) {
      throw Error("cannot read ", place.sheet.empty() ? "" : cat("sheet ", quote(place.sheet), " of "), quote(path),
                  ": ", error.what());
    }
  }

  std::string locate(const Task &task, size_t row) override {
    const Place &place = places_[task];
    const Value *extras = task.output()[row] + kindCount * fields_.size();
    return cat(files_.paths()[place.file], ", sheet ", quote(place.sheet), ", row ", extras[Line].integer());
  }

private:
  struct Place {
    size_t file = 0;
    std::string description, sheet;
    int64_t stretch = 0;
  };

  bool isAtLimit() const { return rowsSent_ >= limit_; }

  std::unique_ptr<Workbook> open(const std::string &path) const {
    const std::string &engine = settings_["engine"].text();
    std::string mark(compoundFileMark.size(), 0);
    InputFile(path).read(mark.data(), mark.size());
    const bool isCompound = mark == compoundFileMark;
    if (!isCompound && !mark.starts_with("PK"))
      throw Error("it is not an xls, xlsx or ods workbook");
    if (engine != "POI" && isCompound != (engine == "JXL"))
      throw Error("the spreadsheet type ", engine, " does not read this format; POI reads xls and xlsx, and ODS ods");
    if (isCompound)
      return openXls(path, engine == "JXL", settings_["encoding"].text());
    return engine == "ODS" ? openOds(path, site_) : openXlsx(path, site_);
  }

  std::vector<size_t> sheetsFor(const std::string &name, const Workbook &book, const std::string &path) const {
    const bool ignoresCase = settings_["engine"].text() == "POI";
    std::vector<size_t> sheets;
    for (size_t sheet = 0; const std::string &candidate : book.sheetNames()) {
      if (name.empty() || candidate == name || (ignoresCase && compareFolded(candidate, name) == 0))
        sheets.push_back(sheet);
      ++sheet;
    }
    if (sheets.empty())
      site_.warn(cat(quote(path), " has no sheet ", quote(name)));
    return sheets;
  }

  void readSheet(const Task &task, Workbook &book, size_t sheet, const Settings &request) {
    Place &place = places_[task];
    place.sheet = book.sheetNames()[sheet];
    ++place.stretch;
    const int64_t firstColumn = request["column"].integer();
    int64_t next = request["row"].integer();
    const auto take = [&](std::span<const Cell> cells) {
      const bool isEmpty = std::ranges::all_of(
          cells, [](const Cell &cell) { return cell.kind == Cell::String && cell.value.text().empty(); });
      const bool ends = isEmpty && stopsOnEmpty_;
      place.stretch += ends;
      ++next;
      if (!isEmpty || !skipsEmpty_)
        send(task, next, cells, firstColumn);
      return !ends && !isAtLimit();
    };
    const int64_t headerRow = next - 1;
    bool seeksHeader = checksHeader_;
    if (!isAtLimit())
      book.read(sheet, [&](int64_t row, std::span<const Cell> cells) {
        if (seeksHeader && row >= headerRow)
          seeksHeader = row < headerRow + HeaderCheck::mostLines &&
                        !checkIfHeader(task, textsOf(cells, firstColumn), row, headerRow);
        while (next < row)
          if (!take({}))
            return false;
        return row < next || take(cells);
      });
    task.flush();
  }

  bool checkIfHeader(const Task &task, HeaderCheck::Cells texts, int64_t row, int64_t expectedRow) {
    if (!header_.isHeader(texts))
      return false;
    if (row != expectedRow) {
      // The titles would fail to convert, and hide this message.
      task.output().count = 0;
      throw Error("row ", row + 1, " is the header, but would be read as data; set the sheet's start row to ", row,
                  layoutCheckHint);
    }
    const Place &place = places_[task];
    header_.checkOrder(cat(files_.paths()[place.file], ", sheet ", quote(place.sheet)), texts);
    return true;
  }

  void send(const Task &task, int64_t line, std::span<const Cell> cells, int64_t firstColumn) {
    const Place &place = places_[task];
    Batch &out = task.output();
    Value *row = out.reserveRow(), *extras = std::fill_n(row, kindCount * fields_.size(), Value());
    bool isMistyped = false;
    for (const Cell &cell : cells) {
      const size_t field = cell.column - firstColumn;
      if (field >= fields_.size())
        continue;
      isMistyped |= isStrict_ && !checkType(cell, line, fields_[field]);
      Value &value = row[kindCount * field + cell.kind] = cell.value;
      if (cell.kind == Cell::String)
        value = task.text().copy(value.text());
      else if (cell.kind == Cell::Date)
        value = zone_.resolve(value.integer()).date;
    }
    extras[File] = Binary{place.description};
    extras[Sheet] = Text(place.sheet);
    extras[Line] = line;
    extras[Stretch] = place.stretch;
    extras[IsMistyped] = isMistyped;
    out.commitRow();
    if (limit_ != INT64_MAX)
      ++rowsSent_;
    task.flushIfFull();
  }

  bool checkType(const Cell &cell, int64_t line, const Settings &field) const {
    constexpr Text kinds[] = {"text", "a number", "a date", "a Boolean"};
    const bool suits = suitsStrictly(cell, field["type"].text());
    if (!suits && !ignoresErrors_)
      throw Error("the cell ", columnName(cell.column), line, " holds ",
                  cell.isFormula ? "a formula" : kinds[cell.kind], ", which strict types rule out for the ",
                  field["type"].text(), " field ", quote(field["name"].text()));
    return suits;
  }

  const Settings &settings_;
  const Site &site_;
  const std::vector<Settings> &fields_;
  const TimeZone zone_;
  const int64_t limit_;
  const bool skipsEmpty_, stopsOnEmpty_, isStrict_, ignoresErrors_, checksHeader_;
  const HeaderCheck header_;
  bool isListed_;
  FileList files_;
  size_t nextFile_ = 0;
  /// Counted only with a limit, and so in turn.
  int64_t rowsSent_ = 0;
  PerThread<Place> places_;
};

} // namespace
KTRC_OPERATOR(read_sheets, ReadSheets)
} // namespace ktrc::rt::spreadsheet
