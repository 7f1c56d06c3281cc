// The operators that ask a database about each row. The results of both are the query's columns, then whether it gave a
// row, then the reason if it was refused.
#include "runtime/db/rows/row_statement.h"
#include "runtime/db/rows/stored_values.h"
#include "runtime/memory/row_codec.h"

#include <algorithm>

namespace ktrc::rt::db {
namespace {

class QueryOperator : public RowOperator {
protected:
  explicit QueryOperator(const OperatorSetup &setup)
      : RowOperator(setup), query_(settings_["query"], arguments_),
        columns_(setup.outputs[0]->types.data(), setup.outputs[0]->visible - 2) {}

  /// `values` is null if the query gave no row.
  void give(const Task &task, Value carried, const Value *values, const std::optional<std::string> &refusal = {}) {
    Value *out = task.output().reserveRow();
    for (size_t column = 0; column < columns_.size(); ++column)
      *out++ = values ? keep(task, columns_[column], values[column]) : Value();
    *out++ = values != nullptr;
    *out++ = keep(task, refusal);
    *out = carried;
    task.output().commitRow();
  }

  RowStatement query_;
  const std::span<const Type> columns_;
};

/// `look_up_row`: the first row of `query`, which is asked once for each distinct set of arguments in a batch, or with
/// `caches`, in the run. With `unique`, a second row is a refusal. With `counts`, each row found is input, unless it
/// was cached.
class LookUpRow : public QueryOperator {
public:
  explicit LookUpRow(const OperatorSetup &setup) : QueryOperator(setup), found_(columns_.size()) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    answerAll(rows);
    for (size_t row = 0; row < rows.size(); ++row) {
      const Answer &answer = *answers_[row];
      if (answer.refusal && !rejects_)
        throw Error(answer.refusal);
      if (answer.row)
        decodeRow(answer.row, columns_, found_.data());
      give(task, rows.carried(row), answer.row ? found_.data() : nullptr,
           answer.refusal ? std::optional<std::string>(answer.refusal) : std::nullopt);
    }
  }

private:
  struct Answer {
    const char *row = nullptr, *refusal = nullptr;
  };
  struct Question {
    const Value *arguments;
    Answer *answer;
  };

  void answerAll(const Batch &rows) {
    // A refusal may be a passing one, so it is not remembered.
    if (!settings_["caches"].flag() || cache_.isFull() || wasRefused_)
      cache_.clear();
    wasRefused_ = false;
    answers_.clear();
    questions_.clear();
    for (size_t row = 0; row < rows.size(); ++row) {
      key_.clear();
      key_.begin();
      encodeRow(key_, arguments_, rows[row]);
      const auto [answer, isNew] = cache_[key_.current()];
      answers_.push_back(answer);
      if (isNew)
        questions_.push_back({rows[row], answer});
    }
    const auto lock = session_.lock();
    for (size_t first = 0; first < questions_.size(); first += windowSize)
      ask(std::span(questions_).subspan(first, std::min(windowSize, questions_.size() - first)));
    if (settings_["counts"].flag())
      site_.count(&LineCounts::input,
                  settings_["caches"].flag()
                      ? std::ranges::count_if(questions_, [](const Question &asked) { return asked.answer->row; })
                      : std::ranges::count_if(answers_, &Answer::row));
  }

  void ask(std::span<const Question> questions) {
    for (const Question &question : questions)
      query_.queue(question.arguments);
    const Result *result = nullptr;
    const std::optional<std::string> refusal = guard([&] { result = &query_.execute(*session_); });
    if (!refusal) {
      for (size_t at = 0; at < questions.size(); ++at)
        *questions[at].answer = answerFrom(*result, result->executions[at]);
    } else if (questions.size() > 1) {
      ask(questions.first(questions.size() / 2));
      ask(questions.subspan(questions.size() / 2));
    } else {
      wasRefused_ = true;
      questions[0].answer->refusal = cache_.text.copy({refusal->c_str(), refusal->size() + 1}).data();
    }
  }

  Answer answerFrom(const Result &result, const Result::Execution &execution) {
    if (execution.rows == 0)
      return {};
    if (execution.rows > 1 && settings_["unique"].flag())
      return {.refusal = "the lookup matches several rows, and the step is set to fail on that"};
    cache_.text.begin();
    encodeRow(cache_.text, columns_, result[execution.firstRow]);
    return {.row = cache_.text.current().data()};
  }

  KeyCache<Answer> cache_;
  TextBuilder key_;
  std::vector<Answer *> answers_;
  std::vector<Question> questions_;
  std::vector<Value> found_;
  bool wasRefused_ = false;
};

/// `join_query`: each row of `query`, up to `limit`; with `outer`, a row even if it gives none. A query that is
/// `read_only` is sent for many rows at once. Any other may have statements that run `before` it.
/// If `query` has no text, the one argument is the text. Its variables are replaced with `expands`, and with `reuses`
/// it is not run again until it changes. With `counts`, each attempt to fetch a row is input, even the one that finds
/// none.
class JoinQuery : public QueryOperator {
public:
  explicit JoinQuery(const OperatorSetup &setup)
      : QueryOperator(setup), variables_(setup.site.variables()),
        limit_(settings_["limit"].integer() > 0 ? indexFrom(settings_["limit"]) : SIZE_MAX),
        isOuter_(settings_["outer"].flag()), isPipelined_(settings_["read_only"].flag() && !rejects_),
        counts_(settings_["counts"].flag()) {
    for (const Settings &statement : settings_["before"].items())
      before_.emplace_back(statement, arguments_);
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    for (size_t first = 0, count = 0; first < rows.size(); first += count) {
      count = std::min(window_, rows.size() - first);
      const Result *result = nullptr;
      auto lock = session_.lock();
      beginIfTransactional();
      const std::optional<std::string> refusal = guard([&] { result = &run(rowsOf(rows).slice(first, count)); });
      lock.unlock();
      if (refusal) {
        give(task, rows.carried(first), nullptr, refusal);
        continue;
      }
      for (size_t at = 0; at < count; ++at)
        giveMatches(task, rows.carried(first + at), *result, result->executions[at]);
      // The window grows only while the results stay small.
      if (isPipelined_)
        window_ = std::clamp(result->size() > 2 * windowSize ? window_ / 2 : window_ * 2, size_t{1}, windowSize);
    }
  }

private:
  const Result &run(RowSpan rows) {
    if (!query_)
      return runText(*rows[0]);
    for (RowStatement &statement : before_)
      statement.execute(*session_, rows[0]);
    for (size_t row = 0; row < rows.count; ++row)
      query_.queue(rows[row]);
    return query_.execute(*session_);
  }

  const Result &runText(Value text) {
    if (text.textOrEmpty().empty())
      throw Refusal("the field with the query is empty");
    std::string sql = settings_["expands"].flag() ? variables_.expand(text.text()) : std::string(text.text());
    isReused_ = sql == lastSql_ && settings_["reuses"].flag();
    if (isReused_)
      return lastResult_;
    lastSql_.clear();
    const std::unique_ptr<Statement> statement = session_->prepare(sql);
    statement->execute(RowSpan{}, lastResult_);
    if (lastResult_.size() && !std::ranges::equal(statement->columns(), columns_, {}, &Column::type))
      throw Refusal("the columns of the query ", quote(sql), " differ in number or type from the template's");
    lastSql_ = std::move(sql);
    return lastResult_;
  }

  void giveMatches(const Task &task, Value carried, const Result &result, const Result::Execution &execution) {
    if (counts_)
      site_.count(&LineCounts::input, isReused_ ? 1 : static_cast<int64_t>(std::min(execution.rows + 1, limit_)));
    if (execution.rows == 0 && isOuter_)
      give(task, carried, nullptr);
    for (size_t match = 0; match < std::min(execution.rows, limit_); ++match) {
      give(task, carried, result[execution.firstRow + match]);
      task.flushIfFull();
    }
  }

  const Variables &variables_;
  const size_t limit_;
  const bool isOuter_, isPipelined_, counts_;
  bool isReused_ = false;
  std::vector<RowStatement> before_;
  size_t window_ = 1;
  std::string lastSql_;
  Result lastResult_;
};

} // namespace
KTRC_OPERATOR(look_up_row, LookUpRow)
KTRC_OPERATOR(join_query, JoinQuery)

} // namespace ktrc::rt::db
