#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// Aggregates over the rows that share a key. Ask for them, and then call one of the methods that group the rows:
/// the expressions that were returned can be used in its result.
class Aggregation {
public:
  Aggregation(Step &step, Rows rows, ExprPtr key) : step_(step), rows_(std::move(rows)), arguments_{std::move(key)} {}

  /// A function of runtime/aggregate/accumulators.cpp. It skips the rows whose last argument is null.
  ExprPtr add(std::string_view function, Type type, const std::vector<ExprPtr> &arguments, Settings settings = {});
  /// An argument that is never null.
  ExprPtr everyRow() const { return arguments_.front(); }
  /// An argument that is null unless the condition is true.
  static ExprPtr where(ExprPtr condition);

  ExprPtr count(ExprPtr counted) { return add("count", Type::Integer, {std::move(counted)}); }
  ExprPtr first(const ExprPtr &value, ExprPtr chosen) { return add("first", value->type, {value, std::move(chosen)}); }
  ExprPtr last(const ExprPtr &value, ExprPtr chosen) { return add("last", value->type, {value, std::move(chosen)}); }
  /// Of the values that are not null, whichever way the flags say that they are sorted.
  ExprPtr extreme(const ExprPtr &value, SortFlags flags, bool greatest);

  struct Grouping {
    /// The columns that a group takes from one of its rows.
    std::vector<Column> columns;
    bool fromLastRow = false;
    /// Without rows there is one group, whose columns are null.
    bool always = false;
  };
  /// A row for each run of equal keys.
  Rows groupRuns(const Grouping &grouping);
  /// A row for each key, in the order of their first rows, from which they take their columns.
  Rows groupAll(const Grouping &grouping);
  /// Every row, with the aggregates of its run.
  Rows window();
  /// Every row, with the aggregates of its run so far. Only counts, sums and averages.
  Rows windowSoFar();

private:
  Settings settingsFor(const Grouping &grouping) const;
  Rows addResults(Call &call, Rows carried) const;
  Rows overRuns(std::string name, const Rows &rows, std::vector<ExprPtr> arguments, const Grouping &grouping) const;
  Rows groupBySorting(Rows rows, const std::vector<ExprPtr> &arguments) const;
  Rows defineResults(Rows rows) const;

  Step &step_;
  Rows rows_;
  std::vector<ExprPtr> arguments_;
  Settings aggregates_ = Settings::list();
  std::vector<ir::FieldPtr> results_;
};

/// The value, or null if `other` is.
ExprPtr unlessNull(ExprPtr other, const ExprPtr &value);
/// The columns that the `name` of each `field` of the element names.
std::vector<Column> namedColumns(const Rows &rows, Xml list);
/// A column for a count, as most steps define one.
Column counterColumn(const Step &step, std::string name);
/// Replaces a null by 0 or "" if KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO is set.
ExprPtr zeroIfAsked(const Step &step, const ExprPtr &aggregate);
inline bool nullIsLeast(const Step &step) { return step.bindSwitch("KETTLE_AGGREGATION_MIN_NULL_IS_VALUED"); }

} // namespace ktrc::frontend
