// Readers of xlsx and ods, which are both XML documents in a zip file.
#include "runtime/base/files.h"
#include "runtime/io/unpack.h"
#include "runtime/numbers/decimal.h"
#include "runtime/spreadsheet/workbook.h"
#include "runtime/text/unicode.h"
#include "runtime/time/civil.h"
#include "runtime/xml/parser/input.h"
#include "runtime/xml/parser/parser_loop.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <utility>

namespace ktrc::rt::spreadsheet {
namespace {

/// One document of the archive. It tells of elements by their local names.
class Part : public xml::Handler {
public:
  using Visitor = std::function<void(Text)>;

  Part(const std::string &archive, const std::string &entry, const Site &site)
      : entry_(entry), file_(cat("zip:", fileUrl(archive), "!/", entry), site, "") {}

  void read(Visitor onOpen, Visitor onClose = [](Text) {}) {
    constexpr int64_t pieceSize = 1 << 18;
    onOpen_ = std::move(onOpen), onClose_ = std::move(onClose);
    collects = isDone = false;
    parser_.release();
    try {
      xml::readInPieces(file_, parser_, pieceSize, [&](xml::Feeder &feeder) { return feeder.run(*this) && !isDone; });
    } catch (const xml::Malformed &error) {
      throw Error("its part ", quote(entry_), " is damaged: ", error.what());
    }
  }

  /// Of the element being opened; empty if missing.
  Text operator[](Text name) const {
    for (const xml::Attribute &attribute : parser_.attributes())
      if (attribute.name.local() == name)
        return attribute.value;
    return {};
  }
  int64_t integer(Text name, int64_t ifMissing, int64_t most = INT32_MAX) const {
    const Text written = (*this)[name];
    const int64_t number = written.empty() ? ifMissing : toInteger(written).value_or(-1);
    if (number < 0 || number > most)
      throw Error("its part ", quote(entry_), " has ", quote(written), " for the attribute ", name);
    return number;
  }

  void open() {
    const Text name = parser_.name().local();
    names_.resize(std::max(names_.size(), parser_.depth() + 1));
    names_[parser_.depth()] = name;
    if (!isDone && skippedDepth_ == 0)
      onOpen_(name);
  }
  void close() {
    if (!isDone && skippedDepth_ == 0)
      onClose_(names_[parser_.depth()]);
    if (skippedDepth_ == parser_.depth())
      skippedDepth_ = 0;
  }
  bool wantsText() const { return collects && skippedDepth_ == 0; }
  void text(Text piece) { content += piece; }
  void cdata(Text piece) { content += piece; }

  /// Nothing more is told of the element being opened, not even its end.
  void skipElement() { skippedDepth_ = parser_.depth(); }

  /// Text is added to `content` while `collects` is set.
  std::string content;
  bool collects = false, isDone = false;

private:
  std::string entry_;
  xml::DocumentFile file_;
  xml::Parser parser_;
  Visitor onOpen_, onClose_;
  std::vector<std::string> names_;
  size_t skippedDepth_ = 0;
};

/// The cells of the row being read.
struct PendingRow {
  void clear() { cells.clear(), texts.clear(); }

  std::vector<Cell> cells;
  TextBuilder texts;
};

double numberIn(Text written) {
  if (const std::optional<double> number = readJavaNumber(written))
    return *number;
  throw Error("a cell has ", quote(written), " for a number");
}

/// From ISO 8601: a date, perhaps with a time.
int64_t wallTimeIn(const std::string &written) {
  int year = 0, month = 0, day = 0, hour = 0, minute = 0, size = 0;
  // NOLINTNEXTLINE(cert-err34-c): the widths rule out overflow.
  const int count = std::sscanf(written.c_str(), "%6d-%2d-%2dT%2d:%2d:%n", &year, &month, &day, &hour, &minute, &size);
  if (count < 3 || month < 1 || month > 12 || day < 1 || day > 31)
    throw Error("a cell has ", quote(written), " for a date");
  const Text rest = Text(written).substr(size);
  const double seconds = size > 0 ? numberIn(rest.substr(0, rest.find_first_not_of("0123456789."))) : 0;
  return daysFromCivil({year, month, day}) * millisecondsPerDay + hour * millisecondsPerHour +
         minute * millisecondsPerMinute + std::llround(std::min(seconds, 60.0) * millisecondsPerSecond);
}

/// From a duration such as PT13H45M10S, counted from the day with the serial number 0.
int64_t timeOfDayIn(Text written) {
  double seconds = 0;
  Text rest = written.substr(written.find('P') + 1);
  while (!rest.empty()) {
    const size_t end = rest.find_first_of("DTHMS");
    if (end == Text::npos)
      throw Error("a cell has ", quote(written), " for a time");
    if (const char unit = rest[end]; unit != 'T')
      seconds += numberIn(rest.substr(0, end)) * (unit == 'D' ? 86'400 : unit == 'H' ? 3600 : unit == 'M' ? 60 : 1);
    rest.remove_prefix(end + 1);
  }
  return shiftTime(std::llround((written.starts_with('-') ? -seconds : seconds) * millisecondsPerSecond),
                   -serialOf1970 * millisecondsPerDay);
}

/// The UTF-16 unit that an escape such as _x000D_ at the start of the text stands for.
std::optional<char32_t> escapedUnit(Text text) {
  uint32_t unit = 0;
  if (text.size() < 7 || !text.starts_with("_x") || text[6] != '_' ||
      std::from_chars(&text[2], &text[6], unit, 16).ptr != &text[6])
    return std::nullopt;
  return unit;
}

Text unescape(Text text, TextBuilder &out) {
  out.begin();
  for (size_t at; (at = text.find("_x")) != Text::npos;) {
    out.append(text.substr(0, at));
    text.remove_prefix(at);
    const std::optional<char32_t> unit = escapedUnit(text);
    const auto pair = unit ? joinSurrogates(*unit, escapedUnit(text.substr(7)).value_or(0)) : std::nullopt;
    const bool isWhole = unit && !isSurrogate(*unit);
    appendCodePoint(out, pair ? *pair : isWhole ? *unit : '_');
    text.remove_prefix(pair ? 14 : isWhole ? 7 : 1);
  }
  out.append(text);
  return out.current();
}

class Xlsx final : public Workbook {
public:
  Xlsx(const std::string &path, const Site &site) : path_(path), site_(site), entries_(zipEntries(path)) {
    const std::vector<Relation> package = relationsOf("");
    const auto book = std::ranges::find(package, "officeDocument", &Relation::type);
    if (book == package.end())
      throw Error("it holds no workbook");
    const std::vector<Relation> relations = relationsOf(book->target);
    readSheetList(book->target, relations);
    for (const Relation &relation : relations)
      if (relation.type == "styles")
        readStyles(relation.target);
      else if (relation.type == "sharedStrings")
        readSharedStrings(relation.target);
  }

  void read(size_t sheet, const RowVisitor &visit) override {
    Part part = open(sheetParts_[sheet]);
    int64_t row = -1, column = -1, style = 0;
    std::string type;
    bool isFormula = false, hasValue = false;
    const auto onOpen = [&](Text name) {
      if (name == "c") {
        const Text reference = part["r"];
        const auto place = reference.empty() ? CellPlace{row, column + 1} : readCellPlace(reference);
        if (!place)
          throw Error("a cell has the place ", quote(reference));
        column = place->column, style = part.integer("s", 0), type = part["t"];
        isFormula = hasValue = false;
        part.content.clear();
      } else if (name == "v" || name == "t") {
        part.collects = hasValue = true;
      } else if (name == "f") {
        isFormula = true;
      } else if (name == "row") {
        const int64_t previous = std::exchange(row, part.integer("r", row + 2, mostRows) - 1);
        if (row <= previous)
          throw Error("row ", row + 1, " is stored after row ", previous + 1);
        column = -1;
        row_.clear();
      } else if (name == "rPh" || name == "extLst" || name == "AlternateContent") {
        part.skipElement();
      }
    };
    part.read(onOpen, [&](Text name) {
      part.collects = false;
      if (name == "row") {
        part.isDone = !visit(row, row_.cells);
      } else if (name == "c" && hasValue) {
        if (const std::optional<Cell> cell = cellOf(column, type, part.content, style))
          row_.cells.emplace_back(*cell).isFormula = isFormula;
      }
    });
  }

private:
  struct Relation {
    std::string id, type, target;
  };

  Part open(const std::string &name) const {
    const auto entry = std::ranges::find_if(entries_, [&](Text e) { return equalsIgnoringAsciiCase(e, name); });
    if (entry == entries_.end())
      throw Error("it lacks the part ", quote(name));
    return {path_, *entry, site_};
  }

  std::vector<Relation> relationsOf(Text source) const {
    const Text folder = source.substr(0, source.rfind('/') + 1);
    std::vector<Relation> relations;
    Part part = open(cat(folder, "_rels/", source.substr(folder.size()), ".rels"));
    part.read([&](Text) {
      if (const Text type = part["Type"], target = part["Target"]; !target.empty())
        relations.push_back({cat(part["Id"]), cat(type.substr(type.rfind('/') + 1)),
                             target.starts_with('/') ? cat(target.substr(1)) : cat(folder, target)});
    });
    return relations;
  }

  void readSheetList(const std::string &entry, const std::vector<Relation> &relations) {
    Part part = open(entry);
    part.read([&](Text name) {
      if (name == "workbookPr")
        styles_.countsFrom1904 |= part["date1904"] == "1" || part["date1904"] == "true";
      if (name != "sheet")
        return;
      if (const auto relation = std::ranges::find(relations, part["id"], &Relation::id); relation != relations.end()) {
        sheetNames_.emplace_back(part["name"]);
        sheetParts_.push_back(relation->target);
      } else if (!part["id"].empty()) {
        throw Error("it lacks the part for the sheet ", quote(part["name"]));
      }
    });
  }

  void readStyles(const std::string &entry) {
    Part part = open(entry);
    part.read([&](Text name) {
      if (name == "numFmt")
        styles_.addFormat(part.integer("numFmtId", 0), part["formatCode"]);
      else if (name == "xf")
        styles_.addStyle(part.integer("numFmtId", 0));
      else if (name == "cellStyleXfs" || name == "dxfs" || name == "extLst")
        part.skipElement();
    });
  }

  void readSharedStrings(const std::string &entry) {
    Part part = open(entry);
    const auto onOpen = [&](Text name) {
      part.collects = name == "t";
      if (name == "rPh")
        part.skipElement();
    };
    part.read(onOpen, [&](Text name) {
      part.collects = false;
      if (name == "si") {
        strings_.push_back(unescape(part.content, stringBytes_));
        part.content.clear();
      }
    });
  }

  std::optional<Cell> cellOf(int64_t column, Text type, const std::string &content, int64_t style) {
    if (type == "str" || type == "inlineStr")
      return Cell{column, Cell::String, unescape(content, row_.texts)};
    if (type == "e" || content.empty())
      return std::nullopt;
    if (type == "b")
      return Cell{column, Cell::Boolean, content == "1" || content == "true"};
    if (type == "d")
      return Cell{column, Cell::Date, wallTimeIn(content)};
    if (type != "s")
      return styles_.cellOf(column, numberIn(content), style);
    const size_t index = toInteger(content).value_or(-1);
    if (index >= strings_.size())
      throw Error("a cell refers to the shared string ", quote(content), ", which is missing");
    return Cell{column, Cell::String, strings_[index]};
  }

  const std::string path_;
  const Site &site_;
  const std::vector<std::string> entries_;
  std::vector<std::string> sheetParts_;
  NumberStyles styles_;
  std::vector<Text> strings_;
  TextBuilder stringBytes_;
  PendingRow row_;
};

class Ods final : public Workbook {
public:
  Ods(const std::string &path, const Site &site) : part_(path, "content.xml", site) {
    part_.read([&](Text name) {
      if (name == "table")
        sheetNames_.emplace_back(part_["name"]);
      if (name == "table" || name == "dde-links")
        part_.skipElement();
    });
  }

  void read(size_t sheet, const RowVisitor &visit) override {
    size_t tables = 0;
    int64_t row = 0, rowRepeats = 1;
    const auto onOpen = [&](Text name) {
      if (isCell(name)) {
        openCell();
      } else if (name == "table-row") {
        rowRepeats = part_.integer("number-rows-repeated", 1), column_ = spacesInRow_ = 0;
        row_.clear();
      } else if (inCell_) {
        openText(name);
      } else if (name == "table" && tables++ != sheet) {
        part_.skipElement();
      }
    };
    part_.read(onOpen, [&](Text name) {
      if (name == "p" || name == "h") {
        part_.collects = false;
      } else if (isCell(name)) {
        closeCell();
      } else if (name == "table-row") {
        if (constexpr int64_t mostOdsRows = 1 << 24; !row_.cells.empty() && row + rowRepeats > mostOdsRows)
          throw Error("it has more than ", mostOdsRows, " rows");
        for (int64_t i = 0; i < rowRepeats && !row_.cells.empty() && !part_.isDone; ++i)
          part_.isDone = !visit(row + i, row_.cells);
        row += rowRepeats;
      } else if (name == "table") {
        part_.isDone = true;
      }
    });
  }

private:
  static bool isCell(Text name) { return name == "table-cell" || name == "covered-table-cell"; }

  void openCell() {
    const Text type = part_["value-type"];
    const auto set = [&](Cell::Kind kind, Value value) { cell_ = {column_, kind, value, !part_["formula"].empty()}; };
    inCell_ = true, hasParagraph_ = false, repeats_ = part_.integer("number-columns-repeated", 1);
    part_.content.clear();
    cell_.reset();
    if (type == "string")
      set(Cell::String, part_["string-value"].empty() ? Value() : row_.texts.copy(part_["string-value"]));
    else if (type == "boolean")
      set(Cell::Boolean, part_["boolean-value"] == "true");
    else if (type == "date")
      set(Cell::Date, wallTimeIn(std::string(part_["date-value"])));
    else if (type == "time")
      set(Cell::Date, timeOfDayIn(part_["time-value"]));
    else if (!type.empty() && type != "void")
      set(Cell::Number, numberIn(part_["value"]));
  }

  void openText(Text name) {
    constexpr int64_t mostSpaces = 1 << 16, mostSpacesInRow = 1 << 24;
    if (name == "p" || name == "h") {
      part_.collects = true;
      part_.content += std::exchange(hasParagraph_, true) ? "\n" : "";
    } else if (name == "s") {
      const int64_t count = part_.integer("c", 1, mostSpaces);
      if ((spacesInRow_ += count) > mostSpacesInRow)
        throw Error("a row has more than ", mostSpacesInRow, " repeated spaces");
      part_.content.append(count, ' ');
    } else if (name == "tab" || name == "line-break") {
      part_.content += name == "tab" ? '\t' : '\n';
    } else if (name != "span" && name != "a" && (!part_.collects || name == "annotation")) {
      // Comments and drawings are not the cell's value.
      part_.skipElement();
    }
  }

  void closeCell() {
    if (cell_ && cell_->value.isNull())
      cell_->value = row_.texts.copy(part_.content);
    for (; cell_ && cell_->column < std::min(column_ + repeats_, mostColumns); ++cell_->column)
      row_.cells.push_back(*cell_);
    column_ += repeats_, inCell_ = false;
  }

  Part part_;
  PendingRow row_;
  std::optional<Cell> cell_;
  int64_t column_ = 0, repeats_ = 1, spacesInRow_ = 0;
  bool inCell_ = false, hasParagraph_ = false;
};

} // namespace

std::unique_ptr<Workbook> openXlsx(const std::string &path, const Site &site) {
  return std::make_unique<Xlsx>(path, site);
}
std::unique_ptr<Workbook> openOds(const std::string &path, const Site &site) {
  return std::make_unique<Ods>(path, site);
}

} // namespace ktrc::rt::spreadsheet
