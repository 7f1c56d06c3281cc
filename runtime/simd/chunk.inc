// Text as bit masks, 64 bytes at a time. each_target.h includes this once for each target.

HWY_BEFORE_NAMESPACE();
namespace ktrc::rt::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::ScalableTag<uint8_t>;
using Vector = hn::Vec<Bytes>;
constexpr size_t vectorSize = hn::MaxLanes(Bytes());

HWY_INLINE Vector load(const char *text) { return hn::LoadU(Bytes(), reinterpret_cast<const uint8_t *>(text)); }
HWY_INLINE Vector splat(uint8_t byte) { return hn::Set(Bytes(), byte); }

HWY_INLINE uint64_t toBits(hn::Mask<Bytes> mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(Bytes(), mask, reinterpret_cast<uint8_t *>(&bits));
  return bits;
}

/// 64 bytes in registers. Bit N of a mask stands for byte N.
class Chunk {
public:
  static constexpr size_t size = 64;

  HWY_INLINE explicit Chunk(const char *text) {
    for (size_t part = 0; part < parts; ++part)
      vectors_[part] = load(text + part * vectorSize);
  }

  /// The bytes for which `test`, which takes a Vector and gives a Highway mask, is true.
  template <class Test>
  HWY_INLINE uint64_t where(Test test) const {
    uint64_t bits = 0;
    for (size_t part = 0; part < parts; ++part)
      bits |= toBits(test(vectors_[part])) << part * vectorSize;
    return bits;
  }
  HWY_INLINE uint64_t equal(Vector byte) const {
    return where([byte](Vector bytes) HWY_ATTR { return hn::Eq(bytes, byte); });
  }
  HWY_INLINE uint64_t equal(char byte) const { return equal(splat(byte)); }
  HWY_INLINE uint64_t nonAscii() const {
    return where([](Vector bytes) HWY_ATTR { return hasHighBit(bytes); });
  }
  /// Whether `where` would find any byte, but cheaper.
  template <class Test>
  HWY_INLINE bool any(Test test) const {
    hn::Mask<Bytes> found = test(vectors_[0]);
    for (size_t part = 1; part < parts; ++part)
      found = hn::Or(found, test(vectors_[part]));
    return !hn::AllFalse(Bytes(), found);
  }
  HWY_INLINE bool isAscii() const {
    return !any([](Vector bytes) HWY_ATTR { return hasHighBit(bytes); });
  }

private:
  static constexpr size_t parts = size / vectorSize;

  static HWY_INLINE hn::Mask<Bytes> hasHighBit(Vector bytes) {
    const hn::RebindToSigned<Bytes> asSigned;
    return hn::RebindMask(Bytes(), hn::Lt(hn::BitCast(asSigned, bytes), hn::Zero(asSigned)));
  }

  Vector vectors_[parts];
};

/// Bit N is the parity of bits 0 to N: for a mask of quotes, each opening quote and the bytes that it encloses.
HWY_INLINE uint64_t prefixXor(uint64_t bits) {
#if HWY_TARGET == HWY_SSE4
  for (int shift = 1; shift < 64; shift *= 2)
    bits ^= bits << shift;
  return bits;
#else
  // Highway can only switch carry-less multiplication off for every target at once.
  __m128i product;
  asm("vpclmulqdq $0, %2, %1, %0" : "=x"(product) : "x"(_mm_cvtsi64_si128(bits)), "x"(_mm_set1_epi8(-1)));
  return _mm_cvtsi128_si64(product);
#endif
}

/// Whether a byte of the chunk at `text` cannot follow the three before it in UTF-8. Those must be readable for the
/// first byte too. A character that the chunk's end cuts short is a fault of the next chunk.
/// The method is that of Keiser and Lemire, "Validating UTF-8 in less than one instruction per byte".
HWY_INLINE bool breaksUtf8(const char *text) {
  // Each fault is told by three nibbles of a pair of bytes. Three tables say which faults each nibble allows.
  enum : uint8_t {
    Short = 1,
    Long = 2,
    Overlong3 = 4,
    Large = 8,
    Surrogate = 16,
    Overlong2 = 32,
    Edge4 = 64, // F0 8x is overlong, and F5 8x and above too large.
    TwoTails = 128,
    Any = Short | Long | TwoTails,
    Beyond = Any | Large | Edge4,
    Tail = Long | Overlong2 | TwoTails,
  };
  // clang-format off
  alignas(16) static constexpr uint8_t firstHigh[16] = {
      Long, Long, Long, Long, Long, Long, Long, Long, TwoTails, TwoTails, TwoTails, TwoTails,
      Short | Overlong2, Short, Short | Overlong3 | Surrogate, Short | Large | Edge4};
  alignas(16) static constexpr uint8_t firstLow[16] = {
      Any | Overlong2 | Overlong3 | Edge4, Any | Overlong2, Any, Any, Any | Large, Beyond, Beyond, Beyond,
      Beyond, Beyond, Beyond, Beyond, Beyond, Beyond | Surrogate, Beyond, Beyond};
  alignas(16) static constexpr uint8_t secondHigh[16] = {
      Short, Short, Short, Short, Short, Short, Short, Short,
      Tail | Overlong3 | Edge4, Tail | Overlong3 | Large, Tail | Surrogate | Large, Tail | Surrogate | Large,
      Short, Short, Short, Short};
  // clang-format on
  const auto lookUp = [](const uint8_t *table, Vector nibbles) HWY_ATTR {
    return hn::TableLookupBytes(hn::LoadDup128(Bytes(), table), nibbles);
  };
  Vector faults = splat(0);
  for (const char *at = text; at != text + Chunk::size; at += vectorSize) {
    const Vector first = load(at - 1);
    const Vector pairs = lookUp(firstHigh, hn::ShiftRight<4>(first)) & lookUp(firstLow, first & splat(15)) &
                         lookUp(secondHigh, hn::ShiftRight<4>(load(at)));
    const Vector thirdOrFourth =
        hn::SaturatedSub(load(at - 2), splat(0xE0 - 0x80)) | hn::SaturatedSub(load(at - 3), splat(0xF0 - 0x80));
    faults |= pairs ^ (thirdOrFourth & splat(TwoTails));
  }
  return !hn::AllTrue(Bytes(), hn::Eq(faults, splat(0)));
}

} // namespace ktrc::rt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
