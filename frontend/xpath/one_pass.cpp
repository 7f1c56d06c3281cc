// Finds the paths that need no tree: those that go up from the loop node and then down, and whose predicates can be
// decided at a start tag.
#include "frontend/xpath/xpath.h"

#include <algorithm>
#include <span>

namespace ktrc::frontend::xpath {

using rt::Settings;
using Steps = std::span<const PathStep>;

static bool isRelativePath(const Expr &expr) {
  return expr.kind == Expr::Path && !expr.isAbsolute && expr.operands.empty();
}
static bool isBare(const PathStep &step, std::string_view axis, std::string_view nodeType) {
  return step.axis == axis && step.nodeType == nodeType && step.predicates.empty();
}

/// The operands of an `=` with a literal: the other, then the literal. Both are null for anything else.
static std::pair<const Expr *, const Expr *> equality(const Expr &expr, ValueType literalType) {
  for (size_t side = 0; side < 2 && expr.is(Expr::Operation, "="); ++side)
    if (const Expr &literal = expr.operands[side]; literal.kind == Expr::Literal && literal.type == literalType)
      return {&expr.operands[1 - side], &literal};
  return {};
}

/// Whether the call has no argument, or `.`.
static bool appliesToContext(const Expr &call) {
  return std::ranges::all_of(call.operands, [](const Expr &operand) {
    return isRelativePath(operand) && operand.steps.size() == 1 && isBare(operand.steps[0], "self", "node");
  });
}

/// The step's test of names, which may take the first of its predicates.
static Settings takeNameTest(const PathStep &step, std::span<const Expr> &predicates) {
  predicates = step.predicates;
  if (!step.prefix.empty() || !step.name.empty())
    return {{"prefix", step.prefix}, {"name", step.name}};
  if (!predicates.empty()) {
    const auto [call, literal] = equality(predicates.front(), ValueType::String);
    if (call && (call->is(Expr::Call, "name") || call->is(Expr::Call, "local-name")) && appliesToContext(*call)) {
      const std::string &name = literal->text;
      const size_t colon = call->text == "name" ? name.find(':') : name.npos;
      if (colon != 0 && colon + 1 != name.size()) {
        predicates = predicates.subspan(1);
        return {{"by", call->text},
                {"prefix", colon == name.npos ? "" : name.substr(0, colon)},
                {"name", name.substr(colon + 1)}};
      }
    }
  }
  return {{"by", "local-name"}};
}

static std::optional<Settings> planAttribute(const PathStep &step) {
  std::span<const Expr> rest;
  Settings test = takeNameTest(step, rest);
  if (step.axis != "attribute" || !step.nodeType.empty() || !rest.empty() || test["name"].isMissing())
    return std::nullopt;
  return test;
}

static std::optional<Settings> planAttributeTest(const Expr &test) {
  if (test.is(Expr::Call, "not")) {
    std::optional<Settings> inner = planAttributeTest(test.operands[0]);
    return inner && !(*inner)["absent"].flag() ? std::optional(inner->set("absent", true)) : std::nullopt;
  }
  const bool isComparison = test.kind == Expr::Operation && test.text.find_first_of("<=>") != test.text.npos;
  const bool isReversed = isComparison && test.operands[0].kind == Expr::Literal;
  const Expr &path = isComparison ? test.operands[isReversed] : test;
  const auto attribute = isRelativePath(path) && path.steps.size() == 1 ? planAttribute(path.steps[0]) : std::nullopt;
  // Several attributes may have one local name.
  if (!attribute || (*attribute)["by"].text() == "local-name")
    return std::nullopt;
  if (!isComparison)
    return Settings{{"attribute", *attribute}};
  const Expr &literal = test.operands[!isReversed];
  const bool isOrder = test.text[0] == '<' || test.text[0] == '>';
  if (literal.kind != Expr::Literal || (isReversed && isOrder))
    return std::nullopt;
  return Settings{{"attribute", *attribute},
                  {"op", test.text},
                  {"value", literal.text},
                  {"numeric", isOrder || literal.type == ValueType::Number}};
}

static bool addAttributeTests(const Expr &test, Settings &list) {
  if (test.is(Expr::Operation, "and"))
    return addAttributeTests(test.operands[0], list) && addAttributeTests(test.operands[1], list);
  const std::optional<Settings> planned = planAttributeTest(test);
  return planned && (list.push(*planned), true);
}

static std::optional<int64_t> positionIn(const Expr &test) {
  const auto [call, literal] = equality(test, ValueType::Number);
  const Expr &number = call && call->is(Expr::Call, "position") ? *literal : test;
  const bool isNumber = number.kind == Expr::Literal && number.type == ValueType::Number;
  return isNumber && rt::toInteger(number.text) > 0 ? rt::toInteger(number.text) : std::nullopt;
}

static std::optional<Settings> planChildSteps(Steps steps) {
  Settings list = Settings::list();
  for (const PathStep &step : steps) {
    if (isBare(step, "self", "node"))
      continue;
    if (step.axis != "child" || !step.nodeType.empty())
      return std::nullopt;
    std::span<const Expr> rest;
    Settings planned = takeNameTest(step, rest), predicates = Settings::list();
    for (const Expr &test : rest) {
      if (const std::optional<int64_t> position = positionIn(test))
        predicates.push({{"position", *position}});
      else if (!addAttributeTests(test, predicates))
        return std::nullopt;
    }
    list.push(planned.set("predicates", predicates));
  }
  return list;
}

static std::optional<Settings> planField(const Expr &path, const std::vector<Settings> &loop, size_t pruneDepth) {
  if (path.kind != Expr::Path || !path.operands.empty())
    return std::nullopt;
  size_t anchor = path.isAbsolute ? 0 : loop.size();
  Steps steps = path.steps;
  for (; !steps.empty() && (isBare(steps[0], "self", "node") || (isBare(steps[0], "parent", "node") && anchor > 0));
       steps = steps.subspan(1))
    anchor -= steps[0].axis == "parent";

  const std::optional<Settings> attribute = steps.empty() ? std::nullopt : planAttribute(steps.back());
  const bool firstText = !steps.empty() && isBare(steps.back(), "child", "text");
  std::optional<Settings> planned = planChildSteps(steps.first(steps.size() - (attribute || firstText)));
  if (!planned || (anchor == 0 && planned->items().empty()))
    return std::nullopt;
  std::span<const Settings> down = planned->items();
  // There is only one root, so a field that goes down through it can be known before the document ends.
  if (anchor == 0 && down[0].print() == loop[0].print())
    down = down.subspan(++anchor);
  // A field from outside the pruned elements must not look at them, nor at the text around them.
  bool avoidsPruned = anchor >= pruneDepth || (attribute && anchor + down.size() < pruneDepth);
  for (size_t i = 0; i < down.size() && anchor + i < pruneDepth; ++i)
    avoidsPruned |= !down[i]["name"].isMissing() && down[i]["name"].text() != loop[anchor + i]["name"].text();
  if (!avoidsPruned)
    return std::nullopt;

  Settings list = Settings::list();
  for (const Settings &step : down)
    list.push(step);
  return Settings{
      {"anchor", anchor}, {"steps", list}, {"attribute", attribute.value_or(Settings())}, {"first_text", firstText}};
}

/// Whether the pruned elements are those at one step of the loop path, and removing them changes no match.
static bool prunesAlong(const std::vector<std::string> &prune, const std::vector<Settings> &loop) {
  const auto isPosition = [](const Settings &predicate) { return predicate["position"].flag(); };
  return prune.size() <= loop.size() &&
         std::ranges::equal(
             prune, std::span(loop).first(prune.size()), [&](const std::string &name, const Settings &step) {
               return name == step["name"].text() && std::ranges::none_of(step["predicates"].items(), isPosition);
             });
}

/// Adds the prefix of a step that the path is sure to try.
static void addPrefix(const PathStep &step, Settings &list) {
  if (!step.prefix.empty() && !std::ranges::contains(list.texts(), step.prefix))
    list.push(step.prefix);
}

std::optional<Settings> planOnePass(const Expr &loop, const std::vector<Expr> &fields,
                                    const std::vector<std::string> &prune, bool namespaceAware) {
  const auto loopSteps = loop.kind == Expr::Path && loop.isAbsolute ? planChildSteps(loop.steps) : std::nullopt;
  if (!loopSteps || loopSteps->items().empty() || !prunesAlong(prune, loopSteps->items()))
    return std::nullopt;
  Settings planned = Settings::list(), rootPrefixes = Settings::list(), rowPrefixes = Settings::list();
  for (const Expr &field : fields) {
    const std::optional<Settings> plan = planField(field, loopSteps->items(), prune.size());
    if (!plan)
      return std::nullopt;
    planned.push(*plan);
    if (!namespaceAware)
      addPrefix(field.steps.front(), rowPrefixes);
  }
  if (!namespaceAware)
    for (const PathStep &step : loop.steps)
      addPrefix(step, rootPrefixes);
  return Settings{{"loop", *loopSteps},
                  {"fields", planned},
                  {"prune", prune.size()},
                  {"root_prefixes", rootPrefixes},
                  {"row_prefixes", rowPrefixes}};
}

} // namespace ktrc::frontend::xpath
