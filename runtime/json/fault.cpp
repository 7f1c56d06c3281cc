#include "runtime/json/fault.h"

#include "runtime/simd/utf8.h"

#include <rapidjson/reader.h>

namespace ktrc::rt::json {
namespace {

/// A RapidJSON stream that knows its line and column. It reads `text`, and then `rest` if there is one.
class Cursor {
public:
  Cursor(std::string_view text, ByteStream *rest) : unread_(text), rest_(rest) {
    if (fill(); unread_.starts_with("\uFEFF"))
      unread_.remove_prefix(3);
  }

  // NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static): RapidJSON's interface.
  using Ch = char;
  char Peek() const { return unread_.empty() ? '\0' : unread_[0]; }
  char Take() {
    const char byte = Peek();
    unread_.remove_prefix(!unread_.empty());
    fill();
    line_ += byte == '\n';
    column_ = byte == '\n' ? 1 : column_ + ((byte & 0xC0) != 0x80);
    return byte;
  }
  size_t Tell() const { return 0; }
  // Only parsing in place writes.
  char *PutBegin() { return nullptr; }
  void Put(char) {}
  size_t PutEnd(char *) { return 0; }
  // NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

  bool isAtEnd() const { return unread_.empty(); }
  std::string place() const { return cat("line ", line_, ", column ", column_); }
  /// The start of what follows on the line.
  std::string_view excerpt() const {
    std::string_view text = unread_.substr(0, excerptSize);
    text = text.substr(0, text.find_first_of(std::string_view("\r\n\0", 3)));
    while (!simd::isValidUtf8(text))
      text.remove_suffix(1);
    return text;
  }

private:
  static constexpr size_t excerptSize = 24, blockSize = 1 << 16;

  void fill() {
    if (!rest_ || unread_.size() >= excerptSize)
      return;
    const size_t kept = unread_.size();
    buffer_ = std::string(unread_);
    buffer_.resize(kept + blockSize);
    const size_t count = rest_->read(buffer_.data() + kept, blockSize);
    unread_ = {buffer_.data(), kept + count};
    if (count < blockSize)
      rest_ = nullptr;
  }

  std::string buffer_;
  std::string_view unread_;
  ByteStream *rest_;
  size_t line_ = 1, column_ = 1;
};

std::string_view causeOf(rapidjson::ParseErrorCode code, const Cursor &cursor) {
  using namespace rapidjson;
  if (code == kParseErrorStringInvalidEncoding)
    return "the text is not UTF-8";
  if (cursor.isAtEnd())
    return "the text ends too early";
  if (cursor.Peek() == '\0')
    return "there is a zero byte, as in UTF-16 without a byte order mark";
  switch (code) {
  case kParseErrorDocumentRootNotSingular:
    return "more follows the document; to read one document per line, take them from a field";
  case kParseErrorObjectMissName:
    return "expected a name in double quotes";
  case kParseErrorObjectMissColon:
    return "expected ':'";
  case kParseErrorObjectMissCommaOrCurlyBracket:
    return "expected ',' or '}'";
  case kParseErrorArrayMissCommaOrSquareBracket:
    return "expected ',' or ']'";
  case kParseErrorStringEscapeInvalid:
    return "a string has an unknown escape, or a line break or tab that is not escaped";
  case kParseErrorStringUnicodeEscapeInvalidHex:
  case kParseErrorStringUnicodeSurrogateInvalid:
    return "a \\u escape does not give a character";
  case kParseErrorNumberTooBig:
    return "a number is too large";
  case kParseErrorNumberMissFraction:
  case kParseErrorNumberMissExponent:
    return "expected a digit";
  default:
    return "expected a string in double quotes, a number, an object, an array, true, false or null";
  }
}

std::optional<std::string> scan(Cursor &cursor) {
  rapidjson::BaseReaderHandler<> ignored;
  constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseValidateEncodingFlag;
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(cursor, ignored);
  if (result && cursor.isAtEnd())
    return std::nullopt;
  const std::string_view excerpt = cursor.excerpt();
  return cat("the JSON is malformed at ", cursor.place(), excerpt.empty() ? "" : cat(", before ", quote(excerpt)), ": ",
             causeOf(result.Code(), cursor));
}

} // namespace

std::optional<std::string> describeFault(std::string_view text) {
  Cursor cursor(text, nullptr);
  return scan(cursor);
}

std::optional<std::string> describeFault(ByteStream &bytes) {
  Cursor cursor({}, &bytes);
  return scan(cursor);
}

} // namespace ktrc::rt::json
