#include "frontend/values/keys.h"

#include "frontend/values/convert.h"
#include "frontend/values/locale.h"

namespace ktrc::frontend {

static ExprPtr asKey(ExprPtr piece) { return ir::concat({std::move(piece)}, Type::Binary); }

static ExprPtr collated(const Step &step, ExprPtr text, ExprPtr descending, int strength) {
  constexpr std::string_view withOwnRules =
      " ar be bg ca cs da el es et fi fr he hi hr hu is iw ja ko lt lv mk nb no pl ro ru "
      "sk sl sq sr sv th tr uk vi zh ";
  if (const std::string language = Locale::ofRun(step).language; withOwnRules.contains(rt::cat(" ", language, " ")))
    step.notSupported(step["name"], rt::cat("a collator for the language ", rt::quote(language)));
  return ir::call("key_of_collated",
                  {std::move(text), std::move(descending), ir::integer(strength), ir::boolean(emptyIsNull(step))});
}

ExprPtr orderedKey(const Step &step, ExprPtr value, const SortFlags &flags) {
  const ExprPtr descending = ir::boolean(flags.descending);
  const Type type = value->type;
  if (type != Type::String) {
    const std::string name = type == Type::BigNumber ? "big_number" : rt::asciiLower(typeName(type));
    return asKey(ir::call("key_of_" + name, {std::move(value), descending}));
  }
  if (flags.collator)
    return asKey(collated(step, std::move(value), descending, *flags.collator));
  return asKey(ir::call(
      "key_of_string", {std::move(value), descending, ir::boolean(flags.ignoresCase), ir::boolean(emptyIsNull(step))}));
}

ExprPtr equalityKey(const Step &step, ExprPtr value) {
  if (value->type != Type::String)
    return orderedKey(step, std::move(value), {});
  return asKey(ir::call("identity_of_string", {std::move(value), ir::boolean(emptyIsNull(step))}));
}

template <class KeyOf>
static ExprPtr joinKeys(const Step &step, const std::vector<Column> &columns, KeyOf keyOf) {
  std::vector<ExprPtr> pieces;
  pieces.reserve(columns.size());
  for (const Column &column : columns)
    pieces.push_back(keyOf(valueOf(step, column), column.sort));
  return ir::concat(std::move(pieces), Type::Binary);
}

ExprPtr orderedKey(const Step &step, const std::vector<Column> &columns) {
  return joinKeys(step, columns, [&](const ExprPtr &value, SortFlags flags) { return orderedKey(step, value, flags); });
}

ExprPtr equalityKey(const Step &step, const std::vector<Column> &columns) {
  return joinKeys(step, columns, [&](const ExprPtr &value, SortFlags) { return equalityKey(step, value); });
}

ExprPtr groupingKey(const Step &step, const std::vector<Column> &columns) {
  return joinKeys(step, columns, [&](const ExprPtr &value, SortFlags flags) {
    return flags.ignoresCase || flags.collator ? orderedKey(step, value, flags) : equalityKey(step, value);
  });
}

} // namespace ktrc::frontend
