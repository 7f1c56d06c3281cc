// Insert / update, Update, Delete and Synchronize after merge.
#include "frontend/steps/database/row_sql.h"
#include "frontend/values/convert.h"
#include "frontend/values/keys.h"
#include "runtime/db/rows/row_statement.h"

#include <algorithm>

namespace ktrc::frontend {
namespace {

using rt::db::Change;

ExprPtr constant(Change change) { return ir::integer(static_cast<int64_t>(change)); }

/// What the row's flag asks for. A null flag ends the run, even with an error hop.
ExprPtr requestedChange(Step &step, Rows &rows) {
  constexpr std::pair<const char *, Change> orders[] = {
      {"order_delete", Change::Delete}, {"order_update", Change::Update}, {"order_insert", Change::Insert}};
  const Column field = rows[step["operation_order_field"]];
  const ExprPtr flag = step.compute(rows, "flag", required(valueAs(step, field, Type::String), "operation", field));
  ExprPtr change = constant(Change::None);
  for (const auto &[tag, asked] : orders)
    if (const std::string &text = step[tag].text(); !text.empty())
      change = ir::ifElse(ir::call("same_text", {flag, step.expand(text)}), constant(asked), change);
  return change;
}

/// Builds a call of change_rows from the step's `lookup` element.
class TableChange : public RowCall {
public:
  /// Without a `change`, each row has a field that says which.
  TableChange(Step &step, std::string errorCode, std::optional<Change> change = {})
      : RowCall(step, step.input(), std::move(errorCode)), lookup_(step["lookup"]) {
    awaitOtherWriters();
    argument(change ? constant(*change) : requestedChange(step, rows));
    settings.set("commit", step["commit"].text()).set("empty_is_null", emptyIsNull(step));
    table_ = step["tablename_in_field"].flag() ? tableFromField() : database.table(lookup_["schema"], lookup_["table"]);
    where_ = condition(lookup_);
  }

  void allowInsert() {
    std::vector<std::string> names;
    for (const Xml value : lookup_.all("value")) {
      const std::string &name = value["name"].text();
      if (std::ranges::any_of(names, [&](const std::string &other) { return sameName(name, other); }))
        value["name"].fail("the column " + rt::quote(name) + " is inserted twice");
      names.push_back(name);
      inserted_.add(column(value["name"]), parameter(fieldFor(value)));
    }
    settings.set("insert", inserted_.insertInto(table_).settings());
  }

  /// Of every column listed, or only of those marked.
  void allowUpdate(bool onlyMarked) {
    for (const Xml value : lookup_.all("value"))
      if (!onlyMarked || value["update"].flag(true)) {
        changed_.add(column(value["name"]), parameter(fieldFor(value)));
        updated_.push_back(value);
      }
    settings.set("update", changed_.update(table_, where_).settings());
  }

  void allowDelete() { settings.set("delete", ("DELETE FROM " + table_ + " WHERE " + where_).settings()); }

  /// After the updates are known.
  void lookUpFirst() {
    Sql columns;
    Settings compared = Settings::list();
    for (const Xml value : updated_) {
      columns.add(column(value["name"]));
      compared.push(argument(valueOf(step, fieldFor(value))).index);
    }
    query_ = {columns.empty() ? "1" : columns, table_, where_, columns.empty() ? limit(1) : ""};
    settings.set("lookup", query_.sql().settings()).set("compared", compared);
  }

  /// A key that is not found is a refusal.
  void requireKey() {
    std::vector<ExprPtr> message{ir::string("Entry to update with following key could not be found: ")};
    for (const Xml key : lookup_.all("key"))
      for (const char *tag : {"name", "name2"}) {
        if (isNullTest(key) || (tag != std::string_view("name") && !key["condition"].is("BETWEEN")))
          continue;
        const Column &field = rows[key[tag]];
        const ExprPtr text = ir::attempt(valueAs(step, field, Type::String), ir::string("?"));
        message.insert(message.end(), {ir::string(keyFields_.empty() ? "[" : ", ["),
                                       ir::coalesce(text, ir::string("null")), ir::string("]")});
        keyFields_.push_back(field.name);
      }
    settings.set("missing", argument(ir::concat(message)).index);
  }

  /// Lets rows with different keys be looked up and written together, if the table turns out to allow it.
  void allowReadingAhead() {
    std::vector<ExprPtr> identity;
    rt::db::Columns keys;
    for (const Xml key : lookup_.all("key")) {
      if (!identifiesRow(key))
        continue;
      const Column &field = rows[key["name"]];
      const bool isText = field.type == Type::String;
      const ExprPtr value = database.parameter(field);
      identity.push_back(equalityKey(step, isText ? ir::call("trim_end_spaces", {value}) : value));
      keys.push_back({column(key["field"]), field.type});
    }
    if (identity.empty())
      return;
    std::vector<std::string> updated;
    for (const Xml value : updated_)
      if (const std::string name = column(value["name"]); !std::ranges::contains(keys, name, &rt::db::Column::name))
        updated.push_back(name);
    settings.set("identity", argument(ir::concat(identity, Type::Binary)).index)
        .set("isolated", Settings{{"table", table_.text()}, {"keys", rt::db::toSettings(keys)}, {"updated", updated}});
    addSetForm("lookup", forSet(query_));
    if (database.dialect().product != rt::db::Product::PostgreSql)
      return;
    if (!inserted_.empty())
      addSetForm("insert", inserted_.insertSetInto(table_));
    if (!changed_.empty())
      addSetForm("update", changed_.updateFromSet(table_, where_));
  }

  /// Gives whether each row's key was found.
  ExprPtr finish() {
    const ExprPtr found = run("change_rows", {Type::Boolean})[0];
    reject({.field = ir::ifElse(found, ir::null(Type::String), textOrNull(rt::join(keyFields_, ", ")))});
    return found;
  }

private:
  const Column &fieldFor(Xml value) const { return rows[value[value["rename"].text().empty() ? "name" : "rename"]]; }

  void addSetForm(std::string_view statement, const Sql &form) {
    settings.set(statement, Settings(settings[statement]).set("for_sets", form.settings()));
  }

  Sql tableFromField() {
    const Column &field = rows[step["tablename_field"]];
    const ExprPtr checked = required(ir::call("null_if_empty", {valueAs(step, field, Type::String)}), "table", field);
    settings.set("table_name", argument(step.compute(rows, "table", checked)).index)
        .set("schema", step.bind(lookup_["schema"].text()));
    return Sql::lateTable();
  }

  /// Whether the key is a test of equality, and whatever row is written has the key's field in the key's column.
  bool identifiesRow(Xml key) const {
    if (key["condition"].textOr("=") != "=" && !key["condition"].is("= ~NULL"))
      return false;
    const Column &field = rows[key["name"]];
    bool isWritten = false;
    for (const Xml value : lookup_.all("value"))
      if (sameName(value["name"].text(), key["field"].text())) {
        if (&fieldFor(value) != &field || column(value["name"]) != column(key["field"]))
          return false;
        isWritten = true;
      }
    return (field.type == Type::Integer || field.type == Type::String) && (isWritten || settings["insert"].isMissing());
  }

  Xml lookup_;
  Sql table_, where_;
  Lookup query_;
  ColumnValues inserted_, changed_;
  std::vector<Xml> updated_;
  std::vector<std::string> keyFields_;
};

void lowerInsertUpdate(Step &step) {
  TableChange change(step, "ISU001", Change::InsertOrUpdate);
  change.allowInsert();
  if (!step["update_bypassed"].flag())
    change.allowUpdate(true);
  change.lookUpFirst();
  change.allowReadingAhead();
  change.finish();
  change.outputAfterWriting();
}

void lowerUpdate(Step &step) {
  TableChange change(step, "UPD001", Change::Update);
  change.allowUpdate(false);
  if (!step["skip_lookup"].flag()) {
    change.lookUpFirst();
    change.allowReadingAhead();
    if (!step["error_ignored"].flag())
      change.requireKey();
  }
  const ExprPtr found = change.finish();
  if (const std::string &flag = step["ignore_flag_field"].text(); !flag.empty())
    change.rows.append({.name = flag, .type = Type::Boolean, .stored = found});
  change.outputAfterWriting();
}

void lowerDelete(Step &step) {
  TableChange change(step, "DEL001", Change::Delete);
  change.allowDelete();
  change.finish();
  change.outputAfterWriting();
}

void lowerSynchronize(Step &step) {
  TableChange change(step, "SUYNC001");
  change.allowInsert();
  change.allowUpdate(true);
  change.allowDelete();
  if (step["perform_lookup"].flag()) {
    change.lookUpFirst();
    change.requireKey();
  }
  change.finish();
  change.outputAfterWriting();
}

} // namespace

KTRC_STEP("InsertUpdate", lowerInsertUpdate, Stateless | ChangesWorld);
KTRC_STEP("Update", lowerUpdate, Stateless | ChangesWorld);
KTRC_STEP("Delete", lowerDelete, Stateless | ChangesWorld);
KTRC_STEP("SynchronizeAfterMerge", lowerSynchronize, Stateless | ChangesWorld);

} // namespace ktrc::frontend
