// All that a step says about the text in its files.
#pragma once

#include "runtime/base/settings.h"
#include "runtime/io/charset.h"
#include "runtime/io/input_file.h"

namespace ktrc::rt {

class Variables;

enum class LineEnds : uint8_t {
  /// CR and LF each end a line, so that CRLF ends two.
  Each,
  /// CR, LF or CRLF.
  CrLf,
  /// CR or LF, together with one more of either.
  AnyTwo,
};

inline bool isLineEnd(char c) { return c == '\n' || c == '\r'; }

/// How text divides into records, and a record into cells. Any of the marks may be empty.
struct Dialect {
  std::string separator, enclosure, escape;
  LineEnds lineEnds = LineEnds::CrLf;
  /// A line end is data, even without enclosures, in every column but the last.
  bool breaksInCells = false;
  /// An enclosed CR or CRLF is read as LF.
  bool foldsEnclosedBreaks = false;
  bool skipsEmptyLinesAfterLongRow = false;
};

struct TextField {
  std::string name;
  bool trimsEnd = false;
  /// In a fixed-width line.
  size_t position = 0, length = 0;
};

struct LineFilter {
  std::string text;
  /// Negative for anywhere in the line.
  int64_t position;
  bool keeps, stops;
};

/// Which lines of a file are data.
struct LineLayout {
  size_t documentHeader = 0, header = 0, footer = 0, wraps = 0;
  /// If set, the header and the footer are those of each page.
  size_t rowsPerPage = 0;
  bool dropsEmptyLines = false;
  std::vector<LineFilter> filters;

  /// Whether the meaning of a line depends on the number of lines before it.
  bool groupsLines() const { return wraps || rowsPerPage; }
};

struct TextFormat {
  enum class Widths : uint8_t { Delimited, Characters, Bytes };

  TextFormat() = default;
  TextFormat(const Settings &settings, const Variables &variables);

  Compression compression = Compression::None;
  Charset charset;
  /// A UTF-8 byte order mark is dropped, but does not overrule a single-byte `charset`.
  bool keepsSingleByteCharset = false;
  Dialect dialect;
  LineLayout layout;
  std::vector<TextField> fields;
  Widths widths = Widths::Delimited;
  /// The header's names choose the column of each field.
  bool matchesNames = false;

  /// A block and its table of cells should stay in a core's second-level cache.
  size_t blockSize = 128 << 10;
  bool usesVectors = true;
};

/// How the columns of one file stand to the fields.
struct Columns {
  enum class Use : uint8_t { Unread, Read, Trimmed };
  static constexpr uint32_t absent = UINT32_MAX;

  Columns() = default;
  /// Each field takes the column at its own position.
  explicit Columns(const std::vector<TextField> &fields);
  /// A column goes to the first free field of its name, and the other columns to the other fields in order.
  Columns(const std::vector<TextField> &fields, const std::vector<std::string> &header);

  size_t width() const { return uses.size(); }
  Use use(size_t column) const { return column < width() ? uses[column] : Use::Unread; }

  std::vector<Use> uses;
  /// The column of each field, or `absent`.
  std::vector<uint32_t> positions;
  /// The cells that a table keeps for each row, and that a regular row has: at least the width.
  size_t stride = 1;
};

} // namespace ktrc::rt
