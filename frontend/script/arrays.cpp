// Arrays of primitive values. An array never changes: a method that would change it gives its variable a new one.
#include "frontend/script/builder.h"

#include <cmath>

namespace ktrc::frontend::script {

using ir::call;
using Text = std::string_view;

static Value withExpression(Value array, ExprPtr expr) { return array.expr = std::move(expr), array; }

static Value concatenated(const Value &a, const Value &b) {
  return {.kind = Value::Array,
          .expr = call("ecma_array_concat", {a.expr, b.expr}),
          .split = a.split || b.split,
          .element = commonElement(a.element, b.element),
          .traits = static_cast<uint8_t>((a.traits | b.traits) & Value::Irregular)};
}

Value Builder::array(Arguments elements) {
  if (elements.empty())
    return {Value::Array, call("ecma_empty_array", {})};
  // By halves, which keeps the expression shallow and the copying low.
  if (const size_t half = elements.size() / 2)
    return concatenated(array(elements.first(half)), array(elements.subspan(half)));
  const Value &only = elements[0];
  if (!only.isPrimitive() && only.kind != Value::Mixed)
    decline("an array of objects");
  return {.kind = Value::Array,
          .expr = only.kind == Value::Number ? call("ecma_array_of_number", {only.expr, only.isUndefined()})
                                             : call("ecma_array_of_text", {rawText(only), only.isUndefined()}),
          .split = only.split,
          .element = only.isNullish()              ? Value::Undefined
                     : only.kind == Value::Boolean ? Value::Mixed
                                                   : only.kind};
}

Value Builder::element(Value self, const Value &index) {
  self = share(dereference(std::move(self), "an element"));
  if (self.isNullish() || index.isNullish())
    return {};
  if (index.kind != Value::Number || (self.kind != Value::Array && self.kind != Value::String))
    decline("this use of []");
  const ExprPtr at = share(index.nullable ? ir::coalesce(index.expr, ir::number(NAN)) : index.expr);
  if (self.kind == Value::String) {
    const ExprPtr unit = share(call("ecma_unit_at", {self.expr, at}));
    return {Value::String, unit, true, true, ir::isNull(unit)};
  }
  const ExprPtr undefined = call("ecma_is_undefined_at", {self.expr, at});
  if (self.element == Value::Undefined)
    return {Value::Null, nullptr, true, false, undefined};
  return {self.element, call(self.element == Value::Number ? "ecma_number_at" : "ecma_text_at", {self.expr, at}), true,
          self.split, undefined};
}

Value Builder::withElement(Value self, const Value &index, const Value &element) {
  self = dereference(std::move(self), "an element");
  if (self.isNullish())
    return self;
  if (index.kind != Value::Number || self.kind != Value::Array)
    decline("this use of []");
  self.traits |= Value::Irregular;
  const Value single = array({&element, 1});
  const ExprPtr changed = call("ecma_array_with", {self.expr, ir::coalesce(index.expr, ir::number(NAN)), single.expr});
  return share(withExpression(concatenated(self, single), changed));
}

std::optional<Value> Builder::arrayMethod(const Value &self, Text name, Arguments arguments) {
  const Value first = arguments.empty() ? Value() : arguments[0];
  if (name == "join") {
    const ExprPtr separator = choose(first.isUndefined(), ir::string(","), toString(first));
    const ExprPtr joined = call("ecma_array_join", {self.expr, separator});
    const bool split = self.split || first.split;
    return Value{Value::String, split ? call("ecma_pair_halves", {joined}) : joined, false, split};
  }
  Value copy = self;
  copy.traits &= ~Value::Aliased;
  if (name == "slice")
    return withExpression(
        copy, call("ecma_array_slice", {self.expr, numberOr(arguments, 0, 0), numberOr(arguments, 1, INFINITY)}));
  if (name == "concat") {
    for (const Value &next : arguments) {
      if (next.kind == Value::Array && next.nullable)
        declineUse(next);
      copy = share(concatenated(copy, next.kind == Value::Array ? next : array({&next, 1})));
    }
    return copy;
  }
  if (name == "indexOf" && arguments.size() == 1) {
    const Value sought = share(first), single = array({&sought, 1});
    if (commonElement(self.element, single.element) == Value::Mixed ||
        (self.traits & Value::Irregular && sought.mayBeUndefined()))
      return std::nullopt;
    const ExprPtr found = call("ecma_array_index_of", {self.expr, single.expr});
    return Value::number(
        sought.kind == Value::Number ? ir::ifElse(call("ecma_is_nan", {sought.expr}), ir::number(-1), found) : found);
  }
  return std::nullopt;
}

std::optional<Value> Builder::changeArray(Value &self, Text name, Arguments arguments) {
  if (name == "push" || name == "unshift") {
    self = share(name == "push" ? concatenated(self, array(arguments)) : concatenated(array(arguments), self));
    return property(self, "length");
  }
  if (name == "pop" || name == "shift") {
    const bool last = name == "pop";
    const Value zero = Value::number(ir::number(0)), one = Value::number(ir::number(1));
    const Value taken = element(self, last ? binary("-", property(self, "length"), one) : zero);
    self.expr = call("ecma_array_slice", {self.expr, last ? zero.expr : one.expr, ir::number(last ? -1 : INFINITY)});
    return taken;
  }
  if (name != "reverse" && (name != "sort" || !arguments.empty()))
    return std::nullopt;
  self.expr = share(call(name == "sort" ? "ecma_array_sort" : "ecma_array_reverse", {self.expr}));
  return self;
}

} // namespace ktrc::frontend::script
