// Fixed file input.
#include "frontend/files/encoding.h"
#include "frontend/job/result_files.h"
#include "frontend/steps/input/text_fields.h"

namespace ktrc::frontend {

static void lowerFixedInput(Step &step) {
  constexpr int64_t widestRecord = 256 << 20;
  const std::vector<Xml> fields = step["fields"].all("field");
  Settings widths = Settings::list();
  int64_t total = 0;
  for (Xml field : fields) {
    const int64_t width = field["width"].integer(-1);
    if (width < 0 || width > widestRecord - total)
      field["width"].fail("a field needs a width, and all of them together may have at most 256 MiB");
    widths.push(width);
    total += width;
  }
  if (total == 0)
    step["fields"].fail("no field has a width");
  if (step["filename"].text().empty())
    step["filename"].fail("no file is named");

  Call source(step, "fixed_input",
              {{"file", step["filename"].text()},
               {"encoding", readEncoding(step, step["encoding"])},
               {"widths", std::move(widths)},
               {"header", step["header"].flag()},
               {"line_ends", step["line_feed"].flag()},
               {"to_result", resultSetting(step)},
               {"idle", leavesReadingToFirstCopy(step)}});
  Rows rows = source.output();
  Assignments work;
  for (Xml field : fields) {
    Column column = readTextField(step, field);
    column.format.encoding = step.bind(step["encoding"].text());
    readCell(step, column, source.cell(column.name), step["lazy_conversion"].flag(), work);
    rows.append(std::move(column));
  }
  source.finish();
  step.apply(rows, std::move(work));
  step.output(rows);
}

KTRC_STEP("FixedInput", lowerFixedInput, RunsWithoutRows);

} // namespace ktrc::frontend
