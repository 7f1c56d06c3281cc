#include "runtime/base/settings.h"
#include "runtime/functions/arithmetic.h"
#include "runtime/functions/number_text.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace ktrc::rt {
namespace {

std::vector<NumberMask> shortMasks() {
  std::vector<NumberMask> masks;
  for (const char *mask : {"0", "#", "0.00", "#.#", "#.00", ".##", "0.0000", "#,##0.00", "#,##0.###", "000,000",
                           "0000000000000", " 000.00;-000.00", "####0.0#########", "0.000000", "$0.0;($0.0)"}) {
    masks.emplace_back(Settings{{"mask", mask}});
    masks.emplace_back(Settings{{"mask", mask}, {"decimal", ","}, {"grouping", "."}});
  }
  return masks;
}

template <class Write>
std::string textOf(Write write) {
  TextBuilder out;
  write(out);
  return std::string(out.current());
}

template <class Number>
std::string masked(Number value, const NumberMask &mask) {
  return textOf([&](TextBuilder &out) { writeMasked(out, value, mask); });
}

TEST(ShortNumbers, AreWrittenAsByTheGeneralRoutine) {
  std::mt19937_64 random(1);
  TextBuilder arena;
  for (const NumberMask &mask : shortMasks()) {
    ASSERT_TRUE(mask.isShort);
    for (int i = 0; i < 3000; ++i) {
      const int64_t integer = static_cast<int64_t>(random()) >> random() % 64;
      const auto scale = static_cast<int>(random() % 9);
      // Half of them end in 5, and many of those are close to a tie.
      const double number =
          static_cast<double>(i % 2 ? integer : integer / 10 * 10 % 100'000'000 + 5) / powersOfTen[scale];
      const BigNumber decimal = big::fromInteger(arena, integer, scale);
      ASSERT_EQ(textOf([&](TextBuilder &out) { fn::formatInteger(out, integer, mask); }), masked(integer, mask));
      ASSERT_EQ(textOf([&](TextBuilder &out) { fn::formatNumber(out, number, mask); }), masked(number, mask));
      ASSERT_EQ(textOf([&](TextBuilder &out) { fn::formatNumber(out, number * 35, mask); }), masked(number * 35, mask));
      ASSERT_EQ(textOf([&](TextBuilder &out) { fn::formatBigNumber(out, decimal, mask); }), masked(decimal, mask));
    }
  }
}

TEST(ShortNumbers, AreReadAsByTheGeneralRoutine) {
  std::mt19937_64 random(2);
  constexpr Text alphabet = "012345678901234567890123456789000999..,,-/:E ";
  Frame frame;
  for (const NumberMask &mask : shortMasks())
    for (int i = 0; i < 3000; ++i) {
      // What follows the text must not count.
      std::string bytes = i % 3 ? "" : "-";
      while (bytes.size() < 40)
        bytes += alphabet[random() % alphabet.size()];
      const Text text = Text(bytes).substr(0, random() % 19);
      const auto expectSame = [&](auto fast, auto general, auto key) {
        ASSERT_EQ(fast.ok, general.ok) << text;
        EXPECT_TRUE(!fast.ok || key(fast.value) == key(general.value)) << text;
      };
      expectSame(fn::parseInteger(frame, text, mask), readMaskedInteger(frame, text, mask), std::identity());
      expectSame(fn::parseNumber(frame, text, mask), readMaskedNumber(frame, text, mask), javaNumberText);
      expectSame(fn::parseBigNumber(frame, text, mask), readMaskedBigNumber(frame, text, mask),
                 [](BigNumber value) { return value.bytes; });
    }
}

TEST(NumberMask, RefusesMalformedMasks) {
  for (const char *mask : {"0.0.0", "0#0", "#,", "0E", "'0", "0%%", ";0", "0#.0"})
    EXPECT_THROW(NumberMask(Settings{{"mask", mask}}), Error) << mask;
}

TEST(NumberMask, RoundsTiesAsJavaDoes) {
  const auto under = [](const char *mask, double value) { return masked(value, NumberMask(Settings{{"mask", mask}})); };
  EXPECT_EQ(under("0.00", 0.125), "0.12");
  EXPECT_EQ(under("0.00", 2.675), "2.67");
  EXPECT_EQ(under("0.00", 0.005), "0.01");
  EXPECT_EQ(under("0.000", 0.0005), "0.000");
  EXPECT_EQ(under("#,##0.###", 0.0005), "0.001");
  EXPECT_EQ(under("0.00E0", 5965), "5.97E3");
}

TEST(JavaNumbers, HaveJavasDigits) {
  EXPECT_EQ(javaNumberText(-0.0), "-0.0");
  EXPECT_EQ(javaNumberText(0.001), "0.001");
  EXPECT_EQ(javaNumberText(1e7), "1.0E7");
  EXPECT_EQ(javaNumberText(2e23), "1.9999999999999998E23");
  EXPECT_EQ(javaNumberText(5e-324), "4.9E-324");
  EXPECT_EQ(javaNumberText(0x1p62), "4.6116860184273879E18");
}

TEST(JavaNumbers, ReadBackToThemselves) {
  std::mt19937_64 random(3);
  for (int i = 0; i < 3000; ++i) {
    const double value =
        std::ldexp(static_cast<double>(random() >> random() % 64), static_cast<int>(random() % 240) - 150);
    ASSERT_EQ(readJavaNumber(javaNumberText(value)), value);
  }
}

class BigNumbers : public testing::Test {
protected:
  BigNumber of(Text text) { return big::parse(arena, text).value_or(BigNumber()); }
  static std::string text(std::optional<BigNumber> value) {
    return value ? textOf([&](TextBuilder &out) { big::writeJava(out, *value); }) : "none";
  }

  TextBuilder arena;
};

TEST_F(BigNumbers, HaveJavasScales) {
  EXPECT_EQ(text(big::add(arena, of("1.50"), of("2"))), "3.50");
  EXPECT_EQ(text(big::multiply(arena, of("1e3"), of("-2.5"))), "-2.5E+3");
  EXPECT_EQ(text(big::divide(arena, of("1.00"), of("8"), 0, Rounding::HalfEven)), "0.125");
  EXPECT_EQ(text(big::divide(arena, of("1"), of("3"), 0, Rounding::HalfEven)), "none");
  EXPECT_EQ(text(big::divideAsPdi(arena, of("2"), of("3"))), "0.6666666666666666666666666666666667");
  EXPECT_EQ(text(big::remainder(arena, of("-7.5"), of("2"))), "-1.5");
  EXPECT_EQ(text(big::stripZeros(arena, of("600.0"))), "6E+2");
  EXPECT_EQ(text(big::round(arena, of("99.9"), 2, Rounding::HalfUp)), "1.0E+2");
  EXPECT_EQ(text(big::parse(arena, "1e999999999")), "none");
}

TEST_F(BigNumbers, RoundInEveryMode) {
  std::vector<std::string> results;
  for (int mode = 0; mode <= static_cast<int>(Rounding::HalfCeiling); ++mode)
    results.push_back(text(big::setScale(arena, of("-2.5"), 0, static_cast<Rounding>(mode))));
  EXPECT_EQ(join(results, " "), "-3 -2 -2 -3 -3 -2 -2 none -2");
}

TEST_F(BigNumbers, AgreeWithin128BitsAndBeyond) {
  std::mt19937_64 random(4);
  const auto any = [&] {
    const auto bits = static_cast<__int128>(static_cast<unsigned __int128>(random()) << 64 | random());
    return big::fromInteger(arena, bits >> random() % 128, static_cast<int32_t>(random() % 12) - 2);
  };
  // The same value, with too many zeros for the fast paths.
  const auto widened = [&](BigNumber value) { return big::add(arena, value, of("0e-60")); };
  const auto bare = [&](std::optional<BigNumber> value) {
    return big::stripZeros(arena, value.value_or(of("0"))).bytes;
  };
  for (int i = 0; i < 2000; ++i) {
    const BigNumber a = any(), b = any();
    const auto mode = static_cast<Rounding>(i % 9);
    ASSERT_EQ(big::compare(a, b), big::compare(widened(a), b));
    ASSERT_EQ(bare(big::subtract(arena, a, b)), bare(big::subtract(arena, a, widened(b))));
    ASSERT_EQ(bare(big::multiply(arena, a, b)), bare(big::multiply(arena, widened(a), b)));
    ASSERT_EQ(bare(big::setScale(arena, a, 2, mode)), bare(big::setScale(arena, widened(a), 2, mode)));
    ASSERT_EQ(big::toInteger(a), big::toInteger(widened(a)));
    ASSERT_EQ(big::toNumber(a), big::toNumber(widened(a)));
  }
}

TEST(Integers, NeverWrapAround) {
  Frame frame;
  EXPECT_FALSE(fn::addInteger(frame, INT64_MAX, 1).ok);
  EXPECT_FALSE(fn::divideInteger(frame, INT64_MIN, -1).ok);
  EXPECT_FALSE(fn::absInteger(frame, INT64_MIN).ok);
  EXPECT_EQ(fn::remainderInteger(frame, INT64_MIN, -1).value, 0);
}

TEST(Numbers, PlainJavaNumbersAgreeWithTheGeneralWay) {
  std::mt19937 random(1);
  const Text pieces[] = {"0", "1", "7", "30", "9007199254740993", ".", ".", "-", "+", "e", "E-", "d", "inf", "x"};
  const auto bits = [](Text text) {
    return readJavaNumber(text).transform([](double n) { return std::bit_cast<uint64_t>(n); });
  };
  for (int round = 0; round < 20000; ++round) {
    std::string text;
    for (size_t count = random() % 6; count > 0; --count)
      text += pieces[random() % std::size(pieces)];
    // A space before it keeps a number from the short way.
    ASSERT_EQ(bits(text), bits(" " + text)) << text;
  }
}

} // namespace
} // namespace ktrc::rt
