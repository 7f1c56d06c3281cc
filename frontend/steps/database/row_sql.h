// What the steps that run statements for each row have in common.
#pragma once

#include "frontend/db/database.h"

namespace ktrc::frontend {

/// A value that an operator has for each row. In a statement it is a parameter.
struct Argument {
  size_t index;
};

/// A statement, or a part of one.
class Sql {
public:
  Sql() = default;
  Sql(std::string text) : text_(std::move(text)) {}
  Sql(const char *text) : text_(text) {}
  Sql(Argument argument) : text_("?"), parameters_{argument.index} {}
  /// A user's text, with a `?` for each argument.
  Sql(std::string text, const std::vector<Argument> &arguments);
  /// The place for a table that is known only at run time: one that a row names, or a set of rows.
  static Sql lateTable();

  friend Sql operator+(Sql left, const Sql &right);
  /// Appends an item of a list.
  void add(const Sql &item, const char *separator = ", ") { *this = empty() ? item : *this + separator + item; }
  bool empty() const { return text_.empty() && !tableAt_; }
  const std::string &text() const { return text_; }
  const std::vector<size_t> &parameters() const { return parameters_; }
  /// For an rt::db::RowStatement.
  Settings settings() const;

private:
  std::string text_;
  std::vector<size_t> parameters_;
  std::optional<size_t> tableAt_;
};
Sql operator+(Sql left, const Sql &right);

/// Columns with their values, for an INSERT or an UPDATE.
class ColumnValues {
public:
  void add(const std::string &quotedColumn, const Sql &value);
  bool empty() const { return columns_.empty(); }
  Sql insertInto(const Sql &table) const;
  Sql update(const Sql &table, const Sql &condition) const;
  /// The same for a set of rows.
  Sql insertSetInto(const Sql &table) const;
  Sql updateFromSet(const Sql &table, const Sql &condition) const;

private:
  Sql columns_, values_, assignments_;
};

/// A query for some of the rows of one table.
struct Lookup {
  Sql sql() const;

  Sql columns, table, condition;
  /// An order and a limit.
  std::string tail;
};

/// Lowers a step to one rt::db::RowOperator.
class RowCall {
public:
  /// Rows that cannot be converted go down the error hop with the code.
  RowCall(Step &step, Rows input, std::string errorCode);

  Argument argument(ExprPtr value);
  /// The field as the database gets it.
  Argument parameter(const Column &field) { return argument(database.parameter(field)); }
  /// The quoted column that the element names.
  std::string column(Xml name) const;
  /// The condition that the column equals the field, or that both are null.
  Sql equalOrBothNull(const std::string &quotedColumn, const Column &field);
  /// The conjunction of the `key` elements. `adapt` may change the field that is compared with each key's column.
  Sql condition(Xml lookup, const std::function<Column(size_t key, const Column &field)> &adapt = nullptr);
  /// A clause that limits a query's rows, where the dialect has one.
  std::string limit(int rows) const;
  /// The lookup for each of a set of rows.
  Sql forSet(const Lookup &lookup) const;
  rt::db::Columns describe(const Sql &query, Xml where) const;

  /// Emits the operator, and gives its results. Its last, the reason why a row was refused, becomes `refusal`.
  std::vector<ExprPtr> run(std::string name, const std::vector<Type> &results);
  /// With an error hop, sends there the rows that were refused or that meet `orIf`. Missing facts take their defaults.
  void reject(Rejection rejection = {}, const ExprPtr &orIf = nullptr);
  /// Holds the rows back until the earlier steps that write this one's table have committed. Call it before `argument`.
  void awaitOtherWriters();
  /// Sends the rows on. If a later step may need this one's locks, they wait for the last commit.
  void outputAfterWriting();

  Step &step;
  const Database database;
  Rows rows;
  Settings settings;
  ExprPtr refusal;
  /// If not empty, the form in which runQuery may ask about a set of rows.
  Sql setQuery;

private:
  std::string errorCode_;
  Assignments work_;
  std::vector<ExprPtr> arguments_;
};

/// The value of a field that has a `role` in the step, and a failure if it is null.
ExprPtr required(const ExprPtr &value, std::string_view role, const Column &field);

/// Whether anything takes the rows that a step has written.
bool needsRowsBack(const Step &step);

/// Whether the condition of a `key` element compares its column with no field.
inline bool isNullTest(Xml key) { return key["condition"].is("IS NULL") || key["condition"].is("IS NOT NULL"); }

/// Runs `query` through look_up_row or join_query. Gives a field for each of its columns, and sets `found`.
/// With the settings of an rt::db::Routine, the query stands for a call of that.
std::vector<Column> runQuery(RowCall &call, std::string name, const Sql &query, const rt::db::Columns &columns,
                             ExprPtr &found, const Settings &routine = {});

} // namespace ktrc::frontend
