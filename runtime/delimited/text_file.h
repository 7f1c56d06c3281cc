// Reads one file of records on many threads.
//
// The file is cut into blocks of a fixed size, wherever they fall. Each thread guesses where the first record of its
// block starts, and splits the block from there. Then, in order, it joins the end of the block before to its own start.
// If that gives whole records the guess was right; if not, it splits the block again.
#pragma once

#include "runtime/delimited/splitter.h"

#include <atomic>

namespace ktrc::rt {

/// One thread's work on one block.
struct BlockWork {
  explicit BlockWork(const TextFormat &format) : splitter(format, block) {}

  int64_t lineAt(size_t offset) const { return linesBefore + 1 + block.countLines(block.begin(), offset); }

  TextBlock block;
  TextBuilder decoded;
  Splitter splitter;
  CellTable table, seam;
  /// Where in the file the text is, if it is still to be read.
  std::optional<int64_t> offset;
  bool first = false, last = false;
  /// Why the text ends early.
  std::optional<std::string> readFault;
  /// Where the table's first record is taken to start.
  std::optional<size_t> guess;
  Splitter::Result result;
  /// In the file.
  int64_t linesBefore = 0, rowsBefore = 0;
};

class TextFile {
public:
  static constexpr size_t largestRecord = 256 << 20;

  /// Opens the file, and makes `work` its first block. A plain file that is read `whole` has no other.
  TextFile(const TextFormat &format, std::string_view name, BlockWork &work, bool whole = false);

  const std::string &name() const { return input_.name(); }
  const Columns &columns() const { return columns_; }
  /// In the first block.
  size_t firstRowOffset() const { return headers_.next; }

  /// Makes `work` the next block, if there is one. Calls come one at a time.
  bool claim(BlockWork &work);
  /// The bulk of the work, on many threads at once.
  void scan(BlockWork &work) const;
  /// Makes the table and the result final. Calls come in the order of the blocks.
  void confirm(BlockWork &work);
  /// Later blocks give no rows.
  void stop() { stopped_ = true; }

private:
  void readFirst(BlockWork &work, bool whole);
  void readNext(BlockWork &work);
  void load(BlockWork &work) const;
  /// Turns the bytes from `from` to the end of the block into UTF-8, and gives those of a character that is cut short.
  std::string decode(BlockWork &work, size_t from, Decoder &decoder) const;
  void splitFrom(size_t from, BlockWork &work) const;
  bool joinAtGuess(BlockWork &work) const;
  void holdBackFooter(BlockWork &work) const;

  const TextFormat &format_;
  InputFile input_;
  Charset charset_;
  Columns columns_;
  Splitter::Result headers_;

  // These belong to `claim`.
  int64_t offset_ = 0;
  bool claimedAll_ = false;
  /// Set where the bytes must be read or decoded in order.
  std::optional<Decoder> decoder_;
  std::string undecoded_;

  // These belong to `confirm`.
  std::string unfinished_;
  size_t nextAttempt_ = 0;
  int64_t lines_ = 0, rows_ = 0;
  std::atomic<bool> stopped_ = false;
};

} // namespace ktrc::rt
