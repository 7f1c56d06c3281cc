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

  /// What the first pass finds, in chunks of 64 bytes. The lists are longer than their counts.
  struct Structure {
    /// A chunk in which an enclosure opens, or that has bytes which keep a cell's text from being its value.
    struct Note {
      uint32_t chunk, cellsBefore;
      uint64_t escapes;
    };

    /// For each chunk, the separators and LFs outside enclosures.
    std::vector<uint64_t> delimiters;
    std::vector<Note> notes;
    std::vector<uint32_t> nonAsciiChunks;
    size_t chunks, noteCount, nonAsciiCount;
    size_t cells, lines, enclosedLines;
    bool hasReturns;
  };

  static bool suits(const TextFormat &format);

  /// Adds the rows from the record at `from` to the last that is surely whole. If the text is irregular it adds none.
  Progress scan(const TextFormat &format, TextBlock &block, size_t from, RecordParser &parser, CellTable &table);

private:
  bool findStructure(const Dialect &dialect, char *text, size_t size);
  void dropEnclosures(const char *text, char quote, CellTable::Row cells, size_t count) const;
  void unescape(TextBlock &block, RecordParser &parser, CellTable::Row cells, size_t count) const;

  Structure found_{};
};

/// The likely start of a record, after the start of a block that may begin anywhere in a file.
std::optional<size_t> guessRecordStart(const Dialect &dialect, Text text);

} // namespace ktrc::rt
