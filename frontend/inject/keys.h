// PDI's injection keys, and where each lies in its step's XML.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ktrc::frontend {

/// Keys that belong together. `keys` is a list of words KEY=path/to/tag, each of which may go on with:
///
///     :conversion   one of those in values.cpp; without it, the text is taken as it is
///     ~text         what a new line of a list has if nothing is injected there
///     @tag, @!tag   the key counts only if this flag of the step is set, or is not
///
/// A list's first key is the one without which a line means nothing.
struct KeyGroup {
  enum Shape : uint8_t {
    /// Each key has one tag in the step, and takes the first row's value.
    Single,
    /// Each row fills the tags in one element with the path.
    Lines,
    /// As Lines, but the lines that are there go.
    Replacing,
    /// The element with the path repeats each tag, once for each row.
    Columns,
    /// The tag has the row's number after it, and the tag with the path has their count.
    Numbered,
    /// The rows are the cells of a Data grid, line by line.
    Cells,
  };
  Shape shape;
  std::string_view path, keys;
};

struct StepKeys {
  /// PDI has two mechanisms. The older replaces a whole list, injects nulls, and takes no constants. The newer changes
  /// the lines that are there, adds more, and passes over nulls.
  enum Style : uint8_t { Older, Newer };
  /// Step ids, between spaces.
  std::string_view types;
  Style style;
  std::vector<KeyGroup> groups;
};

/// Null if nothing can be injected into the type.
const StepKeys *findStepKeys(std::string_view type);

} // namespace ktrc::frontend
