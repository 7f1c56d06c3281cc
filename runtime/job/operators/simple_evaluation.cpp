// `simple_evaluation`: tests the setting `variable`, or else the `field` of the first result row, as its `type` says:
// "string", "number", "datetime" (with `format`) or "boolean". `test` is as for meetsThreshold, but with PDI's words
// for strings and Booleans too, and "set" for a variable that only has to be defined.
#include "runtime/job/entry.h"
#include "runtime/job/threshold.h"
#include "runtime/regex/regex.h"
#include "runtime/time/date_format.h"

namespace ktrc::rt {
namespace {

class SimpleEvaluation : public Entry {
public:
  using Entry::Entry;

  void run() override { result().succeeded = test_ == "set" ? isDefined() : holdsFor(subject()); }

private:
  bool isDefined() const { return site.variables().get(settings["variable_name"].text()).has_value(); }

  std::string subject() const {
    if (!settings["variable"].isMissing())
      return expanded("variable");
    for (const RowSlice &slice : previous().rows)
      if (slice.begin < slice.end)
        return std::string(slice.text(expanded("field")).value_or(""));
    throw Error("there is no result row to evaluate");
  }

  bool holdsFor(const std::string &text) const {
    const std::string &type = settings["type"].text();
    if (type == "number")
      return meetsThreshold(readQuantity(text), settings["test"], site.variables(), readQuantity);
    if (type == "datetime")
      return holdsForDate(text);
    if (type != "boolean")
      return holdsForText(text, site.variables().expand(settings["test"]["value"].text()));
    if (text.empty())
      throw Error("the value is empty, and so neither true nor false");
    const std::string word = asciiLower(text);
    return (word == "y" || word == "yes" || word == "true" || word == "1") == (test_ != "false");
  }

  bool holdsForDate(Text text) const {
    const DateFormat format(settings["format"], site);
    const auto read = [&](Text date) {
      const DateFormat::Parsed parsed = format.parse(date);
      if (parsed.problem)
        throw Error("cannot read ", quote(date), " as a date with the mask ", quote(format.mask()), ": ",
                    parsed.problem);
      return static_cast<double>(toDate(parsed.time).milliseconds);
    };
    return meetsThreshold(read(text), settings["test"], site.variables(), read);
  }

  bool holdsForText(Text text, Text other) const {
    const bool isNegated = test_.starts_with("not");
    if (test_ == "different")
      return text != other;
    if (test_ == "contains" || test_ == "notcontains")
      return (text.contains(other)) != isNegated;
    // The second is PDI's spelling.
    if (test_ == "startswith" || test_ == "notstatwith")
      return text.starts_with(other) != isNegated;
    if (test_ == "endswith" || test_ == "notendwith")
      return text.ends_with(other) != isNegated;
    if (test_ == "inlist" || test_ == "notinlist")
      return std::ranges::any_of(splitAtCommas(other), [&](Text item) { return trimmed(item) == text; }) != isNegated;
    if (test_ == "regexp")
      return Regex::cached(other).matches(text);
    return text == other || (other.empty() && !settings["variable"].isMissing() && !isDefined());
  }

  const std::string &test_ = settings["test"]["is"].text();
};

} // namespace
KTRC_OPERATOR(simple_evaluation, SimpleEvaluation)
} // namespace ktrc::rt
