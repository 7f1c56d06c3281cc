// Operators that run SQL for its effect, or for one value.
#include "runtime/base/files.h"
#include "runtime/db/rows/stored_values.h"
#include "runtime/db/session.h"

#include <utility>

namespace ktrc::rt::db {
namespace {

/// Their results are the numbers of rows updated, inserted, deleted and read, and the reason for a refusal.
class ScriptOperator : public DatabaseOperator {
protected:
  struct Counts {
    int64_t updated = 0, inserted = 0, deleted = 0, read = 0;
  };

  explicit ScriptOperator(const OperatorSetup &setup)
      : DatabaseOperator(setup), isSingle_(setup.settings["single"].flag()), script_(setup.settings["sql"].text()) {
    if (setup.settings["expands"].flag())
      script_ = setup.site.variables().expand(script_);
  }

  std::vector<std::string> statementsOf(const std::string &script) const {
    return isSingle_ ? std::vector{script} : session_->dialect.statements(script);
  }

  void tally(const std::string &verb, int64_t rows, Counts &counts) const {
    counts.updated += verb == "update" ? rows : 0;
    counts.inserted += verb == "insert" ? rows : 0;
    counts.deleted += verb == "delete" ? rows : 0;
    counts.read += verb == "select" && !isSingle_ ? rows : 0;
  }

  void run(const std::string &script, Counts &counts) {
    for (const std::string &statement : statementsOf(script))
      try {
        tally(session_->dialect.verb(statement), session_->execute(statement), counts);
      } catch (const Refusal &refusal) {
        throw Refusal("the database refuses the ", session_->dialect.verb(statement), " statement: ", refusal.what());
      }
  }

  const bool isSingle_;
  std::string script_;
};

/// Runs its script as it is made, which is before any operator that follows it looks at the database.
class SqlAtStart final : public ScriptOperator {
public:
  explicit SqlAtStart(const OperatorSetup &setup) : ScriptOperator(setup) {
    const auto lock = session_.lock();
    run(script_, counts_);
  }

  bool claim(const Task &) override { return !std::exchange(hasClaimed_, true); }
  void produce(const Task &task) override {
    task.output().push({counts_.updated, counts_.inserted, counts_.deleted, counts_.read, Value()});
  }

private:
  Counts counts_;
  bool hasClaimed_ = false;
};

/// If it `binds`, the arguments are the parameters of each statement. Otherwise they are Strings that are pasted over
/// the question marks, as literals where `quoted` says so; with `from_file` the outcome names the script's file.
class SqlForEachRow final : public ScriptOperator {
public:
  explicit SqlForEachRow(const OperatorSetup &setup)
      : ScriptOperator(setup), settings_(setup.settings), types_(argumentTypes(*setup.inputs[0])),
        binds_(settings_["binds"].flag()), tolerates_(settings_["tolerates"].flag()),
        commitSize_(settings_["commit"].integer()), pieces_(split(script_, '?')) {
    if (!binds_ && pieces_.size() > types_.size() + 1)
      throw Error("the SQL has ", pieces_.size() - 1, " question marks, but only ", types_.size(), " fields are given");
    if (binds_)
      for (std::string &sql : statementsOf(script_))
        statements_.push_back({session_->dialect.verb(sql), std::move(sql)});
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    const auto lock = session_.lock();
    for (size_t row = 0; row < rows.size(); ++row) {
      if (commitSize_ > 0)
        session_.begin();
      Counts counts;
      const std::optional<std::string> reason = session_.guard(tolerates_, [&] { runRow(rows[row], counts); });
      if (!reason && commitSize_ > 0 && ++done_ % commitSize_ == 0)
        session_.commit();
      task.output().push({counts.updated, counts.inserted, counts.deleted, counts.read,
                          reason ? Value(task.text().copy(*reason)) : Value(), rows.carried(row)});
    }
  }

  void endInput(size_t) override { session_.commit(); }

private:
  /// Prepared at its first use, as it may need a table that an earlier one makes.
  struct Bound {
    std::string verb, sql;
    std::unique_ptr<Statement> statement;
  };

  void runRow(const Value *row, Counts &counts) {
    if (!binds_)
      return run(settings_["from_file"].flag() ? readScript(pasted(row)) : pasted(row), counts);
    for (Bound &bound : statements_) {
      if (!bound.statement)
        bound.statement = session_->prepare(bound.sql, types_);
      bound.statement->execute(row, result_);
      tally(bound.verb, bound.verb == "select" ? static_cast<int64_t>(result_.size()) : result_.executions[0].affected,
            counts);
    }
  }

  static std::string readScript(const std::string &name) {
    if (std::optional<std::string> script = readFileIfExists(localPath(name)))
      return *script;
    throw Refusal("there is no file ", quote(name));
  }

  std::string pasted(const Value *row) const {
    std::string sql(pieces_[0]);
    for (size_t at = 0; at + 1 < pieces_.size(); ++at) {
      const Text value = row[at].textOrEmpty();
      sql += cat(settings_["quoted"].items()[at].flag() ? session_->dialect.literal(value) : value, pieces_[at + 1]);
    }
    return sql;
  }

  const Settings &settings_;
  const std::span<const Type> types_;
  const bool binds_, tolerates_;
  const int64_t commitSize_;
  const std::vector<std::string_view> pieces_;
  std::vector<Bound> statements_;
  Result result_;
  int64_t done_ = 0;
};

/// Whether the table that its argument names can be read, or the column of it that a second one names.
class TableExists final : public DatabaseOperator {
public:
  explicit TableExists(const OperatorSetup &setup)
      : DatabaseOperator(setup), schema_(setup.site.variables().expand(setup.settings["schema"].text())),
        hasColumn_(setup.inputs[0]->visible > 1) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    const auto lock = session_.lock();
    const Dialect &dialect = session_->dialect;
    for (size_t row = 0; row < rows.size(); ++row) {
      const std::string table = dialect.qualify(schema_, dialect.quoteData(rows[row][0].textOrEmpty()));
      // SQLite takes an unknown name in quotes for a text, unless it is qualified.
      const std::string column = hasColumn_ ? cat(dialect.product == Product::Sqlite ? table + "." : "",
                                                  dialect.quoteData(rows[row][1].textOrEmpty()))
                                            : "1";
      const auto read = [&] { session_->execute(cat("SELECT ", column, " FROM ", table, " WHERE 1 = 0")); };
      task.output().push({!column.empty() && !session_.guard(true, read), rows.carried(row)});
    }
  }

private:
  std::string schema_;
  bool hasColumn_;
};

/// The next value of a sequence, for each row.
class DatabaseSequence final : public DatabaseOperator {
public:
  explicit DatabaseSequence(const OperatorSetup &setup) : DatabaseOperator(setup) {
    const auto name = [&](const char *key) { return setup.site.variables().expand(setup.settings[key].text()); };
    const Dialect &dialect = session_->dialect;
    const auto lock = session_.lock();
    const std::string query = dialect.nextValue(dialect.table(name("schema"), name("sequence")));
    const Type count[] = {Type::Integer};
    drawsMany_ = dialect.product == Product::PostgreSql;
    draw_ = drawsMany_ ? session_->prepare(query + " FROM generate_series(1, ?)", count) : session_->prepare(query);
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    const auto lock = session_.lock();
    const Value count = static_cast<int64_t>(rows.size());
    draw_->execute(RowSpan{&count, 0, drawsMany_ ? 1 : rows.size()}, values_);
    for (size_t row = 0; row < rows.size(); ++row)
      task.output().push({integerOf({draw_->columns()[0].type, values_[row][0]}), rows.carried(row)});
  }

private:
  std::unique_ptr<Statement> draw_;
  bool drawsMany_;
  Result values_;
};

} // namespace

KTRC_OPERATOR(sql_at_start, SqlAtStart)
KTRC_OPERATOR(sql_for_each_row, SqlForEachRow)
KTRC_OPERATOR(table_exists, TableExists)
KTRC_OPERATOR(database_sequence, DatabaseSequence)

} // namespace ktrc::rt::db
