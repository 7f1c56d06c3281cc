#include "runtime/io/output_file.h"

#include "runtime/base/files.h"
#include "runtime/job/result_files.h"

#include <sys/stat.h>

namespace ktrc::rt {

struct OutputFile::Target {
  std::string path;
  std::mutex mutex;
  /// The step whose bytes replace the file, once it has written any.
  std::string replacer;
  bool replacerIsDone = false;
  uint64_t appended = 0;
  int partials = 0;
};

// The process shares one file system, so this table is shared by all its runs.
std::shared_ptr<OutputFile::Target> OutputFile::findTarget(const std::string &path) {
  static std::recursive_mutex mutex;
  static std::map<std::string, std::weak_ptr<Target>> targets;
  const std::lock_guard lock(mutex);
  std::shared_ptr<Target> target = targets[path].lock();
  if (!target) {
    target.reset(new Target{path}, [](const Target *unused) {
      const std::lock_guard lock(mutex);
      if (targets[unused->path].expired())
        targets.erase(unused->path);
      delete unused;
    });
    targets[path] = target;
  }
  return target;
}

OutputFile::OutputFile(FileWriter &writer, std::string path, bool appends)
    : writer_(writer), path_(std::move(path)), appends_(appends), inPlace_(openInPlace(path_)) {
  if (inPlace_)
    return;
  target_ = findTarget(followLinks(path_));
  const std::lock_guard lock(target_->mutex);
  staged_.emplace(target_->path);
  struct stat previous{};
  hadBytes_ = stat(target_->path.c_str(), &previous) == 0 && previous.st_size > 0;
  appendedBeforeOpening_ = target_->appended;
  if (!appends && std::exchange(target_->replacerIsDone, false))
    target_->replacer.clear();
}

OutputFile::~OutputFile() = default;

bool OutputFile::continuesFile() const {
  if (!appends_ || !target_)
    return false;
  const std::lock_guard lock(target_->mutex);
  return hadBytes_ || !target_->replacer.empty();
}

uint64_t OutputFile::reserve(size_t count) {
  if (size_ == 0 && !appends_) {
    const std::lock_guard lock(target_->mutex);
    if (!target_->replacer.empty())
      throw Error("the file ", quote(path_), " is also written by ", target_->replacer,
                  ", and one would overwrite the other; let them append, or give them different names");
    target_->replacer = cat("copy ", writer_.site().copy(), " of step ", quote(writer_.site().step()));
  }
  if (!staged_->isOpen()) {
    staged_->reopen();
    writer_.holdDescriptorOf(*this);
  }
  return std::exchange(size_, size_ + count);
}

void OutputFile::writeAt(uint64_t offset, std::string_view bytes) {
  try {
    staged_->writeAt(offset, bytes);
  } catch (const Error &) {
    const std::lock_guard lock(target_->mutex);
    firstFailedOffset_ = std::min(firstFailedOffset_, offset);
    throw;
  }
}

void OutputFile::write(std::string_view bytes) {
  if (inPlace_) {
    writeAll(inPlace_.get(), bytes, path_);
    size_ += bytes.size();
  } else if (!bytes.empty()) {
    writeAt(reserve(bytes.size()), bytes);
  }
}

void OutputFile::writeInTurn(const Task &task, std::string_view bytes) {
  task.awaitTurn();
  if (inPlace_ || bytes.empty())
    return write(bytes);
  const uint64_t offset = reserve(bytes.size());
  task.endTurn();
  writeAt(offset, bytes);
}

void OutputFile::park() {
  if (staged_)
    staged_->park();
}

void OutputFile::publish() {
  inPlace_ = OwnedDescriptor();
  if (!staged_)
    return;
  const std::lock_guard lock(target_->mutex);
  if (appends_) {
    staged_->appendToTarget(headerSize_, size_);
    target_->appended += size_ - headerSize_;
  } else if (size_ > 0 || target_->replacer.empty()) {
    // Rows that other steps have appended meanwhile belong after these.
    if (const uint64_t appended = target_->appended - appendedBeforeOpening_)
      staged_->copyTailOfTarget(appended, size_);
    staged_->renameTo(target_->path);
    target_->replacerIsDone = true;
  }
  staged_.reset();
}

void OutputFile::keepPartial() {
  if (!staged_ || size_ == 0 || firstFailedOffset_ == 0)
    return;
  // Later blocks may have been written beyond a hole.
  if (firstFailedOffset_ < size_)
    staged_->truncate(firstFailedOffset_);
  const std::lock_guard lock(target_->mutex);
  const int number = ++target_->partials;
  staged_->renameTo(cat(target_->path, number > 1 ? cat(".", number) : "", ".partial"));
}

FileWriter::FileWriter(const OperatorSetup &setup)
    : settings_(setup.settings["file"]), site_(setup.site), fileName_(settings_, site_) {}

OutputFile &FileWriter::open(const std::string &wanted, bool appends) {
  const std::string &scratch = site_.context().options.scratch;
  const std::string path = scratch.empty() ? wanted : scratch + absolutePath(wanted);
  if (settings_["create_folder"].flag() || !scratch.empty())
    createFolders(parentFolder(path));
  OutputFile &file = files_.emplace_back(*this, path, appends);
  holdDescriptorOf(file);
  return file;
}

void FileWriter::holdDescriptorOf(OutputFile &file) {
  constexpr size_t mostDescriptors = 32;
  std::erase(holders_, &file);
  holders_.push_back(&file);
  if (holders_.size() > mostDescriptors) {
    holders_.front()->park();
    holders_.pop_front();
  }
}

void FileWriter::close() {
  finishFiles();
  for (OutputFile &file : files_)
    if (file.inPlace_ || settings_["early"].flag())
      file.publish();
}

void FileWriter::commit() {
  for (OutputFile &file : files_) {
    file.publish();
    offerResultFile(settings_, site_, file.path());
  }
}

void FileWriter::abandon() {
  for (OutputFile &file : files_) {
    try {
      file.keepPartial();
    } catch (const std::exception &error) {
      site_.warn(error.what());
    }
  }
}

} // namespace ktrc::rt
