// Transformation executor and Job executor.
#include "frontend/called_file.h"
#include "frontend/job/callees.h"
#include "frontend/job/result_rows.h"
#include "frontend/lowering.h"
#include "frontend/values/keys.h"
#include "frontend/values/numbers.h"
#include "runtime/job/callee.h"

#include <algorithm>

namespace ktrc::frontend {

static Settings parameters(const Step &step, const Rows &rows, bool isJob) {
  Settings list;
  for (Xml mapping : step["parameters"].all("variablemapping")) {
    const Xml field = mapping["field"];
    // A transformation's executor passes over a field that is not there.
    const bool hasField = !field.text().empty() && (isJob || rows.find(field.text()));
    if (!mapping["variable"].text().empty())
      list.push({{"name", mapping["variable"].text()},
                 {"value", mapping["input"].text()},
                 {"field", hasField ? rows[field].name : ""}});
  }
  return list;
}

/// A transformation's result rows come with their own fields, whatever the step declares. They are known only if the
/// transformation can be compiled now.
static std::optional<Settings> resultColumnsOfCallee(const Step &step, const Settings &settings) {
  Compilation &compilation = step.lowering().compilation;
  constexpr int deepest = 4;
  if (compilation.depth > deepest)
    return std::nullopt;
  const rt::Inputs inputs{.properties = step.variables().all()};
  const rt::Variables variables(inputs);
  rt::Inputs passed;
  rt::passParameters(settings, variables, nullptr, nullptr, passed);
  const std::unique_ptr<Compilation> part = compilation.beginPart(passed);
  part->resultColumns = settings["columns"];
  if (!part->lowerCall(Settings(settings["call"]).set("name", step.bind(settings["call"]["name"].text()))))
    return std::nullopt;
  compilation.endPart(*part);
  return resultColumnsOf(part->module);
}

static Rows outcomeOutput(const Step &step, Call &call) {
  struct Field {
    std::string_view tag;
    Type type;
    int length;
  };
  constexpr Field fields[] = {
      {"time", Type::Integer, 15},         {"result", Type::Boolean, -1},         {"errors", Type::Integer, 9},
      {"lines_read", Type::Integer, 9},    {"lines_written", Type::Integer, 9},   {"lines_input", Type::Integer, 9},
      {"lines_output", Type::Integer, 9},  {"lines_rejected", Type::Integer, 9},  {"lines_updated", Type::Integer, 9},
      {"lines_deleted", Type::Integer, 9}, {"files_retrieved", Type::Integer, 9}, {"exit_status", Type::Integer, 3},
      {"log_text", Type::String, -1}};
  Rows rows = call.output();
  for (const auto &[tag, type, length] : fields) {
    const ExprPtr value = call.result(std::string(tag), type);
    Format format = defaultFormat(step, type);
    format.length = length;
    format.precision = type == Type::Integer ? 0 : -1;
    if (const std::string &name = step[rt::cat("execution_", tag, "_field")].text(); !name.empty())
      rows.append({name, type, format, value});
  }
  return rows;
}

static void sendTo(Step &step, std::string_view tag, const Rows &rows) {
  const std::vector<std::string> targets = step.targets();
  if (std::ranges::any_of(targets, [&](const std::string &target) { return sameName(target, step[tag].text()); }))
    step.outputTo(step[tag].text(), step[tag], rows);
}

template <bool isJob>
static void lowerExecutor(Step &step) {
  const Rows rows = step.input();
  Settings settings{
      {"call", describeCall(step, isJob ? "job_name" : "trans_name", "directory_path", isJob ? ".kjb" : ".ktr")},
      {"is_job", isJob},
      {"parameters", parameters(step, rows, isJob)},
      {"prefers_field", !isJob},
      {"inherits", step["parameters"]["inherit_all_vars"].flag()},
      {"group_size", step["group_size"].text()},
      {"group_time", step["group_time"].text()},
      {"keeps_log",
       !step["execution_result_target_step"].text().empty() && !step["execution_log_text_field"].text().empty()},
      {"columns", shapeOf(rows.columns)}};
  if (!step["result_rows_target_step"].text().empty()) {
    const Settings actual = isJob ? Settings() : resultColumnsOfCallee(step, settings).value_or(Settings());
    settings.set("results", actual.isMissing() ? declaredShape(step, step.xml().all("result_rows_field")) : actual);
  }

  const std::string groupField = step.bind(step["group_field"].text());
  std::vector<ExprPtr> arguments = tableArguments(step, rows);
  arguments.insert(arguments.begin(),
                   groupField.empty()
                       ? ir::null(Type::Binary)
                       : groupingKey(step, {rows.columns[rows.require(groupField, step["group_field"])]}));
  Call call(step, "executor", settings);
  call.input(rows, std::move(arguments));
  const Rows results = outputOfShape(call, settings["results"]);
  Rows outcomes = outcomeOutput(step, call), files = call.output();
  files.append(
      {step["result_files_file_name_field"].textOr("FileName"), Type::String, {}, call.result("file", Type::String)});
  call.finish();

  if (const std::string &name = step["execution_log_channelid_field"].text(); !name.empty())
    step.add(outcomes, {name, Type::String, {.length = 50}}, ir::call("random_uuid", {}));
  sendTo(step, "executors_output_step", rows);
  sendTo(step, "result_rows_target_step", results);
  sendTo(step, "execution_result_target_step", outcomes);
  sendTo(step, "result_files_target_step", files);
}

KTRC_STEP("TransExecutor", lowerExecutor<false>);
KTRC_STEP("JobExecutor", lowerExecutor<true>);

} // namespace ktrc::frontend
