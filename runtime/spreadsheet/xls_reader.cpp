// Reads BIFF8, of Excel 97 to 2003, and BIFF5, of Excel 95.
#include "runtime/io/charset.h"
#include "runtime/io/input_file.h"
#include "runtime/spreadsheet/biff.h"
#include "runtime/spreadsheet/workbook.h"
#include "runtime/text/unicode.h"

#include <algorithm>
#include <utility>

namespace ktrc::rt::spreadsheet {
namespace {

/// A cursor over records, whose data may go on in Continue records.
class Records {
public:
  Records(Text stream, size_t offset) : stream_(stream), next_(offset) {}

  Record next() {
    const auto type = load<Record>(stream_, next_);
    data_ = slice(stream_, next_ + 4, load<uint16_t>(stream_, next_ + 2));
    next_ += 4 + data_.size();
    return type;
  }
  size_t left() const { return data_.size(); }
  bool hasMore() const { return left() > 0 || load<Record>(stream_, next_) == Record::Continue; }

  Text take(size_t size) {
    if (size > 0 && left() == 0 && hasMore())
      next();
    const Text taken = slice(data_, 0, size);
    data_.remove_prefix(size);
    return taken;
  }
  template <class T>
  T take() {
    return load<T>(take(sizeof(T)), 0);
  }
  void skip(size_t size) {
    while (size > 0)
      size -= take(std::clamp<size_t>(left(), 1, size)).size();
  }

  /// A BIFF8 string after its length. Where it goes on in another record, that says again how wide its units are.
  Text takeUnicode(size_t length, TextBuilder &out) {
    constexpr uint8_t wide = 1, hasPhonetics = 4, hasRuns = 8;
    auto flags = take<uint8_t>();
    size_t extra = flags & hasRuns ? size_t{4} * take<uint16_t>() : 0;
    extra += flags & hasPhonetics ? take<uint32_t>() : 0;
    units_.clear();
    while (units_.size() < length)
      if (left() == 0)
        flags = take<uint8_t>();
      else
        units_ += flags & wide ? take<char16_t>() : take<uint8_t>();
    skip(extra);
    out.begin();
    for (size_t i = 0; i < length; ++i) {
      const std::optional<char32_t> pair = joinSurrogates(units_[i], units_[i + 1]);
      if (!pair && isSurrogate(units_[i]))
        throw Error("a text has half of a surrogate pair");
      appendCodePoint(out, pair.value_or(units_[i]));
      i += pair.has_value();
    }
    return out.current();
  }

private:
  Text stream_, data_;
  size_t next_;
  std::u16string units_;
};

/// Thirty bits of an integer or of a double, perhaps in hundredths.
double expandShortNumber(int32_t packed) {
  const double number = packed & 2 ? packed >> 2 : std::bit_cast<double>(static_cast<uint64_t>(packed & ~3) << 32);
  return packed & 1 ? number / 100 : number;
}

class Xls final : public Workbook {
public:
  Xls(const std::string &path, bool asJxl, std::string encoding)
      : stream_(workbookStream(InputFile(path).readAll())), encoding_(std::move(encoding)) {
    styles_.asJxl = asJxl;
    Records in(stream_, 0);
    if (in.next() != Record::Begin)
      throw Error("it is older than Excel 95");
    isUnicode_ = in.take<uint16_t>() >= biff8;
    for (Record type; (type = in.next()) != Record::End;)
      readGlobal(type, in);
  }

  void read(size_t sheet, const RowVisitor &visit) override {
    rows_.clear();
    awaitsText_.reset();
    Records in(stream_, sheetOffsets_[sheet]);
    if (in.next() != Record::Begin)
      throw Error("the sheet is damaged");
    // Charts are streams within the sheet's, with cells of their own.
    for (int depth = 1; depth > 0;) {
      const Record type = in.next();
      depth += (type == Record::Begin) - (type == Record::End);
      if (depth == 1)
        readLocal(type, in);
    }
    for (int64_t row = 0; row < std::ssize(rows_) && visit(row, rows_[row]); ++row) {
    }
  }

private:
  Text takeText(Records &in, size_t length) {
    return isUnicode_ ? in.takeUnicode(length, texts_) : texts_.copy(charset_.decode(in.take(length)));
  }

  void readGlobal(Record type, Records &in) {
    switch (type) {
    case Record::FilePassword:
      throw Error("it is encrypted");
    case Record::DateMode:
      styles_.countsFrom1904 = in.take<uint16_t>() != 0;
      break;
    case Record::CodePage:
      if (!isUnicode_)
        charset_ = Charset(encoding_.empty() ? cat("Cp", in.take<uint16_t>()) : encoding_);
      break;
    case Record::Format: {
      const auto id = in.take<uint16_t>();
      styles_.addFormat(id, takeText(in, isUnicode_ ? in.take<uint16_t>() : in.take<uint8_t>()));
      break;
    }
    case Record::Style:
      styles_.addStyle(load<uint16_t>(in.take(4), 2));
      break;
    case Record::Sheet:
      if (const Text head = in.take(6); head[5] == 0) {
        sheetOffsets_.push_back(load<uint32_t>(head, 0));
        sheetNames_.emplace_back(takeText(in, in.take<uint8_t>()));
      }
      break;
    case Record::SharedStrings:
      for (auto count = load<uint32_t>(in.take(8), 4); count > 0 && in.hasMore(); --count)
        strings_.push_back(takeText(in, in.take<uint16_t>()));
      break;
    default:
      break;
    }
  }

  void extendTo(size_t rows) { rows_.resize(std::max(rows_.size(), std::min<size_t>(rows, 1 << 16))); }

  void readLocal(Record type, Records &in) {
    switch (type) {
    case Record::Dimensions:
      if (styles_.asJxl)
        extendTo(isUnicode_ ? load<uint32_t>(in.take(8), 4) : load<uint16_t>(in.take(4), 2));
      break;
    case Record::Row:
      if (styles_.asJxl)
        break;
      [[fallthrough]];
    case Record::Blank:
    case Record::ManyBlanks:
      extendTo(in.take<uint16_t>() + 1);
      break;
    case Record::FormulaText:
      if (const std::optional<CellPlace> place = std::exchange(awaitsText_, std::nullopt))
        rows_[place->row].push_back({place->column, Cell::String, takeText(in, in.take<uint16_t>()), true});
      break;
    case Record::Number:
    case Record::ShortNumber:
    case Record::ManyShortNumbers:
    case Record::Label:
    case Record::RichLabel:
    case Record::SharedLabel:
    case Record::BooleanOrError:
    case Record::Formula:
      readCells(type, in);
      break;
    default:
      break;
    }
  }

  void readCells(Record type, Records &in) {
    const int64_t row = in.take<uint16_t>();
    int64_t column = in.take<uint16_t>();
    const auto style = in.take<uint16_t>();
    extendTo(row + 1);
    std::vector<Cell> &cells = rows_[row];
    switch (type) {
    case Record::Number:
      cells.push_back(styles_.cellOf(column, in.take<double>(), style));
      break;
    case Record::ShortNumber:
    case Record::ManyShortNumbers:
      cells.push_back(styles_.cellOf(column, expandShortNumber(in.take<int32_t>()), style));
      while (in.left() >= 6) {
        const auto nextStyle = in.take<uint16_t>();
        cells.push_back(styles_.cellOf(++column, expandShortNumber(in.take<int32_t>()), nextStyle));
      }
      break;
    case Record::SharedLabel:
      if (const auto index = in.take<uint32_t>(); index < strings_.size())
        cells.push_back({column, Cell::String, strings_[index]});
      else
        throw Error("a cell refers to the shared string ", index, ", which is missing");
      break;
    case Record::BooleanOrError:
      if (const Text value = in.take(2); value[1] == 0)
        cells.push_back({column, Cell::Boolean, value[0] != 0});
      break;
    case Record::Formula:
      readResult({row, column}, in.take(8), style);
      break;
    default:
      cells.push_back({column, Cell::String, takeText(in, in.take<uint16_t>())});
    }
  }

  /// A formula's last result is a double, or a tagged value in the form of a NaN.
  void readResult(CellPlace place, Text result, size_t style) {
    enum Tag : char { TextFollows, Boolean, ErrorCode, EmptyText };
    std::vector<Cell> &cells = rows_[place.row];
    if (!result.ends_with("\xFF\xFF"))
      cells.emplace_back(styles_.cellOf(place.column, load<double>(result, 0), style)).isFormula = true;
    else if (result[0] == TextFollows)
      awaitsText_ = place;
    else if (result[0] == Boolean)
      cells.push_back({place.column, Cell::Boolean, result[2] != 0, true});
    else if (result[0] == EmptyText)
      cells.push_back({place.column, Cell::String, Text(""), true});
  }

  const std::string stream_, encoding_;
  bool isUnicode_ = true;
  Charset charset_{"windows-1252"};
  NumberStyles styles_;
  std::vector<size_t> sheetOffsets_;
  std::vector<Text> strings_;
  TextBuilder texts_;
  /// Cells may be stored in any order.
  std::vector<std::vector<Cell>> rows_;
  std::optional<CellPlace> awaitsText_;
};

} // namespace

std::unique_ptr<Workbook> openXls(const std::string &path, bool asJxl, const std::string &encoding) {
  return std::make_unique<Xls>(path, asJxl, encoding);
}

} // namespace ktrc::rt::spreadsheet
