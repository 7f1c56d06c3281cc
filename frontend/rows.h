// Rows as a PDI user sees them: named columns with formatting facts. The IR sees only the values.
#pragma once

#include "frontend/xml.h"
#include "ir/module.h"

namespace ktrc::frontend {

using ir::ExprPtr;
using ir::Settings;
using ir::Type;

enum class Trim : uint8_t { None, Left, Right, Both };

/// What travels with a field and governs its conversions. An empty text means the default.
struct Format {
  std::string mask, decimal, grouping, currency;
  int length = -1, precision = -1;
  Trim trim = Trim::None;
  bool lenientDate = false, lenientNumber = false, padded = false;
  std::string locale, timeZone, encoding;
  /// The mask with which a field that was once lazy was read. Under any other, PDI writes a Number's every decimal.
  std::optional<std::string> lazyMask;
  /// While `length` is knownAtRun, an Integer that gives it.
  ExprPtr lengthAtRun;
  static constexpr int knownAtRun = -3;

  bool operator==(const Format &) const = default;
};

/// Left on a field by a sort. Later steps compare with them.
struct SortFlags {
  bool descending = false, ignoresCase = false;
  /// The strength of the collator, if one is used.
  std::optional<int> collator;
};

struct Column {
  std::string name;
  Type type = Type::String;
  Format format;
  /// A field or a constant: the value, or for a lazy column its raw String. Read it with valueOf, in values/convert.h.
  ExprPtr stored;
  /// Set under lazy conversion: how the raw text is read, where it is used.
  std::optional<Format> lazy;
  SortFlags sort;
};

struct Rows {
  ir::StreamPtr stream;
  std::vector<Column> columns;
  /// No step that makes rows is upstream, so there are none, and their columns are not known.
  bool unknownLayout = false;
  /// How many rows the current step has read before this one. Set only where an error hop's limit needs it.
  ExprPtr position;

  std::optional<size_t> indexOf(std::string_view name) const;
  const Column *find(std::string_view name) const;
  /// An unknown name is a compile error at `where`, with the nearest name.
  size_t require(std::string_view name, Xml where) const;
  /// The column that the element's text names.
  const Column &operator[](Xml name) const { return columns[require(name.text(), name)]; }
  /// As in PDI, a name that is taken gets the suffix _1, _2 and so on.
  void append(Column column);

  std::vector<std::string> names() const;
  std::vector<ExprPtr> storedValues() const;
  /// "(id Integer, name String)", for messages.
  std::string layout() const;
};

/// Whether two names are equal but for case.
bool sameName(std::string_view a, std::string_view b);

} // namespace ktrc::frontend
