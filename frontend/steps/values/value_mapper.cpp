// Value mapper: looks the text of a field up in a table.
#include "frontend/values/convert.h"
#include "runtime/text/unicode.h"

#include <utility>

namespace ktrc::frontend {

/// Null where nothing applies, and "" where the value is to become null.
static ExprPtr mapped(const Step &step, const Column &source, const std::vector<Xml> &entries) {
  std::vector<std::string> from, to;
  ExprPtr ifEmpty;
  for (Xml entry : entries) {
    if (!entry["source_value"].text().empty()) {
      from.push_back(entry["source_value"].text());
      to.push_back(entry["target_value"].text());
    } else if (std::exchange(ifEmpty, textOrNull(entry["target_value"].text()))) {
      entry.fail("more than one source value is empty");
    }
  }
  return ir::with(ir::call("null_if_empty", {compatibleText(step, source)}), [&](const ExprPtr &text) {
    const ExprPtr found = ir::call("map_text", {text, ir::options({{"from", from}, {"to", to}})});
    return ir::ifElse(ir::isNull(text), ifEmpty ? ifEmpty : ir::null(Type::String),
                      ir::coalesce(found, textOrNull(step["non_match_default"].text())));
  });
}

static int longestTarget(const Step &step, const std::vector<Xml> &entries) {
  size_t longest = rt::utf16Length(step["non_match_default"].text());
  for (Xml entry : entries)
    longest = std::max(longest, rt::utf16Length(entry["target_value"].text()));
  return longest > 0 ? static_cast<int>(longest) : -1;
}

static void lowerValueMapper(Step &step) {
  Rows rows = step.input();
  const std::vector<Xml> entries = step["fields"].all("field");
  const size_t index = rows.require(step["field_to_use"].text(), step["field_to_use"]);
  const Column source = rows.columns[index];
  const ExprPtr target = mapped(step, source, entries);

  if (const std::string &name = step["target_field"].text(); !name.empty()) {
    step.add(rows, {name, Type::String, {.length = longestTarget(step, entries)}}, ir::call("null_if_empty", {target}));
  } else {
    // Only a Timestamp is read with the field's own format.
    const Format format = source.type == Type::Timestamp ? source.format : Format();
    const ExprPtr value = ir::with(target, [&](const ExprPtr &text) {
      const ExprPtr converted = convert(step, ir::call("null_if_empty", {text}), format, source.type);
      return ir::ifElse(ir::isNull(text), valueOf(step, source), converted);
    });
    setValue(rows.columns[index], step.compute(rows, source.name, ir::blame(value, source.name)));
  }
  step.output(rows);
}

KTRC_STEP("ValueMapper", lowerValueMapper, Stateless);

} // namespace ktrc::frontend
