#include "frontend/values/numbers.h"

#include <algorithm>

namespace ktrc::frontend {
namespace {

struct RandomKind {
  std::string_view name, function;
  int length, precision = 0;
  /// The digest of nothing under a random key is just so many random bytes.
  int digestBytes = 0;
};

constexpr RandomKind kinds[] = {{"random number", "random_number", 10, 5},
                                {"random integer", "random_integer", 10},
                                {"random string", "random_string", 13},
                                {"random uuid", "time_uuid", 36},
                                {"random uuid4", "random_uuid", 36},
                                {"random machmacmd5", "random_hex", 100, 0, 16},
                                {"random machmacsha1", "random_hex", 100, 0, 20}};

void lowerRandomValue(Step &step) {
  Rows rows = step.sources().empty() ? step.repeat(1) : step.input();
  if (rows.unknownLayout)
    return step.output(rows);
  for (const Xml field : step["fields"].all("field")) {
    const Xml type = field["type"];
    const RandomKind *kind = std::ranges::find_if(kinds, [&](const RandomKind &each) { return type.is(each.name); });
    if (kind == std::end(kinds))
      step.notSupported(type, rt::cat("a random value of the type ", rt::quote(type.text())));
    const ExprPtr value =
        kind->digestBytes ? ir::call(kind->function, {ir::integer(kind->digestBytes)}) : ir::call(kind->function, {});
    Format format = defaultFormat(step, value->type);
    format.length = kind->length;
    format.precision = kind->precision;
    step.add(rows, {field["name"].text(), value->type, format}, value);
  }
  step.output(rows);
}

} // namespace

KTRC_STEP("RandomValue", lowerRandomValue, RunsWithoutRows);

} // namespace ktrc::frontend
