#include "runtime/functions/formulas.h"
#include "runtime/functions/short_decimals.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace ktrc::rt {
namespace {

TEST(Formula, QuickQuotientsAgreeWithLongDivision) {
  std::mt19937_64 random(6);
  Frame frame;
  const auto draw = [&] {
    const int64_t digits = static_cast<int64_t>(random()) >> (8 + random() % 56);
    const int64_t round = random() % 2 ? int64_t{1} << random() % 12 : 125;
    return big::fromInteger(frame.text, random() % 3 ? digits : round, static_cast<int32_t>(random() % 14) - 3);
  };
  for (int i = 0; i < 20'000; ++i, frame.text.clear()) {
    const BigNumber a = draw(), b = draw();
    const std::optional<BigNumber> expected =
        big::divideToScale(frame.text, a, b, formulaQuotientScale, Rounding::HalfUp);
    const Checked<BigNumber> decimal = fn::formulaDivide(frame, a, b);
    ASSERT_EQ(decimal.ok, expected.has_value());
    if (!expected)
      continue;
    SCOPED_TRACE(big::plainText(a) + " / " + big::plainText(b));
    ASSERT_EQ(big::compare(decimal.value, *expected), 0);
  }
}

TEST(Formula, NumbersBecomeTheDecimalsOfTheirText) {
  std::mt19937_64 random(7);
  TextBuilder arena;
  for (int i = 0; i < 100'000; ++i, arena.clear()) {
    const int64_t digits = static_cast<int64_t>(random()) >> (10 + random() % 54);
    const double value = static_cast<double>(digits) / powersOfTen[random() % 11];
    ASSERT_EQ(big::fromNumber(arena, value).bytes, big::parse(arena, javaNumberText(value)).value().bytes) << value;
  }
}

BigNumber widened(TextBuilder &arena, int64_t value) {
  return big::fromInteger(arena, short_decimal::digitsOf(value), static_cast<int32_t>(short_decimal::scaleOf(value)));
}

TEST(Formula, ShortDecimalsAgreeWithBigNumbers) {
  std::mt19937_64 random(8);
  Frame frame;
  TextBuilder &arena = frame.text;
  int accepted = 0;
  for (int i = 0; i < 20'000; ++i, arena.clear()) {
    const auto draw = [&] {
      return (static_cast<int64_t>(random()) >> random() % 64) ^ static_cast<int64_t>(random() % 16);
    };
    const int64_t a = draw(), b = draw();
    const BigNumber x = widened(arena, a), y = widened(arena, b);
    SCOPED_TRACE(big::plainText(x) + " and " + big::plainText(y));
    const auto agree = [&](std::optional<int64_t> quick, BigNumber general) {
      accepted += quick.has_value();
      return !quick || big::compare(widened(arena, *quick), general) == 0;
    };
    ASSERT_TRUE(agree(fn::shortOfBigNumber(x), x));
    ASSERT_TRUE(agree(fn::shortAdd(a, b), big::add(arena, x, y)));
    ASSERT_TRUE(agree(fn::shortSubtract(a, b), big::subtract(arena, x, y)));
    ASSERT_TRUE(agree(fn::shortMultiply(a, b), big::multiply(arena, x, y)));
    ASSERT_EQ(fn::shortToNumber(a).value_or(big::toNumber(x)), big::toNumber(x));
    if (big::sign(y) == 0) {
      ASSERT_FALSE(fn::shortModulo(a, b) || fn::shortQuotientToNumber(a, b, 0) ||
                   fn::shortQuotientToInteger(a, b, 0, true));
      continue;
    }
    const BigNumber quotient = fn::formulaDivide(frame, x, y).value;
    const double nearest = big::toNumber(fn::formulaResult(frame, quotient));
    ASSERT_TRUE(agree(fn::shortModulo(a, b), fn::formulaModulo(frame, x, y).value));
    ASSERT_EQ(fn::shortQuotientToNumber(a, b, 0).value_or(nearest), nearest);
    for (const bool down : {false, true})
      if (const std::optional<int64_t> whole = fn::shortQuotientToInteger(a, b, 0, down)) {
        ASSERT_EQ(whole, big::toInteger(down ? fn::formulaFloor(frame, quotient) : quotient));
      }
  }
  EXPECT_GT(accepted, 40'000);
}

TEST(Formula, NumbersBecomeShortDecimalsOfTheSameValue) {
  std::mt19937_64 random(9);
  TextBuilder arena;
  for (int i = 0; i < 50'000; ++i, arena.clear()) {
    const int64_t digits = static_cast<int64_t>(random()) >> (6 + random() % 58);
    const double value = i < 128 ? std::ldexp(1, i - 64) : static_cast<double>(digits) / powersOfTen[random() % 16];
    if (const std::optional<int64_t> quick = fn::shortOfNumber(value))
      ASSERT_EQ(big::compare(widened(arena, *quick), big::parse(arena, javaNumberText(value)).value()), 0) << value;
    else
      ASSERT_TRUE(i < 128 || std::abs(digits) >= 1'000'000'000'000'000) << value;
  }
}

} // namespace
} // namespace ktrc::rt
