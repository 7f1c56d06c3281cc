#include "runtime/json/select.h"

#include "runtime/regex/regex.h"

#include <algorithm>
#include <charconv>
#include <span>

namespace ktrc::rt::json {
namespace {

/// One side of a comparison. An array or an object is a List.
struct Operand {
  Term::Kind kind = Term::Null;
  /// Wide enough for any 64-bit integer.
  long double number = 0;
  Text text;
};

std::optional<double> toNumber(Text text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

Operand operandOf(Element value) {
  if (const auto digits = longNumber(value)) {
    const auto integer = toInteger(*digits);
    return {Term::Number, integer ? static_cast<long double>(*integer) : toNumber(*digits).value_or(0)};
  }
  if (Text text; !value.get(text))
    return {Term::String, 0, text};
  if (double number = 0; !value.get(number))
    return {Term::Number, number};
  if (bool flag = false; !value.get(flag))
    return {Term::Boolean, flag ? 1. : 0.};
  return {value.is_null() ? Term::Null : Term::List};
}

bool areEqual(const Operand &a, const Operand &b) {
  if (a.kind == Term::String && b.kind == Term::Number)
    return areEqual(b, a);
  if (a.kind == Term::Number && b.kind == Term::String)
    return toNumber(b.text) == a.number;
  if (a.kind == Term::List && b.kind == Term::List)
    throw Error("comparing arrays or objects in a filter is not supported");
  return a.kind == b.kind && a.number == b.number && a.text == b.text;
}

/// simdjson counts only up to 2^24.
int64_t sizeOf(Array array) {
  int64_t size = 0;
  for (auto item = array.begin(); item != array.end(); ++item)
    ++size;
  return size;
}

std::optional<Element> itemOf(Element value, int64_t index) {
  Array array;
  Element item;
  if (value.get(array) || array.at(index < 0 ? index + sizeOf(array) : index).get(item))
    return std::nullopt;
  return item;
}

template <class Visit>
void forEachChild(Element value, Visit visit) {
  if (Array array; !value.get(array))
    for (const Element item : array)
      visit(item);
  else if (Object object; !value.get(object))
    for (const auto member : object)
      visit(member.value);
}

struct Selection {
  using Rest = std::span<const Selector>;

  void follow(Rest path, Element value) const {
    if (path.empty())
      out.push_back(value.is_null() ? Found() : value);
    else if (path[0].isDeep)
      scan(path, value);
    else
      apply(path[0], path.subspan(1), value);
  }

  void scan(Rest path, Element value) const {
    if (path[0].kind != Selector::Filter || value.is_object())
      apply(path[0], path.subspan(1), value);
    forEachChild(value, [&](Element child) { scan(path, child); });
  }

  void apply(const Selector &selector, Rest rest, Element value) const {
    switch (selector.kind) {
    case Selector::Members:
      if (Object object; !value.get(object))
        for (const std::string &name : selector.names) {
          if (const auto member = memberOf(object, name))
            follow(rest, *member);
          else if (leafToNull && rest.empty())
            out.emplace_back();
        }
      return;
    case Selector::Wildcard:
      return forEachChild(value, [&](Element child) { follow(rest, child); });
    case Selector::Indices:
      for (const int64_t index : selector.indices)
        if (const auto item = itemOf(value, index))
          follow(rest, *item);
      return;
    case Selector::Slice:
      if (Array array; !value.get(array)) {
        const int64_t size = sizeOf(array), from = selector.from.value_or(0), to = selector.to.value_or(size);
        for (int64_t index = 0; const Element item : array) {
          if (index >= (from < 0 ? from + size : from) && index < (to < 0 ? to + size : to))
            follow(rest, item);
          ++index;
        }
      }
      return;
    case Selector::Filter:
      const auto test = [&](Element item) {
        if (holds(selector.conditions[0], item))
          follow(rest, item);
      };
      if (value.is_array())
        forEachChild(value, test);
      else if (value.is_object())
        test(value);
    }
  }

  static bool isPath(const Term &term) { return term.kind == Term::Relative || term.kind == Term::Absolute; }

  std::optional<Element> resolve(const Term &term, Element current) const {
    std::optional<Element> value = term.kind == Term::Absolute ? root : current;
    for (const Selector &selector : term.path) {
      if (!value)
        break;
      if (selector.kind == Selector::Indices)
        value = itemOf(*value, selector.indices[0]);
      else if (Object object; !value->get(object))
        value = memberOf(object, selector.names[0]);
      else
        value.reset();
    }
    return value;
  }

  Operand evaluate(const Term &term, Element current) const {
    if (!isPath(term))
      return {term.kind, term.number, term.text};
    const auto value = resolve(term, current);
    return value ? operandOf(*value) : Operand();
  }

  bool contains(const Term &list, const Operand &wanted, Element current) const {
    bool found =
        std::ranges::any_of(list.operands, [&](const Term &item) { return areEqual(wanted, evaluate(item, current)); });
    if (const auto array = isPath(list) ? resolve(list, current) : std::nullopt; array && array->is_array())
      forEachChild(*array, [&](Element item) { found |= areEqual(wanted, operandOf(item)); });
    return found;
  }

  bool holds(const Term &term, Element current) const {
    const auto holdsHere = [&](const Term &operand) { return holds(operand, current); };
    if (isPath(term))
      return resolve(term, current).has_value();
    if (term.kind == Term::Or)
      return std::ranges::any_of(term.operands, holdsHere);
    if (term.kind == Term::And)
      return std::ranges::all_of(term.operands, holdsHere);
    if (term.kind == Term::Not)
      return !holdsHere(term.operands[0]);
    const Operand left = evaluate(term.operands[0], current), right = evaluate(term.operands[1], current);
    if (term.kind == Term::Equal)
      return areEqual(left, right);
    if (term.kind == Term::In)
      return contains(term.operands[1], left, current);
    if (term.kind == Term::Matches)
      return right.kind == Term::Pattern && matches(term.operands[0], left, right.text, current);
    if (left.kind != right.kind || (left.kind != Term::Number && left.kind != Term::String))
      return false;
    const auto order = std::tie(left.number, left.text) <=> std::tie(right.number, right.text);
    return term.kind == Term::Less ? order < 0 : order <= 0;
  }

  bool matches(const Term &term, const Operand &subject, Text pattern, Element current) const {
    TextBuilder digits;
    if (subject.kind == Term::Number || subject.kind == Term::Boolean)
      if (const auto value = isPath(term) ? resolve(term, current) : std::nullopt)
        writeText(digits, *value);
    return Regex::cached(pattern).matches(digits.size() ? digits.current() : subject.text);
  }

  Element root;
  bool leafToNull;
  std::vector<Found> &out;
};

} // namespace

void select(const Path &path, Element root, bool leafToNull, std::vector<Found> &out) {
  Selection{root, leafToNull, out}.follow(path, root);
}

} // namespace ktrc::rt::json
