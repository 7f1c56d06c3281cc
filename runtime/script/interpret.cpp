// `interpret_script`: runs a JavaScript program on each row.
//
// Settings: the programs `transform`, `start` and `end`; `inputs`, which describes each argument (`name`, and `global`
// if the script sees it by name); `outputs`, which takes each result from a `variable` or from a `slot` of the row;
// `uses_row`, if the arguments are gathered in an array that the script may change; `puts_rows`; `may_abort`;
// `independent`, if no row affects another; `is_function`, if `transform` gives a function from the arguments to an
// array of the results and the status; `locales`; and what library/step.js.inc reads. A second output gets the rows
// that fail, each with a message.
#include "runtime/engine/operator.h"
#include "runtime/functions/ecmascript.h"
#include "runtime/script/engine.h"
#include "runtime/value/big_number.h"

#include <cmath>
#include <utility>

namespace ktrc::rt::script {
namespace {

/// The values of `trans_Status`. Any other drops the row.
enum RowStatus : int { Continue = 0, Abort = -1, Fail = -2 };

constexpr int64_t largestExactInteger = int64_t{1} << 53;

/// One engine, with the step's programs.
class Interpreter {
public:
  explicit Interpreter(const OperatorSetup &setup);

  /// Runs the script on a row, and gives the message if it fails.
  std::optional<std::string> transform(const Task &task, const Batch &rows, size_t row, int &status);
  void finish(const Task &task);

private:
  struct Field {
    std::string name;
    Type type;
    /// Its name in the engine, or null if it is only in the row.
    void *key = nullptr;
    int slot = 0;
  };

  /// Runs work whose failure is not one row's, and so ends the run.
  template <class Work>
  void require(Work work) {
    if (const std::optional<std::string> failure = engine_.attempt(work))
      throw Error(*failure);
  }
  void prepare();
  void run(void *program);
  void enter(const Value *row);
  void pushField(const Field &field, Value value);
  void giveRow(const Task &task, Value carried);
  /// Gives the row whose values are the elements of the array on top.
  void giveArray(const Task &task, Value carried);
  int callFunction(const Task &task, const Value *row, Value carried);
  std::optional<std::string> givePutRows(const Task &task, Value carried);
  Value popField(const Field &field, TextBuilder &arena);
  Value fromNumber(const Field &field, double number, TextBuilder &arena);
  Value fromText(const Field &field, Text text, TextBuilder &arena);

  const Settings &settings_;
  const std::string description_;
  const bool usesRow_, putsRows_, isFunction_;
  std::vector<Field> inputs_, outputs_;
  Engine engine_;
  duk_context *const context_ = engine_.context();
  void *transform_ = nullptr;
  bool started_ = false;
};

Interpreter::Interpreter(const OperatorSetup &setup)
    : settings_(setup.settings), description_(settings_.json()), usesRow_(settings_["uses_row"].flag()),
      putsRows_(settings_["puts_rows"].flag()), isFunction_(settings_["is_function"].flag()) {
  engine_.host.site = &setup.site;
  engine_.host.locales = &settings_["locales"];
  engine_.host.zone = TimeZone::ofRun(setup.site.variables());
  for (const Settings &input : settings_["inputs"].items())
    inputs_.push_back({input["name"].text(), setup.inputs[0]->types[inputs_.size()]});
  for (const Settings &output : settings_["outputs"].items())
    outputs_.push_back({output["name"].text(), setup.outputs[0]->types[outputs_.size()], nullptr,
                        static_cast<int>(output["slot"].integer())});
  require([&] { prepare(); });
}

void Interpreter::prepare() {
  duk_push_heap_stash(context_);
  duk_uarridx_t kept = 0;
  const auto keep = [&](Text name) {
    engine_.pushText(name);
    void *key = duk_get_heapptr(context_, -1);
    duk_put_prop_index(context_, -2, kept++);
    return key;
  };
  for (size_t i = 0; i < inputs_.size(); ++i)
    if (settings_["inputs"].items()[i]["global"].flag())
      inputs_[i].key = keep(inputs_[i].name);
  for (size_t i = 0; i < outputs_.size(); ++i)
    if (const Text variable = settings_["outputs"].items()[i]["variable"].text(); !variable.empty())
      outputs_[i].key = keep(variable);
  engine_.pushText(description_);
  duk_json_decode(context_, -1);
  engine_.callHook("prepare", 1);
  transform_ = engine_.compile(settings_["transform"].text(), "script");
  if (isFunction_) {
    duk_push_heap_stash(context_);
    duk_push_heapptr(context_, transform_);
    duk_call(context_, 0);
    transform_ = duk_get_heapptr(context_, -1);
    duk_put_prop_index(context_, -2, kept);
  }
}

void Interpreter::run(void *program) {
  duk_push_heapptr(context_, program);
  duk_push_global_object(context_);
  duk_call_method(context_, 0);
  duk_pop(context_);
}

void Interpreter::pushField(const Field &field, Value value) {
  if (value.isNull())
    return duk_push_null(context_);
  switch (field.type) {
  case Type::Boolean:
    return duk_push_boolean(context_, value.boolean());
  case Type::Number:
    return duk_push_number(context_, value.number());
  case Type::String:
    return engine_.pushText(value.text());
  case Type::Binary:
    return engine_.pushBytes(value.text());
  case Type::Integer:
    if (value.integer() >= -largestExactInteger && value.integer() <= largestExactInteger)
      return duk_push_number(context_, static_cast<double>(value.integer()));
    if (field.key && !settings_["compatible"].flag())
      throw Error("field ", quote(field.name), ": ", value.integer(), " is too large for a JavaScript number");
    duk_push_sprintf(context_, "%lld", static_cast<long long>(value.integer()));
    return engine_.callHook("largeInteger", 1);
  case Type::BigNumber:
    if (!usesRow_)
      return duk_push_number(context_, big::toNumber(value.bigNumber()));
    engine_.host.frame.joined.begin();
    big::writeJava(engine_.host.frame.joined, value.bigNumber());
    engine_.pushText(engine_.host.frame.joined.current());
    return engine_.callHook("bigNumber", 1);
  case Type::Date:
    duk_push_number(context_, static_cast<double>(value.date().milliseconds));
    return engine_.callHook("date", 1);
  case Type::Timestamp:
    duk_push_number(context_, static_cast<double>(toDate(value.timestamp()).milliseconds));
    duk_push_number(context_, static_cast<double>(value.timestamp().nanoseconds));
    return engine_.callHook("timestamp", 2);
  }
}

void Interpreter::enter(const Value *row) {
  if (usesRow_)
    duk_push_array(context_);
  else
    duk_push_global_object(context_);
  for (size_t i = 0; i < inputs_.size(); ++i) {
    pushField(inputs_[i], row[i]);
    if (usesRow_)
      duk_put_prop_index(context_, -2, i);
    else
      duk_put_prop_heapptr(context_, -2, inputs_[i].key);
  }
  if (usesRow_)
    engine_.callHook("enter", 1);
  duk_pop(context_);
}

[[noreturn]] void refuse(const std::string &field, Text value, Type type) {
  throw Error("field ", quote(field), ": cannot convert ", quote(value), " to ", typeName(type));
}

Value Interpreter::fromNumber(const Field &field, double number, TextBuilder &arena) {
  const bool fits = std::abs(number) < 0x1p63;
  if (field.type == Type::Number)
    return number;
  if (field.type == Type::Integer && (fits || std::isnan(number)))
    return fits ? static_cast<int64_t>(number) : 0;
  if (field.type == Type::BigNumber && std::isfinite(number))
    return big::fromNumber(arena, number);
  if ((field.type == Type::Date || field.type == Type::Timestamp) && fits) {
    const Date date{static_cast<int64_t>(std::floor(number + 0.5))};
    return field.type == Type::Date ? Value(date) : Value(toTimestamp(date));
  }
  refuse(field.name, javaNumberText(number), field.type);
}

Value Interpreter::fromText(const Field &field, Text text, TextBuilder &arena) {
  Value value;
  if (field.type == Type::Integer)
    value = readJavaInteger(text);
  else if (field.type == Type::BigNumber)
    value = big::parse(arena, text);
  else if (const std::optional<double> number = readJavaNumber(text))
    value = fromNumber(field, *number, arena);
  if (value.isNull())
    refuse(field.name, text, field.type);
  return value;
}

Value Interpreter::popField(const Field &field, TextBuilder &arena) {
  if (duk_is_object(context_, -1) && field.type != Type::String) {
    duk_push_string(context_, typeName(field.type).data());
    engine_.callHook("unwrap", 2);
  }
  Value value;
  if (duk_is_null(context_, -1) || (duk_is_undefined(context_, -1) && field.type != Type::String)) {
    value = {};
  } else if (field.type == Type::String && duk_is_number(context_, -1)) {
    arena.begin();
    fn::ecmaToString(arena, duk_get_number(context_, -1));
    value = arena.current();
  } else if (field.type == Type::String) {
    value = arena.copy(engine_.text(-1));
  } else if (field.type == Type::Boolean && duk_is_boolean(context_, -1)) {
    value = duk_get_boolean(context_, -1) != 0;
  } else if (duk_is_number(context_, -1)) {
    value = fromNumber(field, duk_get_number(context_, -1), arena);
  } else if (const std::optional<Text> bytes = engine_.bytes(-1); bytes && field.type == Type::Binary) {
    value = arena.copy(*bytes);
  } else if (field.type == Type::Timestamp && duk_is_array(context_, -1)) {
    duk_get_prop_index(context_, -1, 0);
    duk_get_prop_index(context_, -2, 1);
    const int64_t seconds = fromNumber(field, duk_get_number(context_, -2), arena).timestamp().seconds;
    value = Timestamp{seconds, duk_get_int(context_, -1)};
    duk_pop_2(context_);
  } else {
    value = fromText(field, engine_.text(-1), arena);
  }
  duk_pop(context_);
  return value;
}

void Interpreter::giveRow(const Task &task, Value carried) {
  Value *out = task.output().reserveRow();
  duk_push_global_object(context_);
  for (const Field &field : outputs_) {
    if (!field.key) {
      duk_push_int(context_, field.slot);
      engine_.callHook("slot", 1);
    } else if (!duk_get_prop_heapptr(context_, -1, field.key)) {
      throw Error("the script gives no value to the field ", quote(field.name));
    }
    *out++ = popField(field, task.text());
  }
  duk_pop(context_);
  *out = carried;
  task.output().commitRow();
  ++engine_.host.rowsWritten;
}

void Interpreter::giveArray(const Task &task, Value carried) {
  Value *out = task.output().reserveRow();
  for (size_t i = 0; i < outputs_.size(); ++i) {
    duk_get_prop_index(context_, -1, i);
    *out++ = popField(outputs_[i], task.text());
  }
  *out = carried;
  task.output().commitRow();
}

int Interpreter::callFunction(const Task &task, const Value *row, Value carried) {
  const auto count = static_cast<duk_idx_t>(inputs_.size());
  duk_require_stack(context_, count + 8);
  duk_push_heapptr(context_, transform_);
  for (const Field &field : inputs_)
    pushField(field, *row++);
  duk_call(context_, count);
  duk_get_prop_index(context_, -1, outputs_.size());
  const int status = duk_to_int(context_, -1);
  duk_pop(context_);
  if (status == Continue)
    giveArray(task, carried);
  return status;
}

std::optional<std::string> Interpreter::givePutRows(const Task &task, Value carried) {
  if (!putsRows_)
    return std::nullopt;
  return engine_.attempt([&] {
    engine_.callHook("takePutRows", 0);
    for (size_t row = 0, count = duk_get_length(context_, -1); row < count; ++row) {
      duk_get_prop_index(context_, -1, row);
      giveArray(task, carried);
      duk_pop(context_);
    }
  });
}

std::optional<std::string> Interpreter::transform(const Task &task, const Batch &rows, size_t row, int &status) {
  engine_.host.frame.text.clear();
  engine_.host.frame.joined.clear();
  if (isFunction_)
    return engine_.attempt([&] { status = callFunction(task, rows[row], rows.carried(row)); });
  ++engine_.host.rowsRead;
  if (!std::exchange(started_, true) && !settings_["start"].text().empty())
    require([&] { enter(rows[row]), run(engine_.compile(settings_["start"].text(), "start script")); });
  std::optional<std::string> failure = engine_.attempt([&] {
    enter(rows[row]);
    run(transform_);
    duk_get_global_literal(context_, "trans_Status");
    status = duk_to_int(context_, -1);
  });
  if (std::optional<std::string> putFailure = givePutRows(task, rows.carried(row)); !failure)
    failure = std::move(putFailure);
  if (!failure && status == Continue)
    failure = engine_.attempt([&] { giveRow(task, rows.carried(row)); });
  engine_.host.rowsRejected += failure.has_value();
  return failure;
}

void Interpreter::finish(const Task &task) {
  require([&] { run(engine_.compile(settings_["end"].text(), "end script")); });
  if (const std::optional<std::string> failure = givePutRows(task, {}))
    throw Error(*failure);
}

class InterpretScript : public Operator {
public:
  explicit InterpretScript(const OperatorSetup &setup)
      : setup_(setup), independent_(setup.settings["independent"].flag()), interpreters_(setup.site) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    if (!independent_)
      task.awaitTurn();
    std::unique_ptr<Interpreter> &interpreter = independent_ ? interpreters_[task] : interpreters_[0];
    if (!interpreter)
      interpreter = std::make_unique<Interpreter>(setup_);
    for (size_t row = 0; row < rows.size() && !aborted_; ++row) {
      int status = Continue;
      if (const std::optional<std::string> failure = interpreter->transform(task, rows, row, status)) {
        if (setup_.outputs.size() == 1)
          throw Error(*failure);
        task.output(1).push({task.text().copy(*failure), rows.carried(row)});
      } else if (status == Abort && mayStop()) {
        aborted_ = true;
        task.stopRun(false);
      } else if (status == Fail || status == Abort) {
        throw Error("the script set trans_Status to ", status == Fail ? "ERROR" : "ABORT", "_TRANSFORMATION");
      }
      task.flushIfFull();
    }
    if (!independent_)
      task.endTurn();
  }

  /// As in PDI, the end script runs only if there was a row.
  bool claim(const Task &) override {
    return !std::exchange(ended_, true) && !aborted_ && interpreters_[0] && !setup_.settings["end"].text().empty();
  }
  void produce(const Task &task) override { interpreters_[0]->finish(task); }
  bool mayStop() const override { return setup_.settings["may_abort"].flag(); }

private:
  const OperatorSetup setup_;
  const bool independent_;
  PerThread<std::unique_ptr<Interpreter>> interpreters_;
  bool aborted_ = false, ended_ = false;
};

} // namespace
KTRC_OPERATOR(interpret_script, InterpretScript)
} // namespace ktrc::rt::script
