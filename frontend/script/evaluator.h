// Runs a script symbolically: down both sides of each branch, and into each call.
#pragma once

#include "frontend/script/builder.h"

#include <map>
#include <set>

namespace ktrc::frontend::script {

class Evaluator {
public:
  Evaluator(Builder &builder, const Node &script);

  bool mentions(const std::string &name) const { return mentioned_.contains(name); }
  /// Gives a variable the value that it has at the start of each row.
  void define(const std::string &name, Value value);
  void run() { execute(script_); }
  /// Declines unless every way through the script so far has set the variable.
  Value read(const std::string &name);

private:
  /// What is known at one point of the script.
  struct State {
    /// By the depth of the call that owns them, which is 0 for globals. Only those set in this row are here.
    std::map<std::pair<size_t, std::string>, Value> variables;
    ExprPtr guard;
    /// Of the expression or function that leads here.
    Value result;
    bool reachable = true;
  };

  struct Activation {
    const Node *function;
    std::set<std::string> locals;
    State returned{.reachable = false};
  };

  void survey(const Node &node);
  std::pair<size_t, std::string> place(const std::string &name) const;
  bool isBuiltIn(const Node &node) const;

  void enter(State state);
  /// Goes on with the rows that meet the condition, and gives the state of the others.
  State split(const ExprPtr &condition);
  /// `condition` is true of the rows in the first state and of none in the second.
  State merge(State a, State b, ExprPtr condition);
  void jump(State &target);
  template <class Then, class Otherwise>
  Value branch(ExprPtr condition, Then then, Otherwise otherwise);

  void execute(const Node &node);
  void executeSwitch(const Node &node);
  Value evaluate(const Node &node);
  Value evaluateBinary(const Node &node);
  Value evaluateCall(const Node &node);
  Value inlineCall(const Node &function, const std::vector<Value> &arguments);
  /// Evaluates for truth alone, so the operands of && and || need not agree in type.
  Value test(const Node &node);
  template <class Visit>
  Value descend(const Node &node, Visit visit);

  Builder &builder_;
  const Node &script_;
  std::map<std::string, const Node *> functions_;
  /// Names that the script uses, and those that it or a field gives a value.
  std::set<std::string> mentioned_, bound_;
  State state_;
  std::vector<Activation> calls_;
  /// Where `break` goes.
  State *afterSwitch_ = nullptr;
  /// Counts the jumps that are under way.
  int jumps_ = 0;
  int depth_ = 0, visits_ = 0;
};

} // namespace ktrc::frontend::script
