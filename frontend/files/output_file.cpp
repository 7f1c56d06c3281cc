#include "frontend/files/output_file.h"

#include "frontend/job/result_files.h"
#include "frontend/lowering.h"
#include "frontend/values/dates.h"

#include <algorithm>

namespace ktrc::frontend {

/// Steps that, downstream of a writer, are there to wait for its file or to use it.
static bool needsEarlierFiles(const StepNode &node) {
  constexpr std::string_view types[] = {
      "BlockingStep",   "CsvInput",           "ExcelInput",           "ExecProcess",   "FileExists",
      "GetFileNames",   "GetFilesRowsCount",  "JobExecutor",          "LoadFileInput", "Mail",
      "ProcessFiles",   "PropertyInput",      "TextFileInput",        "ZipFile",       "TransExecutor",
      "XMLInputStream", "ChangeFileEncoding", "ParallelGzipCsvInput", "XSDValidator",  "YamlInput"};
  return std::ranges::contains(types, node.type);
}

/// Whether something waits for the step to end, or for a step that can only end after it.
static bool isAwaited(const Lowering &lowering, const std::string &name) {
  const Transformation &transformation = lowering.transformation;
  std::vector<bool> endsLater(transformation.steps.size());
  for (size_t index = 0; index < endsLater.size(); ++index) {
    const StepNode &node = transformation.steps[index];
    const bool isDownstream = std::ranges::any_of(node.sources, [&](size_t source) { return endsLater[source]; });
    if (isDownstream && needsEarlierFiles(node))
      return true;
    endsLater[index] = isDownstream || node.name == name;
  }
  for (const StepNode &node : transformation.steps)
    if (node.type == "BlockUntilStepsFinish")
      for (const Xml awaited : node.xml["steps"].all("step"))
        if (const std::optional<size_t> index = transformation.find(awaited["name"].text()); index && endsLater[*index])
          return true;
  return lowering.caller && isAwaited(lowering.caller->lowering, lowering.caller->step);
}

static std::string readStampMask(Xml file) {
  if (file["SpecifyFormat"].flag() && !file["date_time_format"].text().empty())
    return file["date_time_format"].text();
  return rt::cat(file["add_date"].flag() ? "_yyyyMMdd" : "", file["add_time"].flag() ? "_HHmmss" : "");
}

Settings readOutputFile(const Step &step, Xml file) {
  if (file["servlet_output"].flag())
    step.notSupported(file["servlet_output"], "output to a servlet");
  const Lowering &lowering = step.lowering();
  const int copy = step.origin()->copy;
  const Partitioning &partitioning = lowering.partitioning(*lowering.transformation.find(step.name()));
  // Without partitions, PDI prints the missing partition's id as Java does.
  const std::string suffix =
      rt::cat(file["split"].flag() ? rt::cat("_", copy) : "", !file["haspartno"].flag() ? ""
                                                              : partitioning            ? "_" + partitioning.ids()[copy]
                                                                                        : "_null");
  const std::string stamp = readStampMask(file);
  return {{"name", file["name"].text()},
          {"stamp", stamp.empty() ? Settings() : dateFormatSettings(step, Type::Date, {.mask = stamp})},
          {"suffix", suffix},
          {"extension", file["extention"].text()},
          {"append", file["append"].flag()},
          {"create_folder", file["create_parent_folder"].flag()},
          {"to_result", resultSetting(step)},
          {"early", isAwaited(step.lowering(), step.name())}};
}

Rows finishWriting(Step &step, Call &writer, Rows rows) {
  if (!isAwaited(step.lowering(), step.name())) {
    writer.finish();
    return rows;
  }
  Rows none{writer.blocks().output().stream, rows.columns, rows.unknownLayout};
  writer.finish();
  if (rows.unknownLayout)
    return none;
  for (Column &column : none.columns)
    column.stored = ir::null(column.stored->type);
  return step.merge({std::move(rows), std::move(none)});
}

} // namespace ktrc::frontend
