#pragma once

#include "runtime/db/connection.h"

#include <map>
#include <variant>

namespace ktrc::rt::db {

/// A row, by PDI's ids of the fields. An empty text is null.
using Fact = std::variant<int64_t, bool, Date, std::string>;
using Facts = std::map<Text, Fact>;

/// The highest date in a column, from {connection, table, field}. The last two are SQL.
std::optional<Date> latestDate(const Settings &source, const Variables &variables);

/// One logging table. Settings: `connection`, `schema`, `table`; `fields`, the column of each enabled field by its id;
/// and `days`, for how long rows are kept. It connects for each use, as a run may outlast an idle connection.
class LogTable {
public:
  /// It is an Error if the table or one of its columns is missing.
  LogTable(const Settings &settings, const Variables &variables);

  bool has(Text field) const { return !settings_["fields"][field].isMissing(); }
  bool isSameAs(const LogTable &other) const { return identity_ == other.identity_; }

  struct Success {
    std::optional<Date> end, dependencies;
  };
  /// The dates of the latest run of this name that ended without errors.
  Success lastSuccess(const std::string &name) const;

  /// The rows must have the same fields.
  void insert(std::span<const Facts> rows) const;
  /// Inserts the row under a new batch id, which no other run can draw meanwhile, and gives that.
  int64_t insertBatch(Facts row) const;
  void update(Text key, const Facts &row) const;
  /// Deletes the rows that have passed the time-out: those of this name, if the table has names.
  void expire(const std::string &name) const;

private:
  template <class Action>
  auto use(Action action) const;
  std::string column(Text field) const { return dialect_.quote(settings_["fields"][field].text()); }
  /// The fields of the row that the table has.
  std::vector<Text> fieldsOf(const Facts &row) const;
  Fact fitted(Text field, const Fact &fact) const;
  void execute(Connection &connection, const std::string &sql, const std::vector<Text> &fields,
               std::span<const Facts> rows) const;
  void insert(Connection &connection, std::span<const Facts> rows) const;
  int64_t drawBatchId(Connection &connection) const;

  const Settings &settings_;
  const Variables &variables_;
  const Dialect dialect_;
  const std::string schema_, table_, identity_;
  /// In the order of `fields`.
  Columns columns_;
};

} // namespace ktrc::rt::db
