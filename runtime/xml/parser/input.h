// How a document's bytes reach the parser: decoded as the document says, checked and padded.
#pragma once

#include "runtime/io/charset.h"
#include "runtime/io/input_file.h"
#include "runtime/memory/spill_file.h"
#include "runtime/xml/parser/parser.h"

namespace ktrc::rt::xml {

/// Turns whole documents into UTF-8.
class DocumentDecoder {
public:
  /// The bytes are padded, and the result is too. It lies in the arena unless it is the bytes themselves.
  /// An encoding that is given overrides the declaration, but not a byte order mark.
  Text decode(std::string_view bytes, TextBuilder &arena, const std::string &givenEncoding = "");

private:
  std::string encoding_;
  std::optional<Charset> charset_;
};

/// Feeds the bytes as far as they are valid UTF-8. They are padded, but for the NUL, which this writes.
void feedChecked(Parser &parser, std::span<char> bytes, int64_t offset, Parser::Ending ending);
/// The same, for a whole document that lies in an arena.
inline void feedChecked(Parser &parser, Text document) {
  feedChecked(parser, {const_cast<char *>(document.data()), document.size()}, 0, Parser::Ending::Nothing);
}

/// A document's UTF-8, of which any thread can read any part. Unless it is a plain file in that encoding, it is first
/// copied to a temporary file.
class DocumentFile {
public:
  DocumentFile(std::string_view name, const Site &site, const std::string &givenEncoding);

  int64_t size() const { return copy_ ? static_cast<int64_t>(copy_->size()) : file_.size(); }
  /// The bytes must exist.
  void read(int64_t offset, std::span<char> bytes) const;
  int64_t lineAt(int64_t offset) const;

private:
  InputFile file_;
  std::optional<SpillFile> copy_;
};

/// Feeds a file to a parser, piece by piece. The pieces lie in the parser's arena.
class Feeder {
public:
  /// It is an Error to need bytes beyond `limit`.
  Feeder(const DocumentFile &file, Parser &parser, int64_t limit = INT64_MAX)
      : file_(file), parser_(parser), limit_(limit) {}

  /// Reads a piece of about that size, or longer if it must be to end before a `<`.
  Text load(int64_t offset, size_t size);
  /// Feeds the latest piece from that offset in the document.
  void feedFrom(int64_t offset);

  /// Parses until the parser pauses, and then gives true, or to the end of the document.
  template <class Handler>
  bool run(Handler &handler) {
    Parser::Stop stop;
    while ((stop = parser_.run(handler)) == Parser::Stop::NeedsInput)
      feedMore();
    return stop == Parser::Stop::Paused;
  }

private:
  void feedMore();

  const DocumentFile &file_;
  Parser &parser_;
  std::span<char> piece_;
  int64_t limit_, offset_ = 0;
  size_t step_ = 0;
};

/// Parses a file from its start, for a handler that keeps no views of it. `run` takes a Feeder and gives what its `run`
/// gives, or false to stop.
template <class Run>
void readInPieces(const DocumentFile &file, Parser &parser, int64_t pieceSize, Run run) {
  parser.startDocument();
  for (int64_t offset = 0;;) {
    Parser::Pauses pauses;
    pauses.fill(offset + pieceSize);
    pauses[0] = INT64_MAX;
    parser.pauseAt(pauses);
    Feeder feeder(file, parser);
    feeder.load(offset, pieceSize + pieceSize / 16);
    feeder.feedFrom(offset);
    if (!run(feeder))
      return;
    Snapshot state;
    parser.save(state);
    offset = parser.offset();
    parser.release();
    parser.restore(state);
  }
}

} // namespace ktrc::rt::xml
