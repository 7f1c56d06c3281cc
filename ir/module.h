// The dataflow IR: operators joined by streams. docs/ir.md describes it and its text form.
#pragma once

#include "ir/expr.h"

namespace ktrc::ir {

/// The variables of one transformation or one call of a mapping. rt::Variables describes the settings.
struct Scope {
  std::string name;
  std::shared_ptr<const Scope> parent;
  Settings settings;
};
using ScopePtr = std::shared_ptr<const Scope>;

/// The copy of a step that an operator, and every expression in it, comes from.
struct Origin {
  std::string step, file;
  int line = 0;
  /// The mapping steps through which it is reached, outermost first.
  std::vector<std::string> callers;
  int copy = 0, copies = 1;
  ScopePtr scope;

  /// "Caller/Step".
  std::string path() const;
};
using OriginPtr = std::shared_ptr<const Origin>;

/// Rows, from one output to any number of inputs, each of which gets them all.
struct Stream {
  std::string name;
};
using StreamPtr = std::shared_ptr<const Stream>;

StreamPtr newStream(std::string name);

struct Assignment {
  /// Null for a check: the value is computed only for its failure or its effect.
  FieldPtr field;
  ExprPtr value;
};

/// A list of assignments in the making.
struct Assignments : std::vector<Assignment> {
  /// Adds one, and gives a reference to its field.
  ExprPtr define(std::string name, ExprPtr value);
  void check(ExprPtr value) { push_back({nullptr, std::move(value)}); }
};

struct Input {
  StreamPtr stream;
  std::vector<ExprPtr> arguments;
  /// The operator may keep the carried fields beyond their batch, so they are packed into one record.
  bool stores = false;
  /// The arguments are texts that go end to end, row after row, into Batch::rendered.
  bool renders = false;
};

/// Fields that pass through an operator unread, from one of its inputs.
struct Carry {
  size_t input = 0;
  Assignments fields;
};

struct Result {
  Type type;
  /// Null once nothing reads it.
  FieldPtr field;
};

struct Output {
  StreamPtr stream;
  std::vector<Result> results;
  std::vector<Carry> carries;
  /// How many of the first results are Strings that lie in Batch::cells.
  size_t cells = 0;

  /// Adds a result, and gives a reference to its field.
  ExprPtr add(std::string name, Type type);
};

struct Op {
  enum Kind : uint8_t {
    // These keep the fields of their one input in scope.
    /// Makes `assignments` for each row. With a second output, a row that fails goes there, and its two results are the
    /// message and the name of the field; the assignments are not in its scope.
    Map,
    /// Sends a row to the output of the first of `conditions` that is true, or else to the output after them, if any.
    Route,
    /// Its result is the number of rows before this one.
    Number,

    // After these only the output's own fields are in scope.
    /// The rows of all inputs. Each has an argument for each result.
    Union,
    /// The runtime's operator `name`, with `settings`. Without inputs it is a source, and without outputs a sink.
    Call,
    /// A mapping. Input N of the operator is `Enter` N of `body`, and output N is `Leave` N.
    Invoke,
    Enter,
    Leave,
  };

  Kind kind;
  OriginPtr origin;
  std::vector<Input> inputs;
  std::vector<Output> outputs;
  Assignments assignments;
  std::vector<ExprPtr> conditions;
  std::string name;
  Settings settings;
  /// A call that gives no row until its inputs have ended.
  bool blocks = false;
  /// For Enter and Leave.
  size_t port = 0;
  std::vector<Op> body;

  bool keepsScope() const { return kind <= Number; }
};

/// A value computed once, when the run starts, and in scope everywhere.
struct Global {
  OriginPtr origin;
  Assignment assignment;
};

struct Module {
  /// An entry of a job is a small transformation, which runs each time that the job reaches it.
  enum Kind : uint8_t { Transformation, Job, Entry };

  Kind kind = Transformation;
  std::string name;
  /// For a part: an entry's hops, or the call that a file answers. docs/ir.md lists the keys.
  Settings link;
  /// The first is the transformation's own, and a parent comes before its children.
  std::vector<ScopePtr> scopes;
  /// The inputs that shaped the program: a list of {name, value, parameter, undefined}.
  Settings bound;
  std::vector<Global> globals;
  /// Each comes after the operators whose streams it reads.
  std::vector<Op> ops;
  /// A job's entries, from its start on. The outermost module also holds the files that are run, however deeply.
  std::vector<Module> parts;
};

/// Calls `visit` for each of the operator's own expressions, which it may replace.
void forEachExpr(Op &op, const std::function<void(ExprPtr &)> &visit);
void forEachExpr(const Op &op, const std::function<void(const ExprPtr &)> &visit);
/// Calls `visit` for each expression that is evaluated on the rows of one input.
void forEachExprOfInput(const Op &op, size_t input, const std::function<void(const ExprPtr &)> &visit);

} // namespace ktrc::ir
