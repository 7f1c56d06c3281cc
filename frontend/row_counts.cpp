#include "frontend/row_counts.h"

#include "frontend/lowering.h"

#include <algorithm>

namespace ktrc::frontend {

/// The steps in which each row sent on was input, or has been output, as PDI has it.
/// What only an operator can know, such as header lines and updates, it counts itself through its rt::Site.
static constexpr std::string_view
    inputs[] = {"CsvInput",      "TextFileInput", "FixedInput", "ParallelGzipCsvInput", "ExcelInput",
                "JsonInput",     "getXMLData",    "XMLInput",   "XMLInputStream",       "PropertyInput",
                "LoadFileInput", "XBaseInput",    "CubeInput",  "TableInput",           "GetFilesRowsCount"},
    outputs[] = {"TextFileOutput", "TextFileOutputLegacy", "ExcelOutput",    "TypeExitExcelWriterStep",
                 "XMLOutput",      "JsonOutput",           "PropertyOutput", "SQLFileOutput",
                 "CubeOutput",     "TableOutput",          "PGBulkLoader",   "MySQLBulkLoader",
                 "YamlInput"};

void countRows(Step &step, const Rows &rows, std::string_view counter, size_t times) {
  if (!step.lowering().compilation.countsRows || step.lowering().transformation.isJob())
    return;
  const auto isAmong = [&](const auto &types) {
    return std::ranges::any_of(types, [&](std::string_view type) { return step["type"].is(type); });
  };
  Settings weights{{counter, times}};
  // An Update that skips its lookup counts one all the same.
  const bool looksUp = step["type"].is("DimensionLookup") || (step["type"].is("Update") && step["skip_lookup"].flag());
  if (counter == "read" ? looksUp : isAmong(inputs))
    weights.set("input", 1);
  if (counter == "written" && isAmong(outputs))
    weights.set("output", 1);
  Call(step, "count", weights).input(rows).finish();
}

} // namespace ktrc::frontend
