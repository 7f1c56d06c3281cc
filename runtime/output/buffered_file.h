#pragma once

#include "runtime/io/output_file.h"
#include "runtime/output/packer.h"

namespace ktrc::rt {

/// An OutputFile that gathers small writes, and compresses if it has a packer. Call it in the operator's turn.
class BufferedFile {
public:
  /// A write of this size is worth a system call, or a compressed piece, of its own.
  static constexpr size_t largeWrite = 32 << 10;

  BufferedFile(OutputFile &file, std::unique_ptr<Packer> packer) : file_(file), packer_(std::move(packer)) {}

  bool continuesFile() const { return file_.continuesFile(); }

  void write(std::string_view bytes);
  /// The first bytes, which are not repeated if another step turns out to have begun the file.
  void writeHeader(std::string_view bytes);
  /// For a large write, which ends the task's turn. With a packer, it takes a piece that was packed before the turn.
  void writeInTurn(const Task &task, std::string_view bytes);
  void writeInTurn(const Task &task, const PackedPiece &piece);

  /// Gives back the buffer's memory too.
  void flush();
  /// Ends the compressed stream. A second call does nothing.
  void finish();

private:
  void drain(bool isLast = false);
  void count(const PackedPiece &piece);

  OutputFile &file_;
  std::unique_ptr<Packer> packer_;
  std::string buffer_;
  bool finished_ = false;
};

} // namespace ktrc::rt
