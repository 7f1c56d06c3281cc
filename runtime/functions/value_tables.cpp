#include "runtime/functions/value_tables.h"

#include "runtime/base/settings.h"
#include "runtime/numbers/decimal.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cmath>

namespace ktrc::rt {

struct TextMap::Table : boost::unordered_flat_map<Text, Text> {};

TextMap::TextMap(const Settings &settings, const Site &) : table_(std::make_unique<Table>()) {
  const std::vector<Settings> &from = settings["from"].items(), &to = settings["to"].items();
  for (size_t i = 0; i < std::min(from.size(), to.size()); ++i)
    table_->insert_or_assign(from[i].text(), to[i].text());
}

TextMap::~TextMap() = default;

const Text *TextMap::find(Text key) const {
  const auto found = table_->find(key);
  return found == table_->end() ? nullptr : &found->second;
}

NamedRanges::NamedRanges(const Settings &settings, const Site &) {
  struct Range {
    double from, below;
    Text name;
  };
  std::vector<Range> ranges;
  for (const Settings &item : settings["ranges"].items()) {
    const Range range{readJavaNumber(item["from"].text()).value_or(NAN),
                      readJavaNumber(item["below"].text()).value_or(NAN), item["name"].text()};
    if (range.from < range.below && !range.name.empty()) {
      ranges.push_back(range);
      bounds.insert(bounds.end(), {range.from, range.below});
    }
  }
  std::ranges::sort(bounds);
  bounds.erase(std::ranges::unique(bounds).begin(), bounds.end());

  names.emplace_back();
  for (double bound : bounds) {
    std::string &list = names.emplace_back();
    for (const Range &range : ranges)
      if (bound >= range.from && bound < range.below)
        list.append(!list.empty(), ',') += range.name;
  }
}

} // namespace ktrc::rt
