#include "runtime/io/header_check.h"

#include <algorithm>

namespace ktrc::rt {

bool checksLayout(const Site &site) { return site.variables().get("KTRC_CHECK_LAYOUT") != "N"; }

/// Spoon makes a field's name from a column's by writing `_` for spaces and hyphens.
static std::vector<std::string> keysOf(HeaderCheck::Cells names) {
  std::vector<std::string> keys;
  for (const std::string &name : names)
    std::ranges::replace_if(
        keys.emplace_back(asciiLower(trimmed(name))), [](char c) { return c == ' ' || c == '-'; }, '_');
  return keys;
}

HeaderCheck::HeaderCheck(const Site &site, std::vector<std::string> fields)
    : site_(site), fields_(std::move(fields)), keys_(keysOf(fields_)) {}

bool HeaderCheck::isHeader(Cells cells) const {
  const std::vector<std::string> found = keysOf(cells);
  if (found == keys_)
    return keys_.size() >= 2;
  const size_t named =
      std::ranges::count_if(keys_, [&](const std::string &key) { return std::ranges::contains(found, key); });
  return named >= 2 && 2 * named > keys_.size();
}

void HeaderCheck::checkOrder(std::string_view place, Cells header, std::span<const uint32_t> columns) const {
  const std::vector<std::string> found = keysOf(header);
  for (size_t field = 0; field < keys_.size() && !warned_.test(); ++field) {
    const size_t read = columns.empty() ? field : columns[field];
    if (read < found.size() && found[read] == keys_[field])
      continue;
    const size_t named = std::ranges::find(found, keys_[field]) - found.begin();
    // A field may well have another name than its column.
    if ((named == found.size() && read < found.size()) || warned_.test_and_set())
      continue;
    const std::string start = cat(place, ": the field ", quote(fields_[field]));
    if (named == found.size())
      site_.warn(cat(start, " has no column in the header"));
    else
      site_.warn(cat(start, " is not read from the column ", quote(header[named]), ", as this step takes columns ",
                     columns.empty() ? "by their position" : "by their exact names, and the others in order"));
  }
}

} // namespace ktrc::rt
