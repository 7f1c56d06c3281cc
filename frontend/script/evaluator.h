// Runs a script symbolically: down both sides of each branch, and into each call.
#pragma once

#include "frontend/script/builder.h"

#include <map>

namespace ktrc::frontend::script {

/// The variables that keep their values from one row to the next, each with its shape once that is known.
using KeptVariables = std::map<std::string, std::optional<Value>>;

/// Thrown when the kept variables turn out to be more, or wider, than was assumed. Compiling then starts again.
struct KeptVariablesGrew {};

class Evaluator {
public:
  Evaluator(Builder &builder, const Node &start, const Node &script, KeptVariables &kept);

  bool mentions(const std::string &name) const { return mentioned_.contains(name); }
  /// Gives a variable the value that it has at the start of each row.
  void define(const std::string &name, Value value);
  /// In compatibility mode a field is an object. The column must outlive the evaluator.
  void defineObject(const Column &field);
  /// Runs the start script if the row is the first, and then the script.
  void run();
  /// A variable that may not have been set in this row becomes a kept one.
  Value read(const std::string &name, bool mustExist = true);
  /// Ends the row's work.
  void rememberKept();

private:
  /// The depth of the call that owns a variable, which is 0 for a global, and its name.
  using Place = std::pair<size_t, std::string>;

  /// What is known at one point of the script.
  struct State {
    /// Only those that are set on every way here.
    std::map<Place, Value> variables;
    ExprPtr guard;
    /// Of the expression or function that leads here.
    Value result;
    bool reachable = true;
  };

  struct Activation {
    const Node *function;
    Names locals;
    State returned{.reachable = false};
  };

  /// One pass through a loop's body, with the variables that the loop carries set to new fields.
  struct Round {
    std::vector<ir::FieldPtr> carried;
    State begun, repeated, left{.reachable = false}, returned{.reachable = false};
  };
  using Shapes = std::map<Place, std::optional<Value>>;

  void survey(const Node &node, bool runsForEachRow);
  Place place(const std::string &name) const;
  bool isBuiltIn(const Node &node) const;
  /// Whether the number comes from counting, and not from data. The variables in `assumed` are taken to be counts.
  bool isCount(const Node &node, Names &assumed) const;

  void enter(State state);
  /// Goes on with the rows that meet the condition, and gives the state of the others.
  State split(const ExprPtr &condition);
  /// `condition` is true of the rows in the first state and of none in the second.
  State merge(State a, State b, ExprPtr condition);
  void jump(State &target);
  Value branch(ExprPtr condition, const std::function<Value()> &then, const std::function<Value()> &otherwise);

  void execute(const Node &node);
  void executeSwitch(const Node &node);
  void executeThrow(const Node &thrown);
  /// For a value that may end up in a variable. An object that one already holds is then aliased.
  Value evaluate(const Node &node);
  /// For a value that is used and forgotten.
  Value inspect(const Node &node);
  /// For an operand that waits for others. If they may change its object, the wait makes it a second holder.
  Value inspectBefore(const Node &node, std::span<const Node> later);
  std::vector<Value> inspectAll(std::span<const Node> nodes);
  Value assign(const std::string &name, const Value &value);
  /// Applies `edit` to the object that the node gives, and to the variable that holds it.
  Value changeObject(const Node &node, std::span<const Node> operands,
                     const std::function<Value(Value &, const std::vector<Value> &)> &edit);
  Value evaluateBinary(const Node &node);
  Value evaluateCall(const Node &node);
  Value inlineCall(const Node &function, const std::vector<Value> &arguments);
  /// Evaluates for truth alone, so the operands of && and || need not agree in type.
  Value test(const Node &node);
  template <class Visit>
  Value descend(const Node &node, Visit visit);

  // In repetition.cpp.
  void executeLoop(const Node &node);
  Round executeRound(const Node &node, State entry, const Shapes &shapes);
  bool widenShapes(Shapes &shapes, const State &entry, const Round &round);
  /// Makes the loop from the round's work, and restates its exits in terms of the loop's result.
  void emitLoop(Round &round, const Assignments &body, const State &entry, const Shapes &shapes);
  void recallKept();
  /// Whether the start script has the same result whenever it runs, and is cheap enough to run for each row.
  bool isRepeatable(const Node &node) const;

  Builder &builder_;
  const Node &start_, &script_;
  KeptVariables &kept_;
  bool hasMemory_ = false;
  std::map<std::string, const Node *> functions_;
  std::map<std::string, const Column *> fieldObjects_;
  /// All that is assigned to the variables of each name. Null stands for a field or an argument.
  std::multimap<std::string, const Node *> sources_;
  /// Names that the script uses, and those that it or a field gives a value.
  Names mentioned_, bound_;
  /// The globals that `var` declares, and the variables that can change after the start script.
  Names declared_, changing_;
  State state_;
  std::vector<Activation> calls_;
  State *breakTo_ = nullptr, *continueTo_ = nullptr;
  /// Counts the jumps that are under way.
  int jumps_ = 0;
  int depth_ = 0, visits_ = 0;
};

} // namespace ktrc::frontend::script
