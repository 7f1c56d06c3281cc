#include "frontend/inject/values.h"

#include "frontend/compilation.h"
#include "frontend/inject/keys.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>

namespace ktrc::frontend {
namespace {

using rt::cat;
using rt::quote;
using rt::Settings;

/// One word of a KeyGroup.
struct Key {
  explicit Key(std::string_view word) {
    const auto cut = [&](char mark) {
      const size_t at = word.find(mark);
      const std::string_view rest = at == word.npos ? "" : word.substr(at + 1);
      word = word.substr(0, at);
      return rest;
    };
    guard = cut('@'), fallback = cut('~'), conversion = cut(':'), path = cut('='), name = word;
  }

  std::string_view name, path, conversion, fallback, guard;
};

std::vector<Key> keysOf(const KeyGroup &group) {
  return rt::split(group.keys, ' ') | std::ranges::to<std::vector<Key>>();
}

/// A setting that is given by its code, by its position among the codes, or by the label that Spoon shows.
struct Choice {
  std::string_view conversion, codes;
  std::vector<std::pair<std::string_view, std::string_view>> labels;
};

const Choice choices[] = {
    {"type", "None|Number|String|Date|Boolean|Integer|BigNumber|Serializable|Binary|Timestamp|Internet Address"},
    {"trim", "none|left|right|both"},
    {"lead", "LEAD|LAG"},
    {"checksum_result", "string|hexadecimal|binary"},
    {"checksum_method", "BYTES|PENTAHO_STRINGS|NATIVE_STRINGS"},
    {"location", "", {{"REPOSITORY_BY_NAME", "rep_name"}, {"REPOSITORY_BY_REFERENCE", "rep_ref"}}},
    {"json_operation",
     "",
     {{"Output value", "outputvalue"}, {"Write to file", "writetofile"}, {"Output value and write to file", "both"}}},
    {"aggregate",
     "-|SUM|AVERAGE|MEDIAN|PERCENTILE|MIN|MAX|COUNT_ALL|CONCAT_COMMA|FIRST|LAST|FIRST_INCL_NULL|LAST_INCL_NULL|STD_DEV|"
     "CONCAT_STRING|COUNT_DISTINCT|COUNT_ANY",
     {{"Average (Mean)", "AVERAGE"},
      {"Minimum", "MIN"},
      {"Maximum", "MAX"},
      {"Number of Values", "COUNT_ALL"},
      {"Number of Values (N)", "COUNT_ALL"},
      {"Number of Distinct Values (N)", "COUNT_DISTINCT"},
      {"Number of rows (without field argument)", "COUNT_ANY"},
      {"Concatenate strings separated by ,", "CONCAT_COMMA"},
      {"Concatenate strings separated by", "CONCAT_STRING"},
      {"First non-null value", "FIRST"},
      {"Last non-null value", "LAST"},
      {"First value", "FIRST_INCL_NULL"},
      {"Last value", "LAST_INCL_NULL"},
      {"Cumulative sum (all rows option only!)", "CUM_SUM"},
      {"Cumulative average (all rows option only!)", "CUM_AVG"},
      {"Standard deviation (population)", "STD_DEV"},
      {"Standard deviation (sample)", "STD_DEV_SAMPLE"},
      {"Percentile (linear interpolation)", "PERCENTILE"},
      {"Percentile (nearest-rank method)", "PERCENTILE_NEAREST_RANK"}}},
    {"colour", "none|black|white|red|bright_green|blue|yellow|pink|turquoise|dark_red|green|dark_blue|dark_yellow|"
               "violet|teal|grey_25pct|grey_50pct|periwinklepct|plum|ivory|light_turquoise|dark_purple|coral|"
               "ocean_blue|ice_blue|turqoise|sky_blue|light_green|very_light_yellow|pale_blue|rose|lavender|tan|"
               "light_blue|aqua|lime|gold|light_orange|orange|blue_grey|grey_40pct|dark_teal|sea_green|dark_green|"
               "olive_green|brown|grey_80pct"}};

std::optional<int64_t> rounded(std::string_view text) {
  text = rt::trimmed(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && std::abs(number) < 1e18 ? std::optional(std::llround(number))
                                                                              : std::nullopt;
}

std::string choose(const Choice &choice, const std::string &text) {
  for (const auto &[label, code] : choice.labels)
    if (rt::equalsIgnoringAsciiCase(label, rt::trimmed(text)))
      return std::string(code);
  const std::optional<int64_t> position = rounded(text);
  if (!position || choice.codes.empty())
    return text;
  const std::vector<std::string_view> codes = rt::split(choice.codes, '|');
  if (*position < 0 || *position >= std::ssize(codes))
    throw rt::Error(quote(text), " is not a number from 0 to ", codes.size() - 1);
  return std::string(codes[*position]);
}

/// The text that the tag holds for the value.
std::string convert(std::string_view conversion, const std::string &text, bool isNumber) {
  const auto is = [&](std::string_view word) { return rt::equalsIgnoringAsciiCase(text, word); };
  if (text.contains('\0'))
    throw rt::Error("a transformation cannot hold the character U+0000");
  if (conversion == "flag" || conversion == "true") {
    const bool isSet = isNumber ? rounded(text).value_or(0) != 0 : is("Y") || is("yes") || is("true");
    return conversion == "true" ? (isSet ? "true" : "false") : (isSet ? "Y" : "N");
  }
  // These are set by the one word.
  if (conversion == "y" || conversion == "day" || conversion == "month")
    return is(conversion) ? "Y" : "N";
  if (conversion == "int" && !text.empty()) {
    if (const std::optional<int64_t> number = rounded(text))
      return cat(*number);
    throw rt::Error(quote(text), " is not a number");
  }
  const Choice *choice = std::ranges::find(choices, conversion, &Choice::conversion);
  return choice == std::end(choices) ? text : choose(*choice, text);
}

void forgetPositions(Element &element) {
  element.line = element.column = 0;
  std::ranges::for_each(element.children, forgetPositions);
}

Element parseCondition(const std::string &text) {
  try {
    const XmlDocument document("", text);
    Element condition(document.root());
    if (condition.tag != "condition")
      throw rt::Error("the XML is <", condition.tag, ">, not <condition>");
    forgetPositions(condition);
    return condition;
  } catch (const ir::CompileError &error) {
    throw rt::Error(error.diagnostic.message);
  }
}

/// The lines of a list, whatever its shape in the XML.
class List {
public:
  List(Element &step, const KeyGroup &group) : step_(step), group_(group), keys_(keysOf(group)) {
    if (group.shape == KeyGroup::Columns) {
      for (const Key &key : keys_)
        for (const auto &[index, cell] : step[group.path].all(key.path) | std::views::enumerate)
          (index < std::ssize(lines) ? lines[index] : lines.emplace_back("")).children.push_back(*cell);
    } else if (group.shape == KeyGroup::Numbered) {
      for (int64_t index = 0; !step.all(cat(lead().path, index)).empty(); ++index)
        lines.emplace_back("").add(lead().path, step[cat(lead().path, index)].text);
    } else {
      for (Element *line : parent().all(tag()))
        lines.push_back(*line);
    }
    own_ = lines.size();
  }

  const Key &lead() const { return keys_.front(); }
  void clear() { lines.clear(), own_ = 0; }

  Element &line(size_t index) {
    while (lines.size() <= index) {
      Element &added = lines.emplace_back(tag());
      for (const Key &key : keys_)
        if (!key.fallback.empty())
          added.add(key.path, std::string(key.fallback));
    }
    return lines[index];
  }

  /// One grid often feeds several lists of different lengths.
  void dropUnnamedEnd() {
    while (lines.size() > own_ && lines.back()[lead().path].text.empty())
      lines.pop_back();
  }

  void store() {
    if (group_.shape == KeyGroup::Columns) {
      for (const Key &key : keys_)
        step_[group_.path].remove(key.path);
      for (Element &line : lines)
        for (const Key &key : keys_)
          step_[group_.path].children.push_back(line[key.path]);
    } else if (group_.shape == KeyGroup::Numbered) {
      for (const auto &[index, line] : lines | std::views::enumerate)
        step_[cat(lead().path, index)].text = line[lead().path].text;
      step_[group_.path].text = cat(lines.size());
    } else {
      // In the place of the old lines, so that what follows keeps its position.
      std::list<Element> &siblings = parent().children;
      const std::vector<Element *> old = parent().all(tag());
      siblings.insert_range(
          std::ranges::find_if(siblings, [&](const Element &child) { return !old.empty() && &child == old.front(); }),
          lines);
      siblings.remove_if([&](Element &child) { return std::ranges::contains(old, &child); });
    }
  }

  std::vector<Element> lines;

private:
  std::string_view tag() const { return group_.path.substr(group_.path.rfind('/') + 1); }
  Element &parent() const { return step_[group_.path.substr(0, group_.path.size() - tag().size())]; }

  Element &step_;
  const KeyGroup &group_;
  const std::vector<Key> keys_;
  /// How many lines the template had.
  size_t own_ = 0;
};

class Injector {
public:
  Injector(Compilation &compilation, const Settings &call) : compilation_(compilation), call_(call) {}

  bool injectInto(Element &root) {
    std::map<Element *, Mappings> byStep;
    for (const Settings &mapping : call_["inject"]["mappings"].items()) {
      Element *step = root.findStep(mapping["step"].text());
      if (!step)
        report(ir::Diagnostic::Warning, mapping, cat("the template has no step ", quote(mapping["step"].text())));
      else if (isUsable(mapping, (*step)["type"].text))
        byStep[step].push_back(&mapping);
    }
    for (Element *step : root.all("step"))
      if (byStep.contains(step)) {
        const StepKeys &keys = *findStepKeys((*step)["type"].text);
        for (const KeyGroup &group : keys.groups)
          injectGroup(*step, group, keys.style, byStep[step]);
        // The columns that Spoon has stored are those of another query.
        if (std::ranges::any_of(byStep[step], [](const Settings *it) { return (*it)["key"].text() == "SQL"; }))
          step->remove("row-meta");
      }
    return !hasFailed_;
  }

private:
  using Mappings = std::vector<const Settings *>;
  struct Match {
    Key key;
    const Settings *mapping;
  };

  void report(ir::Diagnostic::Severity severity, const Settings &mapping, const std::string &message,
              rt::ExitCode code = rt::CannotPrepare) {
    const Settings &inject = call_["inject"];
    hasFailed_ = hasFailed_ || severity == ir::Diagnostic::Error;
    compilation_.report({severity,
                         {inject["file"].text(), static_cast<int>(mapping["line"].integer())},
                         cat("step ", quote(inject["step"].text()), ": ", message),
                         code});
  }

  static bool isConstant(const Settings &mapping) { return mapping["values"].isMissing(); }

  const std::vector<Settings> &valuesOf(const Settings &mapping) const {
    static const std::vector<Settings> none;
    const std::vector<Settings> &all = call_["values"].items();
    return isConstant(mapping) || all.empty() ? none : all.at(mapping["values"].integer()).items();
  }

  bool isUsable(const Settings &mapping, const std::string &type) {
    const StepKeys *keys = findStepKeys(type);
    const std::string &name = mapping["key"].text();
    // Early versions had keys in lower case, and Spoon keeps them in a file beside their successors.
    if (std::ranges::any_of(name, [](char c) { return c >= 'a' && c <= 'z'; })) {
      report(ir::Diagnostic::Warning, mapping, cat("as in PDI, the obsolete key ", quote(name), " injects nothing"));
      return false;
    }
    std::vector<std::string> names;
    for (const KeyGroup &group : keys ? keys->groups : std::vector<KeyGroup>())
      for (const Key &key : keysOf(group))
        names.emplace_back(key.name);
    if (name.empty() || !std::ranges::contains(names, name)) {
      report(ir::Diagnostic::Error, mapping,
             cat("injecting ", quote(name), " into a ", type, " step is not supported", ir::suggestion(name, names)),
             rt::StepUnavailable);
      return false;
    }
    if (keys->style == StepKeys::Newer || !isConstant(mapping))
      return true;
    report(ir::Diagnostic::Warning, mapping,
           cat("as in PDI, a ", type, " step takes no constant, so ", quote(name), " stays as it is in the template"));
    return false;
  }

  void set(Element &parent, const Match &match, const std::string &text) {
    const Settings &mapping = *match.mapping;
    try {
      if (match.key.conversion == "xml")
        parent[match.key.path] = parseCondition(text);
      else
        parent[match.key.path].text = convert(match.key.conversion, text, mapping["is_number"].flag());
    } catch (const rt::Error &error) {
      report(ir::Diagnostic::Error, mapping,
             cat("cannot inject ", match.key.name, " into step ", quote(mapping["step"].text()), ": ", error.what()));
    }
  }

  static bool isInForce(Element &step, const Key &key) {
    const bool isNegated = key.guard.starts_with('!');
    return key.guard.empty() || rt::equalsIgnoringAsciiCase(step[key.guard.substr(isNegated)].text, "Y") != isNegated;
  }

  void injectGroup(Element &step, const KeyGroup &group, StepKeys::Style style, const Mappings &mappings) {
    std::vector<Match> fromRows, constants;
    for (const Key &key : keysOf(group))
      for (const Settings *mapping : mappings)
        if ((*mapping)["key"].text() == key.name && isInForce(step, key)) {
          if (!valuesOf(*mapping).empty())
            fromRows.push_back({key, mapping});
          else if (!(*mapping)["constant"].isMissing())
            constants.push_back({key, mapping});
        }
    if (fromRows.empty() && constants.empty())
      return;
    const bool takesNulls = style == StepKeys::Older;
    if (group.shape == KeyGroup::Cells)
      return fillGrid(step, valuesOf(*fromRows.back().mapping));
    if (group.shape != KeyGroup::Single)
      return fillList({step, group}, takesNulls || group.shape == KeyGroup::Replacing, fromRows, constants);
    for (const Match &match : fromRows)
      if (const Settings &value = valuesOf(*match.mapping).front(); takesNulls || !value.isMissing())
        set(step, match, value.text());
    for (const Match &match : constants)
      set(step, match, (*match.mapping)["constant"].text());
  }

  void fillList(List list, bool replaces, const std::vector<Match> &fromRows, const std::vector<Match> &constants) {
    if (replaces)
      list.clear();
    for (const Match &match : fromRows)
      for (const auto &[row, value] : valuesOf(*match.mapping) | std::views::enumerate)
        if (!value.isMissing())
          set(list.line(row), match, value.text());
    // Value mapper's source is null in the line for a null.
    const auto isLead = [&](const Match &match) { return match.key.path == list.lead().path; };
    if (std::ranges::none_of(constants, isLead) && list.lead().name != "SOURCE")
      list.dropUnnamedEnd();
    for (const Match &match : constants) {
      if (isLead(match))
        list.line(0);
      for (Element &line : list.lines)
        set(line, match, (*match.mapping)["constant"].text());
    }
    list.store();
  }

  static void fillGrid(Element &step, const std::vector<Settings> &cells) {
    Element &data = step["data"];
    data.children.clear();
    for (const auto &texts : cells | std::views::chunk(std::max<size_t>(step["fields"].all("field").size(), 1))) {
      Element &line = data.add("line");
      for (const Settings &text : texts)
        line.add("item", text.text());
    }
  }

  Compilation &compilation_;
  const Settings &call_;
  bool hasFailed_ = false;
};

} // namespace

bool injectValues(Compilation &compilation, Element &root, const Settings &call) {
  return Injector(compilation, call).injectInto(root);
}

} // namespace ktrc::frontend
