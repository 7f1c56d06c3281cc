// `list_objects`: for each row, the database's objects of the `kinds`, in the schema that its argument names. Results:
// the name, with its schema if it `qualifies`; the kind; whether it is the system's; and if it `defines`, a table's
// SQL.
#include "runtime/db/catalog.h"
#include "runtime/db/session.h"
#include "runtime/output/java_order.h"

#include <algorithm>

namespace ktrc::rt::db {
namespace {

/// PDI keeps a hash set of names for each schema, in a hash map.
std::vector<CatalogEntry> inHashOrder(const std::vector<CatalogEntry> &entries) {
  std::vector<std::string> schemas;
  std::map<std::string, std::vector<std::string>> names;
  for (const auto &[schema, name] : entries) {
    if (!names.contains(schema))
      schemas.push_back(schema);
    names[schema].push_back(name);
  }
  std::vector<CatalogEntry> result;
  for (const size_t index : hashMapOrder(schemas))
    for (const std::vector<std::string> &own = names[schemas[index]]; const size_t at : hashMapOrder(own))
      result.push_back({schemas[index], own[at]});
  return result;
}

class ListObjects final : public DatabaseOperator {
public:
  explicit ListObjects(const OperatorSetup &setup) : DatabaseOperator(setup), settings_(setup.settings) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row) {
      for (const Settings &kind : settings_["kinds"].items())
        give(task, {static_cast<ObjectKind>(kind.integer()), std::string(rows[row][0].textOrEmpty())},
             rows.carried(row));
      task.flushIfFull();
    }
  }

private:
  void give(const Task &task, const CatalogQuery &query, Value carried) {
    using enum ObjectKind;
    constexpr Text kindNames[] = {"CATALOG", "SCHEMA", "TABLE", "VIEW", "PROCEDURE", "SYNONYM"};
    const auto lock = session_.lock();
    const Dialect &dialect = session_->dialect;
    const ObjectKind kind = query.kind;
    const bool isRelation = kind == Table || kind == View || kind == Synonym;
    std::vector<CatalogEntry> entries = {{"", query.schema}};
    if (kind != Schema || query.schema.empty())
      entries = session_->list(query);
    for (const CatalogEntry &entry : isRelation ? inHashOrder(entries) : entries) {
      const bool qualifies = isRelation && settings_["qualifies"].flag();
      const std::string name =
          qualifies || kind == Table ? dialect.table(qualifies ? entry.schema : "", entry.name) : entry.name;
      const bool isSystem =
          dialect.product == Product::MySql && (entry.name.starts_with("sys") || entry.name == "dtproperties");
      const bool defines = kind == Table && settings_["defines"].flag();
      task.output().push({task.text().copy(name), kindNames[static_cast<int>(kind)], isSystem,
                          defines ? Value(task.text().copy(definition(entry, name))) : Value(), carried});
    }
  }

  std::string definition(const CatalogEntry &table, const std::string &shownName) {
    const Dialect &dialect = session_->dialect;
    const std::string exactName =
        cat(table.schema.empty() ? "" : dialect.quoteExactly(table.schema) + ".", dialect.quoteExactly(table.name));
    std::vector<std::string> keys;
    for (const CatalogEntry &key : session_->list({ObjectKind::Key, table.schema, table.name}))
      keys.push_back(key.name);
    Columns columns = session_->prepare(cat("SELECT * FROM ", exactName, " WHERE 1 = 0"))->columns();
    for (Column &column : columns)
      if (column.type == Type::String && column.length <= 0)
        column.length = INT32_MAX;
    return createTableSql(dialect, shownName, columns, keys);
  }

  const Settings &settings_;
};

} // namespace

KTRC_OPERATOR(list_objects, ListObjects)

} // namespace ktrc::rt::db
