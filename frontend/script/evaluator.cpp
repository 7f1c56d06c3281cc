#include "frontend/script/evaluator.h"

#include "runtime/base/strings.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ktrc::frontend::script {
namespace {

using rt::cat;

constexpr int maxDepth = 300, maxVisits = 60'000, maxAssignments = 6000;

/// The object that the node changes, if it is a call or a store that does so.
const Node *changedObject(const Node &node) {
  const bool callsMethod = node.kind == Node::Call && node.children[0].kind == Node::Member;
  if (callsMethod && Builder::changesObject(node.children[0].text))
    return node.children[0].children.data();
  return node.kind == Node::Store ? node.children.data() : nullptr;
}

/// The variable that holds the very object that the node gives, if there is one.
const std::string *holderOf(const Node &node) {
  if (node.kind == Node::Name || node.kind == Node::Assign)
    return &node.text;
  return changedObject(node) && isAmong(node.children[0].text, "reverse sort") ? holderOf(*changedObject(node))
                                                                               : nullptr;
}

bool changesObjectOf(const std::string &variable, const Node &node) {
  const std::string *holder = changedObject(node) ? holderOf(*changedObject(node)) : nullptr;
  return (holder && *holder == variable) ||
         std::ranges::any_of(node.children, [&](const Node &child) { return changesObjectOf(variable, child); });
}

bool hasPlainCall(const Node &node) {
  return (node.kind == Node::Call && node.children[0].kind == Node::Name) ||
         std::ranges::any_of(node.children, hasPlainCall);
}

Value truth(bool value) { return {Value::Boolean, ir::boolean(value)}; }

} // namespace

Evaluator::Evaluator(Builder &builder, const Node &start, const Node &script, KeptVariables &kept)
    : builder_(builder), start_(start), script_(script), kept_(kept) {
  survey(start, false);
  survey(script, true);
  declared_ = localsOf(start);
  declared_.merge(localsOf(script));
  for (const auto &[name, function] : functions_)
    if (bound_.contains(name) || builder_.constant(name))
      throw Declined{cat("the second meaning of '", name, "'"), function->line};
}

void Evaluator::survey(const Node &node, bool runsForEachRow) {
  if (node.kind > Node::Function)
    throw Declined{node.text, node.line};
  if (node.kind == Node::Binary && isAmong(node.text, "in instanceof"))
    throw Declined{cat("'", node.text, "'"), node.line};
  if (node.kind == Node::Function && !functions_.emplace(node.text, &node).second)
    throw Declined{cat("the second meaning of '", node.text, "'"), node.line};
  if (node.kind == Node::Assign)
    sources_.emplace(node.text, node.children.data());
  for (size_t i = 0; node.kind == Node::Function && i + 1 < node.children.size(); ++i)
    sources_.emplace(node.children[i].text, nullptr);
  const Node *changed = node.kind == Node::Assign ? &node : changedObject(node);
  if (const std::string *holder = changed ? holderOf(*changed) : nullptr; holder && runsForEachRow)
    changing_.insert(*holder);
  if (node.kind == Node::Assign || node.kind == Node::Var) {
    if (builder_.constant(node.text))
      throw Declined{cat("an assignment to ", node.text), node.line};
    bound_.insert(node.text);
  }
  if (node.kind == Node::Name || node.kind == Node::Assign || node.kind == Node::Var)
    mentioned_.insert(node.text);
  for (const Node &child : node.children)
    survey(child, runsForEachRow || node.kind == Node::Function);
}

void Evaluator::define(const std::string &name, Value value) {
  if (functions_.contains(name) || builder_.constant(name))
    builder_.decline(cat("the second meaning of '", name, "'"));
  bound_.insert(name);
  sources_.emplace(name, nullptr);
  state_.variables[{0, name}] = std::move(value);
}

void Evaluator::defineObject(const Column &field) {
  if (bound_.contains(field.name))
    builder_.decline(cat("the second meaning of '", field.name, "'"));
  define(field.name, {});
  fieldObjects_[field.name] = &field;
}

void Evaluator::run() {
  recallKept();
  execute(script_);
}

Evaluator::Place Evaluator::place(const std::string &name) const {
  return {!calls_.empty() && calls_.back().locals.contains(name) ? calls_.size() : 0, name};
}

bool Evaluator::isBuiltIn(const Node &node) const {
  return node.kind == Node::Name && !place(node.text).first && !bound_.contains(node.text) &&
         !functions_.contains(node.text);
}

bool Evaluator::isCount(const Node &node, Names &assumed) const {
  constexpr double largest = 1000;
  const auto counts = [&](const Node &operand) { return isCount(operand, assumed); };
  if (node.kind == Node::Number)
    return node.number <= largest && node.number == std::floor(node.number);
  if (node.kind == Node::Name) {
    const auto [first, last] = sources_.equal_range(node.text);
    return first != last && (!assumed.insert(node.text).second || std::all_of(first, last, [&](const auto &source) {
             return source.second && counts(*source.second);
           }));
  }
  if (node.kind == Node::Binary && node.text == "&")
    return node.children[1].kind == Node::Number && counts(node.children[1]);
  if (node.kind == Node::Assign || node.kind == Node::Postfix || (node.kind == Node::Unary && node.text == "+") ||
      (node.kind == Node::Binary && isAmong(node.text, "+ -")))
    return std::ranges::all_of(node.children, counts);
  return node.kind == Node::Member && node.text == "length";
}

Value Evaluator::read(const std::string &name, bool mustExist) {
  if (const auto value = place(name).first ? std::nullopt : builder_.constant(name))
    return *value;
  if (!place(name).first && fieldObjects_.contains(name))
    builder_.decline(cat("this use of the field '", name, "' in compatibility mode"));
  const auto found = state_.variables.find(place(name));
  if (found == state_.variables.end()) {
    if (bound_.contains(name) && kept_.try_emplace(name).second)
      throw KeptVariablesGrew();
    builder_.decline(cat("'", name, "'"));
  }
  Value value = found->second;
  if (mustExist && value.mayBeUndefined() && !place(name).first && kept_.contains(name) && !declared_.contains(name)) {
    builder_.failIf(value.isUndefined(), Value::string(cat("ReferenceError: identifier '", name, "' undefined")));
    value = value.kind == Value::Undefined ? Value::null() : value;
    value.undefinedIf = nullptr;
  }
  return value;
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

Value Evaluator::branch(ExprPtr condition, const std::function<Value()> &then,
                        const std::function<Value()> &otherwise) {
  if (condition->kind == ir::Expr::Constant)
    return condition->scalar.boolean() ? then() : otherwise();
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
  if (++depth_ > maxDepth || ++visits_ > maxVisits || std::ssize(builder_.work) > maxAssignments)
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
  case Node::Loop:
    return executeLoop(node);
  case Node::Break:
    return jump(*breakTo_);
  case Node::Continue:
    return jump(*continueTo_);
  case Node::Return:
    for (const Node &result : node.children) {
      // A local variable ends here, so it is no second holder of its object.
      const std::string *holder = holderOf(result);
      state_.result = builder_.share(holder && place(*holder).first ? inspect(result) : evaluate(result));
    }
    return jump(calls_.back().returned);
  case Node::Throw:
    return executeThrow(node.children[0]);
  default:
    inspect(node);
  }
}

// What follows is computed for no row, because a failure ends the row's work.
void Evaluator::executeThrow(const Node &thrown) {
  const ExprPtr always = ir::boolean(true);
  if (thrown.kind == Node::New && thrown.text == "Error" && thrown.children.size() == 1 && !bound_.contains("Error") &&
      !functions_.contains("Error"))
    return builder_.failIf(always, builder_.binary("+", Value::string("Error: "), inspect(thrown.children[0])));
  // An error hop gets the very text.
  builder_.failIf(always, evaluate(thrown), !builder_.step.hasErrorHop());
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

  State *const outer = std::exchange(breakTo_, &after);
  for (size_t i = 0; i < clauses.size(); ++i) {
    enter(merge(entries[i], std::move(state_), entries[i].guard));
    execute(clauses[i].children[0]);
  }
  breakTo_ = outer;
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
    return {Value::Boolean, builder_.toBoolean(inspect(node))};
  });
}

Value Evaluator::evaluate(const Node &node) {
  Value value = inspect(node);
  if (const std::string *holder = holderOf(node); holder && value.isObject()) {
    value.traits |= Value::Aliased;
    state_.variables[place(*holder)].traits |= Value::Aliased;
  }
  return value;
}

Value Evaluator::inspectBefore(const Node &node, std::span<const Node> later) {
  const std::string *holder = holderOf(node);
  const auto changes = [&](const Node &code) { return changesObjectOf(*holder, code); };
  const auto functionChanges = [&](const auto &function) { return changes(*function.second); };
  const bool mayChange =
      holder && (std::ranges::any_of(later, changes) ||
                 (std::ranges::any_of(later, hasPlainCall) && std::ranges::any_of(functions_, functionChanges)));
  return mayChange ? evaluate(node) : inspect(node);
}

std::vector<Value> Evaluator::inspectAll(std::span<const Node> nodes) {
  std::vector<Value> values;
  for (size_t i = 0; i < nodes.size(); ++i)
    values.push_back(inspectBefore(nodes[i], nodes.subspan(i + 1)));
  return values;
}

Value Evaluator::assign(const std::string &name, const Value &value) {
  // For such a variable, undefined means that it does not exist yet.
  if (value.mayBeUndefined() && !place(name).first && kept_.contains(name) && !declared_.contains(name))
    builder_.decline(cat("'", name, "', which is not declared and may be undefined"));
  return state_.variables[place(name)] = builder_.share(value, name);
}

Value Evaluator::changeObject(const Node &node, std::span<const Node> operands,
                              const std::function<Value(Value &, const std::vector<Value> &)> &edit) {
  Value object = inspect(node);
  const std::string *holder = holderOf(node);
  const Value held = holder ? state_.variables[place(*holder)] : Value();
  const std::vector<Value> values = inspectAll(operands);
  if (object.traits & Value::Aliased || (holder && held != state_.variables[place(*holder)]))
    builder_.decline("a change to an object that two variables may hold");
  const Value result = builder_.share(edit(object, values));
  if (holder && object.isObject())
    assign(*holder, object);
  return result;
}

Value Evaluator::inspect(const Node &node) {
  const auto operand = [&](size_t index) { return [&, index] { return evaluate(node.children[index]); }; };
  const std::span<const Node> children = node.children;
  return descend(node, [&]() -> Value {
    switch (node.kind) {
    case Node::Number:
      return Value::number(ir::number(node.number));
    case Node::String:
      return Value::string(node.text);
    case Node::Pattern:
      return {Value::Pattern, ir::string(node.text)};
    case Node::Array:
      return builder_.array(inspectAll(children));
    case Node::Name:
      return read(node.text);
    case Node::Unary:
      if (node.text == "!")
        return Value::boolean(negation(test(children[0]).expr));
      if (node.text == "typeof" && children[0].kind == Node::Name)
        return builder_.unary(node.text, read(children[0].text, false));
      return builder_.unary(node.text, inspect(children[0]));
    case Node::Binary:
      return evaluateBinary(node);
    case Node::Conditional:
      return branch(test(children[0]).expr, operand(1), operand(2));
    case Node::Assign: {
      std::string outer = std::exchange(builder_.target, node.text);
      const Value value = assign(node.text, operand(0)());
      return builder_.target = std::move(outer), value;
    }
    case Node::Postfix: {
      const Value before = operand(0)();
      return operand(1)(), before;
    }
    case Node::Member:
      if (isBuiltIn(children[0]))
        return read(cat(children[0].text, ".", node.text));
      return builder_.property(inspect(children[0]), node.text);
    case Node::Element: {
      const std::vector<Value> values = inspectAll(children);
      return builder_.element(values[0], values[1]);
    }
    case Node::Store:
      // Scripts use arrays as maps too, and a compiled array has room for every index below its last.
      if (Names assumed; !isCount(children[1], assumed))
        builder_.decline("an element that is set at an index other than a counter");
      return changeObject(children[0], children.subspan(1), [&](Value &array, const std::vector<Value> &values) {
        array = builder_.withElement(array, values[0], values[1]);
        return values[1];
      });
    case Node::New:
      if (!isBuiltIn({Node::Name, node.line, node.text}))
        builder_.decline("an object");
      return builder_.function("new " + node.text, inspectAll(children));
    default:
      return evaluateCall(node);
    }
  });
}

Value Evaluator::evaluateBinary(const Node &node) {
  const auto right = [&] { return evaluate(node.children[1]); };
  if (node.text == ",")
    return inspect(node.children[0]), right();
  if (node.text != "&&" && node.text != "||") {
    const std::vector<Value> operands = inspectAll(node.children);
    return builder_.binary(node.text, operands[0], operands[1]);
  }
  const Value left = builder_.share(node.text == "&&" ? inspect(node.children[0]) : evaluate(node.children[0]));
  const ExprPtr isTrue = builder_.toBoolean(left);
  if (node.text == "&&")
    return branch(isTrue, right, [&] { return left.isObject() ? left.absent() : left; });
  return branch(isTrue, [&] { return left.present(); }, right);
}

Value Evaluator::evaluateCall(const Node &node) {
  const Node &callee = node.children[0];
  const std::span<const Node> operands = std::span(node.children).subspan(1);
  if (callee.kind == Node::Member) {
    const Node &owner = callee.children[0];
    if (isBuiltIn(owner))
      return builder_.function(cat(owner.text, ".", callee.text), inspectAll(operands));
    if (owner.kind == Node::Name && !place(owner.text).first && fieldObjects_.contains(owner.text) && operands.empty())
      return builder_.share(builder_.getFromField(*fieldObjects_.at(owner.text), callee.text), owner.text);
    if (Builder::changesObject(callee.text))
      return changeObject(owner, operands, [&](Value &self, const std::vector<Value> &arguments) {
        return builder_.change(self, callee.text, arguments);
      });
    const Value self = inspectBefore(owner, operands);
    if (self.kind == Value::Pattern && owner.kind != Node::Pattern && owner.kind != Node::New &&
        self.expr->text.find('g') < self.expr->text.find('/'))
      builder_.decline("a regular expression that remembers where it last matched");
    return builder_.method(self, callee.text, inspectAll(operands));
  }
  if (isBuiltIn(callee))
    return builder_.function(callee.text, inspectAll(operands));
  if (callee.kind != Node::Name || place(callee.text).first || !functions_.contains(callee.text))
    builder_.decline("a call of a computed function");
  std::vector<Value> arguments;
  for (const Node &operand : operands)
    arguments.push_back(evaluate(operand));
  return inlineCall(*functions_.at(callee.text), arguments);
}

Value Evaluator::inlineCall(const Node &function, const std::vector<Value> &arguments) {
  if (std::ranges::contains(calls_, &function, &Activation::function))
    builder_.decline("recursion");
  const ExprPtr guard = state_.guard;
  const int jumps = jumps_;
  const Names &locals = calls_.emplace_back(Activation{&function, localsOf(function)}).locals;
  const size_t depth = calls_.size();
  for (const std::string &name : locals)
    state_.variables[{depth, name}] = {};
  for (size_t i = 0; i + 1 < function.children.size(); ++i) {
    const std::string &name = function.children[i].text;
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
