#include "tools/driver/inspect/read_only.h"

#include "runtime/db/dialect.h"

#include <algorithm>
#include <set>

namespace ktrc::driver {

static void sliceFromTaps(std::vector<ir::Op> &ops) {
  std::set<ir::StreamPtr> needed;
  std::vector<ir::Op> kept;
  for (auto op = ops.rbegin(); op != ops.rend(); ++op) {
    if (op->name != "tap" &&
        std::ranges::none_of(op->outputs, [&](const ir::Output &output) { return needed.contains(output.stream); }))
      continue;
    for (const ir::Input &input : op->inputs)
      needed.insert(input.stream);
    kept.push_back(std::move(*op));
  }
  ops.assign(std::move_iterator(kept.rbegin()), std::move_iterator(kept.rend()));
}

static bool makesChanges(const ir::Op &op, const std::vector<std::string> &changingSteps) {
  bool acts = op.kind == ir::Op::Call && op.name != "tap";
  ir::forEachExpr(op, [&](const ir::ExprPtr &expr) { acts |= expr->hasEffect; });
  const std::string path = op.origin->path() + "/";
  const auto isInside = [&](const std::string &step) { return (step + "/").starts_with(path); };
  return op.name == "database_sequence" || !op.settings["call"].isMissing() ||
         (acts && std::ranges::any_of(changingSteps, isInside));
}

/// A query can change a database too, as by DELETE ... RETURNING, so the database is told to refuse that.
static void forbidWrites(ir::Op &op) {
  ir::Settings connection = op.settings["connection"];
  if (connection.isMissing())
    return;
  using enum rt::db::Product;
  const rt::db::Product product = rt::db::Dialect(connection).product;
  const std::string_view statement = product == PostgreSql ? "SET default_transaction_read_only = on"
                                     : product == MySql    ? "SET SESSION TRANSACTION READ ONLY"
                                     : product == Sqlite   ? "PRAGMA query_only = 1"
                                                           : "";
  if (statement.empty())
    throw rt::Error("step ", rt::quote(op.origin->path()),
                    ": a preview is not supported on this kind of database, whose sessions cannot be made read-only");
  // As when describing a query, no SQLite file is created, nor its journal mode set.
  connection.set("on_connect", rt::cat(statement, ";\n", connection["on_connect"].text())).set("describes", true);
  op.settings.set("connection", connection);
}

void keepOnlyReading(ir::Module &module, const std::vector<std::string> &changingSteps) {
  sliceFromTaps(module.ops);
  for (ir::Op &op : module.ops) {
    if (makesChanges(op, changingSteps))
      throw rt::Error("the rows come through step ", rt::quote(op.origin->path()),
                      ", which may change a database, a service or a file; preview a step before it");
    forbidWrites(op);
  }
}

} // namespace ktrc::driver
