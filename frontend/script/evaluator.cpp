#include "frontend/script/evaluator.h"

#include "runtime/base/strings.h"

#include <algorithm>
#include <utility>

namespace ktrc::frontend::script {
namespace {

using rt::cat;

constexpr int maxDepth = 300, maxVisits = 10'000;

void collectVariables(const Node &node, std::set<std::string> &names) {
  if (node.kind == Node::Var)
    names.insert(node.text);
  for (const Node &child : node.children)
    collectVariables(child, names);
}

Value truth(bool value) { return {Value::Boolean, ir::boolean(value)}; }

} // namespace

Evaluator::Evaluator(Builder &builder, const Node &script) : builder_(builder), script_(script) {
  survey(script);
  for (const auto &[name, function] : functions_)
    if (bound_.contains(name) || builder_.constant(name))
      throw Declined{cat("the second meaning of '", name, "'"), function->line};
}

void Evaluator::survey(const Node &node) {
  if (node.kind == Node::Function)
    functions_[node.text] = &node;
  if (node.kind == Node::Assign || node.kind == Node::Var) {
    if (builder_.constant(node.text))
      throw Declined{cat("an assignment to ", node.text), node.line};
    bound_.insert(node.text);
  }
  if (node.kind == Node::Name || node.kind == Node::Assign || node.kind == Node::Var)
    mentioned_.insert(node.text);
  for (const Node &child : node.children)
    survey(child);
}

void Evaluator::define(const std::string &name, Value value) {
  if (functions_.contains(name) || builder_.constant(name))
    builder_.decline(cat("the second meaning of '", name, "'"));
  bound_.insert(name);
  state_.variables[{0, name}] = std::move(value);
}

std::pair<size_t, std::string> Evaluator::place(const std::string &name) const {
  return {!calls_.empty() && calls_.back().locals.contains(name) ? calls_.size() : 0, name};
}

bool Evaluator::isBuiltIn(const Node &node) const {
  return node.kind == Node::Name && !place(node.text).first && !bound_.contains(node.text) &&
         !functions_.contains(node.text);
}

Value Evaluator::read(const std::string &name) {
  if (const auto found = state_.variables.find(place(name)); found != state_.variables.end())
    return found->second;
  if (const auto value = builder_.constant(name))
    return *value;
  builder_.decline(bound_.contains(name) ? cat("'", name, "', which may keep its value from an earlier row")
                                         : cat("'", name, "'"));
}

void Evaluator::enter(State state) {
  state_ = std::move(state);
  builder_.guard = state_.guard;
}

Evaluator::State Evaluator::split(const ExprPtr &condition) {
  const auto narrowed = [&](const ExprPtr &further) {
    return builder_.share(state_.guard ? ir::logicalAnd(state_.guard, further) : further, "taken");
  };
  State others = state_;
  others.guard = narrowed(ir::logicalNot(condition));
  builder_.guard = state_.guard = narrowed(condition);
  return others;
}

Evaluator::State Evaluator::merge(State a, State b, ExprPtr condition) {
  if (!a.reachable || !b.reachable)
    return a.reachable ? std::move(a) : std::move(b);
  builder_.guard = nullptr;
  State both{.guard = builder_.share(ir::logicalOr(a.guard, b.guard), "taken")};
  for (const auto &[place, value] : a.variables)
    if (const auto other = b.variables.find(place); other != b.variables.end())
      both.variables[place] = builder_.share(builder_.select(condition, value, other->second), place.second);
  both.result = builder_.share(builder_.select(condition, a.result, b.result));
  return both;
}

void Evaluator::jump(State &target) {
  target = merge(state_, std::move(target), state_.guard);
  state_.reachable = false;
  ++jumps_;
}

template <class Then, class Otherwise>
Value Evaluator::branch(ExprPtr condition, Then then, Otherwise otherwise) {
  const ExprPtr guard = state_.guard;
  const int jumps = jumps_;
  condition = builder_.share(std::move(condition), "condition");
  State others = split(condition);
  state_.result = builder_.share(then());
  State taken = std::move(state_);
  enter(std::move(others));
  state_.result = builder_.share(otherwise());
  State both = merge(std::move(taken), std::move(state_), condition);
  if (jumps == jumps_)
    both.guard = guard;
  enter(std::move(both));
  return std::exchange(state_.result, {});
}

template <class Visit>
Value Evaluator::descend(const Node &node, Visit visit) {
  builder_.line = node.line;
  if (++depth_ > maxDepth || ++visits_ > maxVisits)
    builder_.decline("a very large script");
  Value value = visit();
  --depth_;
  return value;
}

void Evaluator::execute(const Node &node) {
  if (!state_.reachable)
    return;
  const auto statement = [&](size_t index) { return [&, index] { return execute(node.children[index]), Value(); }; };
  switch (node.kind) {
  case Node::Function:
    return;
  case Node::Block:
  case Node::Var:
    for (const Node &child : node.children)
      descend(child, [&] { return execute(child), Value(); });
    return;
  case Node::If:
    branch(test(node.children[0]).expr, statement(1), statement(2));
    return;
  case Node::Switch:
    return executeSwitch(node);
  case Node::Break:
    return jump(*afterSwitch_);
  case Node::Return:
    state_.result = node.children.empty() ? Value() : builder_.share(evaluate(node.children[0]));
    return jump(calls_.back().returned);
  case Node::Throw:
    // What follows is computed for no row, because a failure ends the row's work.
    return builder_.failIf(ir::boolean(true), evaluate(node.children[0]));
  default:
    evaluate(node);
  }
}

void Evaluator::executeSwitch(const Node &node) {
  const Value subject = builder_.share(evaluate(node.children[0]));
  const auto clauses = std::span(node.children).subspan(1);
  std::vector<State> entries(clauses.size());
  State after{.reachable = false}, *unmatched = &after;
  for (size_t i = 0; i < clauses.size(); ++i) {
    if (clauses[i].children.size() == 1) {
      unmatched = &entries[i];
      continue;
    }
    State others = split(builder_.share(builder_.binary("===", subject, evaluate(clauses[i].children[1])).expr));
    entries[i] = std::move(state_);
    enter(std::move(others));
  }
  *unmatched = std::exchange(state_, {.reachable = false});

  State *const outer = std::exchange(afterSwitch_, &after);
  for (size_t i = 0; i < clauses.size(); ++i) {
    enter(merge(entries[i], std::move(state_), entries[i].guard));
    execute(clauses[i].children[0]);
  }
  afterSwitch_ = outer;
  jump(after);
  enter(std::move(after));
}

Value Evaluator::test(const Node &node) {
  const auto operand = [&](size_t index) { return [&, index] { return test(node.children[index]); }; };
  return descend(node, [&]() -> Value {
    if (node.kind == Node::Binary && node.text == "&&")
      return branch(operand(0)().expr, operand(1), [] { return truth(false); });
    if (node.kind == Node::Binary && node.text == "||")
      return branch(operand(0)().expr, [] { return truth(true); }, operand(1));
    return {Value::Boolean, builder_.toBoolean(evaluate(node))};
  });
}

Value Evaluator::evaluate(const Node &node) {
  const auto operand = [&](size_t index) { return [&, index] { return evaluate(node.children[index]); }; };
  return descend(node, [&]() -> Value {
    switch (node.kind) {
    case Node::Number:
      return {Value::Number, ir::number(node.number)};
    case Node::String:
      return {Value::String, ir::string(node.text)};
    case Node::Name:
      return read(node.text);
    case Node::Unary:
      if (node.text == "!")
        return {Value::Boolean, ir::logicalNot(test(node.children[0]).expr)};
      return builder_.unary(node.text, operand(0)());
    case Node::Binary:
      return evaluateBinary(node);
    case Node::Conditional:
      return branch(test(node.children[0]).expr, operand(1), operand(2));
    case Node::Assign: {
      const Value value = builder_.share(operand(0)(), node.text);
      return state_.variables[place(node.text)] = value;
    }
    case Node::Postfix: {
      const Value before = operand(0)();
      return operand(1)(), before;
    }
    case Node::Member:
      if (isBuiltIn(node.children[0]))
        return read(cat(node.children[0].text, ".", node.text));
      return builder_.property(operand(0)(), node.text);
    default:
      return evaluateCall(node);
    }
  });
}

Value Evaluator::evaluateBinary(const Node &node) {
  Value left = evaluate(node.children[0]);
  const auto right = [&] { return evaluate(node.children[1]); };
  if (node.text == ",")
    return right();
  if (node.text != "&&" && node.text != "||")
    return builder_.binary(node.text, left, right());
  left = builder_.share(left);
  const ExprPtr isTrue = builder_.toBoolean(left);
  if (node.text == "&&")
    return branch(isTrue, right, [&] { return left; });
  if (!left.expr)
    return right();
  left.nullable = false;
  return branch(isTrue, [&] { return left; }, right);
}

Value Evaluator::evaluateCall(const Node &node) {
  const Node &callee = node.children[0];
  const auto arguments = [&] {
    std::vector<Value> values;
    for (const Node &argument : std::span(node.children).subspan(1))
      values.push_back(evaluate(argument));
    return values;
  };
  if (callee.kind == Node::Member) {
    const Node &owner = callee.children[0];
    if (isBuiltIn(owner))
      return builder_.function(cat(owner.text, ".", callee.text), arguments());
    const Value self = evaluate(owner);
    return builder_.method(self, callee.text, arguments());
  }
  if (isBuiltIn(callee))
    return builder_.function(callee.text, arguments());
  if (callee.kind != Node::Name || place(callee.text).first || !functions_.contains(callee.text))
    builder_.decline("a call of a computed function");
  return inlineCall(*functions_.at(callee.text), arguments());
}

Value Evaluator::inlineCall(const Node &function, const std::vector<Value> &arguments) {
  if (std::ranges::count(calls_, &function, &Activation::function))
    builder_.decline("recursion");
  const ExprPtr guard = state_.guard;
  const int jumps = jumps_;
  std::set<std::string> &locals = calls_.emplace_back(Activation{&function}).locals;
  const size_t depth = calls_.size();
  collectVariables(function, locals);
  for (const std::string &name : locals)
    state_.variables[{depth, name}] = {};
  for (size_t i = 0; i + 1 < function.children.size(); ++i) {
    const std::string &name = *locals.insert(function.children[i].text).first;
    state_.variables[{depth, name}] = i < arguments.size() ? builder_.share(arguments[i], name) : Value();
  }

  execute(function.children.back());
  state_.result = {};
  jump(calls_.back().returned);

  State after = std::move(calls_.back().returned);
  calls_.pop_back();
  after.variables.erase(after.variables.lower_bound({depth, ""}), after.variables.end());
  after.guard = guard;
  jumps_ = jumps;
  enter(std::move(after));
  return std::exchange(state_.result, {});
}

} // namespace ktrc::frontend::script
