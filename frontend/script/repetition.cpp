// Values that come round again: in a loop, and from one row to the next. Their shapes are found by assuming the
// narrowest, and compiling again with wider ones until they hold.
#include "frontend/script/evaluator.h"

#include <algorithm>
#include <utility>

namespace ktrc::frontend::script {
namespace {

/// The body of a loop is nested as deeply as it is long.
constexpr size_t longestBody = 1000;

void append(std::vector<ExprPtr> &list, const std::vector<ExprPtr> &more) {
  list.insert(list.end(), more.begin(), more.end());
}

/// The result, after those of the assignments that it needs or that cannot be left out.
ExprPtr nested(const Assignments &assignments, ExprPtr result) {
  std::set<ir::FieldPtr> needed;
  const auto need = [&](const ir::FieldPtr &field) { needed.insert(field); };
  ir::forEachUse(*result, need);
  for (auto next = assignments.rbegin(); next != assignments.rend(); ++next) {
    if (!needed.contains(next->field) && next->value->isPure())
      continue;
    ir::forEachUse(*next->value, need);
    result = ir::let(next->field ? next->field : ir::newField("checked", next->value->type), next->value, result);
  }
  return result;
}

ExprPtr memoryCell() { return ir::options({{"cell", "variables"}}); }

} // namespace

void Evaluator::executeLoop(const Node &node) {
  const State entry = state_;
  const int jumps = jumps_;
  Assignments outerWork = std::move(builder_.work);
  Shapes shapes;
  Round round;
  do
    round = executeRound(node, entry, shapes);
  while (widenShapes(shapes, entry, round));
  const Assignments body = std::exchange(builder_.work, std::move(outerWork));

  builder_.line = node.line;
  if (!round.left.reachable && !round.returned.reachable)
    builder_.decline("a loop without an end");
  if (body.size() > longestBody)
    builder_.decline("a very large loop");
  emitLoop(round, body, entry, shapes);
  jumps_ = jumps;
  if (round.returned.reachable) {
    enter(std::move(round.returned));
    jump(calls_.back().returned);
  }
  enter(std::move(round.left));
}

Evaluator::Round Evaluator::executeRound(const Node &node, State entry, const Shapes &shapes) {
  Round round{.begun = std::move(entry)};
  round.begun.guard = nullptr;
  for (const auto &[place, shape] : shapes)
    for (ExprPtr *part : (round.begun.variables[place] = shape.value_or(Value())).parts())
      *part = ir::ref(round.carried.emplace_back(ir::newField(place.second, (*part)->type)));

  State continued{.reachable = false};
  State *const outerBreak = std::exchange(breakTo_, &round.left);
  State *const outerContinue = std::exchange(continueTo_, &continued);
  const auto exchangeReturned = [&] {
    if (!calls_.empty())
      std::swap(calls_.back().returned, round.returned);
  };
  exchangeReturned();
  builder_.work.clear();
  enter(round.begun);
  execute(node.children[0]);
  jump(continued);
  enter(std::move(continued));
  execute(node.children[1]);
  round.repeated = std::move(state_);
  exchangeReturned();
  breakTo_ = outerBreak, continueTo_ = outerContinue;
  return round;
}

bool Evaluator::widenShapes(Shapes &shapes, const State &entry, const Round &round) {
  if (!round.repeated.reachable)
    return false;
  bool grew = false;
  for (const auto &[place, before] : round.begun.variables)
    if (const Value &after = round.repeated.variables.at(place); after != before) {
      grew |= builder_.widen(shapes[place], entry.variables.at(place));
      grew |= builder_.widen(shapes[place], after);
    }
  return grew;
}

void Evaluator::emitLoop(Round &round, const Assignments &body, const State &entry, const Shapes &shapes) {
  std::set<ir::FieldPtr> inner(round.carried.begin(), round.carried.end());
  for (const ir::Assignment &assignment : body)
    inner.insert(assignment.field);

  // What the exits know of the loop's own fields leaves in a record.
  std::vector<ExprPtr> results;
  std::vector<std::pair<ExprPtr *, size_t>> readers;
  const auto takeOut = [&](ExprPtr *part) {
    bool isInner = false;
    ir::forEachUse(**part, [&](const ir::FieldPtr &field) { isInner |= inner.contains(field); });
    if (!isInner)
      return;
    readers.emplace_back(part, std::ranges::find(results, *part) - results.begin());
    if (readers.back().second == results.size())
      results.push_back(*part);
  };
  const bool hasTwoExits = round.left.reachable && round.returned.reachable;
  for (State *exit : {&round.left, &round.returned}) {
    if (!exit->reachable)
      continue;
    for (auto &[place, value] : exit->variables)
      std::ranges::for_each(value.parts(), takeOut);
    std::ranges::for_each(exit->result.parts(), takeOut);
    if (hasTwoExits)
      takeOut(&exit->guard);
    else
      exit->guard = entry.guard;
  }

  const auto carried = [&](const State &state) {
    std::vector<ExprPtr> parts;
    for (const auto &[place, shape] : shapes)
      append(parts, builder_.partsAs(shape.value_or(Value()), state.variables.at(place)));
    return parts;
  };
  ExprPtr end = ir::record(results);
  if (round.repeated.reachable)
    end = ir::ifElse(round.repeated.guard, ir::next(Type::Binary, carried(round.repeated)), end);
  builder_.guard = entry.guard;
  const ExprPtr record = builder_.share(ir::loop(round.carried, carried(entry), nested(body, end)), "loop");

  std::vector<ExprPtr> elements;
  for (size_t i = 0; i < results.size(); ++i)
    elements.push_back(builder_.work.define(results[i]->field ? results[i]->field->name : "t",
                                            ir::element(record, i, ir::typesOf(results))));
  for (const auto &[part, index] : readers)
    *part = elements[index];
  // A guard that depends only on what is outside the loop did not come through the record.
  for (State *exit : {&round.left, &round.returned})
    if (hasTwoExits && entry.guard)
      exit->guard = builder_.work.define("taken", ir::logicalAnd(entry.guard, exit->guard));
}

bool Evaluator::isRepeatable(const Node &node) const {
  if (node.kind == Node::Function)
    return true;
  if (node.kind == Node::Loop || state_.variables.contains({0, node.text}))
    return false;
  if (node.kind == Node::Name
          ? functions_.contains(node.text)
          : (node.kind == Node::New || node.kind == Node::Member) && isAmong(node.text, "Date now random"))
    return false;
  return std::ranges::all_of(node.children, [&](const Node &child) { return isRepeatable(child); });
}

void Evaluator::recallKept() {
  const bool repeats = isRepeatable(start_);
  hasMemory_ = !kept_.empty() || !repeats;
  const ExprPtr memory = hasMemory_ ? builder_.share(ir::call("recall", {memoryCell()}), "kept") : nullptr;
  const ExprPtr isFirst = hasMemory_ ? builder_.share(ir::isNull(memory), "first") : nullptr;

  const std::map<Place, Value> fields = state_.variables;
  for (const auto &[name, shape] : kept_)
    state_.variables[{0, name}] = name == "trans_Status" ? Value{Value::Status, ir::boolean(true)} : Value();
  std::map<Place, Value> started;
  const auto start = [&] { return execute(start_), started = state_.variables, Value(); };
  branch(repeats ? ir::boolean(true) : isFirst, start, [] { return Value(); });
  std::erase_if(state_.variables, [&](const auto &variable) { return changing_.contains(variable.first.second); });
  for (const auto &[place, value] : fields)
    state_.variables[place] = value;

  KeptVariables recalled = kept_;
  std::vector<ExprPtr *> parts;
  std::vector<Type> layout;
  for (auto &[name, shape] : recalled)
    for (ExprPtr *part : shape ? shape->parts() : std::vector<ExprPtr *>())
      parts.push_back(part), layout.push_back((*part)->type);
  for (size_t i = 0; i < parts.size(); ++i)
    *parts[i] = ir::element(memory, i, layout);
  for (const auto &[name, value] : recalled) {
    const Value &first = started.at({0, name});
    state_.variables[{0, name}] = value ? builder_.share(builder_.select(isFirst, first, *value), name) : first;
  }
}

void Evaluator::rememberKept() {
  bool grew = false;
  std::vector<ExprPtr> parts;
  for (auto &[name, shape] : kept_) {
    const Value &value = state_.variables.at({0, name});
    // It would be copied for each row, however long it has become.
    if (value.kind == Value::Array && changing_.contains(name))
      builder_.decline("an array that is kept between rows and changes");
    grew |= builder_.widen(shape, value);
    append(parts, builder_.partsAs(shape.value_or(value), value));
  }
  if (grew)
    throw KeptVariablesGrew();
  if (hasMemory_)
    builder_.work.check(ir::call("remember", {ir::record(std::move(parts)), memoryCell()}));
}

} // namespace ktrc::frontend::script
