#include "runtime/delimited/text_file.h"

#include "runtime/simd/utf8.h"

namespace ktrc::rt {

static void beginBlock(BlockWork &work, bool first) {
  work.block.clear();
  work.offset.reset();
  work.readFault.reset();
  work.first = first;
}

static std::string tooLarge() {
  return cat("a record is longer than ", TextFile::largestRecord >> 20, " MiB; an enclosure may not be closed");
}

TextFile::TextFile(const TextFormat &format, std::string_view name, BlockWork &work, bool whole)
    : format_(format), input_(name, format.compression), charset_(format.charset) {
  TextBlock &block = work.block;
  beginBlock(work, true);
  readFirst(work, whole);
  std::optional<Splitter::Result> headers;
  while (!(headers = work.splitter.readHeaders(work.last && !work.readFault, columns_))) {
    if (work.readFault || block.text().size() > largestRecord) {
      headers = {.next = block.begin(), .fault = TextFault{block.end(), work.readFault.value_or(tooLarge())}};
      break;
    }
    for (const size_t size = block.text().size(); !work.last && !work.readFault && block.text().size() <= 2 * size;) {
      readNext(work);
      load(work);
    }
  }
  headers_ = std::move(*headers);
  claimedAll_ = work.last || work.readFault;
}

void TextFile::readFirst(BlockWork &work, bool whole) {
  TextBlock &block = work.block;
  const bool seekable = input_.isSeekable();
  const size_t wanted = whole && seekable ? input_.size() : format_.blockSize;
  char *bytes = block.reserve(wanted);
  const size_t count = seekable ? input_.readAt(0, bytes, wanted) : input_.read(bytes, wanted);
  block.setEnd(block.end() + count);
  offset_ = static_cast<int64_t>(count);
  work.last = seekable ? offset_ >= input_.size() : count < wanted;

  if (const std::optional<ByteOrderMark> mark = findByteOrderMark(block.text())) {
    block.dropBefore(block.begin() + mark->bytes.size());
    if (mark->charset != "UTF-8" || !format_.keepsSingleByteCharset || !charset_.isSingleByte())
      charset_ = Charset(mark->charset);
  }
  undecoded_ = decode(work, block.begin(), decoder_.emplace(charset_));
  if (seekable && (charset_.isUtf8() || charset_.isSingleByte()))
    decoder_.reset();
}

void TextFile::readNext(BlockWork &work) {
  const size_t wanted = format_.blockSize;
  if (!decoder_) {
    work.offset = offset_;
    offset_ += static_cast<int64_t>(wanted);
    work.last = offset_ >= input_.size();
    return;
  }
  TextBlock &block = work.block;
  const size_t from = block.end();
  work.last = false;
  try {
    block.append(undecoded_);
    char *bytes = block.reserve(wanted);
    const size_t count = input_.isSeekable() ? input_.readAt(offset_, bytes, wanted) : input_.read(bytes, wanted);
    offset_ += static_cast<int64_t>(count);
    block.setEnd(block.end() + count);
    work.last = count < wanted;
    undecoded_ = decode(work, from, *decoder_);
  } catch (const Error &error) {
    block.setEnd(from);
    work.readFault = error.what();
  }
}

void TextFile::load(BlockWork &work) const {
  if (!work.offset)
    return;
  TextBlock &block = work.block;
  const size_t from = block.end();
  block.setEnd(from + input_.readAt(*work.offset, block.reserve(format_.blockSize), format_.blockSize));
  work.offset.reset();
  if (!charset_.isUtf8()) {
    Decoder decoder(charset_);
    decode(work, from, decoder);
  }
}

std::string TextFile::decode(BlockWork &work, size_t from, Decoder &decoder) const {
  TextBlock &block = work.block;
  // UTF-8 is checked while it is split.
  if (charset_.isUtf8())
    return {};
  if (charset_.extendsAscii())
    from += simd::asciiSize(block.slice(from, block.end()));
  const Text bytes = block.slice(from, block.end());
  std::string rest;
  work.decoded.clear();
  try {
    rest = bytes.substr(decoder.decode(bytes, work.decoded, work.last));
  } catch (const Error &error) {
    work.readFault = error.what();
    // This stands for the bad bytes, and shows that the record before them is whole.
    work.decoded.append('?');
  }
  block.setEnd(from);
  block.append(work.decoded.current());
  return rest;
}

bool TextFile::claim(BlockWork &work) {
  if (claimedAll_ || stopped_)
    return false;
  beginBlock(work, false);
  readNext(work);
  claimedAll_ = work.last || work.readFault;
  return true;
}

void TextFile::splitFrom(size_t from, BlockWork &work) const {
  // The rows that straddle the start of the block go before the others, and so do those held back as a footer.
  constexpr size_t straddling = 4, longestFooter = 64;
  work.table.reset(columns_.stride, straddling + std::min(format_.layout.footer, longestFooter));
  work.result = work.splitter.split(from, work.last && !work.readFault, columns_, work.table);
}

void TextFile::scan(BlockWork &work) const {
  load(work);
  work.guess.reset();
  if (work.first && (headers_.fault || headers_.stopped)) {
    work.table.reset(columns_.stride);
    work.result = headers_;
  } else if (work.first) {
    splitFrom(headers_.next, work);
    work.result.lines += headers_.lines;
  } else if (const auto start = guessRecordStart(format_.dialect, work.block.text());
             start && !format_.layout.groupsLines()) {
    work.guess = work.block.begin() + *start;
    splitFrom(*work.guess, work);
  }
}

bool TextFile::joinAtGuess(BlockWork &work) const {
  if (!work.guess)
    return false;
  work.seam.reset(columns_.stride);
  const Splitter::Result seam = work.splitter.splitBefore(work.block.begin(), *work.guess, columns_, work.seam);
  work.result.lines += seam.lines;
  return seam.next == work.guess && !seam.fault && !seam.stopped && work.table.prepend(work.seam);
}

/// Any rows at the end of a block may turn out to be the footer, so they are left for the next.
void TextFile::holdBackFooter(BlockWork &work) const {
  const size_t held = format_.layout.groupsLines() ? 0 : std::min(format_.layout.footer, work.table.size());
  if (held == 0)
    return;
  const size_t next = work.table.origin(work.table.size() - held);
  work.table.resize(work.table.size() - held);
  work.result.lines -= work.block.countLines(next, work.result.next);
  work.result.next = next;
}

void TextFile::confirm(BlockWork &work) {
  TextBlock &block = work.block;
  work.linesBefore = lines_, work.rowsBefore = rows_;
  // A very long record is parsed again only each time that it has doubled.
  if (stopped_ || (unfinished_.size() + block.text().size() < nextAttempt_ && !work.last && !work.readFault)) {
    unfinished_ += block.text();
    work.table.reset(columns_.stride);
    work.result = {};
    return;
  }
  if (!work.first && !(block.prepend(unfinished_) && joinAtGuess(work)))
    splitFrom(block.begin(), work);
  holdBackFooter(work);

  Splitter::Result &result = work.result;
  unfinished_ = block.slice(result.next, block.end());
  nextAttempt_ = unfinished_.size() > format_.blockSize ? std::min(2 * unfinished_.size(), largestRecord + 1) : 0;
  if (!result.fault && !result.stopped && work.readFault)
    result.fault = {block.end(), *work.readFault};
  if (!result.fault && !result.stopped && unfinished_.size() > largestRecord)
    result.fault = {result.next, tooLarge()};
  lines_ += result.lines;
  rows_ += static_cast<int64_t>(work.table.size());
  if (result.stopped || result.fault)
    stop();
}

} // namespace ktrc::rt
