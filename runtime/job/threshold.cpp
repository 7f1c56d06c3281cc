#include "runtime/job/threshold.h"

#include "runtime/numbers/decimal.h"

#include <algorithm>

namespace ktrc::rt {

bool meetsThreshold(double quantity, const Settings &threshold, const Variables &variables,
                    const std::function<double(std::string_view)> &read) {
  const auto text = [&](std::string_view key) { return variables.expand(threshold[key].text()); };
  const std::string &test = threshold["is"].text();
  if (test == "between") {
    const double least = read(text("least")), most = read(text("most"));
    if (threshold["needs_width"].flag() && least >= most)
      throw Error("the minimum ", quote(text("least")), " is not below the maximum ", quote(text("most")));
    return quantity >= least && quantity <= most;
  }
  const std::string value = text("value");
  if (test == "inlist" || test == "notinlist")
    return std::ranges::any_of(splitAtCommas(value), [&](std::string_view item) { return read(item) == quantity; }) ==
           (test == "inlist");
  const double other = read(value);
  return test == "different"      ? quantity != other
         : test == "smaller"      ? quantity < other
         : test == "smallequal"   ? quantity <= other
         : test == "greater"      ? quantity > other
         : test == "greaterequal" ? quantity >= other
                                  : quantity == other;
}

double readQuantity(std::string_view text) {
  if (const std::optional<double> number = readJavaNumber(text))
    return *number;
  throw Error(quote(text), " is not a number");
}

std::vector<std::string_view> splitAtCommas(std::string_view list) {
  if (list.empty())
    return {list};
  std::vector<std::string_view> items = split(list, ',');
  while (!items.empty() && items.back().empty())
    items.pop_back();
  return items;
}

} // namespace ktrc::rt
