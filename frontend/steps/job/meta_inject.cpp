// ETL metadata injection, which calls its template as frontend/inject/template.h describes; and Injector.
#include "frontend/called_file.h"
#include "frontend/db/secrets.h"
#include "frontend/inject/constant_rows.h"
#include "frontend/inject/stages.h"
#include "frontend/inject/template.h"
#include "frontend/job/callees.h"
#include "frontend/job/result_rows.h"
#include "frontend/values/convert.h"
#include "runtime/base/files.h"
#include "runtime/job/callee.h"

#include <algorithm>
#include <ranges>

namespace ktrc::frontend {
namespace {

using rt::cat;
using rt::quote;

class MetaInject {
public:
  explicit MetaInject(Step &step)
      : step_(step), lowering_(step.lowering()), compilation_(lowering_.compilation),
        index_(*lowering_.transformation.find(step.name())), runs_(!step["no_execution"].flag()),
        writes_(!step["target_file"].text().empty()),
        givesRows_(givesRows(lowering_.transformation.steps[index_],
                             lowering_.caller ? std::vector<std::string>() : compilation_.taps)) {}

  void lower() {
    if (!runs_ && !writes_)
      return;
    const Settings rest = compilation_.module.link["rest"], firstStage = compilation_.module.link["call"];
    const auto isOwn = [&](const Settings &stage) { return !lowering_.caller && stage["step"].text() == step_.name(); };
    passParameters();
    if (streamedStep(lowering_.transformation, lowering_.transformation.steps[index_]))
      stream_ = step_.inputFrom(step_["stream_source_step"]);
    call_ = describeCall(step_, "trans_name", "directory_path", ".ktr");
    if (isOwn(firstStage["rest"])) {
      call_.set("inject", describe(firstStage["inject"]["mappings"]));
      call_.set("pending", firstStage["pending"]).set("values", firstStage["values"]);
    } else {
      call_.set("inject", describe(takeMetadata()));
      // Under `ktrc run`, values that stay out of the program may change without compiling it again.
      findValues(compilation_.callees != Compilation::Check || ((givesRows_ || stream_) && !isOwn(rest)));
    }
    if (isOwn(rest))
      return callSecondStage(rest);
    if (!mayInline() || !inlineTemplate(step_, call_, stream_))
      return callTemplate();
    if (writes_) {
      stream_.reset();
      call_.set("inject", Settings(call_["inject"]).set("runs", false).set("feeds", ""));
      emit(operatorSettings());
    }
  }

private:
  struct Source {
    std::string name;
    Rows rows;
    std::vector<Xml> mappings;
    std::vector<ExprPtr> texts;
  };

  static bool isPassword(Xml mapping) { return mapping["target_attribute_key"].text().ends_with("PASSWORD"); }
  static std::string reference(std::string_view variable) { return cat("${", variable, "}"); }

  /// The template's parameters take those of the caller, but not its other variables.
  void passParameters() {
    for (Xml parameter : lowering_.transformation.info()["parameters"].all("parameter"))
      parameters_.push({{"name", parameter["name"].text()}});
    if (writes_)
      parameters_.push({{"name", injectedFileVariable}, {"value", step_["target_file"].text()}});
  }

  Settings describe(const Settings &mappings) const {
    return {{"step", step_.name()},
            {"file", lowering_.transformation.path},
            {"line", step_.origin()->line},
            {"mappings", mappings},
            {"feeds", stream_ ? step_["stream_target_step"].text() : ""},
            {"reads", step_["source_step"].text()},
            {"drops_rows", !givesRows_},
            {"writes", writes_},
            {"runs", runs_}};
  }

  static Settings describe(Xml mapping) {
    return {{"step", mapping["target_step_name"].text()},
            {"key", mapping["target_attribute_key"].text()},
            {"line", mapping["target_attribute_key"].position().line}};
  }

  /// A reference to the variable through which the password reaches the run.
  std::string withheld(const std::string &password) const {
    const std::string variable = secretSetting(compilation_, "PASSWORD_" + step_.name(), password)["secret"].text();
    return variable.empty() ? "" : reference(variable);
  }

  /// A Data grid's cells are compiled in, which a password must not be.
  void withholdCells(const Source &source, const std::string &field) const {
    const StepNode &grid = lowering_.transformation.steps[*lowering_.transformation.find(source.name)];
    for (ir::Op &op : lowering_.ops) {
      if (op.name != "table" || op.origin->step != grid.name || grid.targets.size() != 1)
        continue;
      Settings lines = Settings::list();
      for (const Settings &line : op.settings["rows"].items()) {
        Settings cells = Settings::list();
        for (const auto &[cell, result] : std::views::zip(line.items(), op.outputs.front().results))
          cells.push(sameName(result.field->name, field) && !cell.isMissing() ? Settings(withheld(cell.text())) : cell);
        lines.push(std::move(cells));
      }
      op.settings.set("rows", std::move(lines));
    }
  }

  /// Gives the mappings. PDI passes over one whose step or field is not there.
  Settings takeMetadata() {
    for (const std::string &name : step_.sources())
      sources_.push_back({name, step_.inputFrom(name, step_.xml())});
    Settings mappings;
    for (Xml mapping : step_["mappings"].all("mapping")) {
      const Xml from = mapping["source_step"], field = mapping["source_field"];
      const auto source =
          std::ranges::find_if(sources_, [&](const Source &it) { return sameName(it.name, from.text()); });
      if (from.text().empty() && isPassword(mapping) && !field.text().empty()) {
        const std::string variable = cat(injectedPrefix, "PASSWORD_", mappings.items().size());
        passwords_.set(variable, withheld(field.text()));
        mappings.push(describe(mapping).set("constant", reference(variable)));
      } else if (from.text().empty()) {
        mappings.push(describe(mapping).set("constant", field.text()));
      } else if (source == sources_.end()) {
        step_.warn(from, cat("no metadata comes from step ", quote(from.text()), ", so nothing is injected from it"));
      } else if (source->rows.find(field.text())) {
        source->mappings.push_back(mapping);
      } else if (!source->rows.unknownLayout) {
        step_.warn(field, cat("step ", quote(from.text()), " has no field ", quote(field.text()),
                              ", so nothing is injected from it", ir::suggestion(field.text(), source->rows.names())));
      }
    }
    size_t count = 0;
    for (Source &source : sources_)
      for (Xml mapping : source.mappings) {
        const Column &column = source.rows[mapping["source_field"]];
        if (isPassword(mapping))
          withholdCells(source, column.name);
        source.texts.push_back(compatibleText(step_, column));
        mappings.push(describe(mapping)
                          .set("values", count++)
                          .set("is_number", column.type == Type::Integer || column.type == Type::Number));
      }
    return mappings;
  }

  /// It is an rt::MissingInput if only a run can tell.
  void addValues(const Source &source, Settings &values) {
    std::vector<ExprPtr> texts = source.texts;
    for (const auto &[mapping, text] : std::views::zip(source.mappings, texts))
      text = isPassword(mapping) ? ir::null(Type::String) : text;
    const std::optional<std::vector<Settings>> columns = constantTexts(lowering_, source.rows, texts);
    if (!columns)
      throw rt::MissingInput("the metadata from step ", quote(source.name),
                             " is known only when it runs; use ktrc run, or give the metadata in a Data grid, in "
                             "constants or in variables");
    for (const auto &[mapping, column] : std::views::zip(source.mappings, *columns))
      values.push(isPassword(mapping) ? Settings().push(reference(variableOf(values.items().size()))) : column);
  }

  std::string variableOf(size_t column) const {
    return cat(injectedPrefix, compilation_.module.link["rest"].isMissing() ? "" : "EARLY_", column);
  }

  void findValues(bool isWanted) {
    const size_t boundBefore = compilation_.boundNames.size();
    // A survey goes on with made-up rows after a step that has failed.
    isWanted = isWanted && std::ranges::none_of(lowering_.transformation.steps[index_].sources,
                                                [&](size_t source) { return lowering_.failed(source); });
    try {
      Settings values;
      for (const Source &source : sources_)
        if (!source.mappings.empty())
          isWanted ? addValues(source, values) : throw rt::MissingInput("the metadata is known only when it runs");
      call_.set("values", std::move(values));
    } catch (const rt::MissingInput &missing) {
      compilation_.boundNames.resize(boundBefore);
      call_.set("pending", missing.what());
    }
  }

  bool isPending() const { return !call_["pending"].isMissing(); }

  Settings operatorSettings() const {
    Settings fields;
    for (const Source &source : sources_)
      for (Xml mapping : source.mappings)
        fields.push({{"variable", variableOf(fields.items().size())},
                     {"is_password", isPassword(mapping)},
                     {"is_late", mapping["target_attribute_key"].is("FILENAME") && isPending() && !writes_}});
    return {{"call", call_},
            {"parameters", parameters_},
            {"passwords", passwords_},
            {"fields", fields},
            {"streams", stream_.has_value()},
            {"columns", stream_ ? shapeOf(stream_->columns) : Settings()}};
  }

  /// Not if the template needs something from the run so far, or another step may need it to have ended. An observer
  /// sees the template as a called file.
  bool mayInline() const {
    const Transformation &transformation = lowering_.transformation;
    const auto needsOrder = [](const StepNode &node) {
      return node.type == "SetVariable" || node.type == "BlockUntilStepsFinish";
    };
    const auto mayHaveEffects = [&](const Source &source) {
      return source.mappings.empty() && transformation.steps[*transformation.find(source.name)].type != "DataGrid";
    };
    return (givesRows_ || (stream_ && transformation.steps[index_].targets.empty())) && !isPending() &&
           !compilation_.observer && std::ranges::none_of(step_["mappings"].all("mapping"), isPassword) &&
           std::ranges::none_of(transformation.steps, needsOrder) && std::ranges::none_of(sources_, mayHaveEffects);
  }

  Rows emit(const Settings &settings) {
    Call call(step_, "inject", settings);
    // The template waits even for the steps that give it nothing.
    for (const Source &source : sources_)
      call.input(source.rows, source.texts).blocks();
    if (stream_)
      call.input(*stream_, tableArguments(step_, *stream_)).blocks();
    Rows rows = outputOfShape(call, settings["results"]);
    call.finish();
    return rows;
  }

  /// The rows come with the fields that the template gives them, whatever the step declares.
  void callTemplate() {
    Settings settings = operatorSettings();
    if (givesRows_) {
      const Settings declared =
          declaredShape(step_, step_["source_output_fields"].all("source_output_field"), "source_output_field_");
      const bool canWait = compilation_.callees != Compilation::Check && !lowering_.caller &&
                           metadataSteps(lowering_.transformation, index_);
      if (isPending() && declared.isMissing() && !canWait)
        step_.notSupported(step_["source_step"],
                           "reading undeclared fields from a template, where its metadata comes from a run that other "
                           "steps share,");
      settings.set("results", isPending() && !declared.isMissing() ? declared : columnsOfTemplate(settings, declared));
    }
    if (compilation_.observer && compilation_.depth < 2)
      surveyTemplate(settings);
    step_.output(emit(settings));
  }

  std::unique_ptr<Compilation> compileTemplate(const Settings &settings) const {
    constexpr int deepest = 8;
    if (compilation_.depth > deepest)
      throw rt::Error("templates inject into one another more than ", deepest, " deep");
    const rt::Inputs inputs{.properties = step_.variables().all()};
    const rt::Variables variables(inputs);
    rt::Inputs passed;
    rt::passParameters(settings, variables, nullptr, nullptr, passed);
    std::unique_ptr<Compilation> part = compilation_.beginPart({passed.parameters, passed.allProperties()});
    part->resultColumns = settings["columns"];
    const std::string name = step_.variables().expandFully(call_["name"].text(), "the file name");
    part->lowerCall(Settings(call_).set("name", name));
    compilation_.endPart(*part);
    return part;
  }

  /// Called files are followed only from a transformation that compiles, but `ktrc check` must see what is not
  /// supported.
  void surveyTemplate(const Settings &settings) const {
    for (ir::Diagnostic &diagnostic : compileTemplate(settings)->diagnostics)
      if (diagnostic.code == rt::StepUnavailable)
        compilation_.report(std::move(diagnostic));
  }

  /// A template that needs what the run has yet to make, such as a table, gives the declared columns if there are any.
  Settings columnsOfTemplate(const Settings &settings, const Settings &declared) const {
    const std::unique_ptr<Compilation> part = compileTemplate(settings);
    if (!part->failed()) {
      // The names are asked for through the template's own scope, whose folder is not this one's.
      for (const Settings &binding : part->module.bound.items())
        if (!binding["name"].text().starts_with("Internal."))
          step_.bindVariable(binding["name"].text());
      return resultColumnsOf(part->module).value_or(Settings());
    }
    compilation_.isReusable = false;
    if (!declared.isMissing())
      return declared;
    compilation_.missingInputs.append_range(part->missingInputs);
    for (ir::Diagnostic &diagnostic : part->diagnostics)
      diagnostic.position.file.empty() ? lowering_.report(index_, diagnostic) : compilation_.report(diagnostic);
    throw AlreadyReported();
  }

  void callSecondStage(const Settings &rest) {
    const std::string path = rt::absolutePath(lowering_.transformation.path);
    Settings settings = operatorSettings();
    emit(settings.set("call", {{"name", path},
                               {"extension", ".ktr"},
                               {"rest", rest},
                               {"inject", call_["inject"]},
                               {"pending", call_["pending"]}}));
    // The second stage writes these, but the command line is checked against the first.
    for (const std::string &tapped : rest["taps"].texts()) {
      Call(step_, "tap").input(step_.repeat(0)).finish();
      ir::Origin origin = *step_.origin();
      origin.step = tapped;
      lowering_.ops.back().origin = std::make_shared<ir::Origin>(std::move(origin));
    }
  }

  Step &step_;
  Lowering &lowering_;
  Compilation &compilation_;
  const size_t index_;
  const bool runs_, writes_, givesRows_;
  std::vector<Source> sources_;
  std::optional<Rows> stream_;
  Settings call_, parameters_, passwords_;
};

void lowerMetaInject(Step &step) { MetaInject(step).lower(); }

/// It marks where rows are streamed into a template, and gives them as they come, whatever it declares.
void lowerInjector(Step &step) { step.output(step.input()); }

} // namespace

KTRC_STEP("MetaInject", lowerMetaInject, RunsWithoutRows);
KTRC_STEP("Injector", lowerInjector, Stateless);

} // namespace ktrc::frontend
