// `change_rows`: inserts, updates or deletes a table's rows, so that it ends as if they had gone one at a time.
//
// The first argument is the row's Change. The results are whether its key was found, and the reason if it is rejected.
// Settings, besides RowOperator's:
//   lookup, insert, update, delete   statements. With a lookup, only an insert is made without it, and an update only
//                                    if a match differs from the `compared` arguments
//   missing                          the argument with the message for a key that must be found and is not
//   table_name, schema               the argument that names the table, if the statements do not
//   identity, isolated               an argument that stands for the row's key, and the `table`, `keys` and `updated`
//                                    columns for Connection::isolatesKeys
#include "runtime/db/rows/row_statement.h"
#include "runtime/db/rows/stored_values.h"

#include <map>
#include <unordered_set>
#include <utility>

namespace ktrc::rt::db {
namespace {

class ChangeRows : public RowOperator {
public:
  explicit ChangeRows(const OperatorSetup &setup)
      : RowOperator(setup), compared_(settings_["compared"].items()), looksUp_(!settings_["lookup"].isMissing()),
        namesTable_(!settings_["table_name"].isMissing()), emptyIsNull_(settings_["empty_is_null"].flag()) {}

  void consume(const Task &task, size_t, const Batch &batch) override {
    task.awaitTurn();
    const auto lock = session_.lock();
    for (size_t first = 0; first < batch.size(); first += found_.size()) {
      beginIfTransactional();
      const RowSpan window = windowOf(rowsOf(batch).slice(first, batch.size() - first));
      found_.assign(window.count, true);
      const std::optional<std::string> refusal = guard([&] { change(window); });
      // In a savepoint, the commit has had to wait.
      if (std::exchange(isCommitDue_, false))
        session_.commit();
      for (size_t row = 0; row < window.count; ++row)
        task.output().push({bool(found_[row]), keep(task, refusal), batch.carried(first + row)});
    }
  }

private:
  struct Table {
    RowStatement lookup, insert, update, remove;
  };

  /// The first rows, as many as can be sent without waiting for each other's outcome.
  RowSpan windowOf(RowSpan rows) {
    if (rejects_ || namesTable_ || !isTransactional())
      return rows.slice(0, 1);
    rows.count = std::min(rows.count, windowSize);
    if (!looksUp_)
      return rows;
    if (const Settings &table = settings_["isolated"]; !isIsolated_)
      isIsolated_ = !table.isMissing() &&
                    session_->isolatesKeys(table["table"].text(), columnsFrom(table["keys"]), table["updated"].texts());
    if (!*isIsolated_)
      return rows.slice(0, 1);
    const size_t identity = indexFrom(settings_["identity"]);
    identities_.clear();
    while (identities_.size() < rows.count && identities_.insert(rows[identities_.size()][identity].text()).second) {
    }
    return rows.slice(0, identities_.size());
  }

  Table &tableOf(const Value *row) {
    const Text name = namesTable_ ? row[indexFrom(settings_["table_name"])].text() : Text();
    if (const auto known = tables_.find(name); known != tables_.end())
      return known->second;
    const Dialect &dialect = session_->dialect;
    const std::string table = namesTable_ ? dialect.qualify(settings_["schema"].text(), dialect.quoteData(name)) : "";
    const auto statement = [&](std::string_view kind) { return RowStatement(settings_[kind], arguments_, table); };
    return tables_
        .emplace(name, Table{statement("lookup"), statement("insert"), statement("update"), statement("delete")})
        .first->second;
  }

  static Change changeOf(const Value *row) { return static_cast<Change>(row[0].integer()); }
  bool needsLookup(const Value *row) const { return looksUp_ && changeOf(row) != Change::Insert; }

  void change(RowSpan rows) {
    Table &table = tableOf(rows[0]);
    for (size_t row = 0; row < rows.count; ++row)
      if (needsLookup(rows[row]))
        table.lookup.queue(rows[row]);
    const Result &matches = executeCounted(table.lookup, &LineCounts::input);

    const RowStatement *latest = nullptr;
    for (size_t row = 0, lookup = 0; row < rows.count; ++row) {
      Change change = changeOf(rows[row]);
      if (needsLookup(rows[row])) {
        const Result::Execution &execution = matches.executions[lookup++];
        found_[row] = execution.rows > 0;
        if (!found_[row])
          change = changeIfMissing(table, rows[row]);
        else if (change == Change::Update || change == Change::InsertOrUpdate)
          change = differs(rows[row], table.lookup.columns(), matches, execution) ? Change::Update : Change::None;
      }
      if (change == Change::None)
        continue;
      RowStatement &write = change == Change::Insert   ? table.insert
                            : change == Change::Update ? table.update
                                                       : table.remove;
      if (!write)
        throw Refusal("the row is to be updated, but the step has no column to update");
      if (std::exchange(latest, &write) != &write && !isIsolated_.value_or(false))
        send(table);
      write.queue(rows[row]);
      if (rejects_)
        send(table);
      if (countWrites(1))
        commitNowOrSoon(table);
    }
    send(table);
  }

  Change changeIfMissing(Table &table, const Value *row) {
    if (changeOf(row) == Change::InsertOrUpdate)
      return Change::Insert;
    if (settings_["missing"].isMissing())
      return Change::None;
    // The failure of an earlier row comes first.
    send(table);
    throw Refusal(row[indexFrom(settings_["missing"])].text());
  }

  bool differs(const Value *row, const Columns &columns, const Result &matches, Result::Execution execution) const {
    for (size_t match = execution.firstRow; match < execution.firstRow + execution.rows; ++match)
      for (size_t column = 0; column < compared_.size(); ++column) {
        const size_t field = indexFrom(compared_[column]);
        if (areEqual({columns[column].type, matches[match][column]}, {arguments_[field], row[field]}, emptyIsNull_) !=
            true)
          return true;
      }
    return false;
  }

  const Result &executeCounted(RowStatement &statement, LineCounts::Counter counter) {
    const int64_t rows = statement.queued();
    const Result &result = statement.execute(*session_);
    site_.count(counter, rows);
    return result;
  }

  /// As in PDI, a deletion counts as an update.
  void send(Table &table) {
    executeCounted(table.insert, &LineCounts::output);
    executeCounted(table.update, &LineCounts::updated);
    executeCounted(table.remove, &LineCounts::updated);
  }

  void commitNowOrSoon(Table &table) {
    isCommitDue_ = rejects_;
    if (isCommitDue_)
      return;
    send(table);
    session_.commit();
    session_.begin();
  }

  const std::vector<Settings> &compared_;
  const bool looksUp_, namesTable_, emptyIsNull_;
  std::map<std::string, Table, std::less<>> tables_;
  std::optional<bool> isIsolated_;
  std::unordered_set<Text> identities_;
  std::vector<bool> found_;
  bool isCommitDue_ = false;
};

} // namespace
KTRC_OPERATOR(change_rows, ChangeRows)

} // namespace ktrc::rt::db
