// `read_json`: rows from the documents in its argument, or with `files` from the files that its argument describes.
// Results: those of a RowMaker, then an error. With `rejects`, a bad document gives one row, which has that error.
#include "runtime/functions/file_facts.h"
#include "runtime/io/archive_url.h"
#include "runtime/io/charset.h"
#include "runtime/json/boundaries.h"
#include "runtime/json/fault.h"
#include "runtime/json/row_maker.h"

#include <algorithm>
#include <deque>

namespace ktrc::rt::json {
namespace {

/// Bytes that can be overread, in memory that is reused.
class PaddedBytes {
public:
  Text text() const { return {bytes_.data(), size_}; }
  void truncate(size_t size) { size_ = size; }
  void append(Text text) { size_ += text.copy(reserve(text.size()), text.size()); }
  /// Whether there were that many.
  bool read(InputFile &file, size_t count) {
    const size_t got = file.read(reserve(count), count);
    size_ += got;
    return got == count;
  }
  void readRest(InputFile &file) {
    while (read(file, std::max<size_t>(size_, 4096))) {
    }
  }

private:
  char *reserve(size_t count) {
    bytes_.resize(std::max(bytes_.size(), size_ + count + 64 + simdjson::SIMDJSON_PADDING));
    return bytes_.data() + size_;
  }

  std::string bytes_;
  size_t size_ = 0;
};

Text withoutMark(Text text) { return text.substr(text.starts_with("\uFEFF") ? 3 : 0); }

/// Parses a whole document, and names the place of any fault.
Element parseWhole(Parser &parser, Text text, bool isPadded) {
  try {
    return parser.parse(text, isPadded);
  } catch (const Malformed &error) {
    throw Error(describeFault(text).value_or(error.what()));
  }
}

class ReadJson final : public Operator {
public:
  explicit ReadJson(const OperatorSetup &setup)
      : takesFiles_(setup.settings["files"].flag()), rejects_(setup.settings["rejects"].flag()),
        skipsEmpty_(setup.settings["skips_empty"].flag()),
        blockSize_(std::max<int64_t>(
            toInteger(setup.site.variables().get("KTRC_BLOCK_SIZE").value_or("")).value_or(1 << 17), 16)) {
    for (int thread = 0; thread < setup.site.threads(); ++thread)
      threads_.emplace_back(setup);
  }

  void consume(const Task &task, size_t, const Batch &batch) override {
    if (takesFiles_)
      task.awaitTurn();
    for (size_t row = 0; row < batch.size(); ++row) {
      const Value source = batch[row][0];
      if (takesFiles_) {
        files_.push_back({source.isNull() ? "" : std::string(fn::describedPath(source.binary())),
                          Binary{carried_.copy(batch.carried(row).textOrEmpty())}});
        continue;
      }
      Thread &thread = threads_[task.thread()];
      const Text text = withoutMark(source.textOrEmpty());
      guard(task, "the source field", batch.carried(row),
            [&] { thread.rows.addDocument(parseWhole(thread.parser, text.empty() ? "{}" : text, false)); });
      task.flushIfFull();
    }
  }

  bool claim(const Task &task) override {
    if (!input_ && nextFile_ == files_.size())
      return false;
    Thread &thread = threads_[task.thread()];
    thread.bytes.truncate(0);
    thread.failure.reset();
    thread.isFirst = !input_;
    thread.file = &files_[thread.isFirst ? nextFile_++ : nextFile_ - 1];
    try {
      thread.isPart = !thread.isFirst || open(thread);
      if (thread.isPart)
        takeElements(thread);
    } catch (const Error &error) {
      thread.failure = error;
      input_.reset();
    }
    return true;
  }

  void produce(const Task &task) override {
    Thread &thread = threads_[task.thread()];
    guard(task, thread.file->path, thread.file->carried, [&] {
      if (thread.failure)
        throw Error(thread.failure->what());
      if (thread.isPart)
        readPart(task, thread);
      else if (const Text text = withoutMark(thread.bytes.text()); !text.empty())
        thread.rows.addDocument(parseWhole(thread.parser, text, true));
      else if (!skipsEmpty_)
        throw Error("the file is empty");
    });
  }

private:
  struct File {
    std::string path;
    Value carried;
    /// Of a file that is read in parts: its text with `[]` for the array, and what the parts have selected so far.
    std::string outline;
    Tallies tallies;
    bool canBeReadAgain = false;
  };
  struct alignas(128) Thread {
    explicit Thread(const OperatorSetup &setup) : rows(setup.settings, *setup.outputs[0]) {}

    RowMaker rows;
    Parser parser;
    PaddedBytes bytes;
    File *file = nullptr;
    bool isPart = false, isFirst = false, isLast = false;
    std::optional<Error> failure;
  };

  /// Keeps all the rows that `read` makes, or none.
  template <class Read>
  void guard(const Task &task, Text place, Value carried, Read read) {
    RowMaker &rows = threads_[task.thread()].rows;
    Value rowEnd[] = {Value(), carried};
    const size_t before = task.output().count;
    rows.start(task, rowEnd);
    try {
      read();
    } catch (const Error &error) {
      task.output().count = before;
      if (!rejects_)
        throw Error(place, ": ", error.what());
      rowEnd[0] = task.text().copy(cat(place, ": ", error.what()));
      rows.addNulls();
    }
  }

  /// Whether the file is to be read in parts. If not, the thread has all its bytes.
  bool open(Thread &thread) {
    if (thread.file->path.empty())
      throw Error("the source field holds no file name");
    input_.emplace(thread.file->path);
    thread.file->canBeReadAgain = input_->isSeekable() || ArchiveUrl::parse(thread.file->path);
    const bool hasMore = thread.bytes.read(*input_, blockSize_);
    const auto mark = findByteOrderMark(thread.bytes.text());
    const bool isUtf8 = !mark || mark->charset == "UTF-8";
    if (const auto &prefix = thread.rows.arrayPrefix(); hasMore && isUtf8 && prefix && !rejects_) {
      const Text head = withoutMark(thread.bytes.text());
      if (const auto start = findArray(head, *prefix)) {
        thread.file->outline = head.substr(0, *start);
        unread_ = head.substr(*start);
        thread.bytes.truncate(0);
        return true;
      }
    }
    thread.bytes.readRest(*input_);
    input_.reset();
    if (!isUtf8) {
      const std::string text = Charset(mark->charset).decode(thread.bytes.text());
      thread.bytes.truncate(0);
      thread.bytes.append(text);
    }
    return false;
  }

  /// Makes an array of the next elements. A later part starts with a comma, so a dummy element goes before it.
  void takeElements(Thread &thread) {
    PaddedBytes &bytes = thread.bytes;
    const Text opening = thread.isFirst ? "[" : "[{}";
    bytes.append(opening);
    bytes.append(unread_);
    Cut cut;
    for (size_t count = blockSize_; !cut.offset && !cut.endsArray; count *= 2) {
      const bool hasMore = bytes.read(*input_, count);
      cut = findCut(bytes.text().substr(opening.size()));
      if (!hasMore && !cut.endsArray)
        throw located(*thread.file, Malformed("the file ends inside an array"));
    }
    const size_t end = opening.size() + cut.offset;
    unread_ = bytes.text().substr(end);
    bytes.truncate(end);
    bytes.append("]");
    thread.isLast = cut.endsArray;
    if (thread.isLast) {
      thread.file->outline += unread_ + input_->readAll();
      input_.reset();
    }
  }

  /// A part does not know its place, so the file is searched from its start.
  static Error located(const File &file, const Malformed &error) {
    if (!file.canBeReadAgain)
      return error;
    InputFile input(file.path);
    return Error(describeFault(input).value_or(error.what()));
  }

  static Element parsePart(Thread &thread, Text text, bool isPadded) {
    try {
      return thread.parser.parse(text, isPadded);
    } catch (const Malformed &error) {
      throw located(*thread.file, error);
    }
  }

  static void readPart(const Task &task, Thread &thread) {
    const Array elements = parsePart(thread, thread.bytes.text(), true).get_array().value_unsafe();
    for (bool isReal = thread.isFirst; const Element element : elements)
      if (std::exchange(isReal, true))
        thread.rows.addElement(element);

    task.awaitTurn();
    Tallies &totals = thread.file->tallies;
    totals.resize(thread.rows.tallies().size());
    for (size_t field = 0; const Tally &tally : thread.rows.tallies()) {
      totals[field].values += tally.values;
      totals[field++].hasNonNull |= tally.hasNonNull;
    }
    if (thread.isLast) {
      const auto array = thread.rows.arrayIn(parsePart(thread, thread.file->outline, false));
      if (!array || array->size() != 0)
        throw Error("a member on the way to the array occurs twice");
      thread.rows.finish(totals);
    }
    task.endTurn();
  }

  const bool takesFiles_, rejects_, skipsEmpty_;
  const size_t blockSize_;
  std::deque<Thread> threads_;
  std::vector<File> files_;
  TextBuilder carried_;
  size_t nextFile_ = 0;
  /// The file that is being cut into parts, and what has been read after the last cut.
  std::optional<InputFile> input_;
  std::string unread_;
};

} // namespace

KTRC_OPERATOR(read_json, ReadJson)

} // namespace ktrc::rt::json
