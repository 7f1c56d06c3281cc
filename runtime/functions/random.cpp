#include "runtime/functions/random.h"

#include "runtime/functions/digests.h"
#include "runtime/time/calendar.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <unistd.h>

namespace ktrc::rt {

static uint64_t randomBits() {
  // The most that getentropy gives at once.
  thread_local uint64_t pool[32];
  thread_local size_t left = 0;
  if (left == 0) {
    if (getentropy(pool, sizeof pool) != 0)
      std::abort();
    left = std::size(pool);
  }
  return pool[--left];
}

/// The lowest `bytes` bytes of the value.
static void appendHex(TextBuilder &out, uint64_t value, size_t bytes) {
  const uint64_t bigEndian = __builtin_bswap64(value);
  fn::bytesInHex(out, {Text(reinterpret_cast<const char *>(&bigEndian), sizeof bigEndian).substr(8 - bytes)});
}

static void appendUuid(TextBuilder &out, uint64_t high, uint64_t low, uint64_t version) {
  constexpr uint64_t standardVariant = 0x8000;
  appendHex(out, high >> 32, 4);
  for (const uint64_t group : {high >> 16, (high & 0xfff) | version << 12, low >> 50 | standardVariant}) {
    out.append('-');
    appendHex(out, group, 2);
  }
  out.append('-');
  appendHex(out, low, 6);
}

double fn::randomNumber() { return static_cast<double>(randomBits() >> 11) * 0x1p-53; }

int64_t fn::randomInteger() { return static_cast<int32_t>(randomBits()); }

void fn::randomString(TextBuilder &out) {
  constexpr size_t longest = 13;
  char *start = out.reserve(longest);
  out.advanceTo(std::to_chars(start, start + longest, randomBits() >> 1, 32).ptr);
}

void fn::randomHex(TextBuilder &out, int64_t bytes) {
  for (; bytes > 0; bytes -= 8)
    appendHex(out, randomBits(), std::min<int64_t>(bytes, 8));
}

void fn::randomUuid(TextBuilder &out) { appendUuid(out, randomBits(), randomBits(), 4); }

void fn::timeUuid(TextBuilder &out) {
  constexpr uint64_t ticksPerMillisecond = 10'000, multicast = uint64_t{1} << 40;
  static const uint64_t node = randomBits() | multicast;
  static std::atomic<uint64_t> latest;
  const uint64_t now =
      (currentDate().milliseconds - civil::firstGregorianDay * millisecondsPerDay) * ticksPerMillisecond;
  uint64_t before = latest, ticks = 0;
  do
    ticks = std::max(now, before + 1);
  while (!latest.compare_exchange_weak(before, ticks));
  appendUuid(out, ticks << 32 | (ticks >> 32 & 0xffff) << 16 | ticks >> 48, node, 1);
}

} // namespace ktrc::rt
