#include "runtime/functions/sequence.h"

#include "runtime/engine/site.h"

#include <algorithm>
#include <array>

namespace ktrc::rt {

static std::array<int64_t, 3> readBounds(const Settings &settings, const Site &site) {
  const auto read = [&](std::string_view name) {
    const std::string text = site.variables().expand(settings[name].text());
    if (const std::optional<int64_t> number = toInteger(text))
      return *number;
    throw Error("the ", name, " of the sequence must be a whole number, not ", quote(text));
  };
  return {read("start"), read("increment"), read("maximum")};
}

Counter::Counter(const Settings &settings, const Site &site) {
  const std::array<int64_t, 3> bounds = readBounds(settings, site);
  for (const Settings &other : settings["shared_with"].items())
    if (readBounds(other, site) != bounds)
      throw Error("another step has a counter of the same name, with another start, increment or maximum");
  start = bounds[0];
  increment = bounds[1];
  wraps = increment > 0 ? bounds[2] > start : bounds[2] < start;
  const __int128 last = wraps ? bounds[2] : increment > 0 ? INT64_MAX : INT64_MIN;
  period = increment == 0 ? UINT64_MAX
                          : static_cast<uint64_t>(std::min<__int128>((last - start) / increment + 1, UINT64_MAX));
}

} // namespace ktrc::rt
