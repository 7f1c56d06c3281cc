#include "frontend/steps/strings/text_steps.h"

#include <algorithm>

namespace ktrc::frontend {

static ExprPtr partWithId(const ExprPtr &parts, Xml field) {
  if (field["id"].text().empty())
    field["id"].fail("the first field has an ID, so every field needs one");
  return ir::call("part_with_prefix", {parts, ir::string(field["id"].text()), ir::boolean(field["idrem"].flag())});
}

static void lowerFieldSplitter(Step &step) {
  RowEdits edits(step, step.input());
  const size_t index = requireString(edits.input(), step["splitfield"].text(), step["splitfield"]);
  const std::vector<Xml> fields = step["fields"].all("field");
  if (fields.empty())
    step["fields"].fail("there are no fields to split into");

  const std::string removes = step.bindVariable("KETTLE_SPLIT_FIELDS_REMOVE_ENCLOSURE").value_or("");
  const ExprPtr text = valueAs(step, edits.input().columns[index], Type::String);
  const ExprPtr delimiter = step.expand(step["delimiter"].text());
  const ExprPtr parts = edits.define(
      "parts", step["enclosure"].text().empty()
                   ? ir::call("split_parts", {text, delimiter})
                   : ir::call("split_enclosed_parts", {text, delimiter, step.expand(step["enclosure"].text()),
                                                       ir::boolean(rt::equalsIgnoringAsciiCase(removes, "true"))}));

  std::vector<Column> &columns = edits.output().columns;
  columns.erase(columns.begin() + index);
  const bool byId = !fields.front()["id"].text().empty();
  for (size_t i = 0; i < fields.size(); ++i) {
    const PartField field(step, fields[i]);
    const ExprPtr part = byId ? partWithId(parts, fields[i]) : ir::call("part_at", {parts, ir::integer(i)});
    edits.append(field.column, field.read(step, emptyIsNull(step) ? ir::call("null_if_empty", {part}) : part));
  }
  std::rotate(columns.begin() + index, columns.end() - fields.size(), columns.end());
  edits.finish("FieldSplitter001");
}

KTRC_STEP("FieldSplitter", lowerFieldSplitter, Stateless);

} // namespace ktrc::frontend
