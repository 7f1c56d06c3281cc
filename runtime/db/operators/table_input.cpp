// `table_input`: the rows of a query. The arguments of its input, if it has one, are the parameters: of one execution
// for each row with `each_row`, and otherwise of a single one, all rows end to end.
#include "runtime/db/session.h"
#include "runtime/memory/spill_file.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace ktrc::rt::db {
namespace {

class TableInput final : public DatabaseOperator {
public:
  explicit TableInput(const OperatorSetup &setup)
      : DatabaseOperator(setup), runsForEachRow_(setup.settings["each_row"].flag()), spill_(setup.site),
        lanes_(setup.site) {
    const Settings &settings = setup.settings;
    const Variables &variables = setup.site.variables();
    limit_ = toInteger(variables.expand(settings["limit"].text())).value_or(0);
    for (const Settings &type : settings["parameters"].items())
      types_.push_back(static_cast<Type>(type.integer()));
    const std::string &sql = settings["sql"].text();
    const auto lock = session_.lock();
    statement_ = session_->prepare(settings["expands"].flag() ? variables.expand(sql) : sql, types_);
    statement_->expect(settings["columns"]);
    session_.windUpWith([this] { readAhead(); });
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row)
      if (runsForEachRow_) {
        for (open(rows[row]); fetch(lanes_[task].chunk);)
          produce(task);
      } else {
        keep(rows[row], argumentTypes(rows.layout()));
      }
  }

  bool claim(const Task &task) override {
    if (runsForEachRow_)
      return false;
    if (!cursor_) {
      if (parameters_.size() != types_.size())
        throw Error("the query has ", types_.size(), " parameters, but the incoming rows give ", parameters_.size());
      open(parameters_.data());
    }
    return fetch(lanes_[task].chunk);
  }

  void produce(const Task &task) override {
    auto &[chunk, rows] = lanes_[task];
    cursor_->decode(chunk, rows);
    Batch &out = task.output();
    for (size_t row = 0, count = rows.size(); row < count; ++row) {
      std::copy_n(rows[row], rows.width, out.reserveRow());
      out.commitRow();
      task.flushIfFull();
    }
    // The rows point into the chunk, which the next fetch overwrites.
    task.flush();
  }

  void abandon() override {
    session_.retire();
    cursor_.reset();
    DatabaseOperator::abandon();
  }

private:
  struct Lane {
    std::string chunk;
    Result rows;
  };

  void open(const Value *parameters) {
    const auto lock = session_.lock();
    cursor_ = statement_->stream(parameters, limit_, false);
    session_.setReading(true);
    isReadAhead_ = false;
    // An open result would block the other steps: on a shared connection, and in SQLite on any.
    if (session_.isShared() || session_->dialect.product == Product::Sqlite)
      readAhead();
  }

  /// Takes the rest of the result, which frees the connection and its locks.
  void readAhead() {
    if (!cursor_ || std::exchange(isReadAhead_, true))
      return;
    if (cursor_->fetch(firstChunk_))
      for (std::string chunk; cursor_->fetch(chunk);)
        laterChunks_.push_back(spill_.append(chunk));
    session_.setReading(false);
  }

  bool fetch(std::string &chunk) {
    const auto lock = session_.lock();
    if (!isReadAhead_) {
      isReadAhead_ = !cursor_->fetch(chunk);
      session_.setReading(!isReadAhead_);
      return !isReadAhead_;
    }
    chunk = std::exchange(firstChunk_, {});
    if (chunk.empty() && !laterChunks_.empty()) {
      chunk.resize(laterChunks_.front().size);
      spill_.read(laterChunks_.front(), chunk.data());
      laterChunks_.pop_front();
    }
    return !chunk.empty();
  }

  void keep(const Value *row, std::span<const Type> types) {
    for (size_t at = 0; at < types.size(); ++at)
      parameters_.push_back(isView(types[at]) && !row[at].isNull() ? Value(text_.copy(row[at].text())) : row[at]);
  }

  const bool runsForEachRow_;
  int64_t limit_;
  std::vector<Type> types_;
  std::vector<Value> parameters_;
  TextBuilder text_;
  std::unique_ptr<Statement> statement_;
  std::unique_ptr<Cursor> cursor_;
  bool isReadAhead_ = false;
  std::string firstChunk_;
  std::deque<SpillFile::Extent> laterChunks_;
  SpillFile spill_;
  PerThread<Lane> lanes_;
};

} // namespace

KTRC_OPERATOR(table_input, TableInput)

} // namespace ktrc::rt::db
