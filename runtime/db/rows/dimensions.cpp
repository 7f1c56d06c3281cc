// The operators that keep dimension tables. Their results are the row's technical key, and the reason if it is
// rejected. They fill in some arguments, the `slots`, before they run a statement.
#include "runtime/db/rows/row_statement.h"
#include "runtime/db/rows/stored_values.h"
#include "runtime/functions/conversions.h"
#include "runtime/job/invocation.h"
#include "runtime/memory/row_codec.h"
#include "runtime/time/calendar.h"

#include <map>

namespace ktrc::rt::db {
namespace {

/// The highest key given out for a table. The steps of a process that fill one table share it, as none of them sees the
/// others' uncommitted rows.
struct KeyCounter {
  std::mutex mutex;
  std::optional<int64_t> highest;
};

/// Settings: the statement `insert`, and those that give its key: `next_key` or `highest_key` before it; with neither,
/// `last_key` after it, or else the insert itself.
class DimensionOperator : public RowOperator {
public:
  void consume(const Task &task, size_t, const Batch &rows) final {
    task.awaitTurn();
    const auto lock = session_.lock();
    for (size_t row = 0; row < rows.size(); ++row) {
      beginIfTransactional();
      row_.assign(rows[row], rows[row] + arguments_.size());
      writes_ = 0;
      Value key;
      const std::optional<std::string> refusal = guard([&] { key = keyOfRow(); });
      if (countWrites(writes_))
        session_.commit();
      task.output().push({key, keep(task, refusal), rows.carried(row)});
    }
  }

protected:
  explicit DimensionOperator(const OperatorSetup &setup)
      : RowOperator(setup), lookup_(statement("lookup")), insert_(statement("insert")), nextKey_(statement("next_key")),
        highestKey_(statement("highest_key")), lastKey_(statement("last_key")),
        counter_(setup.site.context().invocation.outermost().share<KeyCounter>(
            setup.site.variables().expand(settings_["connection"].print()) + settings_["highest_key"]["sql"].text())) {}

  virtual Value keyOfRow() = 0;

  RowStatement statement(std::string_view name) const { return {settings_[name], arguments_}; }
  Value &slot(std::string_view name) { return row_[indexFrom(settings_["slots"][name])]; }
  TypedValue argument(const Settings &index) const { return {arguments_[indexFrom(index)], row_[indexFrom(index)]}; }
  std::optional<int64_t> ask(RowStatement &query) { return query.integer(*session_, row_.data()); }
  std::optional<int64_t> write(RowStatement &change) {
    const std::optional<int64_t> returned = ask(change);
    ++writes_;
    return returned;
  }

  /// Inserts the row, and gives its new key.
  int64_t insert(bool prefersSequence = false) {
    std::optional<int64_t> key;
    if (nextKey_ && (prefersSequence || !highestKey_))
      key = ask(nextKey_);
    else if (highestKey_)
      key = countUp();
    slot("key") = key;
    const std::optional<int64_t> returned = write(insert_);
    if (!key)
      key = lastKey_ ? ask(lastKey_) : returned;
    if (!key)
      throw Refusal("the database generated no technical key for the new row");
    site_.count(&LineCounts::output, 1);
    return *key;
  }

  std::vector<Value> row_;
  RowStatement lookup_;

private:
  int64_t countUp() {
    const std::lock_guard lock(counter_->mutex);
    const int64_t highest = counter_->highest ? *counter_->highest : ask(highestKey_).value_or(0);
    if (highest == INT64_MAX)
      throw Error("the table's highest technical key is the highest Integer");
    counter_->highest = highest + 1;
    return highest + 1;
  }

  RowStatement insert_, nextKey_, highestKey_, lastKey_;
  std::shared_ptr<KeyCounter> counter_;
  int64_t writes_ = 0;
};

/// `combine`: the key of the row that `lookup` finds, or else of a new one. The slot `hash` is of the `hashed`
/// arguments. With `caches`, the table is asked once about each set of arguments.
class Combine : public DimensionOperator {
public:
  explicit Combine(const OperatorSetup &setup) : DimensionOperator(setup), caches_(settings_["caches"].flag()) {}

private:
  Value keyOfRow() override {
    if (!caches_)
      return findOrInsert();
    if (cache_.isFull())
      cache_.clear();
    encoded_.clear();
    encoded_.begin();
    encodeRow(encoded_, arguments_, row_.data());
    Value &key = *cache_[encoded_.current()].first;
    return key.isNull() ? key = findOrInsert() : key;
  }

  Value findOrInsert() {
    int32_t hash = 0;
    for (const Settings &field : settings_["hashed"].items())
      hash ^= hashOf(argument(field));
    slot("hash") = int64_t{hash};
    slot("now") = currentDate();
    const std::optional<int64_t> key = ask(lookup_);
    site_.count(&LineCounts::input, 1);
    return key ? *key : insert();
  }

  const bool caches_;
  KeyCache<Value> cache_;
  TextBuilder encoded_;
};

/// `keep_versions`: a slowly changing dimension. `lookup` gives the key, version and end of the version that is valid
/// at the row's date, then a column for each of `attributes`. Those are {argument, name, versioned, punches}.
class KeepVersions : public DimensionOperator {
public:
  explicit KeepVersions(const OperatorSetup &setup)
      : DimensionOperator(setup), laterVersions_(statement("later_versions")), close_(statement("close")),
        update_(statement("update")), punch_(statement("punch")),
        needsUnknownRow_(!settings_["add_unknown"].isMissing()) {}

private:
  enum : uint8_t { KeyColumn, VersionColumn, EndColumn, FirstAttribute };
  struct Differences {
    bool any = false, versioned = false, punched = false;
  };

  Value keyOfRow() override {
    if (needsUnknownRow_ && session_->execute(settings_["find_unknown"].text()) == 0)
      session_->execute(settings_["add_unknown"].text());
    needsUnknownRow_ = false;

    slot("now") = currentDate();
    const Result &matches = lookup_.execute(*session_, row_.data());
    if (matches.size() == 0) {
      slot("version") = int64_t{1};
      slot("start") = slot("first_start");
      return insert();
    }
    const Value *match = matches[0];
    const Differences differences = compare(match);
    Value key = slot("matched_key") = integerOf(stored(match, KeyColumn));
    if (differences.versioned)
      key = addVersion(match);
    else if (differences.any)
      write(update_);
    if (differences.punched)
      write(punch_);
    site_.count(&LineCounts::updated, (differences.any && !differences.versioned) + differences.punched);
    return key;
  }

  TypedValue stored(const Value *match, size_t column) const { return {lookup_.columns()[column].type, match[column]}; }

  Differences compare(const Value *match) const {
    Differences differences;
    size_t column = FirstAttribute;
    for (const Settings &attribute : settings_["attributes"].items()) {
      const TypedValue field = argument(attribute["argument"]), old = stored(match, column++);
      const std::optional<bool> isSame = areEqual(field, old, settings_["empty_is_null"].flag());
      if (!isSame)
        throw Error("the ", typeName(field.type), " field ", quote(attribute["name"].text()),
                    " cannot be compared with the ", typeName(old.type), " in its column");
      if (*isSame)
        continue;
      differences.any = true;
      differences.versioned |= attribute["versioned"].flag();
      differences.punched |= attribute["punches"].flag();
    }
    return differences;
  }

  int64_t addVersion(const Value *match) {
    slot("version") = integerOf(stored(match, VersionColumn)).value_or(0) + 1;
    slot("start") = slot("next_start");
    const bool endsLast = areEqual({Type::Date, slot("end")}, stored(match, EndColumn), true) == true;
    // A change dated inside a version that has a successor takes over only the rest of that version.
    if (const std::optional<int64_t> later = endsLast ? 0 : ask(laterVersions_); later > 0) {
      const TypedValue end = stored(match, EndColumn);
      if (end.type != Type::Date && end.type != Type::Timestamp)
        throw Error("the column for the end of a version holds no date");
      slot("end") = end.type == Type::Date ? end.value.date() : fn::timestampToDate(end.value.timestamp());
      slot("is_last") = slot("is_not_last");
    }
    const int64_t key = insert(true);
    write(close_);
    return key;
  }

  RowStatement laterVersions_, close_, update_, punch_;
  bool needsUnknownRow_;
};

} // namespace
KTRC_OPERATOR(combine, Combine)
KTRC_OPERATOR(keep_versions, KeepVersions)

} // namespace ktrc::rt::db
