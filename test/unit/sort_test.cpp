#include "runtime/engine/thread_pool.h"
#include "runtime/functions/compare.h"
#include "runtime/functions/keys.h"
#include "runtime/sort/radix_sort.h"
#include "runtime/text/unicode.h"
#include "runtime/value/big_number.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace ktrc::rt {
namespace {

int signOf(int64_t order) { return (order > 0) - (order < 0); }

/// In both directions, keys must order as the values do, and none may be a proper prefix of another.
template <class T, class WriteKey, class Compare>
void expectKeysAgree(const std::vector<T> &values, WriteKey writeKey, Compare compare) {
  for (bool descending : {false, true}) {
    TextBuilder arena;
    std::vector<Text> keys;
    for (const T &value : values) {
      arena.begin();
      writeKey(arena, value, descending);
      keys.push_back(arena.current());
    }
    for (size_t a = 0; a < values.size(); ++a)
      for (size_t b = 0; b < values.size(); ++b) {
        ASSERT_EQ(signOf(keys[a].compare(keys[b])), signOf(compare(values[a], values[b])) * (descending ? -1 : 1))
            << "values " << a << " and " << b;
        ASSERT_EQ(keys[a].starts_with(keys[b]), keys[a] == keys[b]);
      }
  }
}

TEST(Keys, OrderIntegers) {
  std::vector<std::optional<int64_t>> values{std::nullopt, INT64_MIN, INT64_MAX};
  for (int bit = 0; bit < 63; ++bit)
    for (int64_t value : {int64_t{1} << bit, (int64_t{1} << bit) - 1})
      values.insert(values.end(), {value, ~value});
  expectKeysAgree(values, fn::keyOfInteger, fn::compareIntegers);
}

TEST(Keys, OrderNumbers) {
  std::vector<std::optional<double>> values{std::nullopt};
  for (double value : {0.0, 5e-324, 1.0, 1.5, 1e308, HUGE_VAL, std::nan("")})
    values.insert(values.end(), {value, -value});
  expectKeysAgree(values, fn::keyOfNumber, fn::compareNumbers);
}

TEST(Keys, OrderBigNumbersByValue) {
  TextBuilder arena;
  std::vector<BigNumber> values;
  for (Text digits :
       {"0", "0.00", "0.015", "1.5", "1.50", "1.51", "15", "1E2", "100", "1234567890123456789012345678901234567890123"})
    for (Text sign : {"", "-"})
      values.push_back(big::parse(arena, cat(sign, digits)).value_or(BigNumber()));
  expectKeysAgree(values, fn::keyOfBigNumber, big::compare);
}

TEST(Keys, OrderBinaries) {
  std::vector<std::optional<Binary>> values{std::nullopt};
  for (Text bytes : {"", "\x01", "\x7F", "\x80", "\x01\x01", "\xFF\x01"})
    values.emplace_back(Binary{bytes});
  expectKeysAgree(values, fn::keyOfBinary, fn::compareBinaries);
}

TEST(Keys, OrderShortAndLongStrings) {
  const std::string pieces[] = {{'\0'}, "a", "A", "_", "é", "É", "\u212A", "k", "\uFFEE", "😀", std::string(15, 'X')};
  std::mt19937 dice(1);
  std::vector<std::string> values(300);
  for (std::string &value : values)
    for (size_t count = dice() % 3; count > 0; --count)
      value += pieces[dice() % std::size(pieces)] + std::string(dice() % 4 ? 0 : 16, 'x');
  for (bool ignoresCase : {false, true})
    expectKeysAgree(
        values,
        [=](TextBuilder &out, Text text, bool descending) {
          fn::keyOfString(out, text, descending, ignoresCase, true);
        },
        ignoresCase ? compareFolded : compareUtf16);
}

/// Keys of several kinds at once: few values, long shared prefixes, and more varying bits than a digest holds.
std::string randomKey(std::mt19937 &dice) {
  TextBuilder key;
  const size_t kind = dice() % 8;
  fn::keyOfString(key, std::string(kind % 3 * 37, 'p'), false, false, true);
  for (size_t part = 0; part < 3; ++part)
    fn::keyOfInteger(key, kind < 3 ? dice() % 2 : int64_t{1} << dice() % 63, false);
  return std::string(key.current());
}

TEST(RadixSort, AgreesWithStableSort) {
  using namespace sort;
  MemoryBudget budget(1 << 30);
  ThreadPool pool(3);
  std::mt19937 dice(1);
  for (size_t count : {0, 1, 25, 1000, 110'000}) {
    Arena arena(budget);
    Unsorted records;
    std::vector<const Record *> expected;
    for (size_t position = 0; position < count; ++position) {
      const std::string key = randomKey(dice);
      char *bytes = arena.allocate(Record::sizeFor(key, "") + Record::slack);
      Record::write(bytes, key, position, "");
      expected.push_back(reinterpret_cast<const Record *>(bytes));
      records.segments.push_back({expected.back(), 1});
      records.variation.add(key);
    }
    std::ranges::stable_sort(expected, {}, [](const Record *record) { return record->key(false); });
    for (ThreadPool *threads : {&pool, static_cast<ThreadPool *>(nullptr)}) {
      const Buffer sorted = sortRecords(records, budget, threads);
      EXPECT_TRUE(std::ranges::equal(sorted.as<Entry>(), expected, {}, &Entry::record)) << count;
    }
  }
  EXPECT_EQ(budget.used(), 0U);
}

TEST(Buffer, KeepsItsBytesAndItsChargeAsItGrows) {
  MemoryBudget budget(1 << 30);
  Buffer buffer(budget, 1);
  for (size_t size : {100, 200 << 10, 3 << 20, 7 << 20}) {
    const size_t last = buffer.size() - 1;
    buffer.data()[last] = 'x';
    buffer.grow(budget, size);
    EXPECT_EQ(Text(buffer.data() + last, 2), Text("x\0", 2));
    EXPECT_EQ(budget.used(), size);
  }
}

} // namespace
} // namespace ktrc::rt
