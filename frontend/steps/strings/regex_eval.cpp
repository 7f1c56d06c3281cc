#include "frontend/steps/strings/text_steps.h"
#include "runtime/regex/regex.h"

namespace ktrc::frontend {

static ExprPtr readPattern(const Step &step) {
  constexpr std::pair<std::string_view, rt::RegexFlag> options[] = {{"canoneq", rt::CanonicalEquivalence},
                                                                    {"caseinsensitive", rt::CaseInsensitive},
                                                                    {"comment", rt::Comments},
                                                                    {"dotall", rt::DotAll},
                                                                    {"multiline", rt::Multiline},
                                                                    {"unicode", rt::UnicodeCase},
                                                                    {"unix", rt::UnixLines}};
  unsigned flags = 0;
  for (const auto &[tag, flag] : options)
    flags |= step[tag].flag() ? flag : rt::RegexFlag();
  return ir::options(patternSettings(step["script"], step["script"].text(), flags, step["usevar"].flag()));
}

static std::optional<size_t> replacedColumn(const Step &step, RowEdits &edits, std::string_view name) {
  return step["replacefields"].flag() ? edits.output().indexOf(name) : std::nullopt;
}

/// A row whose text is null keeps what it had. In any other, what it had stands in for a group that took no part.
static void putGroup(Step &step, RowEdits &edits, PartField field, const ExprPtr &text, const ExprPtr &group) {
  const Type type = field.column.type;
  const std::optional<size_t> index = replacedColumn(step, edits, field.column.name);
  if (!index)
    return edits.append(field.column, ir::ifElse(ir::isNull(text), ir::null(type), field.read(step, group)));

  Column &old = edits.output().columns[*index];
  Format &format = field.column.format;
  format.lenientDate = old.format.lenientDate;
  format.lenientNumber = old.format.lenientNumber;
  format.locale = old.format.locale;
  format.timeZone = old.format.timeZone;
  format.encoding = old.format.encoding;
  const ExprPtr oldText = convert(step, valueOf(step, old), old.type == type ? format : old.format, Type::String);
  const ExprPtr kept = old.type == type ? valueOf(step, old) : convert(step, oldText, format, type);
  old.format = format;
  edits.replace(*index, ir::ifElse(ir::isNull(text), kept, field.read(step, ir::coalesce(group, oldText))));
}

static void lowerRegexEval(Step &step) {
  RowEdits edits(step, step.input());
  const bool captures = step["allowcapturegroups"].flag();
  const std::string resultName = step.bind(step["resultfieldname"].text());
  if (resultName.empty() && !captures)
    step["resultfieldname"].fail("the result field has no name");

  const Column &subject = edits.input()[step["matcher"]];
  const ExprPtr text = edits.define(subject.name, ir::ifElse(isNullValue(step, subject), ir::null(Type::String),
                                                             valueAs(step, subject, Type::String)));
  const std::vector<Xml> fields = captures ? step["fields"].all("field") : std::vector<Xml>();
  const ExprPtr pattern = readPattern(step);
  const ExprPtr groups =
      captures ? edits.define("groups", ir::call("regex_groups", {text, ir::integer(fields.size()), pattern}))
               : nullptr;

  if (!resultName.empty()) {
    const ExprPtr matches = captures ? ir::logicalNot(ir::isNull(groups))
                                     : ir::coalesce(ir::call("regex_matches", {text, pattern}), ir::boolean(false));
    if (const std::optional<size_t> index = replacedColumn(step, edits, resultName))
      edits.replace(*index, matches);
    else
      edits.append({resultName, Type::Boolean}, matches);
  }
  for (size_t i = 0; i < fields.size(); ++i)
    if (!fields[i]["name"].text().empty())
      putGroup(step, edits, PartField(step, fields[i]), text, ir::call("part_at", {groups, ir::integer(i)}));
  edits.finish("REGEX001");
}

KTRC_STEP("RegexEval", lowerRegexEval, Stateless);

} // namespace ktrc::frontend
