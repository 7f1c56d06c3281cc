#include "ir/printer.h"

#include "runtime/base/text_cursor.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace ktrc::ir {
namespace {

using rt::cat;
using rt::quotedLiteral;

/// Gives each thing a name of its own. The second thing called `id` is `id#2`.
class Names {
public:
  explicit Names(const char *sigil) : sigil_(sigil) {}

  const std::string &of(const void *thing, const std::string &name) {
    const auto [entry, isNew] = given_.try_emplace(thing);
    if (isNew) {
      const bool plain = !name.empty() && std::all_of(name.begin(), name.end(), rt::isWordCharacter);
      const int count = ++counts_[name];
      entry->second = cat(sigil_, plain ? name : quotedLiteral(name), count > 1 ? cat("#", count) : "");
    }
    return entry->second;
  }

private:
  const char *sigil_;
  std::map<const void *, std::string> given_;
  std::map<std::string, int> counts_;
};

std::string literal(const Expr &expr) {
  const rt::Value value = expr.value();
  switch (expr.type) {
  case Type::Boolean:
    return value.boolean() ? "true" : "false";
  case Type::Integer:
    return cat(value.integer());
  case Type::Number: {
    char text[32];
    std::string digits(text, std::to_chars(text, std::end(text), value.number()).ptr);
    std::erase(digits, '+');
    return cat("Number(", digits, ")");
  }
  case Type::String:
    return quotedLiteral(expr.text);
  case Type::Binary:
  case Type::BigNumber: {
    std::string hex;
    for (unsigned char byte : expr.text)
      hex += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    return cat(typeName(expr.type), "(\"", hex, "\")");
  }
  case Type::Date:
    return cat("Date(", value.date().milliseconds, ")");
  case Type::Timestamp:
    return cat("Timestamp(", value.timestamp().seconds, ", ", value.timestamp().nanoseconds, ")");
  }
  __builtin_unreachable();
}

class Printer {
public:
  explicit Printer(size_t depth) : depth_(depth) {}

  std::string print(const Module &module) {
    line(cat(moduleKeywords[module.kind], " ", quotedLiteral(module.name),
             module.link.items().empty() ? "" : " " + module.link.print(depth_)));
    if (!module.bound.items().empty())
      line(cat("bound ", module.bound.print(depth_)));
    for (const ScopePtr &scope : module.scopes)
      if (module.kind != Module::Entry)
        line(cat("variables ", name(scope), scope->parent ? cat(" in ", name(scope->parent)) : "", " ",
                 scope->settings.isMissing() ? "{}" : scope->settings.print(depth_)));
    root_ = module.scopes.front();
    for (const Global &global : module.globals) {
      enter(global.origin);
      line(cat("  once ", print(global.assignment)));
    }
    print(module.ops);
    for (const Module &part : module.parts) {
      line("");
      out_ += Printer(depth_ + 2).print(part);
      line("  end");
    }
    return out_;
  }

private:
  void line(std::string_view text) { out_ += cat(std::string(text.empty() ? 0 : depth_, ' '), text, "\n"); }
  std::string name(const FieldPtr &field) { return fields_.of(field.get(), field->name); }
  std::string name(const StreamPtr &stream) { return streams_.of(stream.get(), stream->name); }
  std::string name(const ScopePtr &scope) { return scopes_.of(scope.get(), scope->name); }

  /// Items between brackets: on one line if they are short, or else one to a line.
  std::string bracket(const std::vector<std::string> &items, size_t indent) const {
    constexpr size_t longest = 80;
    if (const std::string flat = rt::join(items, ", "); flat.size() <= longest)
      return cat("(", flat, ")");
    const std::string lineBreak = "\n" + std::string(depth_ + indent, ' ');
    return cat("(", lineBreak, rt::join(items, "," + lineBreak), ")");
  }

  std::vector<std::string> print(const std::vector<ExprPtr> &exprs) {
    std::vector<std::string> texts;
    for (const ExprPtr &expr : exprs)
      texts.push_back(print(*expr));
    return texts;
  }

  /// In the body of a loop, each `let` has a line of its own.
  std::string separator() const { return loops_ ? "\n" + std::string(depth_ + 4 + 2 * loops_, ' ') : " "; }

  std::string printLoop(const Expr &loop) {
    std::vector<std::string> variables;
    for (size_t i = 0; i < loop.variables.size(); ++i)
      variables.push_back(print(Assignment{loop.variables[i], loop.operands[i]}));
    ++loops_;
    const std::string body = separator() + print(*loop.operands.back());
    --loops_;
    return cat("loop ", typeName(loop.type), " (", rt::join(variables, ", "), ")", body);
  }

  std::string print(const Expr &expr) {
    std::vector<std::string> operands = expr.kind == Expr::Loop ? std::vector<std::string>() : print(expr.operands);
    const auto applied = [&](std::string_view name) { return cat(name, "(", rt::join(operands, ", "), ")"); };
    const auto isFlag = [&](size_t i, bool flag) { return operands[i] == (flag ? "true" : "false"); };
    switch (expr.kind) {
    case Expr::Null:
      return cat("null(", typeName(expr.type), ")");
    case Expr::Constant:
      return literal(expr);
    case Expr::Ref:
      return name(expr.field);
    case Expr::Call:
      return applied(expr.function->name) + (expr.text.empty() ? "" : " for " + quotedLiteral(expr.text));
    case Expr::Options:
      return expr.settings.isMissing() ? "{}" : expr.settings.print();
    case Expr::If:
      return isFlag(2, false)  ? cat("(", operands[0], " and ", operands[1], ")")
             : isFlag(1, true) ? cat("(", operands[0], " or ", operands[2], ")")
                               : cat("if ", operands[0], " then ", operands[1], " else ", operands[2]);
    case Expr::IsNull:
      return applied("is_null");
    case Expr::Coalesce:
      return applied("coalesce");
    case Expr::Try:
      return applied("try");
    case Expr::Concat:
      return applied(expr.type == Type::String ? "concat" : "concat_bytes");
    case Expr::Let:
      return cat("let ", name(expr.field), " = ", operands[0], " in", separator(), operands[1]);
    case Expr::Loop:
      return printLoop(expr);
    case Expr::Next:
      return applied("next");
    case Expr::Record:
      return applied("record");
    case Expr::Element:
      operands.push_back(cat(expr.scalar.integer()));
      for (const Type type : expr.layout)
        operands.emplace_back(typeName(type));
      return applied("element");
    }
    __builtin_unreachable();
  }

  std::string print(const Assignment &assignment) {
    const std::string value = print(*assignment.value);
    return assignment.field ? cat(name(assignment.field), " = ", value) : cat("check ", value);
  }

  std::string print(const Input &input) {
    return cat(name(input.stream), input.stores ? " stored" : "", input.renders ? " rendered" : "",
               input.arguments.empty() ? "" : " " + bracket(print(input.arguments), 6));
  }

  std::string print(const Output &output, const Op &op) {
    std::vector<std::string> results;
    for (const Result &result : output.results)
      results.push_back(cat(result.field ? name(result.field) : "_", ": ", typeName(result.type)));
    std::string text = cat(name(output.stream), output.cells ? cat(" cells ", output.cells) : "",
                           results.empty() ? "" : " " + bracket(results, 6));
    for (const Carry &carry : output.carries) {
      std::vector<std::string> fields;
      for (const Assignment &field : carry.fields)
        fields.push_back(print(field));
      text += cat(" carry ", op.inputs.size() > 1 ? cat(carry.input, " ") : "", bracket(fields, 6));
    }
    return text;
  }

  void enter(const OriginPtr &origin) {
    if (origin == origin_)
      return;
    origin_ = origin;
    std::string text = cat("step ", quotedLiteral(origin->step));
    for (const std::string &caller : origin->callers)
      text += " via " + quotedLiteral(caller);
    line("");
    line(cat(text, origin->copies > 1 ? cat(" copy ", origin->copy, " of ", origin->copies) : "",
             origin->scope != root_ ? " with " + name(origin->scope) : "",
             origin->file.empty() ? "" : cat(" at ", quotedLiteral(origin->file), ":", origin->line)));
  }

  std::string heading(const Op &op) const {
    if (op.kind == Op::Call)
      return cat(op.inputs.empty() == op.outputs.empty() ? "call "
                 : op.inputs.empty()                     ? "source "
                                                         : "sink ",
                 op.blocks ? "blocking " : "", op.name,
                 op.settings.items().empty() ? "" : " " + op.settings.print(depth_ + 4));
    return cat(opKeywords[op.kind], op.kind >= Op::Enter ? cat(" ", op.port) : "");
  }

  /// Each clause goes on a line of its own, unless the whole is short.
  void print(const Op &op) {
    enter(op.origin);
    std::vector<std::string> clauses = {heading(op)};
    for (const Input &input : op.inputs)
      clauses.push_back("from " + print(input));
    for (const Assignment &assignment : op.assignments)
      clauses.push_back(print(assignment));
    for (size_t i = 0; i < op.outputs.size(); ++i) {
      const std::string when = i < op.conditions.size()  ? cat("when ", print(*op.conditions[i]), " ")
                               : op.kind == Op::Route    ? "otherwise "
                               : op.kind == Op::Map && i ? "on_error "
                                                         : "";
      clauses.push_back(cat(when, "to ", print(op.outputs[i], op)));
    }
    if (const std::string flat = rt::join(clauses, " "); flat.size() <= 100 && op.assignments.empty()) {
      clauses = {flat};
    } else if (op.keepsScope()) {
      clauses[0] += " " + clauses[1];
      clauses.erase(clauses.begin() + 1);
    }
    for (size_t i = 0; i < clauses.size(); ++i)
      line((i ? "    " : "  ") + clauses[i]);
    if (op.kind == Op::Invoke) {
      line("  begin");
      depth_ += 4;
      print(op.body);
      depth_ -= 4;
      line("  end");
      origin_ = nullptr;
    }
  }

  void print(const std::vector<Op> &ops) {
    for (const Op &op : ops)
      print(op);
  }

  std::string out_;
  size_t depth_, loops_ = 0;
  Names fields_{"%"}, streams_{"@"}, scopes_{"$"};
  OriginPtr origin_;
  ScopePtr root_;
};

} // namespace

std::string print(const Module &module) { return Printer(0).print(module); }

} // namespace ktrc::ir
