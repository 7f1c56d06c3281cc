#pragma once

#include "runtime/delimited/text_format.h"

#include <array>

namespace ktrc::rt {

/// Something wrong at an offset in the text.
struct TextFault {
  size_t offset;
  std::string message;
};

/// The exact reading of a dialect, a byte at a time. It defines what the vector scan must give.
class RecordParser {
public:
  struct Cell {
    size_t start, end;
    bool enclosed = false;
    /// Its value differs from its text.
    bool escaped = false;
  };

  struct Record {
    size_t start;
    /// Before and after its line end.
    size_t end, next;
  };

  explicit RecordParser(const Dialect &dialect);

  /// The record at `start`. Nothing at the end of the text, or if it is not the `last` and more could change the
  /// result.
  std::optional<Record> parse(Text text, size_t start, bool last, const Columns &columns);
  /// Of the latest record. It is only a fault if the record is used.
  const std::optional<TextFault> &fault() const { return fault_; }
  /// Whether an enclosure of the latest record runs on to the end of the file.
  bool isUnclosed() const { return unclosed_; }
  const std::vector<Cell> &cells() const { return cells_; }
  /// Valid until the next call.
  Text value(Text text, const Cell &cell) {
    const Text raw(text.data() + cell.start, cell.end - cell.start);
    return cell.escaped ? unescape(raw, cell.enclosed) : raw;
  }

private:
  using Stops = std::array<bool, 256>;

  size_t skipPlain(Text text, size_t at, bool breaksAreData, Cell &cell) const;
  size_t skipEnclosed(Text text, size_t at, Cell &cell) const;
  size_t skipLineEnd(Text text, size_t at, bool longRow) const;
  /// The size of what the escape character at `at` protects: itself or `mark`. 0 if it is neither, or is not there.
  size_t protectedSize(Text text, size_t at, Text mark) const;
  Text unescape(Text raw, bool enclosed);

  const Dialect &dialect_;
  /// The first bytes of all that has a meaning outside enclosures, and inside them.
  Stops plainStops_{}, enclosedStops_{};
  std::vector<Cell> cells_;
  std::optional<TextFault> fault_;
  bool unclosed_ = false;
  std::string unescaped_;
};

} // namespace ktrc::rt
