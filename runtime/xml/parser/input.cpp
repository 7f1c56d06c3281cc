#include "runtime/xml/parser/input.h"

#include "runtime/simd/utf8.h"

#include <algorithm>

namespace ktrc::rt::xml {

using namespace std::literals;

/// Enough for any declaration that is not mostly spaces.
constexpr size_t headSize = 1024;

static std::optional<std::string> declaredEncoding(std::string_view start) {
  if (!start.starts_with("<?xml") || start.size() < 6 || !isSpace(start[5]))
    return std::nullopt;
  const std::string_view declaration = start.substr(0, start.find('>'));
  const size_t open = declaration.find_first_of("\"'", declaration.find("encoding"));
  if (open == Text::npos)
    return std::nullopt;
  const std::string_view name = declaration.substr(open + 1, declaration.find(declaration[open], open + 1) - open - 1);
  return equalsIgnoringAsciiCase(name, "UTF-8") ? std::nullopt : std::optional<std::string>(name);
}

/// Nothing for UTF-8.
static std::optional<std::string> findEncoding(std::string_view start, const std::string &given) {
  if (const std::optional<ByteOrderMark> mark = findByteOrderMark(start))
    return mark->charset == "UTF-8" ? std::nullopt : std::optional<std::string>(mark->charset);
  if (!given.empty())
    return given;
  static constexpr ByteOrderMark unmarked[] = {
      {"<\0\0\0"sv, "UTF-32LE"}, {"\0\0\0<"sv, "UTF-32BE"}, {"<\0"sv, "UTF-16LE"}, {"\0<"sv, "UTF-16BE"}};
  for (const ByteOrderMark &opening : unmarked)
    if (start.starts_with(opening.bytes))
      return std::string(opening.charset);
  constexpr std::string_view ebcdicDeclaration = "\x4C\x6F\xA7\x94";
  if (start.starts_with(ebcdicDeclaration))
    return declaredEncoding(Charset("IBM037").decode(start.substr(0, headSize))).value_or("IBM037");
  return declaredEncoding(start);
}

Text DocumentDecoder::decode(std::string_view bytes, TextBuilder &arena, const std::string &givenEncoding) {
  const std::optional<std::string> encoding = findEncoding(bytes, givenEncoding);
  if (!encoding)
    return bytes;
  if (!charset_ || *encoding != encoding_) {
    charset_ = Charset(*encoding);
    encoding_ = *encoding;
  }
  arena.begin();
  try {
    Decoder(*charset_).decode(bytes, arena);
  } catch (const Error &error) {
    throw Error("line ", std::ranges::count(arena.current(), '\n') + 1, ": ", error.what());
  }
  return finishPadded(arena);
}

void feedChecked(Parser &parser, std::span<char> bytes, int64_t offset, Parser::Ending ending) {
  const size_t valid = simd::validUtf8Size({bytes.data(), bytes.size()});
  bytes.data()[valid] = 0;
  parser.feed({bytes.data(), valid}, offset, valid == bytes.size() ? ending : Parser::Ending::InvalidUtf8);
}

DocumentFile::DocumentFile(std::string_view name, const Site &site, const std::string &givenEncoding) : file_(name) {
  std::string bytes(headSize, 0);
  bytes.resize(file_.read(bytes.data(), bytes.size()));
  const std::optional<std::string> encoding = findEncoding(bytes, givenEncoding);
  if (!encoding && file_.isSeekable())
    return;
  copy_.emplace(site);
  Decoder decoder{Charset(encoding.value_or("UTF-8"))};
  TextBuilder text;
  for (bool last = false; !last;) {
    constexpr size_t step = 1 << 16;
    const size_t kept = bytes.size();
    bytes.resize(kept + step);
    bytes.resize(kept + file_.read(&bytes[kept], step));
    last = bytes.size() < kept + step;
    text.clear();
    try {
      bytes.erase(0, decoder.decode(bytes, text, last));
    } catch (const Error &error) {
      throw Error("line ", lineAt(size()) + std::ranges::count(text.current(), '\n'), ": ", error.what());
    }
    copy_->append(text.current());
  }
}

void DocumentFile::read(int64_t offset, std::span<char> bytes) const {
  if (copy_)
    copy_->read({static_cast<size_t>(offset), bytes.size()}, bytes.data());
  else if (file_.readAt(offset, bytes.data(), bytes.size()) != bytes.size())
    throw Error("the file became shorter while it was being read");
}

int64_t DocumentFile::lineAt(int64_t offset) const {
  int64_t line = 1;
  std::string bytes(1 << 16, 0);
  offset = std::min(offset, size());
  for (int64_t at = 0; at < offset; at += std::ssize(bytes)) {
    bytes.resize(std::min(std::ssize(bytes), offset - at));
    read(at, bytes);
    line += std::ranges::count(bytes, '\n');
  }
  return line;
}

Text Feeder::load(int64_t offset, size_t size) {
  TextBuilder &arena = parser_.arena();
  offset_ = offset = std::min(offset, file_.size());
  const size_t left = file_.size() - offset;
  arena.begin();
  // A piece ends before a `<`, so that it cuts no tag, reference or character in two.
  for (size_t cut = 0; cut == 0 && arena.size() < left; size = arena.size()) {
    if (offset + static_cast<int64_t>(arena.size()) > limit_)
      throw Error("the block does not end in time");
    const std::span more(arena.reserve(std::min(size, left) + padding), std::min(size, left - arena.size()));
    file_.read(offset + static_cast<int64_t>(arena.size()), more);
    arena.advanceTo(more.data() + more.size());
    // The first `<` may follow a byte order mark.
    if (const size_t last = arena.current().rfind('<'); arena.size() < left && last != Text::npos && last > 3)
      arena.truncate(cut = last);
  }
  const Text piece = finishPadded(arena);
  piece_ = {const_cast<char *>(piece.data()), piece.size()};
  return piece;
}

void Feeder::feedFrom(int64_t offset) {
  const bool isLast = offset_ + std::ssize(piece_) == file_.size();
  feedChecked(parser_, piece_.subspan(offset - offset_), offset,
              isLast ? Parser::Ending::Nothing : Parser::Ending::Tag);
}

void Feeder::feedMore() {
  // Doubling keeps the work on a long comment or CDATA section linear.
  const int64_t offset = parser_.offset();
  const size_t unread = offset_ + piece_.size() - offset;
  step_ = std::max({2 * step_, piece_.size() / 16, size_t{16}});
  load(offset, 2 * unread + step_);
  feedFrom(offset);
}

} // namespace ktrc::rt::xml
