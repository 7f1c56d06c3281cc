#include "tools/driver/inspect/differences.h"

#include "tools/driver/inspect/survey.h"

namespace ktrc::driver {
namespace {

/// It applies to a step of the type, if that has the tag with the value at any depth. No tag means always, and no value
/// means a number above 0.
struct Difference {
  std::string_view type, tag, value, description;
};

constexpr std::string_view oneRowMore = "a limit on file or folder names gives that many rows, not one fewer",
                           extremes = "Aggregate rows does not swap the minimum and the maximum",
                           firstCopy = "the first copy of an input step that runs in parallel reads the whole file";

constexpr Difference differences[] = {
    {"MemoryGroupBy", "", "", "Memory group by gives its groups in order of first appearance, not in hash order"},
    {"AggregateRows", "type", "MIN", extremes},
    {"AggregateRows", "type", "MAX", extremes},
    {"UniqueRowsByHashSet", "store_values", "N", "Unique rows (HashSet) keeps rows whose hash codes merely collide"},
    {"CsvInput", "type", "BigNumber", "CSV file input keeps every digit of a BigNumber"},
    {"CsvInput", "parallel", "Y", firstCopy},
    {"FixedInput", "parallel", "Y", firstCopy},
    {"GetFileNames", "limit", "", oneRowMore},
    {"GetSubFolders", "limit", "", oneRowMore},
    {"Calculator", "calc_type", "REMAINDER",
     "REMAINDER in Calculator does not round fractions, nor give 0 for BigNumbers"},
    {"Calculator", "calc_type", "COMBINATION_2", "SQRT(A*A + B*B) of Integers uses B * B, not B / B"},
    {"FilterRows", "function", "LIKE", "LIKE has only % and ? as wildcards, and is no regular expression"},
    {"AddXML", "type", "Number", "Add XML writes every fraction digit of a number without a mask"},
    {"DBLookup", "cache_load_all", "Y", "a lookup with the whole table cached compares keys as the database does"},
    {"FuzzyMatch", "", "", "Fuzzy match takes the first of equally good candidates"},
    {"WriteToLog", "", "", "Write to log prints a shorter frame around each row"},
};

/// These take each of their hops by name.
bool ordersItsInputs(std::string_view type) {
  for (std::string_view part :
       {"Join", "Merge", "Append", "Mapping", "StreamLookup", "FuzzyMatch", "Validator", "MetaInject"})
    if (type.contains(part))
      return true;
  return false;
}

} // namespace

std::vector<std::string_view> differencesOf(const frontend::StepNode &step) {
  std::vector<std::string_view> found;
  for (const Difference &difference : differences) {
    if (difference.type != step.type)
      continue;
    bool applies = difference.tag.empty();
    forEachText(step.xml, [&](frontend::Xml element, frontend::Xml) {
      applies |= element.tag() == difference.tag &&
                 (difference.value.empty() ? element.integer(0) > 0 : element.is(difference.value));
    });
    if (applies && (difference.description != firstCopy || step.xml["copies"].textOr("1") != "1"))
      found.push_back(difference.description);
  }
  if (step.sources.size() > 1 && !ordersItsInputs(step.type))
    found.emplace_back("rows from several hops arrive in a fixed order, which in PDI is a race");
  return found;
}

} // namespace ktrc::driver
