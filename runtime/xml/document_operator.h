// What the operators that make rows from XML share: where their documents come from, and the limit on rows.
//
// Settings: `files`, a FileList, with `needs_file`; or `names`, if the input's argument is a file's name; or neither,
// if it is a document. Also `skips_empty`, `limit`, and an `encoding` that overrides the files' own. Results: the
// operator's own, then the row's offset in its document and the file's description.
#pragma once

#include "runtime/engine/operator.h"
#include "runtime/xml/parser/input.h"

namespace ktrc::rt::xml {

/// What all the rows of one document end with.
struct RowEnd {
  Value file, carried;

  /// Completes a row after its first `fields` values.
  void write(Value *row, size_t fields, size_t stride, int64_t offset) const {
    row[fields] = offset;
    row[fields + 1] = file;
    if (stride > fields + 2)
      row[fields + 2] = carried;
  }
};

class DocumentOperator : public Operator {
public:
  explicit DocumentOperator(const OperatorSetup &setup, bool splitsFiles);

  void consume(const Task &task, size_t input, const Batch &batch) final;
  bool claim(const Task &task) final;
  void produce(const Task &task) final;
  std::string locate(const Task &task, size_t row) final;

protected:
  /// A part of a file that is too large to be read at once.
  struct Block {
    /// Which of the operator's files it is.
    size_t file;
    std::string_view path;
    RowEnd rowEnd;
    int64_t index;
    bool isLast;
  };

  /// Adds the rows of the document that the parser has been fed. After an Error all rows must be whole.
  virtual void readDocument(const Task &task, Parser &parser, const RowEnd &rowEnd) = 0;
  /// Unless the operator splits files, a file has just one block.
  virtual void readBlock(const Task &task, Parser &parser, const Block &block) = 0;

  DocumentFile open(std::string_view path) const { return {path, site_, encoding_}; }
  /// In bytes. Tests set it with the variable KTRC_BLOCK_SIZE.
  int64_t blockSize() const { return blockSize_; }
  /// Sends on the rows that are within the limit.
  void flush(const Task &task);
  bool hasLimit() const { return limit_ > 0; }
  /// It must be the task's turn.
  bool isAtLimit(const Task &task) const {
    return hasLimit() && rowsSent_ + static_cast<int64_t>(task.output().size()) >= limit_;
  }

private:
  struct File {
    std::string path, description;
    Value carried;
  };
  struct ThreadState {
    Parser parser;
    DocumentDecoder decoder;
    /// The files claimed, or with `block` the one.
    size_t firstFile, endFile;
    std::optional<int64_t> block;
    bool isLastBlock;
  };

  void listFiles();
  void readSmallFile(const Task &task, const File &file);
  void flushIfFull(const Task &task);
  void applyLimit(const Task &task);

  const Settings &settings_;
  const Site &site_;
  std::string encoding_;
  bool splitsFiles_, takesNames_, skipsEmpty_, listed_ = false;
  int64_t blockSize_, limit_;
  std::atomic<int64_t> rowsSent_ = 0;

  std::vector<File> files_;
  TextBuilder carried_;
  size_t nextFile_ = 0;
  int64_t nextBlock_ = 0;
  PerThread<ThreadState> threads_;
};

} // namespace ktrc::rt::xml
