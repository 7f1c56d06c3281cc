#include "runtime/functions/flow.h"

#include "runtime/engine/site.h"

namespace ktrc::rt {

static std::optional<int64_t> lineNumber(Text text) { return fn::isAsciiDigits(text) ? toInteger(text) : std::nullopt; }

LineRanges::LineRanges(const Settings &settings, const Site &site) {
  const std::string text = site.variables().expand(settings["text"].text());
  std::vector<Range> listed;
  for (const Text part : split(text, ',')) {
    const size_t dots = part.find("..");
    const std::optional<int64_t> first = lineNumber(part.substr(0, dots));
    const std::optional<int64_t> last = dots == Text::npos ? first : lineNumber(part.substr(dots + 2));
    if (first && last && *first > *last)
      throw Error("the range of lines ", quote(part), " ends before it starts");
    if (first && last)
      listed.push_back({*first, *last});
    else if (!part.empty())
      site.warn(cat(quote(part), " is neither a line number nor a range such as 4..6, and chooses no row"));
  }
  std::ranges::sort(listed, {}, &Range::first);
  for (const Range &range : listed)
    if (ranges.empty() || range.first > ranges.back().last)
      ranges.push_back(range);
    else
      ranges.back().last = std::max(ranges.back().last, range.last);
}

std::optional<int64_t> fn::settingAsInteger(Text text) {
  const std::optional<int64_t> number = toInteger(text);
  return number && *number == static_cast<int32_t>(*number) ? number : std::nullopt;
}

} // namespace ktrc::rt
