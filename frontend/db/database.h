#pragma once

#include "frontend/step.h"
#include "runtime/db/connection.h"

namespace ktrc::frontend {

/// The database that a step names.
class Database {
public:
  /// `name` is the element that names the connection; by default the step's `connection`.
  explicit Database(Step &step) : Database(step, step["connection"]) {}
  Database(Step &step, Xml name);

  /// For an operator's setting `connection`. They hold no password, and their variables are left to the run.
  const Settings &settings() const { return settings_; }
  const rt::db::Dialect &dialect() const { return dialect_; }
  std::string quote(std::string_view name) const { return dialect_.quote(name); }
  /// The quoted name of a table or sequence, with its variables bound.
  std::string table(Xml schema, Xml name) const;

  /// A query's columns, from the snapshot beside the file or else from the database, which runs nothing. Give them to
  /// the operator with rt::db::toSettings, for Statement::expect. A query that is refused is an error at `where`.
  /// With `expands`, the query has variables, which are not bound: the run may give them other values.
  rt::db::Columns describe(const std::string &sql, const std::vector<Type> &parameters, Xml where,
                           bool expands = false) const;
  /// The column's value as PDI sends it: a Number rounded to its precision, and a Boolean perhaps as Y or N.
  ExprPtr parameter(const Column &column) const;
  /// The field that PDI makes of a result's column. It has no value yet.
  Column field(const rt::db::Column &column) const;
  /// Begins an output of the call, with those fields.
  Rows output(Call &query, const rt::db::Columns &columns) const;

private:
  Step &step_;
  Settings settings_;
  rt::db::Dialect dialect_;
};

} // namespace ktrc::frontend
