#include "frontend/values/compare.h"

#include "frontend/values/convert.h"
#include "frontend/values/keys.h"

namespace ktrc::frontend {

Type commonType(Type left, Type right) { return left == Type::Integer && isNumeric(right) ? right : left; }

/// For a function that takes no null.
static ExprPtr withNullsFirst(std::string_view function, const ExprPtr &left, const ExprPtr &right) {
  return ir::with(left, [&](const ExprPtr &a) {
    return ir::with(right, [&](const ExprPtr &b) {
      return ir::coalesce(ir::call(function, {a, b}), ir::call("compare_booleans", {ir::isNull(b), ir::isNull(a)}));
    });
  });
}

static ExprPtr compareTexts(const Step &step, const SortFlags &flags, ExprPtr a, ExprPtr b) {
  if (flags.collator) {
    const SortFlags ascending{false, flags.ignoresCase, flags.collator};
    return ir::call("compare_keys", {orderedKey(step, a, ascending), orderedKey(step, b, ascending)});
  }
  if (emptyIsNull(step)) {
    a = ir::coalesce(a, ir::string(""));
    b = ir::coalesce(b, ir::string(""));
  }
  return flags.ignoresCase ? withNullsFirst("compare_ignoring_case", a, b) : ir::call("compare_texts", {a, b});
}

ExprPtr compare(const Step &step, const Column &left, const Column &right) {
  constexpr std::string_view functions[] = {
      "compare_booleans", "compare_integers", "compare_numbers",   "compare_big_number", "",
      "compare_binaries", "compare_dates",    "compare_timestamps"};
  const Type type = commonType(left.type, right.type);
  const ExprPtr a = valueAs(step, left, type), b = valueAs(step, right, type);
  const std::string_view function = functions[static_cast<int>(type)];
  const ExprPtr order = type == Type::String      ? compareTexts(step, left.sort, a, b)
                        : type == Type::BigNumber ? withNullsFirst(function, a, b)
                                                  : ir::call(function, {a, b});
  return (type == left.type ? left : right).sort.descending ? ir::call("reversed", {order}) : order;
}

ExprPtr equal(const Step &step, const Column &left, const Column &right) {
  if (left.type == Type::String && !left.sort.ignoresCase && !left.sort.collator && emptyIsNull(step))
    return ir::call("same_text", {valueOf(step, left), valueAs(step, right, Type::String)});
  return ir::call("is_equal", {compare(step, left, right)});
}

} // namespace ktrc::frontend
