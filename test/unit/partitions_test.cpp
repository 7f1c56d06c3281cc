// The expected hashes are what Java's hashCode methods give.
#include "runtime/functions/partitions.h"
#include "runtime/value/big_number.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ktrc::rt {

TEST(Partitions, BigNumbersHashAsInJava) {
  const std::pair<Text, int64_t> cases[] = {{"0", 0},
                                            {"1.50", 4652},
                                            {"-1.50", -4648},
                                            {"4294967296", 961},
                                            {"-4294967296", -961},
                                            {"-9223372036854775808", -2147483648},
                                            {"123456789012345678901234567890123456789012345.6", -371149539},
                                            {"-170141183460469231731687303715884105728", -2147483648},
                                            {"-340282366920938463463374607431768211456", -28629151}};
  TextBuilder arena;
  for (const auto &[text, hash] : cases)
    EXPECT_EQ(fn::bigNumberHash(*big::parse(arena, text)), hash) << text;
}

TEST(Partitions, OtherTypesHashAsInJava) {
  EXPECT_EQ(fn::numberHash(1.1), -1503133693);
  EXPECT_EQ(fn::numberHash(-std::nan("")), 2146959360);
  EXPECT_EQ(fn::numberHash(-0.0), -2147483648);
  EXPECT_EQ(fn::dateHash({-1234567890123}), 1912276437);
  EXPECT_EQ(fn::timestampHash({1600000000, 123456789}), -2022801137);
  EXPECT_EQ(fn::binaryHash({"\x01\xfe\x03"}), 30693);
}

} // namespace ktrc::rt
