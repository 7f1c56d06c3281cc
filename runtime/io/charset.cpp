#include "runtime/io/charset.h"

#include "runtime/io/charset_names.h"
#include "runtime/simd/utf8.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <emmintrin.h>
#include <iconv.h>

namespace ktrc::rt {

using namespace std::string_view_literals;
using Converter = std::unique_ptr<void, CloseConverter>;

void CloseConverter::operator()(void *converter) const { iconv_close(converter); }

/// Null if the system lacks either set.
static Converter openConverter(const std::string &from, const std::string &to) {
  const iconv_t converter = iconv_open(to.c_str(), from.c_str());
  return Converter(reinterpret_cast<intptr_t>(converter) == -1 ? nullptr : converter);
}

/// Converts as much as it can, takes that from `input`, and gives the errno that stopped it, or 0.
static int convert(const Converter &converter, std::string_view &input, TextBuilder &out, bool flush) {
  // No set takes more than this for a byte of another, shift sequences included.
  constexpr size_t growth = 8;
  size_t left = input.size(), room = growth * (left + 2);
  char *next = const_cast<char *>(input.data()), *end = out.reserve(room);
  const int fault = left && iconv(converter.get(), &next, &left, &end, &room) == static_cast<size_t>(-1) ? errno : 0;
  if (flush)
    iconv(converter.get(), nullptr, nullptr, &end, &room);
  out.advanceTo(end);
  input.remove_prefix(input.size() - left);
  return fault;
}

/// Of the first character of valid UTF-8.
static size_t characterSize(Text text) { return std::max(1, std::countl_one(static_cast<uint8_t>(text[0]))); }

/// Copies the ASCII at the start of `input`, and takes it from there. `out` has slack.
static char *copyAscii(std::string_view &input, char *out) {
  constexpr size_t width = sizeof(__m128i);
  while (input.size() >= width) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i *>(input.data()));
    _mm_storeu_si128(reinterpret_cast<__m128i *>(out), bytes);
    if (const unsigned others = _mm_movemask_epi8(bytes)) {
      input.remove_prefix(std::countr_zero(others));
      return out + std::countr_zero(others);
    }
    input.remove_prefix(width);
    out += width;
  }
  return out;
}

/// A single-byte set.
struct Charset::Table {
  /// Up to three bytes of UTF-8, and their count in the top byte. 0 if there is no character.
  using Packed = uint32_t;
  static constexpr size_t longest = 3;

  Packed characters[256] = {};
  std::vector<std::pair<Packed, char>> sortedBytes;
  bool extendsAscii = true;

  static Packed pack(Text character) {
    Packed packed = character.size() << 24;
    character.copy(reinterpret_cast<char *>(&packed), longest);
    return packed;
  }

  /// Null unless every byte is one character or none.
  static std::shared_ptr<const Table> probe(const Converter &toUtf8) {
    auto table = std::make_shared<Table>();
    TextBuilder text;
    for (int code = 0; code < 256; ++code) {
      const char byte = static_cast<char>(code);
      std::string_view input(&byte, 1);
      text.begin();
      const int fault = convert(toUtf8, input, text, true);
      if (fault != EILSEQ) {
        if (fault || text.size() == 0 || text.size() != characterSize(text.current()) || text.size() > longest)
          return nullptr;
        table->characters[code] = pack(text.current());
        table->sortedBytes.emplace_back(table->characters[code], byte);
      }
      table->extendsAscii &= code >= 128 || text.current() == std::string_view(&byte, 1);
    }
    std::sort(table->sortedBytes.begin(), table->sortedBytes.end());
    return table;
  }

  /// Copies most of what needs no conversion at the start of the input, and says whether any input is left.
  bool copyPlain(std::string_view &input, char *&out) const {
    if (extendsAscii)
      out = copyAscii(input, out);
    return !input.empty();
  }

  // These give what is left of the input at the first fault.
  std::string_view decode(std::string_view bytes, TextBuilder &out) const {
    char *end = out.reserve(longest * bytes.size());
    for (; copyPlain(bytes, end); bytes.remove_prefix(1)) {
      const Packed character = characters[static_cast<uint8_t>(bytes[0])];
      if (!character)
        break;
      std::memcpy(end, &character, sizeof character);
      end += character >> 24;
    }
    out.advanceTo(end);
    return bytes;
  }

  Text encode(Text text, TextBuilder &out) const {
    char *end = out.reserve(text.size());
    for (; copyPlain(text, end); text.remove_prefix(characterSize(text))) {
      if (extendsAscii && characterSize(text) == 1) {
        *end++ = text[0];
        continue;
      }
      const Packed character = pack(text.substr(0, characterSize(text)));
      const auto found = std::ranges::lower_bound(sortedBytes, character, {}, &std::pair<Packed, char>::first);
      if (found == sortedBytes.end() || found->first != character)
        break;
      *end++ = found->second;
    }
    out.advanceTo(end);
    return text;
  }
};

Charset::Charset(std::string_view name) : name_(name) {
  const SystemCharset system = systemCharset(name);
  systemName_ = system.name, mark_ = system.mark, followsMark_ = system.followsMark;
  if (isUtf8())
    return;
  const Converter converter = systemName_.empty() ? nullptr : openConverter(systemName_, "UTF-8");
  if (!converter)
    throw Error("the encoding ", quote(name), " is not supported");
  table_ = Table::probe(converter);
}

bool Charset::extendsAscii() const { return isUtf8() || (table_ && table_->extendsAscii); }

std::string Charset::decode(std::string_view bytes) const {
  if (const auto found = findByteOrderMark(bytes);
      followsMark_ && found && found->charset.substr(0, "UTF-16"sv.size()) == systemName_.substr(0, "UTF-16"sv.size()))
    return Charset(found->charset).decode(bytes.substr(found->bytes.size()));
  TextBuilder text;
  Decoder(*this).decode(bytes, text);
  return std::string(text.current());
}

std::string Charset::encode(Text text) const {
  TextBuilder bytes;
  Encoder(*this).encode(text, bytes);
  return std::string(bytes.current());
}

std::optional<ByteOrderMark> findByteOrderMark(std::string_view bytes) {
  static constexpr ByteOrderMark marks[] = {{"\xEF\xBB\xBF", "UTF-8"},
                                            {"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                            {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                            {"\xFF\xFE", "UTF-16LE"},
                                            {"\xFE\xFF", "UTF-16BE"}};
  for (const ByteOrderMark &mark : marks)
    if (bytes.starts_with(mark.bytes))
      return mark;
  return std::nullopt;
}

Error undecodable(std::string_view rest, std::string_view charset) {
  std::string shown;
  for (const uint8_t byte : rest.substr(0, 4)) {
    char digits[4];
    std::snprintf(digits, sizeof digits, " %02X", byte);
    shown += digits;
  }
  return Error("the bytes starting", shown, " are not valid ", charset, "; set the encoding that the data has");
}

static Error unmappable(Text rest, std::string_view charset) {
  const Text character = rest.substr(0, characterSize(rest));
  unsigned code = character[0] & (character.size() == 1 ? 0x7F : 0x7F >> character.size());
  for (const char tail : character.substr(1))
    code = code << 6 | (tail & 0x3F);
  char number[16];
  std::snprintf(number, sizeof number, "U+%04X", code);
  return Error("the encoding ", charset, " has no character ", quote(character), " (", number, ")");
}

Decoder::Decoder(Charset charset) : charset_(std::move(charset)) {
  if (!charset_.isUtf8() && !charset_.isSingleByte() && !(converter_ = openConverter(charset_.systemName_, "UTF-8")))
    throw systemError("load the encoding", charset_.name());
}

size_t Decoder::decode(std::string_view bytes, TextBuilder &out, bool last) {
  std::string_view rest = bytes;
  bool cutShort = false;
  if (converter_) {
    cutShort = convert(converter_, rest, out, last) == EINVAL;
  } else if (charset_.table_) {
    rest = charset_.table_->decode(bytes, out);
  } else {
    rest.remove_prefix(simd::validUtf8Size(bytes));
    out.append(bytes.substr(0, bytes.size() - rest.size()));
    cutShort = rest.size() < 4;
  }
  if (!rest.empty() && (last || !cutShort))
    throw undecodable(rest, charset_.name());
  return bytes.size() - rest.size();
}

Encoder::Encoder(Charset charset) : charset_(std::move(charset)) {
  if (!charset_.isUtf8() && !charset_.isSingleByte() && !(converter_ = openConverter("UTF-8", charset_.systemName_)))
    throw systemError("load the encoding", charset_.name());
}

void Encoder::encode(Text text, TextBuilder &out) {
  if (charset_.isUtf8())
    return out.append(text);
  if (converter_)
    convert(converter_, text, out, true);
  else
    text = charset_.table_->encode(text, out);
  if (!text.empty())
    throw unmappable(text, charset_.name());
}

} // namespace ktrc::rt
