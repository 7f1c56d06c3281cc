// Files whose header says what fields they have. The compiler reads a header for the layout of the rows, and the
// executable checks that each file has that layout.
#pragma once

#include "runtime/engine/operator.h"
#include "runtime/io/input_file.h"

namespace ktrc::rt {

class RecordFile {
public:
  virtual ~RecordFile() = default;

  const std::string &name() const { return input_.name(); }
  /// "(id Integer, name String)", with all that must be as it was when compiling.
  virtual std::string layout() const = 0;
  /// Gives the next whole records, or none at the end.
  virtual void readBlock(std::string &bytes) = 0;
  /// Adds a row for each record of a block: its fields, then `name`. Any thread may call it.
  virtual void decode(std::string_view bytes, const Task &task) const = 0;

protected:
  static constexpr size_t blockSize = 128 << 10;

  RecordFile(std::string_view name, Compression compression) : input_(name, compression) {}

  /// Appends up to `count` bytes, and says whether there were so many.
  bool append(std::string &bytes, size_t count);
  [[noreturn]] void fail(std::string_view problem) const { throw Error(name(), ": ", problem); }

private:
  InputFile input_;
};

/// Settings: `layout`, and `file` unless the input's argument names the files.
class RecordReader : public Operator {
public:
  explicit RecordReader(const OperatorSetup &setup);

  void consume(const Task &task, size_t input, const Batch &names) final;
  bool claim(const Task &task) final;
  void produce(const Task &task) final;
  std::string locate(const Task &task, size_t) final { return blocks_[task].file->name(); }

protected:
  virtual std::unique_ptr<RecordFile> open(const std::string &path) const = 0;

private:
  struct Block {
    std::shared_ptr<const RecordFile> file;
    std::string bytes;
  };

  const Settings &settings_;
  const Site &site_;
  std::vector<std::string> names_;
  size_t opened_ = 0;
  std::shared_ptr<RecordFile> file_;
  PerThread<Block> blocks_;
};

} // namespace ktrc::rt
