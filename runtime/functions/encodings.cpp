#include "runtime/functions/encodings.h"

#include "runtime/base/settings.h"
#include "runtime/simd/utf8.h"

namespace ktrc::rt {

NamedCharset::NamedCharset(const Settings &settings, const Site &) : Charset(settings["encoding"].text()) {}

static bool needsNoChange(Text bytes, const Charset &charset) {
  return charset.isUtf8() ? simd::isValidUtf8(bytes) : charset.extendsAscii() && simd::asciiSize(bytes) == bytes.size();
}

Checked<Binary> fn::encodeText(Frame &frame, Text text, const NamedCharset &charset) {
  if (text.empty() || needsNoChange(text, charset))
    return Binary{text};
  try {
    frame.text.copy(charset.mark());
    Encoder(charset).encode(text, frame.text);
    return Binary{frame.text.current()};
  } catch (const Error &error) {
    return frame.fail(error.what());
  }
}

Checked<Text> fn::decodeText(Frame &frame, Binary data, const NamedCharset &charset) {
  if (needsNoChange(data.bytes, charset))
    return data.bytes;
  try {
    return frame.text.copy(charset.decode(data.bytes));
  } catch (const Error &error) {
    return frame.fail(error.what());
  }
}

} // namespace ktrc::rt
