// All that a step's file needs: its settings and incoming rows, and ways to emit operators and send rows on.
#pragma once

#include "frontend/registry.h"
#include "frontend/rows.h"

namespace ktrc::rt {
class Variables;
}

namespace ktrc::frontend {

class Lowering;
struct StepNode;
using ir::Assignments;

/// The values of the fields that an error hop adds.
struct Rejection {
  ExprPtr description, field, code;
  ExprPtr count = ir::integer(1);
};

/// One copy of one step, while it is lowered. An rt::Error thrown meanwhile is reported at the step.
class Step {
public:
  Step(Lowering &lowering, size_t index, int copy);
  ~Step();

  Xml xml() const;
  Xml operator[](std::string_view tag) const { return xml()[tag]; }
  const std::string &name() const { return origin_->step; }
  const ir::OriginPtr &origin() const { return origin_; }
  /// The transformation around the step, for the few steps that look beyond their hops.
  Lowering &lowering() const { return lowering_; }

  /// "WHAT is not supported".
  [[noreturn]] void notSupported(Xml where, std::string_view what) const;
  void warn(Xml where, std::string_view message) const;

  // Variables. Leave a text to the run where you can: as an operator's setting, which it expands, or with `expand`.
  /// A String with the text's variables expanded when the run starts.
  ExprPtr expand(const std::string &text);
  /// Expands a text that shapes the program. The executable will refuse other values of its variables.
  std::string bind(std::string_view text) const;
  /// As bind, for one variable, such as a KETTLE_* switch.
  std::optional<std::string> bindVariable(std::string_view name) const;
  bool bindSwitch(std::string_view name) const;
  const rt::Variables &variables() const { return *variables_; }

  // Incoming rows.
  /// The steps with a hop to this one whose rows have not been taken, in the order of the hops.
  std::vector<std::string> sources() const;
  /// Takes the rows of the named step. It is an error at `where` if it has no hop to this one.
  Rows inputFrom(std::string_view step, Xml where);
  Rows inputFrom(Xml step) { return inputFrom(step.text(), step); }
  /// Takes the rows of all the remaining sources, merged.
  Rows input();

  // Operators. Those that take `Rows &` move it to their output stream.
  void emit(ir::Op op);
  /// Computes a value once, when the run starts. If that fails the run fails, even with no rows.
  ExprPtr once(std::string name, ExprPtr value);
  /// A failure ends the run.
  void apply(Rows &rows, Assignments work);
  ExprPtr compute(Rows &rows, std::string name, ExprPtr value);
  /// Appends the column, with the value computed.
  void add(Rows &rows, Column column, ExprPtr value);
  /// With an error hop, a row that fails goes there with the columns that `rows` has now; otherwise as `apply`.
  /// The error row names the field that failed, unless `errorField` gives another String.
  void applyOrReject(Rows &rows, Assignments work, std::string_view errorCode, const ExprPtr &errorField = nullptr);
  /// The rows that first meet each condition, and last those that meet none.
  std::vector<Rows> route(const Rows &rows, std::vector<ExprPtr> conditions);
  Rows filter(const Rows &rows, ExprPtr condition) { return route(rows, {std::move(condition)}).front(); }
  /// The number of rows before each.
  ExprPtr number(Rows &rows);
  /// It is a compile error if the layouts differ.
  Rows merge(std::vector<Rows> parts);
  /// A source of rows without columns.
  Rows repeat(int64_t count);

  // Outgoing rows.
  std::vector<std::string> targets() const;
  /// Sends the rows along the hops: a copy to each, or dealt in turn, as the step is set.
  void output(const Rows &rows);
  /// Sends the rows to one step. It is an error at `where` if this one has no hop to it.
  void outputTo(std::string_view step, Xml where, const Rows &rows);
  bool hasErrorHop() const;
  /// Sends the rows down the error hop, which must exist.
  void reject(Rows rows, const Rejection &rejection);

private:
  friend class Lowering;
  const StepNode &node() const;
  ir::Op newOp(ir::Op::Kind kind, const Rows &input) const;
  ir::Output newOutput(std::string_view suffix = "") const;
  Rows take(const std::vector<size_t> &sources);
  void deal(const Rows &rows, const std::vector<size_t> &targets, bool distributes);
  void sendRejected();

  Lowering &lowering_;
  size_t index_;
  ir::OriginPtr origin_;
  std::unique_ptr<rt::Variables> variables_;
  std::vector<size_t> untaken_;
  std::vector<Rows> rejected_;
};

/// Builds a source, call or sink: an operator of the runtime.
class Call {
public:
  Call(Step &step, std::string name, Settings settings = {});

  /// It gives no row until its inputs have ended.
  Call &blocks();
  /// Inputs arrive in the order in which they are added. Only the last may give rows while it is being consumed.
  Call &input(const Rows &rows, std::vector<ExprPtr> arguments = {});
  /// An input whose carried fields the operator may keep.
  Call &storedInput(const Rows &rows, std::vector<ExprPtr> arguments = {});
  /// An input that the operator gets as text: the pieces of each row, end to end.
  Call &renderedInput(const Rows &rows, std::vector<ExprPtr> pieces);

  /// Begins an output, without columns. The methods below add to the latest.
  Rows output();
  ExprPtr result(std::string name, Type type);
  /// A String result that lies in Batch::cells. These come before other results.
  ExprPtr cell(std::string name);
  /// The columns of the rows given as input number `input`, as they come out. An output row ends with one handle for
  /// each use of this.
  Rows carry(size_t input, Rows rows);

  /// Emits the operator. Do it before emitting anything that reads its outputs.
  void finish();

private:
  Step &step_;
  ir::Op op_;
};

} // namespace ktrc::frontend
