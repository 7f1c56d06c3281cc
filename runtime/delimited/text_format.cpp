#include "runtime/delimited/text_format.h"

#include "runtime/base/variables.h"

#include <algorithm>

namespace ktrc::rt {

static Dialect readDialect(const Settings &settings, const Variables &variables) {
  const auto mark = [&](std::string_view key) {
    std::string text = variables.expand(settings[key].text());
    if (std::ranges::any_of(text, isLineEnd))
      throw Error("a line end in the ", key, " is not supported");
    return text;
  };
  const std::string &lineEnds = settings["line_ends"].text();
  Dialect dialect{.separator = mark("separator"),
                  .enclosure = mark("enclosure"),
                  .escape = mark("escape"),
                  .lineEnds = lineEnds == "each"      ? LineEnds::Each
                              : lineEnds == "any two" ? LineEnds::AnyTwo
                                                      : LineEnds::CrLf,
                  .breaksInCells = settings["breaks_in_cells"].flag(),
                  .foldsEnclosedBreaks = settings["folds_enclosed_breaks"].flag(),
                  .skipsEmptyLinesAfterLongRow = settings["skips_empty_lines_after_long_row"].flag()};
  if (dialect.escape == dialect.enclosure)
    dialect.escape.clear();
  if (dialect.enclosure == dialect.separator)
    dialect.enclosure.clear();
  return dialect;
}

static LineLayout readLayout(const Settings &settings, const Variables &variables) {
  const auto count = [&](std::string_view key) { return static_cast<size_t>(settings[key].integer()); };
  LineLayout layout{.documentHeader = count("document_header"),
                    .header = count("header"),
                    .footer = count("footer"),
                    .wraps = count("wraps"),
                    .rowsPerPage = count("rows_per_page"),
                    .dropsEmptyLines = settings["drops_empty_lines"].flag()};
  for (const Settings &filter : settings["filters"].items())
    layout.filters.push_back({variables.expand(filter["text"].text()), filter["position"].integer(-1),
                              filter["keeps"].flag(), filter["stops"].flag()});
  return layout;
}

TextFormat::TextFormat(const Settings &settings, const Variables &variables)
    : charset(settings["encoding"].text()), keepsSingleByteCharset(settings["keeps_single_byte_encoding"].flag()),
      dialect(readDialect(settings, variables)), layout(readLayout(settings, variables)),
      matchesNames(settings["matches_names"].flag()) {
  const std::string &packing = settings["compression"].text(), &unit = settings["widths"].text();
  compression = packing == "gzip"     ? Compression::GZip
                : packing == "zip"    ? Compression::Zip
                : packing == "snappy" ? Compression::Snappy
                                      : Compression::None;
  widths = unit == "bytes" ? Widths::Bytes : unit == "characters" ? Widths::Characters : Widths::Delimited;
  for (const Settings &field : settings["fields"].items())
    fields.push_back({field["name"].text(), field["trims_end"].flag(), static_cast<size_t>(field["position"].integer()),
                      static_cast<size_t>(field["length"].integer())});
}

static Columns::Use useOf(const TextField &field) {
  return field.trimsEnd ? Columns::Use::Trimmed : Columns::Use::Read;
}

Columns::Columns(const std::vector<TextField> &fields) : stride(std::max<size_t>(fields.size(), 1)) {
  for (const TextField &field : fields) {
    positions.push_back(uses.size());
    uses.push_back(useOf(field));
  }
}

Columns::Columns(const std::vector<TextField> &fields, const std::vector<std::string> &header)
    : uses(header.size(), Use::Unread), positions(fields.size(), absent), stride(std::max<size_t>(header.size(), 1)) {
  size_t firstFree = 0;
  for (const bool byName : {true, false})
    for (size_t column = 0; column < header.size(); ++column) {
      while (firstFree < fields.size() && positions[firstFree] != absent)
        ++firstFree;
      for (size_t field = firstFree; field < fields.size() && uses[column] == Use::Unread; ++field)
        if (positions[field] == absent && (!byName || fields[field].name == header[column])) {
          positions[field] = column;
          uses[column] = useOf(fields[field]);
        }
    }
}

} // namespace ktrc::rt
