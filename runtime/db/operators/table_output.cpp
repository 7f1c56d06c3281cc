// `table_output`: inserts its arguments, but for a last one that names the table if `named_by_row` is set. Its results
// are the reason why a row was refused, where the step `tolerates` that, and the generated key.
// A bulk loader gives in `bulk` the verb with which to load.
#include "runtime/db/session.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace ktrc::rt::db {
namespace {

class TableOutput final : public DatabaseOperator {
public:
  explicit TableOutput(const OperatorSetup &setup)
      : DatabaseOperator(setup), settings_(setup.settings), tolerates_(settings_["tolerates"].flag()),
        returnsKeys_(settings_["returns_keys"].flag()), holds_(settings_["holds"].flag()),
        passesOn_(settings_["passes_on"].flag()), truncates_(settings_["truncates"].flag()), lanes_(setup.site) {
    const Variables &variables = setup.site.variables();
    schema_ = variables.expand(settings_["schema"].text());
    const std::string commitText = variables.expand(settings_["commit"].text());
    const std::optional<int64_t> commitSize = toInteger(commitText);
    if (!commitSize && !isBulk())
      throw Error("the commit size ", quote(commitText), " is not a whole number");
    commitSize_ = commitSize > 0 ? *commitSize : SIZE_MAX;
    for (const std::string &column : settings_["columns"].texts())
      columns_.push_back(session_->dialect.quote(column));
    types_ = argumentTypes(*setup.inputs[0]).first(columns_.size());
    if (!settings_["named_by_row"].flag())
      fixedName_ = session_->dialect.table(schema_, variables.expandFully(settings_["table"].text(), "the table"));
    session_.windUpWith([this] { finishLoad(); });
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    Lane &lane = lanes_[task];
    const Loader *encoder = fixedLoader_.load(std::memory_order_acquire);
    if (encoder)
      lane.encode(*encoder, rowsOf(rows));
    task.awaitTurn();
    for (size_t first = 0, count; first < rows.size(); first += count) {
      auto lock = session_.lock();
      Table &table = tableFor(rows[first]);
      count = std::min(rowsForOneTable(rows, first), commitSize_ - table.uncommitted);
      const RowSpan slice = rowsOf(rows).slice(first, count);
      if (table.loader && !encoder)
        lane.encode(*table.loader, slice);
      outcomes_.assign(count, {});
      write(table, slice, table.loader ? lane.text(encoder ? first : 0, count) : Text(), task.text());
      const bool commits = (table.uncommitted += count) == commitSize_;
      if (commits) {
        commitRows();
        table.uncommitted = 0;
      }
      lock.unlock();
      if (passesOn_)
        passOn(task, rows, first, commits);
    }
  }

  void endInput(size_t) override {
    const auto lock = session_.lock();
    if (!isBulk())
      truncateOnce();
    commitRows();
  }

  bool claim(const Task &) override { return !held_.empty() && !std::exchange(hasClaimed_, true); }
  void produce(const Task &task) override { release(task); }

private:
  struct Table {
    std::string name;
    std::unique_ptr<Statement> insert, lastKey;
    std::unique_ptr<Loader> loader;
    size_t uncommitted = 0;
  };

  struct Outcome {
    Value refusal, key;
  };

  /// Rows as a loader takes them.
  struct Lane {
    void encode(const Loader &loader, RowSpan rows) {
      bytes.clear();
      starts.assign(1, 0);
      for (size_t row = 0; row < rows.count; ++row) {
        loader.encode(rows[row], bytes);
        starts.push_back(bytes.size());
      }
    }
    Text text(size_t first, size_t count) const {
      return bytes.current().substr(starts[first], starts[first + count] - starts[first]);
    }

    TextBuilder bytes;
    std::vector<size_t> starts;
  };

  bool isBulk() const { return !settings_["bulk"].isMissing(); }

  size_t rowsForOneTable(const Batch &rows, size_t first) const {
    size_t end = fixedName_.empty() ? first + 1 : rows.size();
    while (end < rows.size() && rows[end][types_.size()].textOrEmpty() == rows[first][types_.size()].text())
      ++end;
    return end - first;
  }

  void truncateOnce() {
    if (!std::exchange(truncates_, false))
      return;
    session_.begin();
    session_->execute(session_.isShared() ? "DELETE FROM " + fixedName_ : session_->dialect.truncate(fixedName_));
    if (isBulk())
      session_.commit();
  }

  Table &tableFor(const Value *row) {
    const Text given = fixedName_.empty() ? row[types_.size()].textOrEmpty() : fixedName_;
    if (const auto known = tables_.find(given); known != tables_.end())
      return known->second;
    if (given.empty())
      throw Error("a row has no table name");
    truncateOnce();
    const Dialect &dialect = session_->dialect;
    Table table{fixedName_.empty() ? dialect.qualify(schema_, dialect.quoteData(given)) : fixedName_};
    try {
      prepare(table);
    } catch (const Refusal &refusal) {
      throw refused(table, refusal);
    }
    if (!fixedName_.empty())
      fixedLoader_.store(table.loader.get(), std::memory_order_release);
    return tables_[std::string(given)] = std::move(table);
  }

  void prepare(Table &table) {
    if (isBulk()) {
      table.loader = session_->loadWith(settings_["bulk"].text(), table.name, columns_, types_);
      return;
    }
    std::string sql = cat("INSERT INTO ", table.name, " (", join(columns_, ", "), ") VALUES (",
                          join(std::vector<std::string>(columns_.size(), "?"), ", "), ")");
    if (!returnsKeys_) {
      table.loader = session_->load(table.name, columns_, types_);
      if (table.loader && tolerates_ && !table.loader->isRepeatable)
        table.loader.reset();
    } else {
      result_.clear();
      if (session_->dialect.product == Product::PostgreSql)
        session_->prepare(session_->dialect.serialColumns(table.name))->execute(RowSpan(), result_);
      const auto [suffix, query] =
          session_->dialect.generatedKey(result_.size() ? std::string(result_[0][0].text()) : "*");
      sql += suffix;
      if (!query.empty())
        table.lastKey = session_->prepare(query);
    }
    table.insert = session_->prepare(sql, types_);
    if (returnsKeys_ && !table.lastKey && table.insert->columns().at(0).type != Type::Integer)
      throw Error("table ", table.name, " has no generated key that is an Integer");
  }

  static Error refused(const Table &table, const Refusal &refusal) {
    return Error("cannot insert into table ", table.name, ": ", refusal.what());
  }

  void write(Table &table, RowSpan rows, Text encoded, TextBuilder &text) {
    if (!loading_)
      session_.begin();
    const auto load = [&] { table.loader->send(encoded), table.loader->finish(); };
    try {
      if (tolerates_) {
        if (table.loader && !session_->attempt(load))
          return;
        for (size_t row = 0; row < rows.count; ++row)
          if (const auto reason = session_->attempt([&] { insert(table, rows.slice(row, 1), &outcomes_[row]); }))
            outcomes_[row].refusal = text.copy(*reason);
      } else if (!table.loader) {
        insert(table, rows, outcomes_.data());
      } else if (fixedName_.empty() || session_.isShared() || (passesOn_ && !holds_)) {
        load();
      } else {
        loading_ = &table;
        table.loader->send(encoded);
      }
    } catch (const Refusal &refusal) {
      throw refused(table, refusal);
    }
  }

  void insert(Table &table, RowSpan rows, Outcome *outcomes) {
    if (table.lastKey) {
      for (size_t row = 0; row < rows.count; ++row) {
        table.insert->execute(rows[row], result_);
        table.lastKey->execute(RowSpan(), result_);
        outcomes[row].key = result_[0][0];
      }
      return;
    }
    table.insert->execute(rows, result_);
    for (const Result::Execution &execution : result_.executions)
      outcomes++->key = returnsKeys_ && execution.rows ? result_[execution.firstRow][0] : Value();
  }

  void finishLoad() {
    if (const Table *table = std::exchange(loading_, nullptr))
      try {
        table->loader->finish();
      } catch (const Refusal &refusal) {
        throw refused(*table, refusal);
      }
  }

  void commitRows() {
    finishLoad();
    session_.commit();
  }

  /// A step that `holds` rows sends them on only once they are committed, so later steps can see them in the table.
  void passOn(const Task &task, const Batch &rows, size_t first, bool areCommitted) {
    for (size_t row = 0; row < outcomes_.size(); ++row)
      if (holds_)
        held_.emplace_back(heldBytes_.copy(rows.carried(first + row).textOrEmpty()));
      else
        task.output().push({outcomes_[row].refusal, outcomes_[row].key, rows.carried(first + row)});
    if (holds_ && areCommitted)
      release(task);
  }

  void release(const Task &task) {
    for (const Value &row : held_) {
      task.output().push({Value(), Value(), row});
      task.flushIfFull();
    }
    task.flush();
    held_.clear();
    heldBytes_.clear();
  }

  const Settings &settings_;
  const bool tolerates_, returnsKeys_, holds_, passesOn_;
  bool truncates_, hasClaimed_ = false;
  size_t commitSize_;
  std::string schema_, fixedName_;
  std::vector<std::string> columns_;
  std::span<const Type> types_;

  std::map<std::string, Table, std::less<>> tables_;
  /// Once this is set, threads encode their rows before their turn.
  std::atomic<const Loader *> fixedLoader_ = nullptr;
  /// The table whose load is not finished.
  const Table *loading_ = nullptr;
  PerThread<Lane> lanes_;
  Result result_;
  std::vector<Outcome> outcomes_;
  std::vector<Value> held_;
  TextBuilder heldBytes_;
};

} // namespace

KTRC_OPERATOR(table_output, TableOutput)

} // namespace ktrc::rt::db
