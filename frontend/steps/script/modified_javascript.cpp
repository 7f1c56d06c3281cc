// Modified JavaScript value, and User Defined Java Class.
#include "frontend/java/advice.h"
#include "frontend/script/compile_script.h"
#include "frontend/script/independence.h"
#include "frontend/script/locales.h"
#include "frontend/values/convert.h"
#include "frontend/values/locale.h"

#include <algorithm>

namespace ktrc::frontend {
namespace {

using survey::Names;
using survey::Script;

/// The step's tabs of script.
struct Scripts {
  explicit Scripts(const Step &step);

  bool use(std::initializer_list<std::string_view> names) const {
    return any([&](const Script &script) {
      return std::ranges::any_of(names, [&](std::string_view name) { return script.uses(name); });
    });
  }
  bool mention(std::string_view name) const {
    return any([&](const Script &script) { return script.mentions(name); });
  }
  template <class Test>
  bool any(Test test) const {
    return std::ranges::any_of(all, test);
  }

  Script transform, start, end;
  /// Those three, and the other tabs if they can be loaded.
  std::vector<Script> all;
  Settings tabs = Settings::list();
};

Scripts::Scripts(const Step &step) {
  const ScriptTabs elements(step);
  transform = Script(elements.transform), start = Script(elements.start), end = Script(elements.end);
  all = {transform, start, end};
  for (Xml tab : elements.others)
    if (const std::string &name = tab["jsScript_name"].text(); mention(name) || use({"LoadScriptFromTab"})) {
      all.emplace_back(tab["jsScript_script"]);
      tabs.push({{"name", name}, {"script", all.back().program()}});
    }
}

Settings describe(const Column &column) {
  return {{"name", column.name},
          {"type", rt::typeName(column.type)},
          {"size", column.format.length},
          {"precision", column.format.precision},
          {"mask", column.format.mask}};
}

Settings describe(const std::vector<Column> &columns) {
  Settings list = Settings::list();
  for (const Column &column : columns)
    list.push(describe(column));
  return list;
}

void checkScripts(const Scripts &scripts, const Rows &rows, bool compatible) {
  Names defined;
  for (const Column &column : rows.columns)
    defined.insert(column.name);
  for (const Script &script : scripts.all)
    script.addDefinitions(defined);
  const bool hasJavaObjects =
      compatible || scripts.use({"java", "Packages", "_step_", "rowMeta", "getInputRowMeta", "getOutputRowMeta"});
  for (const Script &script : scripts.all)
    script.check(defined, hasJavaObjects);
}

/// The columns that the scripts can see by name. PDI defines those whose names are in the main script's text.
Names visibleFields(const Scripts &scripts, const Rows &rows, const std::vector<std::string> &variables) {
  const bool computesNames = scripts.use({"eval", "this", "LoadScriptFile"});
  Names names;
  for (const Column &column : rows.columns)
    if (std::ranges::contains(variables, column.name) && !scripts.mention(column.name))
      names.insert(column.name);
    else if (scripts.transform.text().find(column.name) != std::string::npos &&
             (computesNames || scripts.use({column.name})))
      names.insert(column.name);
  return names;
}

/// Duktape finds a global by its name each time, but keeps a function's variables in registers. So a script that keeps
/// nothing becomes a function from the fields to a list of its results and its status. Empty if it cannot.
std::string asFunction(const Scripts &scripts, Names variables, const Settings &inputs, const Settings &outputs) {
  std::vector<std::string> parameters, results;
  for (const Settings &input : inputs.items())
    parameters.push_back(input["name"].text());
  variables.insert(parameters.begin(), parameters.end());
  for (const Settings &output : outputs.items())
    results.push_back(output["variable"].text());
  const auto isOwn = [&](const std::string &name) { return variables.contains(name) && scripts.transform.uses(name); };
  if (!scripts.start.tokens().empty() || !std::ranges::all_of(parameters, isOwn) ||
      !std::ranges::all_of(results, isOwn))
    return "";
  results.emplace_back("trans_Status");
  variables.insert(results.back());
  return rt::cat("(function (", rt::join(parameters, ", "), ") { var ",
                 rt::join({variables.begin(), variables.end()}, ", "), "; ", scripts.transform.program(), "\n;return [",
                 rt::join(results, ", "), "]; })");
}

void interpret(Step &step, Rows &rows, const Scripts &scripts, const std::string &whyNotCompiled) {
  const bool compatible = step["compatible"].flag(true);
  checkScripts(scripts, rows, compatible);

  Rows layout = rows;
  const std::vector<std::string> variables = declareFields(step, layout);
  const Names visible = visibleFields(scripts, rows, variables);
  // A file that is loaded when running may do anything.
  const bool loadsFile = scripts.use({"LoadScriptFile"});
  const bool putsRows = loadsFile || scripts.mention("putRow");
  const bool seesRow = putsRows || scripts.use({"createRowCopy"}) || (scripts.use({"row"}) && !visible.contains("row"));

  // Only the fields that the script can read go in, and only those that it can change come out.
  Settings inputs = Settings::list(), outputs = Settings::list();
  std::vector<ExprPtr> arguments;
  std::vector<size_t> results;
  Rows untouched = rows;
  untouched.columns.clear();
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const Column &column = layout.columns[i];
    const size_t slot = arguments.size();
    const bool goesIn = i < rows.columns.size() && (seesRow || visible.contains(column.name));
    if (goesIn) {
      inputs.push(describe(rows.columns[i]).set("global", visible.contains(column.name)));
      arguments.push_back(valueOf(step, rows.columns[i]));
    }
    // In compatibility mode a field's object has the last word, even over a variable that replaces the field.
    const bool objectWins =
        compatible && goesIn && visible.contains(column.name) && column.type == rows.columns[i].type;
    if (!variables[i].empty() && !objectWins) {
      outputs.push({{"name", column.name}, {"variable", variables[i]}});
    } else if (goesIn && (compatible || seesRow)) {
      outputs.push({{"name", column.name}, {"slot", slot}});
    } else {
      untouched.columns.push_back(column);
      continue;
    }
    results.push_back(i);
  }

  Names readAfter(variables.begin(), variables.end());
  readAfter.insert("trans_Status");
  const bool mayAbort = loadsFile || scripts.use({"ABORT_TRANSFORMATION"}) ||
                        scripts.any([](const Script &script) { return script.contains({"trans_Status", "=", "-"}); });
  const std::optional<Names> ownVariables =
      mayAbort || !scripts.end.tokens().empty()
          ? std::nullopt
          : script::variablesOfOneRow(scripts.start.text(), scripts.transform.text(), visible, readAfter);
  const std::string function =
      ownVariables && !compatible && !seesRow ? asFunction(scripts, *ownVariables, inputs, outputs) : "";
  const bool seesLayout = seesRow || scripts.use({"rowMeta", "eval"}) || scripts.mention("getInputRowMeta") ||
                          scripts.mention("getOutputRowMeta");
  const bool readsLastMatch =
      loadsFile || scripts.any([](const Script &script) { return script.contains({"RegExp", "."}); });
  Call call(step, "interpret_script",
            {{"not_compiled", whyNotCompiled},
             {"transform", function.empty() ? scripts.transform.program() : function},
             {"is_function", !function.empty()},
             {"start", scripts.start.program()},
             {"end", scripts.end.program()},
             {"tabs", scripts.tabs},
             {"inputs", inputs},
             {"outputs", outputs},
             {"compatible", compatible},
             {"uses_row", compatible || seesRow},
             {"puts_rows", putsRows},
             {"may_abort", mayAbort},
             {"independent", ownVariables.has_value()},
             {"reads_last_match", readsLastMatch},
             {"step", step.name()},
             {"copy", step.origin()->copy},
             {"input_layout", seesLayout ? describe(rows.columns) : Settings()},
             {"output_layout", seesLayout ? describe(layout.columns) : Settings()},
             {"locale", Locale::ofRun(step).name()},
             {"locales", localesOf(step, scripts.all)}});
  call.input(rows, std::move(arguments)).output();
  for (const size_t i : results)
    setValue(layout.columns[i], call.result(layout.columns[i].name, layout.columns[i].type));
  untouched = call.carry(0, std::move(untouched));
  layout.stream = untouched.stream;
  layout.position = untouched.position;
  for (size_t i = 0, next = 0; i < layout.columns.size(); ++i)
    if (!std::ranges::binary_search(results, i))
      layout.columns[i] = untouched.columns[next++];

  if (step.hasErrorHop()) {
    call.output();
    const ExprPtr message = call.result("message", Type::String);
    Rows failed = call.carry(0, rows);
    call.finish();
    step.reject(std::move(failed), {message, ir::null(Type::String), ir::string("SCR-001")});
  } else {
    call.finish();
  }
  rows = std::move(layout);
}

void lowerModifiedJavaScript(Step &step) {
  Rows rows = step.input();
  const bool mayCompile = !step.bindVariable("KTRC_COMPILE_SCRIPTS") || step.bindSwitch("KTRC_COMPILE_SCRIPTS");
  const Scripts scripts(step);
  scripts.transform.warnOfDifferences(step, rows, scripts.start);
  if (!mayCompile) {
    interpret(step, rows, scripts, "KTRC_COMPILE_SCRIPTS is off");
  } else if (const std::optional<script::Declined> declined = compileScript(step, rows)) {
    const auto &[construct, line] = *declined;
    interpret(step, rows, scripts, line ? rt::cat(construct, ", in line ", line) : construct);
    scripts.transform.report(step, ir::Diagnostic::Remark, scripts.start.tokens().empty() ? line : 0,
                             rt::cat("the script is interpreted, not compiled, because of ", construct));
  }
  step.output(rows);
}

void refuseJavaClass(Step &step) {
  step["definitions"]["definition"]["class_source"].fail(
      rt::cat("User Defined Java Class is not supported", java::pluginAdvice), rt::StepUnavailable);
}

} // namespace

KTRC_STEP("ScriptValueMod", lowerModifiedJavaScript);
KTRC_STEP("UserDefinedJavaClass", refuseJavaClass, RunsWithoutRows);

} // namespace ktrc::frontend
