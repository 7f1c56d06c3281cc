// Writes BIFF8, the format of Excel 97 to 2003.
#include "runtime/spreadsheet/biff.h"
#include "runtime/spreadsheet/sheet_writer.h"
#include "runtime/text/unicode.h"

#include <algorithm>
#include <cmath>

namespace ktrc::rt::spreadsheet {
namespace {

constexpr uint8_t u8(int64_t value) { return value; }
constexpr uint16_t u16(uint64_t value) { return value; }
constexpr uint32_t u32(uint64_t value) { return value; }

constexpr size_t largestRecord = 8224;
constexpr uint8_t wideText = 1;
/// Excel expects fifteen named styles, then the default for cells. It has four default fonts, and no font 4.
constexpr uint16_t defaultStyle = 15, titleStyle = 16, firstFieldStyle = 17, titleFont = 5, rowFont = 6;

template <class... T>
void addRecord(std::string &out, Record type, T... values) {
  store(out, type, u16((0 + ... + sizeof values)), values...);
}

/// A record that ends with a text, after its length.
template <class Length, class... T>
void addTextRecord(std::string &out, Record type, Text text, T... values) {
  const size_t length = utf16Length(text);
  if (length > UINT8_MAX)
    throw Error(quote(text), " is too long for an xls file");
  store(out, type, u16((sizeof(Length) + ... + sizeof values) + 1 + 2 * length), values..., static_cast<Length>(length),
        wideText);
  forEachUnit(text, [&](char16_t unit) { store(out, unit); });
}

void addBegin(std::string &out, bool isSheet) {
  constexpr uint16_t build = 0x0DBB, year = 1996;
  addRecord(out, Record::Begin, biff8, u16(isSheet ? 0x10 : 0x05), build, year, u32(0), u32(6));
}

void addFont(std::string &out, const Settings &look) {
  constexpr uint16_t twipsPerPoint = 20, automaticColour = 0x7FFF;
  addTextRecord<uint8_t>(out, Record::Font, look["font"].isMissing() ? Text("Arial") : look["font"].text(),
                         u16(look["size"].integer(10) * twipsPerPoint), u16(look["italic"].flag() ? 2 : 0),
                         u16(look["colour"].integer(automaticColour)), u16(look["bold"].flag() ? 700 : 400), u16(0),
                         u8(look["underline"].integer()), u8(0), u8(0), u8(0));
}

void addStyle(std::string &out, uint16_t font, uint16_t format, const Settings &look, bool isNamed = false) {
  constexpr uint16_t lockedCell = 1, lockedNamed = 0xFFF5, atBottom = 0x20, plainFill = 0x40, windowColour = 0x41 << 7;
  constexpr uint32_t solid = 1 << 26;
  constexpr uint8_t allOwn = 0xFC;
  addRecord(out, Record::Style, font, format, isNamed ? lockedNamed : lockedCell,
            u8(atBottom | look["alignment"].integer()), u8(look["rotation"].integer()), u8(0), u8(isNamed ? 0 : allOwn),
            u32(0), look["fill"].isMissing() ? 0 : solid, u16(windowColour | look["fill"].integer(plainFill)));
}

/// The table of texts, as a run of Continue records. Finding repeats would take memory without bound.
class SharedStrings {
public:
  explicit SharedStrings(const Site &site) : spool_(site) {}

  uint32_t add(Text text) {
    const bool isWide = !isAscii(text);
    constexpr size_t headAndPair = 7;
    if (record_.size() + headAndPair > room())
      endRecord();
    store(record_, u16(utf16Length(text)), u8(isWide));
    forEachUnit(text, [&](char16_t unit) {
      const bool startsPair = unit >> 10 == 0xD800 >> 10;
      if (record_.size() + (startsPair ? 4 : 1 + isWide) > room()) {
        endRecord();
        store(record_, u8(isWide));
      }
      isWide ? store(record_, unit) : store(record_, u8(unit));
    });
    return count_++;
  }

  /// The first record, which holds the count. The others are then in `rest`.
  std::string finish() {
    endRecord();
    std::string out;
    store(out, Record::SharedStrings, u16(countsSize + first_->size()), count_, count_);
    return out + *first_;
  }
  const SpillFile &rest() const { return spool_; }

private:
  static constexpr size_t countsSize = 8;
  size_t room() const { return largestRecord - (first_ ? 0 : countsSize); }

  void endRecord() {
    if (first_) {
      std::string head;
      store(head, Record::Continue, u16(record_.size()));
      spool_.append(head + record_);
    } else {
      first_ = record_;
    }
    record_.clear();
  }

  std::optional<std::string> first_;
  std::string record_;
  SpillFile spool_;
  uint32_t count_ = 0;
};

class XlsWriter final : public SheetWriter {
public:
  XlsWriter(const Settings &settings, const Site &site) : settings_(settings), strings_(site), spool_(site) {}

  void addRow(int64_t row, std::span<const Cell> cells, bool isTitles) override {
    constexpr uint32_t ownHeight = 0x140;
    if (const int64_t height = row == 0 ? settings_["first_height"].integer() : 0; height > 0)
      addRecord(records_, Record::Row, u16(row), u16(0), u16(cells.size()), u16(height), u32(0), ownHeight);
    for (size_t field = 0; field < cells.size(); ++field)
      addCell(u16(row), cells[field], isTitles ? titleStyle : u16(firstFieldStyle + field));
    if (records_.size() >= spoolingStep) {
      spool_.append(records_);
      records_.clear();
    }
  }

  void finish(const SheetOutline &outline, OutputFile &file) override {
    constexpr uint16_t selectedWithGrid = 0x6B6, gridColour = 0x40;
    addRecord(records_, Record::SheetWindow, selectedWithGrid, u32(0), gridColour, u16(0), u32(0), u32(0));
    addRecord(records_, Record::End);
    const std::string start = bookHead(), strings = strings_.finish();
    std::string list, middle;
    const auto listSheet = [&](size_t offset) {
      list.clear();
      addTextRecord<uint8_t>(list, Record::Sheet, outline.name, u32(offset), u16(0));
      return start.size() + list.size() + strings.size() + strings_.rest().size();
    };
    addRecord(middle, Record::End);
    // The record says where the sheet starts, which depends on the record's own size.
    const size_t stringsEnd = listSheet(listSheet(0) + middle.size());
    middle += sheetHead(outline);
    const Envelope envelope = envelopeFor(stringsEnd + middle.size() + spool_.size() + records_.size());
    file.write(cat(envelope.head, start, list, strings));
    copySpooled(strings_.rest(), file);
    file.write(middle);
    copySpooled(spool_, file);
    file.write(records_ + envelope.tail);
  }

private:
  void addCell(uint16_t row, const Cell &cell, uint16_t style) {
    constexpr uint8_t badNumber = 0x24, divisionByZero = 0x07;
    const auto add = [&](Record type, auto... values) {
      addRecord(records_, type, row, u16(cell.column), style, values...);
    };
    if (cell.value.isNull())
      add(Record::Blank);
    else if (cell.kind == Cell::String)
      add(Record::SharedLabel, strings_.add(cell.value.text()));
    else if (cell.kind == Cell::Boolean)
      add(Record::BooleanOrError, cell.value.boolean(), false);
    else if (const double number = cell.value.number(); !std::isfinite(number))
      add(Record::BooleanOrError, std::isnan(number) ? badNumber : divisionByZero, true);
    else
      add(Record::Number, number);
  }

  std::string bookHead() const {
    constexpr uint16_t utf16 = 1200, withBarsAndTabs = 0x38, builtInNormal = 0x8000;
    std::string out, styles;
    addBegin(out, false);
    addRecord(out, Record::CodePage, utf16);
    addRecord(out, Record::BookWindow, u32(0), u16(15'000), u16(9000), withBarsAndTabs, u32(0), u16(1), u16(600));
    for (int font = 1; font < titleFont; ++font)
      addFont(out, {});
    addFont(out, settings_["title_look"]);
    addFont(out, settings_["row_look"]);
    for (int style = 0; style <= defaultStyle; ++style)
      addStyle(styles, 0, 0, {}, style < defaultStyle);
    addStyle(styles, titleFont, 0, settings_["title_look"]);
    std::map<Text, uint16_t> formats{{"", 0}};
    for (const Settings &field : settings_["fields"].items()) {
      const auto [format, isNew] = formats.emplace(field["format"].text(), firstCustomFormat + formats.size() - 1);
      if (isNew)
        addTextRecord<uint16_t>(out, Record::Format, format->first, format->second);
      addStyle(styles, rowFont, format->second, settings_["row_look"]);
    }
    addRecord(styles, Record::NamedStyle, builtInNormal, u8(0), u8(0xFF));
    return out + styles;
  }

  static std::string sheetHead(const SheetOutline &outline) {
    constexpr int64_t unitsPerCharacter = 256;
    std::string out;
    addBegin(out, true);
    for (size_t column = 0; column < outline.widths.size(); ++column)
      if (const int64_t width = outline.widths[column])
        addRecord(out, Record::Column, u16(column), u16(column), u16(width * unitsPerCharacter), defaultStyle, u32(0));
    addRecord(out, Record::Dimensions, u32(0), u32(outline.rows), u16(0), u16(outline.columns), u16(0));
    return out;
  }

  const Settings &settings_;
  SharedStrings strings_;
  std::string records_;
  SpillFile spool_;
};

} // namespace

std::unique_ptr<SheetWriter> makeXlsWriter(const Settings &settings, const Site &site) {
  return std::make_unique<XlsWriter>(settings, site);
}

} // namespace ktrc::rt::spreadsheet
