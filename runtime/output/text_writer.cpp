#include "runtime/output/text_writer.h"

#include "runtime/base/files.h"

namespace ktrc::rt {

TextWriter::TextWriter(const OperatorSetup &setup, decltype(makePacker) *newPacker)
    : FileWriter(setup), settings_(setup.settings), compression_(settings_["compression"].text()),
      newPacker_(newPacker), blockPacker_(newPacker ? newPacker(compression_, "") : nullptr),
      charset_(settings_["encoding"].text()), header_(charset_.encode(settings_["header"].text())),
      footer_(charset_.encode(settings_["footer"].text())), linesPerFile_(settings_["split"].integer()),
      framesAreLines_(settings_["frames_are_lines"].flag()), takesRows_(setup.inputs[0]->visible > 0),
      takesNames_(setup.inputs[0]->visible > 1), encodings_(setup.site), lines_(settings_["first_is_short"].flag()) {
  if (takesNames_)
    return;
  // An undefined variable is reported before any row moves.
  const std::string stem = fileName().stem(splitNumber());
  if (settings_["opens_at_start"].flag())
    current_ = &openPart(stem);
}

std::string TextWriter::splitNumber() const {
  const Settings &numbers = settings_["numbers"];
  if (numbers.isMissing())
    return {};
  const std::string digits = cat(numbers["from"].integer() + splits_);
  return std::string(std::max<int64_t>(numbers["digits"].integer() - std::ssize(digits), 0), '0') + digits;
}

TextWriter::Part &TextWriter::openPart(const std::string &stem) {
  const std::string plain = stem + fileName().extension();
  const bool isZip = compression_ == "zip";
  OutputFile &file = open(isZip ? stem + ".zip" : compression_ == "gzip" ? plain + ".gz" : plain);
  if (isZip && file.continuesFile())
    throw Error("rows cannot be appended to the existing zip file ", quote(file.path()));
  return parts_.emplace_back(file, newPacker_ ? newPacker_(compression_, baseName(plain)) : nullptr);
}

void TextWriter::begin(bool withHeader) {
  if (!current_)
    current_ = &openPart(fileName().stem(splitNumber()));
  if (std::exchange(current_->isBegun, true))
    return;
  const bool isNew = !current_->continuesFile();
  const std::string_view mark = isNew ? charset_.mark() : "", header = withHeader ? Text(header_) : "";
  if (!framesAreLines_) {
    current_->writeHeader(mark);
    current_->write(header);
  } else if (isNew) {
    current_->writeHeader(cat(mark, header));
    lines_ += !header.empty();
    site().count(&LineCounts::output, !header.empty());
  }
}

void TextWriter::encode(Encoding &encoding, Text text) const {
  if (charset_.isUtf8())
    return encoding.bytes.append(text);
  if (!encoding.encoder)
    encoding.encoder.emplace(charset_);
  encoding.encoder->encode(text, encoding.bytes);
}

void TextWriter::consume(const Task &task, size_t, const Batch &rows) {
  encodings_[task].bytes.clear();
  if (takesRows_)
    writeRows(task, rows);
  else
    writeBlock(task, rows.rendered.current());
}

void TextWriter::writeBlock(const Task &task, Text text) {
  std::string_view bytes = text;
  if (!charset_.isUtf8()) {
    encode(encodings_[task], text);
    bytes = encodings_[task].bytes.current();
  }
  const bool isLarge = bytes.size() >= BufferedFile::largeWrite;
  const PackedPiece piece = isLarge && blockPacker_ ? blockPacker_->pack(bytes, false) : PackedPiece();
  task.awaitTurn();
  begin(true);
  if (!isLarge)
    current_->write(bytes);
  else if (blockPacker_)
    current_->writeInTurn(task, piece);
  else
    current_->writeInTurn(task, bytes);
}

void TextWriter::writeRows(const Task &task, const Batch &rows) {
  Encoding &encoding = encodings_[task];
  encoding.ends.clear();
  for (size_t row = 0; row < rows.size(); ++row) {
    encode(encoding, rows[row][0].text());
    encoding.ends.push_back(encoding.bytes.size());
  }
  task.awaitTurn();
  const std::string_view bytes = encoding.bytes.current();
  for (size_t row = 0, start = 0; row < rows.size(); start = encoding.ends[row++]) {
    if (takesNames_)
      selectNamedPart(rows[row][1]);
    begin(true);
    if (linesPerFile_ > 0)
      splitIfFull();
    current_->write(bytes.substr(start, encoding.ends[row] - start));
    ++lines_;
  }
  if (takesNames_)
    limitBuffers(bytes.size());
}

void TextWriter::selectNamedPart(Value name) {
  if (name.textOrEmpty().empty())
    throw Error("a row has no file name");
  if (name.text() == currentName_)
    return;
  currentName_ = name.text();
  Part *&named = partsByName_[currentName_];
  if (!named) {
    const std::string stem = fileName().stemFor(currentName_, splitNumber());
    Part *&part = partsByPath_[absolutePath(stem)];
    named = part = part ? part : &openPart(stem);
  }
  current_ = named;
}

void TextWriter::splitIfFull() {
  const int footerLines = framesAreLines_ && !footer_.empty();
  if (lines_ == 0 || (lines_ + footerLines) % linesPerFile_ != 0)
    return;
  current_->write(footer_);
  lines_ += footerLines;
  site().count(&LineCounts::output, footerLines);
  current_->finish();
  current_ = nullptr;
  ++splits_;
  begin(true);
}

void TextWriter::limitBuffers(size_t added) {
  constexpr size_t mostBuffered = 8 << 20;
  if ((bufferedAtMost_ += added) < mostBuffered)
    return;
  bufferedAtMost_ = 0;
  for (Part &part : parts_)
    part.flush();
}

void TextWriter::finishFiles() {
  if (current_ && settings_["frames_empty"].flag())
    begin(true);
  if (current_ && current_->isBegun) {
    current_->write(footer_);
    site().count(&LineCounts::output, framesAreLines_ && !footer_.empty());
  }
  const std::string ending = site().variables().expand(settings_["ending"].text());
  if (!ending.empty() && (current_ || !takesNames_)) {
    begin(false);
    if (!trimmed(ending).empty()) {
      current_->write(charset_.encode(ending));
      site().count(&LineCounts::output, framesAreLines_);
    }
  }
  for (Part &part : parts_)
    part.finish();
}

void TextWriter::abandon() {
  for (Part &part : parts_) {
    try {
      part.finish();
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the run's own failure is the one to report.
    }
  }
  FileWriter::abandon();
}

KTRC_OPERATOR(write_text, TextWriter)

} // namespace ktrc::rt
