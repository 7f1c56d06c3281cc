// The sink behind every step that writes lines of text, XML or JSON.
//
// Settings:
//   file, encoding, compression
//   header, footer     around the rows of each file that has any; with `frames_empty`, around no rows too
//   ending             after the footer of the last file, with or without rows; it may hold variables
//   opens_at_start     the first file is made even if no row comes
//   numbers            {from, digits}: the files' names are numbered
//   split              the most rows in a file
//   first_is_short     the first file has one row fewer
//   frames_are_lines   headers and footers count as rows for `split`, and appending does not repeat the header
//
// The input is rendered, unless rows go to different files: then its arguments are the row's text, and perhaps the name
// of its file.
#pragma once

#include "runtime/io/charset.h"
#include "runtime/output/buffered_file.h"

#include <unordered_map>

namespace ktrc::rt {

class TextWriter : public FileWriter {
public:
  /// The factory is given from outside, so that plain files link no compressor.
  explicit TextWriter(const OperatorSetup &setup, decltype(makePacker) *newPacker = nullptr);

  void consume(const Task &task, size_t input, const Batch &rows) override;
  void abandon() override;

private:
  struct Part : BufferedFile {
    using BufferedFile::BufferedFile;
    bool isBegun = false;
  };
  struct Encoding {
    std::optional<Encoder> encoder;
    TextBuilder bytes;
    /// Where each row ends in `bytes`.
    std::vector<size_t> ends;
  };

  void finishFiles() override;
  void writeBlock(const Task &task, Text text);
  void writeRows(const Task &task, const Batch &rows);
  void encode(Encoding &encoding, Text text) const;

  std::string splitNumber() const;
  Part &openPart(const std::string &stem);
  void selectNamedPart(Value name);
  void splitIfFull();
  void begin(bool withHeader);
  void limitBuffers(size_t added);

  const Settings &settings_;
  const std::string &compression_;
  decltype(makePacker) *newPacker_;
  std::unique_ptr<const Packer> blockPacker_;
  Charset charset_;
  const std::string header_, footer_;
  const int64_t linesPerFile_;
  const bool framesAreLines_, takesRows_, takesNames_;
  PerThread<Encoding> encodings_;

  std::deque<Part> parts_;
  Part *current_ = nullptr;
  /// Two names may be one path.
  std::unordered_map<std::string, Part *> partsByName_, partsByPath_;
  std::string currentName_;
  int64_t lines_, splits_ = 0;
  size_t bufferedAtMost_ = 0;
};

} // namespace ktrc::rt
