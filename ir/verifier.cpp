#include "ir/verifier.h"

#include "ir/diagnostics.h"

#include <algorithm>
#include <map>
#include <set>

namespace ktrc::ir {
namespace {

using rt::Error;

/// The fields that one output adds, over those of the stream that it continues.
struct Visible {
  const Visible *outer = nullptr;
  std::set<const Field *> fields;

  bool has(const Field *field) const { return fields.contains(field) || (outer && outer->has(field)); }
};

void require(bool holds, std::string_view rule) {
  if (!holds)
    throw Error(rule);
}

void matchTypes(const std::vector<ExprPtr> &arguments, const std::vector<Result> &results) {
  require(arguments.size() == results.size(), "there must be one argument for each result");
  for (size_t i = 0; i < results.size(); ++i)
    require(arguments[i]->type == results[i].type, "an argument must have the type of its result");
}

/// `loop` is the loop whose value the expression gives, if any.
void checkNexts(const Expr &expr, const Expr *loop) {
  if (expr.kind == Expr::Next) {
    require(loop, "next must stand where the body of a loop gives its value");
    require(std::ranges::equal(loop->variables, expr.layout, {}, &Field::type),
            "next needs one value for each variable of its loop, of its type");
  }
  for (size_t i = 0; i < expr.operands.size(); ++i) {
    const bool isBody = expr.kind == Expr::Loop && i == expr.variables.size();
    const bool givesValue = i > 0 && (expr.kind == Expr::If || expr.kind == Expr::Let);
    checkNexts(*expr.operands[i], isBody ? &expr : givesValue ? loop : nullptr);
  }
}

class Verifier {
public:
  void verify(const Module &module) {
    for (const Global &global : module.globals)
      at(*global.origin, [&] { assign(global.assignment, globals_, globals_); });
    verify(module.ops, nullptr);
  }

private:
  using Streams = std::map<const Stream *, Visible>;

  template <class Check>
  static void at(const Origin &origin, Check check) {
    try {
      check();
    } catch (const Error &error) {
      throw CompileError{{Diagnostic::Error,
                          {origin.file, origin.line},
                          rt::cat("invalid IR in step ", rt::quote(origin.step), ": ", error.what()),
                          rt::CannotLoad}};
    }
  }

  void define(const FieldPtr &field, Visible &visible) {
    if (field && !defined_.insert(field.get()).second)
      throw Error("the field ", rt::quote(field->name), " is defined twice");
    visible.fields.insert(field.get());
  }

  static void use(const Expr &expr, const Visible &visible) {
    require(expr.kind != Expr::Options, "settings are not a value");
    checkNexts(expr, nullptr);
    forEachUse(expr, [&](const FieldPtr &field) {
      if (!visible.has(field.get()))
        throw Error("the field ", rt::quote(field->name), " is not in scope");
    });
  }

  void assign(const Assignment &assignment, const Visible &before, Visible &after) {
    use(*assignment.value, before);
    require(!assignment.field || assignment.field->type == assignment.value->type,
            "a field must have its value's type");
    define(assignment.field, after);
  }

  static void checkShape(const Op &op, const Op *caller) {
    const size_t inputs = op.inputs.size(), outputs = op.outputs.size();
    const auto resultTypes = [&](size_t output) {
      std::vector<Type> types;
      for (const Result &result : op.outputs[output].results)
        types.push_back(result.type);
      return types;
    };
    require(op.kind == Op::Map || op.assignments.empty(), "only a map has assignments");
    require(op.kind == Op::Route || op.conditions.empty(), "only a route has conditions");
    require(!op.keepsScope() || (inputs == 1 && op.inputs[0].arguments.empty()),
            "it takes one input, without arguments");
    for (const Input &input : op.inputs) {
      require(op.kind == Op::Call || !(input.stores || input.renders), "only a call stores or renders");
      for (const ExprPtr &argument : input.arguments)
        require(!input.renders || (inputs == 1 && (argument->type == Type::String || argument->type == Type::Binary)),
                "only text is rendered, and only by an operator with one input");
    }
    for (const Output &output : op.outputs) {
      require(op.kind == Op::Call || (output.carries.empty() && !output.cells), "only a call carries or has cells");
      require(output.cells <= output.results.size(), "there are more cells than results");
      for (const Carry &carry : output.carries) {
        require(carry.input < inputs && !op.inputs[carry.input].renders, "it carries from an input that cannot");
        require(!op.blocks || op.inputs[carry.input].stores, "what a blocking call carries must be stored");
      }
    }
    switch (op.kind) {
    case Op::Map:
      require((outputs == 1 || outputs == 2) && resultTypes(0).empty(),
              "a map has one output, and maybe one for errors");
      return require(outputs == 1 || resultTypes(1) == std::vector{Type::String, Type::String},
                     "an error output has two Strings: the message and the field");
    case Op::Route:
      for (const ExprPtr &condition : op.conditions)
        require(condition->type == Type::Boolean, "a condition must be Boolean");
      for (size_t output = 0; output < outputs; ++output)
        require(resultTypes(output).empty(), "a route has no results");
      return require(outputs - op.conditions.size() <= 1,
                     "a route has an output for each condition, and maybe one more");
    case Op::Number:
      return require(outputs == 1 && resultTypes(0) == std::vector{Type::Integer}, "it has one Integer result");
    case Op::Union:
      require(outputs == 1 && inputs > 0, "a union has inputs and one output");
      for (const Input &input : op.inputs)
        matchTypes(input.arguments, op.outputs[0].results);
      return;
    case Op::Call:
      return;
    case Op::Invoke:
      for (Op::Kind kind : {Op::Enter, Op::Leave}) {
        std::multiset<size_t> ports;
        for (const Op &inner : op.body)
          if (inner.kind == kind)
            ports.insert(inner.port);
        require(ports.size() == (kind == Op::Enter ? inputs : outputs), "each port must be entered or left once");
        for (size_t port = 0; port < ports.size(); ++port)
          require(ports.contains(port), "each port must be entered or left once");
      }
      return;
    case Op::Enter:
      require(caller && inputs == 0 && outputs == 1, "enter has one output, and stands in an invoke");
      return matchTypes(caller->inputs[op.port].arguments, op.outputs[0].results);
    case Op::Leave:
      require(caller && inputs == 1 && outputs == 0, "leave has one input, and stands in an invoke");
      return matchTypes(op.inputs[0].arguments, caller->outputs[op.port].results);
    }
  }

  void checkScopes(const Op &op, Streams &streams) {
    std::vector<const Visible *> inputs;
    for (const Input &input : op.inputs) {
      if (!streams.contains(input.stream.get()))
        throw Error("the stream ", rt::quote(input.stream->name), " is not in scope");
      inputs.push_back(&streams[input.stream.get()]);
      for (const ExprPtr &argument : input.arguments)
        use(*argument, *inputs.back());
    }
    for (const ExprPtr &condition : op.conditions)
      use(*condition, *inputs[0]);
    for (const Output &output : op.outputs) {
      const auto [entry, isNew] =
          streams.try_emplace(output.stream.get(), Visible{op.keepsScope() ? inputs[0] : &globals_});
      require(isNew, "a stream is defined twice");
      for (const Result &result : output.results)
        define(result.field, entry->second);
      for (const Carry &carry : output.carries)
        for (const Assignment &field : carry.fields) {
          require(field.field && field.value->isPure(), "a carried value must be named, and cannot fail");
          assign(field, *inputs[carry.input], entry->second);
        }
    }
    for (const Assignment &assignment : op.assignments)
      assign(assignment, streams[op.outputs[0].stream.get()], streams[op.outputs[0].stream.get()]);
  }

  void verify(const std::vector<Op> &ops, const Op *caller) {
    Streams streams;
    for (const Op &op : ops) {
      at(*op.origin, [&] {
        checkShape(op, caller);
        checkScopes(op, streams);
      });
      verify(op.body, &op);
    }
  }

  Visible globals_;
  std::set<const Field *> defined_;
};

} // namespace

static void verifyHops(const Module &job) {
  const auto isEntry = [&](size_t part) { return part < job.parts.size() && job.parts[part].kind == Module::Entry; };
  bool isValid = isEntry(0);
  for (const Module &part : job.parts)
    for (const Settings &hop : part.link["next"].items())
      isValid = isValid && isEntry(hop["to"].integer());
  if (!isValid)
    throw CompileError{
        {Diagnostic::Error,
         {},
         rt::cat("invalid IR in job ", rt::quote(job.name), ": its start, or the end of a hop, is no entry"),
         rt::CannotLoad}};
}

void verify(const Module &module) {
  Verifier().verify(module);
  if (module.kind == Module::Job)
    verifyHops(module);
}

} // namespace ktrc::ir
