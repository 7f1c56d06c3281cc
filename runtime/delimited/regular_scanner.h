#pragma once

#include "runtime/delimited/record_parser.h"
#include "runtime/delimited/text_block.h"

namespace ktrc::rt {

/// Finds cells with vector instructions, in text that is regular: valid UTF-8 in which every row has the same number of
/// cells and ends with LF or CRLF, enclosures stand only around whole cells, and no escape character occurs.
class RegularScanner {
public:
  struct Progress {
    size_t next;
    int64_t lines;
  };

  /// A 64-byte chunk with enclosures in it.
  struct Note {
    size_t cellsBefore;
    /// Masks of the bytes that end a cell, and of those that keep a cell's text from being its value.
    uint64_t delimiters, escapes;
  };

  static bool suits(const TextFormat &format);

  /// Adds the rows from the record at `from` to the last that is surely whole. If the text is irregular it adds none.
  Progress scan(const TextFormat &format, TextBlock &block, size_t from, RecordParser &parser, CellTable &table);

private:
  std::vector<Note> notes_;
};

/// The likely start of a record, after the start of a block that may begin anywhere in a file.
std::optional<size_t> guessRecordStart(const Dialect &dialect, Text text);

} // namespace ktrc::rt
