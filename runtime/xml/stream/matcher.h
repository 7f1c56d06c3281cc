// Follows a document through a tree of paths as it is parsed, and makes a row at each element of the loop path.
#pragma once

#include "runtime/xml/document_operator.h"
#include "runtime/xml/stream/paths.h"

namespace ktrc::rt::xml {

/// Stands for a field's value while the part of the document that has it may be still to come.
inline Value pendingValue() {
  static constexpr char unique = 0;
  return Text(&unique, &unique);
}
inline bool isPending(Value value) { return value.address() == pendingValue().address(); }

/// A row is added when its element opens, and each field is written to it when the field's anchor closes.
class Matcher : public Handler {
public:
  explicit Matcher(const Paths &paths);

  /// Both add rows to `out`. The parser must have been started or restored already.
  void startDocument(Parser &parser, Batch &out, const RowEnd &rowEnd);
  void restore(SnapshotReader snapshot, Parser &parser, Batch &out, const RowEnd &rowEnd);

  /// Parses a document that has been fed whole.
  void run();
  /// Parses until the parser pauses, and then gives true, or to the end. At a pause rows may have pending values.
  bool run(Feeder &feeder);
  void save(Snapshot &snapshot) const;
  /// After `run`, for each field, what has become of the value that was pending in the rows before `restore`.
  const std::vector<Value> &inherited() const { return inherited_; }

private:
  friend class Parser;
  /// An open element, with a node that it matches.
  struct Match {
    const PathNode *node;
    size_t depth, firstRow;
    /// Where its text starts in `pieces_`, if it is being collected.
    size_t firstPiece;
  };
  static constexpr size_t notCollected = -1;

  inline bool takeLeaf(const Name &name, Text text);
  inline void open();
  inline void close();
  bool wantsText() const { return collectors_ != 0; }
  void text(Text piece) { pieces_.push_back(piece); }
  void cdata(Text piece) { pieces_.push_back(piece); }
  void aside(const Aside &);
  bool mayPause() const { return collectors_ == 0; }

  inline bool matchesPlainly(const PathNode &node, const Name &name) const;
  bool matches(const PathNode &node);
  bool hasUriOf(const PathNode &node) const;
  inline const Attribute *findAttribute(const NameTest &test);
  inline void enter(const PathNode &node);
  inline void leave(const Match &match);
  void checkPrefixes(const PathNode &node) const;
  inline void finishText(const Match &match);
  Text join(std::span<const Text> pieces) const;
  inline void fill(const Match &match, Value ifPending);

  const Paths &paths_;
  Parser *parser_ = nullptr;
  Batch *out_ = nullptr;
  RowEnd rowEnd_;

  /// Outermost first. No node is there twice. Those below `restoredEnd_` opened before `restore`.
  std::vector<Match> matches_;
  Match *top_ = nullptr, *restoredEnd_ = nullptr;
  std::vector<Value> values_, inherited_;
  std::vector<int64_t> counters_;
  std::vector<Text> pieces_;
  size_t collectors_ = 0, nextAttribute_ = 0;
};

} // namespace ktrc::rt::xml
