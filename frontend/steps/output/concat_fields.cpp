#include "frontend/steps/output/text_line.h"

namespace ktrc::frontend {

/// The header, the footer and the ending line each come as a row of their own, whose other fields are null.
static Settings readExtraLines(const Step &step, const TextLine &line) {
  Settings lines{{"ending", step["endedLine"].text()}};
  if (step["header"].flag() && !step["file"]["append"].flag())
    lines.set("header", line.header());
  if (step["footer"].flag())
    lines.set("footer", line.header()).set("footer_every", step["file"]["splitevery"].integer(0));
  return lines;
}

static void lowerConcatFields(Step &step) {
  const Xml target = step["ConcatFields"], name = target["targetFieldName"];
  if (name.text().empty())
    name.fail("the target field has no name");
  Rows rows = step.input();
  const TextLine line(step, rows, TextLine::Field);
  ExprPtr joined = step.compute(rows, name.text(), ir::concat(line.pieces()));

  if (Settings lines = readExtraLines(step, line); !lines.items().empty()) {
    Call call(step, "add_lines", std::move(lines));
    call.input(rows, {joined}).output();
    joined = call.result(name.text(), Type::String);
    rows = call.carry(0, rows);
    call.finish();
  }

  if (target["removeSelectedFields"].flag()) {
    const std::vector<Xml> fields = step["fields"].all("field");
    if (fields.empty())
      rows.columns.clear();
    for (const Xml field : fields)
      std::erase_if(rows.columns, [&](const Column &column) { return sameName(column.name, field["name"].text()); });
  }
  const Format format{.length = static_cast<int>(target["targetFieldLength"].integer(0)),
                      .precision = 0,
                      .encoding = step["encoding"].text()};
  step.add(rows, {name.text(), Type::String, format}, joined);
  step.output(rows);
}

KTRC_STEP("ConcatFields", lowerConcatFields);

} // namespace ktrc::frontend
