#include "runtime/functions/rounding.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace ktrc::rt {
namespace {

TEST(Rounding, ByMidpointAgreesWithByDigits) {
  std::mt19937_64 random(1);
  Frame frame;
  int compared = 0;
  for (int i = 0; i < 20'000; ++i) {
    // Ties, whole numbers and the doubles beside them.
    const auto places = static_cast<int64_t>(random() % 7);
    double value = static_cast<double>((random() >> (20 + random() % 44)) * (i % 2 ? 5 : 1)) / std::pow(10, places + 1);
    value = (i % 3 ? value : std::nextafter(value, random() % 2 ? INFINITY : 0)) * (random() % 2 ? 1 : -1);
    for (const Rounding mode : {Rounding::HalfUp, Rounding::HalfDown, Rounding::HalfEven, Rounding::HalfCeiling})
      if (const std::optional<double> fast = roundByMidpoint(value, places, mode)) {
        ASSERT_EQ(std::bit_cast<int64_t>(*fast),
                  std::bit_cast<int64_t>(roundByDigits(frame, value, places, mode).value))
            << javaNumberText(value) << " to " << places << " places";
        ++compared;
      }
  }
  EXPECT_GT(compared, 70'000);
}

TEST(Rounding, AnIntegerNeverWraps) {
  Frame frame;
  const auto mode = static_cast<int64_t>(Rounding::HalfCeiling);
  EXPECT_EQ(fn::roundInteger(frame, -250, -2, mode).value, -200);
  EXPECT_FALSE(fn::roundInteger(frame, INT64_MAX, -1, mode).ok);
}

} // namespace
} // namespace ktrc::rt
