#include "runtime/xml/parser/marks.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/xml/parser/marks.cpp"
#include "runtime/simd/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ktrc::rt::simd::HWY_NAMESPACE {

static HWY_INLINE hn::Mask<Bytes> isMark(Vector bytes) {
  // Each table has, at a byte's low nibble, the one byte with that nibble that it looks for. 0xEF starts U+FFFE.
  alignas(16) static constexpr uint8_t markup[16] = {0, 0, 0, 0, 0, 0, '&', 0, 0, 0, 0, 0, '<', ']', 0, 0xEF};
  alignas(16) static constexpr uint8_t spaces[16] = {1, 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, 0, '\r', 0, 0};
  const auto isIn = [&](const uint8_t *table) HWY_ATTR {
    return hn::Eq(bytes, hn::TableLookupBytes(hn::LoadDup128(Bytes(), table), bytes & splat(15)));
  };
  return hn::Or(isIn(markup), hn::AndNot(isIn(spaces), hn::Eq(bytes & splat(0xE0), splat(0))));
}

static size_t findMarks(const char *text, size_t size, uint16_t *offsets) {
  uint16_t *out = offsets;
  for (size_t at = 0; at < size; at += Chunk::size) {
    uint64_t bits = Chunk(text + at).where(isMark);
    uint16_t *const end = out + std::popcount(bits);
    // Writing a few too many costs less than a mispredicted branch.
    do {
#pragma GCC unroll 6
      for (int i = 0; i < 6; ++i, bits &= bits - 1)
        *out++ = at + std::countr_zero(bits);
    } while (bits);
    out = end;
  }
  return out - offsets;
}

} // namespace ktrc::rt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ktrc::rt::xml {

void Marks::scanSpan() {
  using namespace simd;
  if (!find_)
    find_ = KTRC_DISPATCH(findMarks);
  span_ += *last_;
  const size_t count = find_(span_, std::min<size_t>(spanSize, end_ + 1 - span_), offsets_);
  offsets_[count] = spanSize;
  next_ = offsets_;
  last_ = offsets_ + count;
}

} // namespace ktrc::rt::xml
#endif
