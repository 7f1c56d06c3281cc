// The one way that a step writes a file. The bytes are staged beside the target, which changes only when they are
// published. After a failure the previous file is intact, and what was written is kept as NAME.partial. Pipes, devices
// and /dev/stdout are written in place.
#pragma once

#include "runtime/engine/operator.h"
#include "runtime/io/file_name.h"
#include "runtime/io/staged_file.h"

#include <deque>
#include <mutex>

namespace ktrc::rt {

class FileWriter;

/// Made by FileWriter::open. Unless a method says otherwise, call it alone: in the operator's turn, or outside blocks.
class OutputFile {
public:
  OutputFile(FileWriter &writer, std::string path, bool appends);
  OutputFile(const OutputFile &) = delete;
  ~OutputFile();

  const std::string &path() const { return path_; }
  /// Whether the bytes will follow others: those that the file had, or that another step has written.
  bool continuesFile() const;
  /// The bytes written so far.
  uint64_t size() const { return size_; }

  void write(std::string_view bytes);
  /// Writes in block order, and ends the task's turn as soon as the bytes have their place. Any thread may call it, as
  /// long as the operator opens no other file meanwhile.
  void writeInTurn(const Task &task, std::string_view bytes);
  /// What has been written so far is a header: when appending, it is left out unless the file is still empty.
  void endHeader() { headerSize_ = size_; }
  /// Gives up the descriptor. Writing may still go on.
  void park();

private:
  friend class FileWriter;
  /// What the unpublished OutputFiles of one target know of each other.
  struct Target;
  static std::shared_ptr<Target> findTarget(const std::string &path);

  uint64_t reserve(size_t count);
  void writeAt(uint64_t offset, std::string_view bytes);
  void publish();
  void keepPartial();

  FileWriter &writer_;
  std::string path_;
  bool appends_, hadBytes_ = false;
  OwnedDescriptor inPlace_;
  std::optional<StagedFile> staged_;
  std::shared_ptr<Target> target_;
  uint64_t size_ = 0, headerSize_ = 0, appendedBeforeOpening_ = 0, firstFailedOffset_ = UINT64_MAX;
};

/// The base of an operator that writes files. Its setting `file` comes from frontend/files/output_file.h: that of a
/// FileName, with `append`, `create_folder`, and `early` to publish at `close`.
class FileWriter : public Operator {
public:
  explicit FileWriter(const OperatorSetup &setup);

  void close() final;
  void commit() final;
  void abandon() override;

protected:
  /// Begins a file, which lives as long as the operator. Only so many descriptors are held, however many are begun.
  OutputFile &open(const std::string &path) { return open(path, appends()); }
  OutputFile &open(const std::string &path, bool appends);
  /// Writes what remains, once the inputs have ended.
  virtual void finishFiles() {}

  const Site &site() const { return site_; }
  const FileName &fileName() const { return fileName_; }
  bool appends() const { return settings_["append"].flag(); }

private:
  friend class OutputFile;
  void holdDescriptorOf(OutputFile &file);

  const Settings &settings_;
  const Site &site_;
  FileName fileName_;
  std::deque<OutputFile> files_;
  /// Oldest first.
  std::deque<OutputFile *> holders_;
};

} // namespace ktrc::rt
