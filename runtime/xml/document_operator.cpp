#include "runtime/xml/document_operator.h"

#include "runtime/base/files.h"
#include "runtime/functions/file_facts.h"
#include "runtime/io/file_list.h"
#include "runtime/job/result_files.h"

#include <algorithm>
#include <utility>

namespace ktrc::rt::xml {

/// A file of up to this many blocks is read at once. Splitting it would gain little, as the first two are read in turn.
constexpr int64_t mostBlocksAtOnce = 4;

static int64_t readBlockSize(const Site &site) {
  return std::max<int64_t>(toInteger(site.variables().get("KTRC_BLOCK_SIZE").value_or("")).value_or(1 << 18), 16);
}

static std::string readEncoding(const Settings &settings, const Site &site) {
  const std::string name = site.variables().expand(settings["encoding"].text());
  return name.empty() || Charset(name).isUtf8() ? "" : name;
}

DocumentOperator::DocumentOperator(const OperatorSetup &setup, bool splitsFiles)
    : settings_(setup.settings), site_(setup.site), encoding_(readEncoding(settings_, site_)),
      splitsFiles_(splitsFiles), takesNames_(settings_["names"].flag()), skipsEmpty_(settings_["skips_empty"].flag()),
      listed_(!setup.inputs.empty()), blockSize_(readBlockSize(site_)), limit_(settings_["limit"].integer()),
      threads_(site_) {}

void DocumentOperator::applyLimit(const Task &task) {
  if (!hasLimit())
    return;
  Batch &out = task.output();
  out.count = std::min<size_t>(out.count, limit_ - rowsSent_);
  rowsSent_ += static_cast<int64_t>(out.count);
}

void DocumentOperator::flush(const Task &task) {
  applyLimit(task);
  task.flush();
}

void DocumentOperator::flushIfFull(const Task &task) {
  Parser &parser = threads_[task].parser;
  if (task.output().isFull())
    flush(task);
  if (task.output().size() == 0)
    parser.release();
}

static int64_t lineOf(const Malformed &error, Text document) {
  return std::ranges::count(document.substr(0, error.offset), '\n') + 1;
}

void DocumentOperator::consume(const Task &task, size_t, const Batch &batch) {
  if (takesNames_ || hasLimit())
    task.awaitTurn();
  Parser &parser = threads_[task].parser;
  parser.release();
  for (size_t row = 0; row < batch.size() && !isAtLimit(task); ++row) {
    const Value value = batch[row][0];
    if (value.textOrEmpty().empty())
      throw Error("the field ", quote(settings_["field"].text()), " holds no ", takesNames_ ? "file name" : "XML");
    if (takesNames_) {
      files_.push_back({.path = absolutePath(localPath(site_.variables().expand(value.text()))),
                        .carried = Binary{carried_.copy(batch.carried(row).textOrEmpty())}});
      continue;
    }
    flushIfFull(task);
    const Text document = copyPadded(parser.arena(), value.text());
    parser.startDocument();
    parser.feed(document, 0, Parser::Ending::Nothing);
    try {
      readDocument(task, parser, {.carried = batch.carried(row)});
    } catch (const Malformed &error) {
      throw Error("field ", quote(settings_["field"].text()), ": line ", lineOf(error, document), " of ",
                  quote(document), ": ", error.what());
    }
  }
  applyLimit(task);
}

void DocumentOperator::listFiles() {
  const FileList list(settings_["files"], site_);
  list.checkRequired();
  if (settings_["needs_file"].flag())
    list.checkNotEmpty();
  for (const std::string &path : list.paths())
    files_.push_back({path});
}

bool DocumentOperator::claim(const Task &task) {
  if (!std::exchange(listed_, true))
    listFiles();
  ThreadState &thread = threads_[task];
  thread.firstFile = nextFile_;
  thread.block.reset();
  if (nextBlock_ == 0 && hasLimit() && rowsSent_ >= limit_)
    return false;
  // Opening a file takes as long as reading some thousands of bytes.
  constexpr int64_t costOfOpening = 2048;
  for (int64_t bytes = 0; nextFile_ < files_.size() && bytes < blockSize_; ++nextFile_) {
    File &file = files_[nextFile_];
    if (file.description.empty()) {
      file.description = describeFile(file.path);
      offerResultFile(settings_, site_, file.path);
    }
    const int64_t size = fn::describedSize({file.description});
    bytes += size + costOfOpening;
    if (size <= mostBlocksAtOnce * blockSize_)
      continue;
    if (nextFile_ != thread.firstFile)
      break;
    thread.block = nextBlock_++;
    thread.isLastBlock = !splitsFiles_ || nextBlock_ * blockSize_ >= size;
    if (thread.isLastBlock) {
      nextBlock_ = 0;
      ++nextFile_;
    }
    return true;
  }
  thread.endFile = nextFile_;
  return thread.firstFile != thread.endFile;
}

void DocumentOperator::readSmallFile(const Task &task, const File &file) {
  ThreadState &thread = threads_[task];
  TextBuilder &arena = thread.parser.arena();
  InputFile input(file.path);
  arena.begin();
  if (input.isSeekable()) {
    char *bytes = arena.reserve(input.size() + padding);
    arena.advanceTo(bytes + input.readAt(0, bytes, input.size()));
  } else {
    arena.append(input.readAll());
  }
  const Text bytes = finishPadded(arena);
  if (bytes.empty() && skipsEmpty_)
    return;
  Text document;
  try {
    document = thread.decoder.decode(bytes, arena, encoding_);
    thread.parser.startDocument();
    feedChecked(thread.parser, document);
    readDocument(task, thread.parser, {Binary{file.description}, file.carried});
  } catch (const Malformed &error) {
    throw Error(file.path, ":", lineOf(error, document), ": ", error.what());
  } catch (const Error &error) {
    throw Error(file.path, ": ", error.what());
  }
}

void DocumentOperator::produce(const Task &task) {
  ThreadState &thread = threads_[task];
  thread.parser.release();
  if (hasLimit())
    task.awaitTurn();
  if (thread.block) {
    const File &file = files_[thread.firstFile];
    const RowEnd rowEnd{Binary{file.description}, file.carried};
    try {
      readBlock(task, thread.parser, {thread.firstFile, file.path, rowEnd, *thread.block, thread.isLastBlock});
    } catch (const Malformed &error) {
      throw Error(file.path, ":", open(file.path).lineAt(error.offset), ": ", error.what());
    } catch (const Error &error) {
      throw Error(file.path, ": ", error.what());
    }
  } else {
    for (size_t file = thread.firstFile; file < thread.endFile && !isAtLimit(task); ++file) {
      flushIfFull(task);
      readSmallFile(task, files_[file]);
    }
  }
  applyLimit(task);
}

std::string DocumentOperator::locate(const Task &task, size_t row) {
  const Batch &out = task.output();
  const Value *end = out[row] + out.layout().visible;
  const Binary file = end[-1].binary();
  const Text path = fn::describedPath(file);
  // A pipe cannot be read again.
  if (fn::describedSize(file) == 0)
    return std::string(path);
  return cat(path, ":", open(path).lineAt(end[-2].integer()));
}

} // namespace ktrc::rt::xml
