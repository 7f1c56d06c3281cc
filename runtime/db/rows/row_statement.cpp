#include "runtime/db/rows/row_statement.h"

#include "runtime/db/routine.h"
#include "runtime/db/rows/stored_values.h"
#include "runtime/functions/conversions.h"
#include "runtime/output/java_order.h"
#include "runtime/text/unicode.h"
#include "runtime/value/big_number.h"

#include <cmath>
#include <utility>

namespace ktrc::rt::db {

RowStatement::RowStatement(const Settings &settings, std::span<const Type> arguments, std::string_view table)
    : sql_(settings["sql"].text()), settings_(&settings) {
  if (!sql_.empty())
    sql_.insert(indexFrom(settings["table_at"]), table);
  for (const Settings &parameter : settings["parameters"].items())
    types_.push_back(arguments[parameters_.emplace_back(indexFrom(parameter))]);
}

void RowStatement::queue(const Value *row) {
  for (const size_t argument : parameters_)
    queue_.push_back(row[argument]);
  ++queued_;
}

void RowStatement::prepare(Connection &connection) {
  const Settings &routine = (*settings_)["routine"];
  statement_ = routine.isMissing() ? connection.prepare(sql_, types_) : connection.prepareCall(Routine(routine));
  if (const Settings &expected = (*settings_)["columns"]; !expected.isMissing())
    statement_->expect(expected);
  if (const Settings &form = (*settings_)["for_sets"]; !form.isMissing())
    forSets_ = statement_->forSets(form["sql"].text(), indexFrom(form["table_at"]));
}

const Result &RowStatement::execute(Connection &connection) {
  const size_t rows = std::exchange(queued_, 0);
  result_.clear();
  if (rows == 0)
    return result_;
  try {
    if (!statement_)
      prepare(connection);
    constexpr size_t smallestSet = 16;
    Statement &statement = forSets_ && rows >= smallestSet ? *forSets_ : *statement_;
    statement.execute(RowSpan{queue_.data(), parameters_.size(), rows}, result_);
  } catch (...) {
    queue_.clear();
    throw;
  }
  queue_.clear();
  return result_;
}

std::optional<int64_t> RowStatement::integer(Connection &connection, const Value *row) {
  const Result &result = execute(connection, row);
  return result.size() ? integerOf({columns()[0].type, result[0][0]}) : std::nullopt;
}

static int64_t readCommitSize(const OperatorSetup &setup) {
  const std::string text = setup.site.variables().expand(setup.settings["commit"].text());
  const std::optional<int64_t> size = text.empty() ? 0 : toInteger(text);
  if (!size)
    throw Error("the commit size ", quote(text), " is not a whole number");
  return *size;
}

RowOperator::RowOperator(const OperatorSetup &setup)
    : DatabaseOperator(setup), settings_(setup.settings), site_(setup.site),
      arguments_(argumentTypes(*setup.inputs[0])), rejects_(settings_["rejects"].flag()),
      commitSize_(readCommitSize(setup)) {}

void RowOperator::beginIfTransactional() {
  if (isTransactional())
    session_.begin();
}

bool RowOperator::countWrites(int64_t writes) {
  uncommitted_ += writes;
  if (commitSize_ <= 0 || uncommitted_ < commitSize_)
    return false;
  uncommitted_ = 0;
  return true;
}

static std::optional<BigNumber> bigNumberOf(TextBuilder &arena, TypedValue number) {
  switch (number.type) {
  case Type::Integer:
    return big::fromInteger(arena, number.value.integer());
  case Type::Number:
    return std::isfinite(number.value.number()) ? std::optional(big::fromNumber(arena, number.value.number()))
                                                : std::nullopt;
  case Type::BigNumber:
    return number.value.bigNumber();
  case Type::String:
    return big::parse(arena, trimmed(number.value.text()));
  default:
    return std::nullopt;
  }
}

static std::optional<double> numberOf(TextBuilder &arena, TypedValue number) {
  if (number.type == Type::Number)
    return number.value.number();
  const std::optional<BigNumber> exact = bigNumberOf(arena, number);
  return exact ? std::optional(big::toNumber(*exact)) : std::nullopt;
}

static std::optional<bool> truthOf(TypedValue flag) {
  if (flag.type == Type::Boolean || flag.type == Type::Integer)
    return flag.value.boolean();
  if (flag.type != Type::String)
    return std::nullopt;
  const std::string word = asciiLower(trimmed(flag.value.text()));
  if (word == "y" || word == "yes" || word == "true" || word == "t" || word == "1")
    return true;
  if (word == "n" || word == "no" || word == "false" || word == "f" || word == "0")
    return false;
  return std::nullopt;
}

/// In nanoseconds, but for a `precision` of Date only to the millisecond.
static std::optional<__int128> instantOf(TypedValue time, Type precision) {
  if (time.type == Type::Date)
    return __int128{time.value.date().milliseconds} * 1'000'000;
  if (time.type != Type::Timestamp)
    return std::nullopt;
  const auto [seconds, nanoseconds] = time.value.timestamp();
  return __int128{seconds} * 1'000'000'000 + nanoseconds - (precision == Type::Date ? nanoseconds % 1'000'000 : 0);
}

template <class T>
static std::optional<bool> equalIfKnown(const std::optional<T> &a, const std::optional<T> &b) {
  return a && b ? std::optional(*a == *b) : std::nullopt;
}

static std::optional<bool> areEqualNumbers(TypedValue left, TypedValue right) {
  if (left.type == Type::Integer && right.type == Type::Integer)
    return left.value.integer() == right.value.integer();
  TextBuilder arena;
  if (left.type == Type::Number) {
    const double a = left.value.number();
    const std::optional<double> b = numberOf(arena, right);
    return b ? std::optional(a == *b || (std::isnan(a) && std::isnan(*b))) : std::nullopt;
  }
  const std::optional<BigNumber> a = bigNumberOf(arena, left), b = bigNumberOf(arena, right);
  if (!b || !a)
    return left.type == Type::String ? std::optional(false) : std::nullopt;
  return left.type == Type::String ? left.value.text() == big::plainText(*b) : big::compare(*a, *b) == 0;
}

std::optional<bool> areEqual(TypedValue left, TypedValue right, bool emptyIsNull) {
  const auto isNull = [&](TypedValue side) {
    return side.value.isNull() || (emptyIsNull && side.type == Type::String && side.value.text().empty());
  };
  const auto isBytes = [](Type type) { return type == Type::String || type == Type::Binary; };
  if (isNull(left) || isNull(right))
    return isNull(left) == isNull(right);
  if (left.type == Type::Boolean || right.type == Type::Boolean)
    return equalIfKnown(truthOf(left), truthOf(right));
  if (isBytes(left.type) && isBytes(right.type))
    return left.value.text() == right.value.text();
  if (const auto instant = instantOf(right, left.type))
    return equalIfKnown(instantOf(left, left.type), instant);
  return areEqualNumbers(left, right);
}

std::optional<int64_t> integerOf(TypedValue number) {
  if (number.value.isNull())
    return std::nullopt;
  if (number.type == Type::Integer)
    return number.value.integer();
  TextBuilder arena;
  const std::optional<BigNumber> exact = bigNumberOf(arena, number);
  const std::optional<int64_t> integer = exact ? big::toInteger(*exact) : std::nullopt;
  if (!integer)
    throw Error("a key or version in the table, of type ", typeName(number.type), ", is not an Integer");
  return integer;
}

/// Over the 32-bit words of the magnitude, highest first.
static uint32_t hashOf(BigNumber number) {
  TextBuilder arena;
  const int sign = big::sign(number);
  const Text bytes = (sign < 0 ? big::negate(arena, number) : number).bytes.substr(sizeof(int32_t));
  uint32_t hash = 0;
  for (size_t words = (bytes.size() + 3) / 4; words-- > 0;) {
    uint32_t word = 0;
    bytes.copy(reinterpret_cast<char *>(&word), sizeof word, words * 4);
    hash = 31 * hash + word;
  }
  return 31 * hash * sign + big::scale(number);
}

int32_t hashOf(TypedValue field) {
  // In the order of Type.
  constexpr int32_t ofNull[] = {1, 16, 4, 32, 8, 64, 2, 128};
  const auto fold = [](uint64_t word) { return static_cast<int32_t>(word ^ word >> 32); };
  const Value value = field.value;
  if (value.isNull())
    return ofNull[static_cast<int>(field.type)];
  uint32_t hash = 0;
  switch (field.type) {
  case Type::Boolean:
    return value.boolean() ? 1231 : 1237;
  case Type::Integer:
  case Type::Date:
    return fold(value.integer());
  case Type::Number:
    return fold(std::isnan(value.number()) ? 0x7FF8'0000'0000'0000 : value.integer());
  case Type::Timestamp:
    return fold(fn::timestampToDate(value.timestamp()).milliseconds);
  case Type::BigNumber:
    hash = hashOf(value.bigNumber());
    break;
  case Type::String:
    hash = hashCode(value.text());
    break;
  case Type::Binary:
    hash = 1;
    for (const char byte : value.text())
      hash = 31 * hash + static_cast<int8_t>(byte);
  }
  return static_cast<int32_t>(hash);
}

} // namespace ktrc::rt::db
