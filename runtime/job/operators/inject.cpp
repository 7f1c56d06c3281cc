// The operators of metadata injection.
#include "runtime/base/files.h"
#include "runtime/base/secrets.h"
#include "runtime/io/output_file.h"
#include "runtime/job/callee.h"
#include "runtime/job/process_variables.h"
#include "runtime/job/row_reader.h"

#include <ranges>

namespace ktrc::rt {
namespace {

/// `inject`: collects metadata, and then runs the template with it as the `values` of the call. Its settings are those
/// of a Callee, and:
///
///   fields     {variable, is_password, is_late} for each argument of the metadata's inputs, which are Strings. A
///              password goes to the template in the variable. So does a late value, which then costs no compilation
///   passwords  the constant ones, by their variables
///   streams    whether the last input is rows for the template: the arguments of RowTable::append for `columns`
///   results    the shape of the output
class Inject : public SingleBlockOperator {
public:
  explicit Inject(const OperatorSetup &setup)
      : settings_(setup.settings), site_(setup.site), invocation_(site_.context().invocation),
        streamed_(std::make_shared<RowTable>(std::make_shared<RowShape>(settings_["columns"]))),
        parameters_(settings_["parameters"]) {
    for (const Layout *input : setup.inputs | std::views::take(setup.inputs.size() - settings_["streams"].flag()))
      metadata_.emplace_back(input->types.size(), Settings::list());
  }

  void consume(const Task &task, size_t input, const Batch &rows) override {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row) {
      if (input == metadata_.size())
        streamed_->append(rows[row]);
      else
        for (const Value *value = rows[row]; Settings &column : metadata_[input])
          column.push(value->isNull() ? Settings() : Settings(value->text())), ++value;
    }
  }

  void produce(const Task &task) override {
    const bool isFirstStage = !settings_["call"]["rest"].isMissing();
    const Settings settings = calleeSettings();
    Callee callee(settings, site_, invocation_.job);
    Result stream;
    stream.rows.emplace_back(streamed_);
    Result result = callee.run(isFirstStage ? *invocation_.previous : stream, nullptr, *invocation_.arguments);
    for (const auto &[name, counter] : LineCounts::counters)
      if (isFirstStage || (counter != &LineCounts::read && counter != &LineCounts::written))
        site_.count(counter, result.lines.*counter);
    if (!result.succeeded)
      throw Error(isFirstStage ? "the steps that waited for the metadata have failed" : "the template has failed");
    if (isFirstStage) {
      const std::lock_guard lock(invocation_.resultMutex);
      invocation_.result.rows.append_range(result.rows);
      invocation_.result.files.merge(result.files);
    } else if (!settings_["results"].isMissing()) {
      for (const RowSlice &rows : result.rows)
        emit(task, rows);
    }
  }

private:
  void emit(const Task &task, const RowSlice &rows) const {
    const RowShape wanted(settings_["results"]);
    for (const Settings &column : rows.table->shape().columns.items())
      if (rows.begin < rows.end && !wanted.find(column["name"].text()))
        throw Error("the template gives the field ", quote(column["name"].text()),
                    ", which this step does not declare");
    emitResultRows(task, rows, wanted.columns, false);
  }

  /// Gives the text that stands for the value in the template.
  std::string pass(const std::string &variable, const std::string &value) {
    parameters_.push({{"name", variable}, {"value", value}});
    return cat("${", variable, "}");
  }

  std::string passPassword(const std::string &variable, const std::string &text) {
    const bool isWithheld = text.starts_with("${KTRC_") && text.ends_with('}');
    return pass(variable, isWithheld ? resolveSecret({{"secret", text.substr(2, text.size() - 3)}}, site_.variables(),
                                                     "the injected password")
                                     : text);
  }

  Settings valuesOf(const Settings &field, const Settings &column) {
    const std::string &variable = field["variable"].text();
    if (field["is_password"].flag())
      return Settings().push(passPassword(variable, column.items().empty() ? "" : column.items().front().text()));
    if (!field["is_late"].flag())
      return column;
    Settings values = Settings::list();
    for (const Settings &value : column.items())
      values.push(trimmed(value.text()).empty() || mentionsVariable(value.text())
                      ? value
                      : Settings(pass(cat(variable, "_", values.items().size()), value.text())));
    return values;
  }

  Settings calleeSettings() {
    const std::shared_ptr<ProcessVariables> process = ProcessVariables::of(invocation_);
    {
      const std::lock_guard lock(process->mutex);
      for (const auto &[name, value] : process->values)
        pass(name, value);
    }
    for (const std::string &variable : settings_["passwords"].keys())
      passPassword(variable, settings_["passwords"][variable].text());
    Settings call = settings_["call"], values;
    for (const auto &[field, column] : std::views::zip(settings_["fields"].items(), metadata_ | std::views::join))
      values.push(valuesOf(field, column));
    if (!values.isMissing())
      call.set("pending", {}).set("values", std::move(values));
    return {{"call", call}, {"parameters", parameters_}};
  }

  const Settings &settings_;
  const Site &site_;
  Invocation &invocation_;
  /// For each input, the values of each argument.
  std::vector<std::vector<Settings>> metadata_;
  std::shared_ptr<RowTable> streamed_;
  Settings parameters_;
};

/// `write_injected`: writes the XML `text`, with the file's own name for `name_mark`, and with the value of each
/// variable in `secrets` for its references.
class WriteInjected : public FileWriter {
public:
  explicit WriteInjected(const OperatorSetup &setup) : FileWriter(setup), settings_(setup.settings) {}

private:
  void finishFiles() override {
    const std::string path = fileName().path(), name = baseName(path);
    std::string text = settings_["text"].text();
    replace(text, settings_["name_mark"].text(), name.ends_with(".ktr") ? name.substr(0, name.size() - 4) : name);
    for (const std::string &variable : settings_["secrets"].texts())
      replace(text, cat("${", variable, "}"),
              resolveSecret({{"secret", variable}}, site().variables(), "a password for the injected file"));
    open(path).write(text);
  }

  static void replace(std::string &xml, const std::string &mark, std::string_view value) {
    std::string escaped;
    for (char c : value)
      escaped += std::string_view("<>&\r").contains(c) ? cat("&#", int{c}, ";") : std::string(1, c);
    for (size_t at = 0; (at = xml.find(mark, at)) != xml.npos; at += escaped.size())
      xml.replace(at, mark.size(), escaped);
  }

  const Settings &settings_;
};

} // namespace
KTRC_OPERATOR(inject, Inject)
KTRC_OPERATOR(write_injected, WriteInjected)
} // namespace ktrc::rt
