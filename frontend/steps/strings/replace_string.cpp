#include "frontend/steps/strings/text_steps.h"
#include "runtime/regex/regex.h"

namespace ktrc::frontend {

static bool isYes(Xml flag) { return flag.is("Y") || flag.is("yes") || flag.is("true"); }

static ExprPtr searchPattern(Xml field) {
  std::string pattern = field["replace_string"].text();
  unsigned flags = (isYes(field["case_sensitive"]) ? rt::RegexFlag() : rt::CaseInsensitive) |
                   (isYes(field["is_unicode"]) ? rt::UnicodeClasses : rt::RegexFlag());
  const bool isRegex = isYes(field["use_regex"]);
  if (isYes(field["whole_word"]))
    pattern = isRegex ? rt::cat("\\b", pattern, "\\b") : rt::cat("\\b\\Q", pattern, "\\E\\b");
  else if (!isRegex)
    flags |= rt::Literal;
  return ir::options(patternSettings(field["replace_string"], pattern, flags));
}

static ExprPtr replaced(Step &step, RowEdits &edits, Xml field, const ExprPtr &text) {
  const ExprPtr pattern = searchPattern(field);
  const auto replaceBy = [&](const ExprPtr &replacement) {
    const bool isPlain = replacement->isConstant() && !rt::Replacement::withGroups(replacement->text).isTemplate;
    return ir::call(isYes(field["use_regex"]) && !isPlain ? "regex_replace_groups" : "regex_replace",
                    {text, replacement, pattern});
  };
  const Xml source = field["replace_field_by_string"];
  const size_t index = source.text().empty() ? 0 : edits.input().require(source.text(), source);
  if (field["set_empty_string"].flag())
    return replaceBy(ir::string(""));
  if (source.text().empty())
    return replaceBy(step.expand(field["replace_by_string"].text()));
  return ir::with(valueAs(step, edits.output().columns[index], Type::String), [&](const ExprPtr &replacement) {
    const ExprPtr withoutReplacement = ir::ifElse(ir::call("regex_matches", {text, pattern}), replacement, text);
    return ir::ifElse(ir::isNull(replacement), withoutReplacement, replaceBy(replacement));
  });
}

static void lowerReplaceString(Step &step) {
  RowEdits edits(step, step.input());
  for (Xml field : step["fields"].all("field")) {
    const size_t index = requireString(edits.input(), field["in_stream_name"].text(), field["in_stream_name"]);
    // A field that an earlier line replaced in place is read as replaced.
    const Column source = edits.output().columns[index];
    const ExprPtr value = ir::with(valueAs(step, source, Type::String),
                                   [&](const ExprPtr &text) { return replaced(step, edits, field, text); });
    edits.put(index, field["out_stream_name"], ir::blame(value, source.name), {.encoding = source.format.encoding});
  }
  edits.finish("ReplaceString001");
}

KTRC_STEP("ReplaceString", lowerReplaceString, Stateless);

} // namespace ktrc::frontend
