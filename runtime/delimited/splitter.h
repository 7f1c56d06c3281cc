#pragma once

#include "runtime/delimited/regular_scanner.h"

namespace ktrc::rt {

/// Turns a block's text into rows of cells, on one thread: picks the lines that are data, and cuts them.
class Splitter {
public:
  struct Result {
    /// The start of the first record that is not in the table, and the lines before it.
    size_t next;
    int64_t lines = 0;
    /// A filter has ended the file.
    bool stopped = false;
    std::optional<TextFault> fault;
  };

  Splitter(const TextFormat &format, TextBlock &block) : format_(format), block_(block), parser_(format.dialect) {}

  /// Passes over the headers at the start of a file, and works out its columns. Nothing if that takes more text.
  std::optional<Result> readHeaders(bool last, Columns &columns);
  /// Adds the rows from the record at `from` to the end of the block, less the last if more text could change it.
  Result split(size_t from, bool last, const Columns &columns, CellTable &table);
  /// As split, for the few records before `to`. Its `next` is `to` only if a record starts there.
  Result splitBefore(size_t from, size_t to, const Columns &columns, CellTable &table);

  /// Set when a row starts with white space. The vector scan takes no blank line for a row of several cells.
  bool mayHaveAddedBlank = false;

private:
  using Record = RecordParser::Record;

  /// Limits parsing to the text from `from` to `to`, or to the first byte that is not UTF-8.
  void open(size_t from, size_t to, bool last, const Columns &columns);
  Result finish(size_t from, size_t next);
  /// The next line that the filters keep. It moves `at` past those that they drop, but not past that one.
  std::optional<Record> nextLine(size_t &at);
  bool passesFilters(Text line);
  size_t splitLines(size_t at, CellTable &table);
  size_t splitGroups(size_t at, CellTable &table);
  /// Of the record that was parsed last, in `text`. False if it is faulty.
  bool addRow(Text text, const Record &record, size_t origin, CellTable &table);
  void cutFixed(Text line, CellTable::Row row);

  const TextFormat &format_;
  TextBlock &block_;
  RecordParser parser_;
  RegularScanner scanner_;

  Text text_;
  const Columns *columns_ = nullptr;
  bool last_ = false, stopped_ = false;
  std::optional<TextFault> fault_, undecodable_;
};

} // namespace ktrc::rt
