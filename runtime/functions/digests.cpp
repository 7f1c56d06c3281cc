#include "runtime/functions/digests.h"

#include "runtime/text/unicode.h"

#include <charconv>
#include <md5.h>
#include <sha1.h>
#include <sha2.h>
#include <zlib.h>

namespace ktrc::rt {

/// Never null, which zlib takes as a request for the initial value.
static const uint8_t *bytesOf(Binary data) {
  return reinterpret_cast<const uint8_t *>(data.bytes.empty() ? "" : data.bytes.data());
}

int64_t fn::digestCrc32(Binary data) { return static_cast<int64_t>(crc32_z(0, bytesOf(data), data.bytes.size())); }
int64_t fn::digestAdler32(Binary data) { return static_cast<int64_t>(adler32_z(1, bytesOf(data), data.bytes.size())); }

template <size_t Size, class Context>
static Binary digest(Frame &frame, Binary data, void (*start)(Context *),
                     void (*update)(Context *, const uint8_t *, size_t), void (*finish)(uint8_t *, Context *)) {
  Context context;
  char result[Size];
  start(&context);
  update(&context, bytesOf(data), data.bytes.size());
  finish(reinterpret_cast<uint8_t *>(result), &context);
  return {frame.text.copy({result, Size})};
}

Binary fn::digestMd5(Frame &frame, Binary data) {
  return digest<MD5_DIGEST_LENGTH>(frame, data, MD5Init, MD5Update, MD5Final);
}

Binary fn::digestSha1(Frame &frame, Binary data) {
  return digest<SHA1_DIGEST_LENGTH>(frame, data, SHA1Init, SHA1Update, SHA1Final);
}

Binary fn::digestSha256(Frame &frame, Binary data) {
  return digest<SHA256_DIGEST_LENGTH>(frame, data, SHA256Init, SHA256Update, SHA256Final);
}

void fn::bytesInHex(TextBuilder &out, Binary data) {
  char *place = out.reserve(2 * data.bytes.size());
  for (const uint8_t byte : data.bytes)
    for (const int digit : {byte >> 4, byte & 0xF})
      *place++ = "0123456789abcdef"[digit];
  out.advanceTo(place);
}

void fn::bytesInDecimal(TextBuilder &out, Binary data) {
  char *place = out.reserve(4 * data.bytes.size());
  for (const uint8_t byte : data.bytes) {
    place = std::to_chars(place, place + 3, byte).ptr;
    *place++ = '-';
  }
  out.advanceTo(place - !data.bytes.empty());
}

void fn::decodeReplacingFaults(TextBuilder &out, Binary data) {
  for (Text rest = data.bytes; !rest.empty();) {
    const uint8_t lead = rest[0];
    const size_t needed = lead < 0xC2 || lead > 0xF4 ? 1 : std::countl_one(lead);
    // Java replaces the longest run that could start a character, and counts an encoded surrogate as one.
    const uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80, highest = lead == 0xF4 ? 0x8F : 0xBF;
    size_t size = 1;
    if (rest.size() > 1 && static_cast<uint8_t>(rest[1]) >= lowest && static_cast<uint8_t>(rest[1]) <= highest)
      while (size < std::min(needed, rest.size()) && isContinuationByte(rest[size]))
        ++size;
    const char *cursor = rest.data();
    const bool valid = lead < 0x80 || (size > 1 && size == needed && !isSurrogate(nextCodePoint(cursor)));
    out.append(valid ? rest.substr(0, size) : "\uFFFD");
    rest.remove_prefix(size);
  }
}

} // namespace ktrc::rt
