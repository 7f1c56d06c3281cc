#include "frontend/values/keys.h"

#include "frontend/values/convert.h"

namespace ktrc::frontend {

static ExprPtr asKey(ExprPtr piece) { return ir::concat({std::move(piece)}, Type::Binary); }

ExprPtr orderedKey(const Step &step, ExprPtr value, const SortFlags &flags) {
  const ExprPtr descending = ir::boolean(flags.descending);
  const Type type = value->type;
  if (type != Type::String) {
    const std::string name = type == Type::BigNumber ? "big_number" : rt::asciiLower(typeName(type));
    return asKey(ir::call("key_of_" + name, {std::move(value), descending}));
  }
  if (flags.collator)
    step.notSupported(step["name"], "comparing with a collator");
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
