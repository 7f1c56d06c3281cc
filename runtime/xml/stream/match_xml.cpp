// `match_xml`: rows from XML by paths that can be followed in one pass, without a tree. Its settings are those of
// DocumentOperator and Paths, and its own results are the fields, as Strings.
//
// The blocks of a large file are parsed at once, each from a guess at its boundary. In its turn a block compares the
// guess with where the block before it really ended, and if they differ it is parsed again.
#include "runtime/xml/stream/boundaries.h"
#include "runtime/xml/stream/held_rows.h"
#include "runtime/xml/stream/matcher.h"

#include <algorithm>

namespace ktrc::rt::xml {
namespace {

class MatchXml final : public DocumentOperator {
public:
  explicit MatchXml(const OperatorSetup &setup)
      : DocumentOperator(setup, true), paths_(setup.settings, setup.outputs[0]->wanted),
        isPruned_(setup.settings["prune"].flag()), matchers_(setup.site), held_(*setup.outputs[0], paths_.fields) {}

private:
  /// A place in a document. Without a boundary it is the start if the offset is 0, and otherwise the end.
  struct Place {
    int64_t offset = 0;
    std::shared_ptr<const Boundary> boundary;

    bool isEnd() const { return !boundary && offset != 0; }
  };
  /// A block that has been parsed, whose rows are in the output.
  struct Parsed {
    Place from, to;
  };
  struct Reading {
    const Task &task;
    Parser &parser;
    const Block &block;
    int64_t index;
  };

  Matcher &matcherOf(const Task &task) {
    std::optional<Matcher> &matcher = matchers_[task];
    return matcher ? *matcher : matcher.emplace(paths_);
  }

  void readDocument(const Task &task, Parser &parser, const RowEnd &rowEnd) override {
    Batch &out = task.output();
    const size_t rowsBefore = out.size();
    Matcher &matcher = matcherOf(task);
    matcher.startDocument(parser, out, rowEnd);
    try {
      matcher.run();
    } catch (...) {
      out.count = rowsBefore;
      throw;
    }
  }

  void readBlock(const Task &task, Parser &parser, const Block &block) override {
    Reading reading{task, parser, block, block.index};
    std::optional<Parsed> guessed = hasLimit() ? std::nullopt : parseFromGuess(reading);
    task.awaitTurn();
    if (block.index == 0) {
      document_.reset(isAtLimit(task) ? nullptr : new DocumentFile(open(block.path)));
      reached_ = {};
    }
    confirm(reading, guessed);
    // A file in another encoding may be longer than it was thought to be.
    while (block.isLast && document_) {
      flush(task);
      ++reading.index;
      confirm(reading, std::nullopt);
    }
    if (!hasLimit())
      task.endTurn();
  }

  /// Enough, nearly always, to reach the end of a block that starts at a boundary of that depth.
  size_t bytesToLoad(int64_t from, int64_t index, size_t depth) const {
    const Parser::Pauses pauses = pausesAfter((index + 1) * blockSize(), blockSize());
    return std::max<int64_t>(pauses[std::clamp<size_t>(depth, 1, pauses.size() - 1)] - from, 0) + blockSize() / 32 + 1;
  }

  std::optional<Parsed> parseFromGuess(const Reading &reading) {
    const KnownBoundaries::List known = known_.of(reading.block.file);
    if (!known[0])
      return std::nullopt;
    const int64_t start = reading.index * blockSize();
    const Parser::Pauses earliest = pausesAfter(0, blockSize());
    try {
      Feeder feeder(*known[0]->document, reading.parser, start + 4 * blockSize());
      const Text text = feeder.load(start, bytesToLoad(start, reading.index, known[0]->depth));
      Place guess{INT64_MAX};
      for (const std::shared_ptr<const Boundary> &boundary : known) {
        if (!boundary)
          break;
        const size_t from = earliest[std::min(boundary->depth, earliest.size() - 1)];
        if (const size_t found = boundary->findIn(text.substr(0, guess.offset - start), from); found != Text::npos)
          guess = {start + static_cast<int64_t>(found), boundary};
      }
      if (guess.boundary)
        return Parsed{guess, parse(reading, feeder, guess, guess.boundary->document)};
    } catch (const Error &) {
      // If the guess was right, the fault will be met again in the block's turn.
    }
    return std::nullopt;
  }

  /// The feeder has loaded the place. After an Error the output is empty.
  Place parse(const Reading &reading, Feeder &feeder, const Place &from,
              const std::shared_ptr<const DocumentFile> &document) {
    Parser &parser = reading.parser;
    Batch &out = reading.task.output();
    Matcher &matcher = matcherOf(reading.task);
    if (from.boundary) {
      matcher.restore(parser.restore(from.boundary->state), parser, out, reading.block.rowEnd);
    } else {
      parser.startDocument();
      matcher.startDocument(parser, out, reading.block.rowEnd);
    }
    parser.pauseAt(pausesAfter((reading.index + 1) * blockSize(), blockSize()));
    feeder.feedFrom(from.offset);
    try {
      if (!matcher.run(feeder))
        return {INT64_MAX};
    } catch (...) {
      out.count = 0;
      throw;
    }
    Boundary boundary{document, reading.block.file, cat("<", parser.nextName()), parser.depth()};
    parser.save(boundary.state);
    matcher.save(boundary.state);
    return {parser.offset(), std::make_shared<Boundary>(std::move(boundary))};
  }

  /// In the block's turn: makes sure that the output has its rows, and no others.
  void confirm(const Reading &reading, const std::optional<Parsed> &guessed) {
    const Task &task = reading.task;
    Batch &out = task.output();
    if (document_ && guessed && guessed->from.offset == reached_.offset &&
        guessed->from.boundary->state == reached_.boundary->state) {
      reached_ = guessed->to;
    } else {
      out.count = 0;
      // An earlier block may have had to read beyond this one.
      if (!document_ || reached_.offset >= (reading.index + 2) * blockSize())
        return;
      reading.parser.release();
      Feeder feeder(*document_, reading.parser);
      feeder.load(reached_.offset,
                  bytesToLoad(reached_.offset, reading.index, reached_.boundary ? reached_.boundary->depth : 1));
      reached_ = parse(reading, feeder, reached_, document_);
    }

    held_.resolve(matcherOf(task).inherited());
    const bool wereHeld = !held_.empty();
    held_.takeFrom(out);
    while (wereHeld && held_.moveReadyTo(out))
      flush(task);
    held_.compact();

    // Without a prune path PDI reads the whole document first, so a fault anywhere in it counts.
    if (reached_.isEnd() || (isPruned_ && isAtLimit(task)))
      document_.reset();
    else
      known_.add(reached_.boundary);
  }

  const Paths paths_;
  const bool isPruned_;
  PerThread<std::optional<Matcher>> matchers_;
  KnownBoundaries known_;

  // These belong to the block whose turn it is.
  /// Null once there is no more to read.
  std::shared_ptr<const DocumentFile> document_;
  Place reached_;
  HeldRows held_;
};

} // namespace
KTRC_OPERATOR(match_xml, MatchXml)
} // namespace ktrc::rt::xml
