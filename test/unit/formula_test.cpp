#include "runtime/functions/formulas.h"

#include <gtest/gtest.h>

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
    const Checked<double> number = fn::formulaDivideToNumber(frame, a, b);
    ASSERT_EQ(decimal.ok, expected.has_value());
    ASSERT_EQ(number.ok, expected.has_value());
    if (!expected)
      continue;
    SCOPED_TRACE(big::plainText(a) + " / " + big::plainText(b));
    ASSERT_EQ(big::compare(decimal.value, *expected), 0);
    ASSERT_EQ(number.value, big::toNumber(fn::formulaResult(frame, *expected)));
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

} // namespace
} // namespace ktrc::rt
