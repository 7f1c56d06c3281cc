// A row cannot affect another if each variable is set before it is read, on every way through the script. Every object
// that the script can reach through its variables is then new too.
#include "frontend/script/independence.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

namespace ktrc::frontend::script {
namespace {

/// The variables that are sure to be set. Nothing at a place that cannot be reached.
using Assigned = std::optional<Names>;

constexpr std::string_view statefulNames =
    "appendToFile copyFile createFolder deleteFile Duktape Function getProcessCount LoadScriptFile LoadScriptFromTab "
    "moveFile print println setVariable _step_ touch writeToLog";
constexpr std::string_view statefulMembers = "__proto__ constructor defineProperties defineProperty getPrototypeOf "
                                             "prototype setPrototypeOf System $1 $2 $3 $4 $5 $6 $7 $8 $9 lastMatch "
                                             "leftContext rightContext";
/// They outlive a row, so no variable may hold one.
constexpr std::string_view sharedObjects = "Array Date JSON Math Object RegExp rowMeta";

Assigned common(const Assigned &a, const Assigned &b) {
  if (!a || !b)
    return a ? a : b;
  Names both;
  std::ranges::set_intersection(*a, *b, std::inserter(both, both.end()));
  return both;
}

class Analysis {
public:
  Analysis(const Node &start, const Node &script, const Names &fields) : assigned_(fields) {
    for (const Node &node : start.children)
      admitToStart(node);
    for (const Node &node : script.children)
      if (node.kind == Node::Function)
        functions_[node.text] = &node;
    survey(script, {});
    visit(script);
  }

  void read(const std::string &name) {
    if (isLocal(name))
      return;
    require(!isAmong(name, statefulNames) && (!assigned_ || !written_.contains(name) || assigned_->contains(name)));
    if (const auto found = functions_.find(name); found != functions_.end() && active_.insert(found->second).second) {
      Names outer = std::exchange(locals_, {});
      visitFunction(*found->second);
      locals_ = std::move(outer);
      active_.erase(found->second);
    }
  }

  Names variables() const {
    Names all = declared_;
    all.insert(written_.begin(), written_.end());
    // Those of the parser's `for each` are not the script's.
    std::erase_if(all, [](const std::string &name) { return name.contains(' '); });
    return all;
  }

private:
  static void require(bool holds) {
    if (!holds)
      throw Declined{"state"};
  }
  bool isLocal(const std::string &name) const { return locals_.contains(name); }

  /// Each thread runs the start script, so that may only define functions and constants.
  void admitToStart(const Node &node) {
    if (node.kind == Node::Function) {
      functions_[node.text] = &node;
      return survey(node, {});
    }
    require(node.kind == Node::Block || node.kind == Node::Var || node.kind == Node::Assign ||
            node.kind == Node::Unary || node.kind == Node::Number || node.kind == Node::String);
    for (const Node &child : node.children)
      admitToStart(child);
  }

  void survey(const Node &node, const Names &locals) {
    Names inner;
    const bool isFunction = node.kind == Node::Function || node.kind == Node::Closure;
    if (isFunction)
      inner = locals, inner.merge(localsOf(node));
    if ((node.kind == Node::Assign || node.kind == Node::Var) && !locals.contains(node.text))
      (node.kind == Node::Var ? declared_ : written_).insert(node.text);
    for (const Node &child : node.children)
      survey(child, isFunction ? inner : locals);
  }

  /// It may run here or later, when no fewer variables are set, or not at all.
  void visitFunction(const Node &function) {
    const Assigned before = assigned_;
    const Names outer = locals_;
    locals_.merge(localsOf(function));
    visit(function.children.back());
    locals_ = outer, assigned_ = before;
  }

  void visitOptional(const Node &node) {
    const Assigned before = assigned_;
    visit(node);
    assigned_ = common(before, assigned_);
  }

  void visitBranches(const Node &first, const Node &second) {
    Assigned other = assigned_;
    visit(first);
    std::swap(assigned_, other);
    visit(second);
    assigned_ = common(assigned_, other);
  }

  void visitLoop(const Node &node) {
    const Assigned outerBreak = std::exchange(atBreak_, {}), outerContinue = std::exchange(atContinue_, {});
    visit(node.children[0]);
    assigned_ = common(assigned_, std::exchange(atContinue_, outerContinue));
    visit(node.children[1]);
    assigned_ = std::exchange(atBreak_, outerBreak);
  }

  void visitSwitch(const Node &node) {
    visit(node.children[0]);
    const Assigned before = assigned_, outerBreak = std::exchange(atBreak_, {});
    bool hasDefault = false;
    for (const Node &clause : std::span(node.children).subspan(1)) {
      assigned_ = before;
      hasDefault |= clause.children.size() == 1;
      if (clause.children.size() > 1)
        visitOptional(clause.children[1]);
      visit(clause.children[0]);
    }
    assigned_ = common(common(assigned_, std::exchange(atBreak_, outerBreak)), hasDefault ? Assigned() : before);
  }

  void visitTry(const Node &node) {
    const Assigned before = assigned_;
    visitBranches(node.children[0], node.children[1]);
    Assigned after = std::exchange(assigned_, before);
    visit(node.children[2]);
    if (after && assigned_)
      assigned_->merge(*after);
  }

  /// The object that is changed must be reached through one of the script's own variables.
  void requireOwn(const Node &place) const {
    if (place.kind == Node::Member || place.kind == Node::Element)
      return requireOwn(place.children[0]);
    require(place.kind == Node::Name && (isLocal(place.text) || written_.contains(place.text) || place.text == "row"));
  }

  void visit(const Node &node) {
    constexpr int mostVisits = 200'000, deepest = 1000;
    require(++visits_ < mostVisits && ++depth_ < deepest);
    dispatch(node);
    --depth_;
  }

  void dispatch(const Node &node) {
    switch (node.kind) {
    case Node::Name:
      require(isLocal(node.text) || written_.contains(node.text) || !isAmong(node.text, sharedObjects));
      return read(node.text);
    case Node::Member:
      require(!isAmong(node.text, statefulMembers));
      [[fallthrough]];
    case Node::Call:
      node.children[0].kind == Node::Name ? read(node.children[0].text) : visit(node.children[0]);
      for (const Node &argument : std::span(node.children).subspan(1))
        visit(argument);
      return;
    case Node::New:
      read(node.text);
      break;
    case Node::Function:
      return;
    case Node::Closure:
      return visitFunction(node);
    case Node::If:
    case Node::Conditional:
      return visit(node.children[0]), visitBranches(node.children[1], node.children[2]);
    case Node::Loop:
      return visitLoop(node);
    case Node::Switch:
      return visitSwitch(node);
    case Node::Try:
      return visitTry(node);
    case Node::Binary:
      visit(node.children[0]);
      if (node.text == "instanceof" && node.children[1].kind == Node::Name)
        return read(node.children[1].text);
      return isAmong(node.text, "&& ||") ? visitOptional(node.children[1]) : visit(node.children[1]);
    case Node::Store:
    case Node::Change:
      requireOwn(node.children[0]);
      break;
    default:
      break;
    }

    for (const Node &child : node.children)
      visit(child);
    if (node.kind == Node::Assign && assigned_ && !isLocal(node.text))
      assigned_->insert(node.text);
    if (Assigned *target = node.kind == Node::Break ? &atBreak_ : node.kind == Node::Continue ? &atContinue_ : nullptr)
      *target = common(*target, std::exchange(assigned_, {}));
    if (node.kind == Node::Return || node.kind == Node::Throw)
      assigned_.reset();
  }

  std::map<std::string, const Node *> functions_;
  std::set<const Node *> active_;
  Names declared_, written_, locals_;
  Assigned assigned_, atBreak_, atContinue_;
  int visits_ = 0, depth_ = 0;
};

} // namespace

std::optional<Names> variablesOfOneRow(std::string_view start, std::string_view script, const Names &fields,
                                       const Names &results) {
  try {
    const Node startTree = parse(start), tree = parse(script);
    Analysis analysis(startTree, tree, fields);
    for (const std::string &name : results)
      analysis.read(name);
    return analysis.variables();
  } catch (const Declined &) {
    return std::nullopt;
  }
}

} // namespace ktrc::frontend::script
