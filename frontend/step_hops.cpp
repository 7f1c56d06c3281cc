// How rows enter and leave a step.
#include "frontend/lowering.h"
#include "frontend/row_counts.h"

#include <algorithm>
#include <utility>

namespace ktrc::frontend {

static std::vector<std::string> namesOf(const Transformation &transformation, const std::vector<size_t> &steps) {
  std::vector<std::string> names;
  for (size_t step : steps)
    names.push_back(transformation.steps[step].name);
  return names;
}

std::vector<std::string> Step::sources() const { return namesOf(lowering_.transformation, untaken_); }
std::vector<std::string> Step::targets() const { return namesOf(lowering_.transformation, node().targets); }
bool Step::hasErrorHop() const { return node().errorTarget.has_value(); }

Rows Step::take(const std::vector<size_t> &sources) {
  std::vector<Rows> parts;
  for (size_t source : sources) {
    const std::vector<Rows> &sent = lowering_.inbox(source, index_, origin_->copy);
    parts.insert(parts.end(), sent.begin(), sent.end());
  }
  Rows rows = merge(std::move(parts));
  countRows(*this, rows, "read");
  if (!node().errorHandling["max_pct_errors"].text().empty())
    rows.position = number(rows);
  return rows;
}

Rows Step::input() { return take(std::exchange(untaken_, {})); }

Rows Step::inputFrom(std::string_view step, Xml where) {
  const std::optional<size_t> source = lowering_.transformation.find(step);
  if (!source || !std::ranges::contains(node().sources, *source))
    where.fail(rt::cat("no enabled hop comes from step ", rt::quote(step), ir::suggestion(step, sources())));
  std::erase(untaken_, *source);
  return take({*source});
}

void Step::deal(const Rows &rows, const std::vector<size_t> &targets, bool distributes) {
  Rows sent = rows;
  sent.position = nullptr;
  std::vector<std::vector<Rows> *> lanes;
  for (size_t target : targets) {
    const int copies = lowering_.copies(target);
    const Partitioning &partitioning = lowering_.partitioning(target);
    const bool isAlike = partitioning.hasSchemaOf(lowering_.partitioning(index_));
    if (partitioning && !isAlike) {
      for (int copy = 0; Rows &share : partitioning.split(*this, sent))
        lowering_.inbox(index_, target, copy++).push_back(std::move(share));
      continue;
    }
    // Between steps with equally many copies, a row stays in its lane.
    for (int copy = 0; copy < copies; ++copy)
      if (copies != origin_->copies || !isAlike || copy == origin_->copy)
        lanes.push_back(&lowering_.inbox(index_, target, copy));
  }
  std::vector<Rows> shares(lanes.size(), sent);
  if (distributes && lanes.size() > 1 && !rows.unknownLayout) {
    const ExprPtr row = number(sent), turns = ir::integer(std::ssize(lanes));
    std::vector<ExprPtr> conditions;
    for (int64_t turn = 0; turn + 1 < std::ssize(lanes); ++turn)
      conditions.push_back(ir::call("is_turn", {row, turns, ir::integer(turn)}));
    shares = route(sent, std::move(conditions));
  }
  for (size_t lane = 0; lane < lanes.size(); ++lane)
    lanes[lane]->push_back(shares[lane]);
}

void Step::output(const Rows &rows) {
  countRows(*this, rows, "written", node().distributes ? 1 : std::max<size_t>(node().targets.size(), 1));
  lowering_.sent(index_).push_back(rows);
  deal(rows, node().targets, node().distributes);
}

void Step::outputTo(std::string_view step, Xml where, const Rows &rows) {
  if (step.empty())
    where.fail("no target step is named");
  const std::optional<size_t> target = lowering_.transformation.find(step);
  if (!target || !std::ranges::contains(node().targets, *target))
    where.fail(rt::cat("no enabled hop goes to step ", rt::quote(step), ir::suggestion(step, targets())));
  countRows(*this, rows, "written");
  lowering_.sent(index_).push_back(rows);
  // Only a mapping can give each copy of a named step all the rows.
  deal(rows, {*target}, node().distributes || node().type != "Mapping");
}

void Step::reject(Rows rows, const Rejection &rejection) {
  const Xml handling = node().errorHandling;
  const auto addIfNamed = [&](std::string_view tag, const ExprPtr &value, Format format = {}) {
    if (std::string name = bind(handling[tag].text()); !name.empty())
      add(rows, {std::move(name), value->type, std::move(format)}, value);
  };
  addIfNamed("nr_valuename", rejection.count, {.length = 3, .precision = 0});
  addIfNamed("descriptions_valuename", rejection.description);
  addIfNamed("fields_valuename", rejection.field);
  addIfNamed("codes_valuename", rejection.code);
  rejected_.push_back(std::move(rows));
}

void Step::sendRejected() {
  if (rejected_.empty())
    return;
  Rows rows = merge(std::move(rejected_));
  countRows(*this, rows, "rejected");
  const Xml handling = node().errorHandling;
  if (const Settings limits{{"errors", handling["max_errors"].text()}, {"percent", handling["max_pct_errors"].text()}};
      !limits.items().empty()) {
    Assignments work;
    // A source has read no row, as PDI counts them.
    work.check(ir::call("within_rejection_limits",
                        {number(rows), rows.position ? rows.position : ir::integer(-1),
                         ir::options(Settings(limits).set("after_rows", handling["min_pct_rows"].text()))}));
    apply(rows, std::move(work));
  }
  deal(rows, {*node().errorTarget}, true);
}

} // namespace ktrc::frontend
