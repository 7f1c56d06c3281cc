#include "frontend/steps/strings/text_steps.h"
#include "runtime/functions/text_edits.h"

#include <span>

namespace ktrc::frontend {
namespace {

struct Choice {
  /// PDI saves a code or the dialog's label, according to its version. They are separated by `|`.
  std::string_view names;
  std::string_view meaning;
};

constexpr Choice sides[] = {{"left", "start"}, {"right", "end"}};
constexpr Choice cases[] = {{"lower", "lower_case"}, {"upper", "upper_case"}};
constexpr Choice capitals[] = {{"yes|y", "init_cap"}};
constexpr Choice escapes[] = {
    {"escapexml|escape xml", "escape_xml"},       {"cdata|use cdata", "wrap_in_cdata"},
    {"unescapexml|unescape xml", "unescape_xml"}, {"escapesql|escape sql", "escape_sql"},
    {"escapehtml|escape html", "escape_html"},    {"unescapehtml|unescape html", "unescape_html"}};
constexpr Choice digits[] = {{"digits_only|only", "keep_digits"}, {"remove_digits|remove", "remove_digits"}};
constexpr Choice specials[] = {{"cr|carriage return (cr)", "\r"},
                               {"lf|line feed (lf)", "\n"},
                               {"crlf|cr+lf|carriage return  & line feed", "\r\n"},
                               {"tab|horizontal tab", "\t"},
                               {"espace|space", " "}};

/// Empty for none.
std::string_view choose(const Step &step, Xml setting, std::span<const Choice> choices) {
  for (const Choice &choice : choices)
    for (const std::string_view name : rt::split(choice.names, '|'))
      if (setting.is(name))
        return choice.meaning;
  if (!setting.text().empty() && !setting.is("none") && !setting.is("no") && !setting.is("n"))
    step.warn(setting, rt::cat(rt::quote(setting.text()), " is no known choice for ", setting.tag(),
                               ", so as in PDI it means none"));
  return {};
}

void lowerField(Step &step, RowEdits &edits, Xml field) {
  const size_t index = requireString(edits.input(), field["in_stream_name"].text(), field["in_stream_name"]);
  ExprPtr text = trimmed(valueAs(step, edits.input().columns[index], Type::String), readTrim(field["trim_type"]));
  const auto apply = [&](std::string_view tag, std::span<const Choice> functions) {
    const std::string_view function = choose(step, field[tag], functions);
    if (function == "wrap_in_cdata")
      text = ir::with(text, [&](const ExprPtr &plain) {
        return ir::coalesce(ir::call(function, {ir::call("null_if_empty", {plain})}), plain);
      });
    else if (!function.empty())
      text = ir::call(function, {text});
  };

  apply("lower_upper", cases);
  const std::string_view side = choose(step, field["padding_type"], sides);
  if (!side.empty())
    text = ir::call(rt::cat("pad_", side),
                    {text, step.expand(field["pad_char"].text()), integerSetting(step, field["pad_len"])});
  apply("init_cap", capitals);
  apply("mask_xml", escapes);
  apply("digits", digits);
  if (const std::string_view unwanted = choose(step, field["remove_special_characters"], specials); !unwanted.empty())
    text = ir::call("remove_characters", {text, ir::string(unwanted)});

  edits.put(index, field["out_stream_name"], text, {.length = 100});
  if (!side.empty() && field["out_stream_name"].text().empty()) {
    int &length = edits.output().columns[index].format.length;
    length = std::max(length, static_cast<int>(rt::fn::integerOrZero(step.bind(field["pad_len"].text()))));
  }
}

void lowerStringOperations(Step &step) {
  RowEdits edits(step, step.input());
  for (Xml field : step["fields"].all("field"))
    lowerField(step, edits, field);
  edits.finish("StringOperations001");
}

} // namespace

KTRC_STEP("StringOperations", lowerStringOperations, Stateless);

} // namespace ktrc::frontend
