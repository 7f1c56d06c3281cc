// `evaluate_script`: the JavaScript entry, which succeeds if its `script` ends with a true value. The script works on a
// copy of the result and of the jobs' variables, in library/job.js.inc, and its changes are carried out afterwards.
// Other settings: `locale`, `locales` and `reads_rows`.
#include "runtime/base/files.h"
#include "runtime/engine/log.h"
#include "runtime/job/item_entry.h"
#include "runtime/job/job.h"
#include "runtime/script/engine.h"
#include "runtime/time/civil.h"
#include "runtime/value/big_number.h"

namespace ktrc::rt {
namespace {

class EvaluateScript : public Entry {
public:
  using Entry::Entry;

  void run() override {
    engine_.host.site = &site;
    engine_.host.locales = &settings["locales"];
    engine_.host.zone = TimeZone::ofRun(site.variables());
    if (settings["reads_rows"].flag())
      forEachRow(previous(), [&](const RowSlice &row) { rows_.push_back(row); });
    const std::string state = describeState().json();
    duk_context *const context = engine_.context();
    if (const std::optional<std::string> failure = engine_.attempt([&] {
          engine_.pushText(state);
          duk_json_decode(context, -1);
          pushRows();
          engine_.callHook("enterJob", 2);
        }))
      throw Error(*failure);

    bool isTrue = false;
    const std::optional<std::string> failure = engine_.attempt([&] {
      duk_push_heapptr(context, engine_.compile(settings["script"].text(), "script"));
      duk_push_global_object(context);
      duk_call_method(context, 0);
      isTrue = duk_to_boolean(context, -1);
    });
    applyChanges();
    if (failure)
      throw Error(*failure);
    result().succeeded = isTrue;
    result().errors = 0;
  }

private:
  /// By their names in PDI's getters.
  std::vector<std::pair<std::string_view, int64_t *>> counters() const {
    Result &now = result();
    LineCounts &lines = now.lines;
    return {{"NrErrors", &now.errors},          {"ExitStatus", &now.exitStatus},
            {"EntryNr", &now.entryNumber},      {"NrFilesRetrieved", &now.filesRetrieved},
            {"NrLinesInput", &lines.input},     {"NrLinesOutput", &lines.output},
            {"NrLinesRead", &lines.read},       {"NrLinesWritten", &lines.written},
            {"NrLinesUpdated", &lines.updated}, {"NrLinesRejected", &lines.rejected},
            {"NrLinesDeleted", &lines.deleted}};
  }

  static Settings pairs(const NameValues &values) {
    Settings list = Settings::list();
    for (const auto &[name, value] : values)
      list.push(std::vector{name, value});
    return list;
  }

  Settings describeState() const {
    Settings counts, jobs, files, shapes;
    for (const auto &[name, count] : counters())
      counts.set(name, *count);
    for (const Job *each = &job(); each; each = each->parent())
      jobs.push({{"variables", pairs(each->variables()->properties)}, {"parameters", pairs(each->parameters())}});
    for (const auto &[path, file] : previous().files)
      files.push({{"path", path},
                  {"url", fileUrl(path)},
                  {"type", file.type},
                  {"origin", file.origin},
                  {"parent", file.parentOrigin},
                  {"comment", file.comment},
                  {"time", file.time.milliseconds}});
    for (const RowSlice &slice : previous().rows)
      shapes.push({{"columns", slice.table->shape().columns}, {"count", rows_.empty() ? 0 : slice.end - slice.begin}});
    return {{"step", site.step()}, {"locale", settings["locale"]},      {"counts", counts},
            {"jobs", jobs},        {"succeeded", previous().succeeded}, {"files", files},
            {"shapes", shapes},    {"log", previous().logText}};
  }

  /// An array of rows. Each has, for each field, its text and then its value.
  void pushRows() {
    duk_context *const context = engine_.context();
    duk_push_array(context);
    for (size_t index = 0; index < rows_.size(); ++index) {
      const RowSlice &row = rows_[index];
      const std::vector<Type> &types = row.table->shape().types;
      duk_push_array(context);
      for (size_t column = 0; column < types.size(); ++column) {
        pushValue(Type::String, row.table->texts(row.begin)[column]);
        duk_put_prop_index(context, -2, 2 * column);
        pushValue(types[column], row.table->values(row.begin)[column]);
        duk_put_prop_index(context, -2, 2 * column + 1);
      }
      duk_put_prop_index(context, -2, index);
    }
  }

  /// An Integer or a BigNumber goes as its digits, and a date as its milliseconds.
  void pushValue(Type type, Value value) {
    duk_context *const context = engine_.context();
    if (value.isNull())
      return duk_push_null(context);
    switch (type) {
    case Type::String:
      return engine_.pushText(value.text());
    case Type::Binary:
      return engine_.pushBytes(value.text());
    case Type::Boolean:
      return duk_push_boolean(context, value.boolean());
    case Type::Number:
      return duk_push_number(context, value.number());
    case Type::Integer:
      return static_cast<void>(duk_push_sprintf(context, "%lld", static_cast<long long>(value.integer())));
    case Type::BigNumber:
      engine_.host.frame.joined.begin();
      big::writeJava(engine_.host.frame.joined, value.bigNumber());
      return engine_.pushText(engine_.host.frame.joined.current());
    case Type::Date:
    case Type::Timestamp:
      const Date date = type == Type::Date ? value.date() : toDate(value.timestamp());
      return duk_push_number(context, static_cast<double>(date.milliseconds));
    }
  }

  /// The library gives a list of changes, each four texts: its kind, a number, a name and a value.
  void applyChanges() {
    std::vector<std::string> texts;
    duk_context *const context = engine_.context();
    if (const std::optional<std::string> failure = engine_.attempt([&] {
          engine_.callHook("leaveJob", 0);
          for (size_t index = 0, count = duk_get_length(context, -1); index < count; ++index) {
            duk_get_prop_index(context, -1, index);
            texts.emplace_back(engine_.text(-1));
            duk_pop(context);
          }
        }))
      throw Error(*failure);
    result().files.clear();
    for (size_t at = 0; at < texts.size(); at += 4)
      apply(texts[at], toInteger(texts[at + 1]).value_or(0), texts[at + 2], texts[at + 3]);
  }

  void apply(Text kind, int64_t number, const std::string &name, const std::string &value) {
    if (kind == "set" || kind == "unset") {
      Job *owner = &job();
      while (number-- > 0)
        owner = owner->parent();
      Job::setVariable(owner, 1, name, kind == "set" ? std::optional(value) : std::nullopt);
    } else if (kind == "log") {
      log(site, static_cast<LogLevel>(number), value);
    } else if (kind == "count") {
      for (const auto &[counter, count] : counters())
        *count = counter == name ? number : *count;
    } else if (kind == "file") {
      if (const auto file = previous().files.find(name); file != previous().files.end())
        result().files.insert(*file);
    } else if (kind == "no rows") {
      result().rows.clear();
    } else if (kind == "row") {
      keepRow(rows_.at(number));
    } else if (kind == "stop") {
      job().stop();
    }
  }

  void keepRow(const RowSlice &row) const {
    std::vector<RowSlice> &kept = result().rows;
    if (!kept.empty() && kept.back().table == row.table && kept.back().end == row.begin)
      ++kept.back().end;
    else
      kept.push_back(row);
  }

  script::Engine engine_{true};
  std::vector<RowSlice> rows_;
};

} // namespace
KTRC_OPERATOR(evaluate_script, EvaluateScript)
} // namespace ktrc::rt
