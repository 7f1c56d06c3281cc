// A parser of XML 1.0 with namespaces, which checks that a document is well-formed and tells a handler what it holds.
// It takes UTF-8 in pieces, and can start from a snapshot in the middle of a document.
#pragma once

#include "runtime/xml/parser/marks.h"
#include "runtime/xml/parser/name_reader.h"
#include "runtime/xml/parser/snapshot.h"

#include <array>
#include <span>

namespace ktrc::rt::xml {

/// A handler that ignores everything. Others hide what they need. The views that a handler gets last as long as the
/// input, and until Parser::release.
struct Handler {
  /// May take at once an element that has no attributes and holds just text, perhaps none. The parser is still at its
  /// parent. If this gives false the element is told in the usual way.
  bool takeLeaf(const Name &, Text) { return false; }
  /// The parser describes the element.
  void open() {}
  void close() {}
  bool wantsText() const { return false; }
  // These three are called only while it wants text.
  /// One of the pieces, never empty, of a run of text.
  void text(Text) {}
  void cdata(Text) {}
  void aside(const Aside &) {}
  /// White space before or after the root element.
  void outerSpace(Text) {}
  bool mayPause() const { return true; }
};

struct Attribute {
  Name name;
  Text value;
  /// Set only if the name has a prefix.
  Text uri;
};

struct Binding {
  Text prefix, uri;
  size_t depth;
};

/// An Error at a byte of a document's UTF-8.
struct Malformed : Error {
  Malformed(int64_t offset, std::string_view message) : Error(message), offset(offset) {}
  int64_t offset;
};

class Parser {
public:
  static constexpr size_t deepestNesting = 10'000, mostAttributes = 10'000;

  /// What follows a piece of input.
  enum class Ending : uint8_t { Tag, Nothing, InvalidUtf8 };
  enum class Stop : uint8_t { Finished, Paused, NeedsInput };
  /// For each number of open elements, the offset from which to pause before a start tag. The last serves for more,
  /// and none is below the second.
  using Pauses = std::array<int64_t, 8>;

  Parser();

  void startDocument();
  /// Gives valid, padded UTF-8 that starts at `offset` in the document: at first 0, and later what `offset()` says.
  void feed(Text piece, int64_t offset, Ending ending);
  void pauseAt(const Pauses &pauses) { pauses_ = pauses; }
  /// Throws Malformed. It is defined in parser_loop.h.
  template <class Handler>
  Stop run(Handler &handler);

  /// When paused.
  void save(Snapshot &snapshot) const;
  /// In place of startDocument. The result is at whatever was added to the snapshot after `save`.
  SnapshotReader restore(const Snapshot &snapshot);

  /// For strings that must last as long as those given to the handler.
  TextBuilder &arena() { return arena_; }
  /// Frees the strings of the documents so far. A start or a restore must follow.
  void release();

  /// Of the markup or text being read, or where the parser has stopped.
  int64_t offset() const { return offsetOf(entities_.empty() ? position_ : entities_.front().reference); }
  /// When paused, the name of the element that comes next.
  Text nextName() const { return {position_ + 1, std::strcspn(position_ + 1, " \t\r\n/>")}; }
  /// The number of open elements, with the one being opened or closed.
  size_t depth() const { return depth_; }
  /// What it was last fed.
  Text input() const { return {begin_, end_}; }
  /// Null without a DOCTYPE.
  const Dtd *dtd() const { return dtd_.get(); }

  // The element being opened.
  const Name &name() const { return name_; }
  /// Without namespace declarations.
  std::span<const Attribute> attributes() const { return {attributes_.data(), attributeCount_}; }
  /// Those in scope, the innermost last.
  const std::vector<Binding> &bindings() const { return bindings_; }
  bool hasNamespaces() const { return bindings_.back().depth != 0; }
  /// What the prefix stands for in the open element at that depth; empty if nothing.
  Text uriOf(Text prefix, size_t depth = deepestNesting) const {
    for (auto binding = bindings_.rbegin(); binding != bindings_.rend(); ++binding)
      if (same(binding->prefix, prefix) && binding->depth <= depth)
        return binding->uri;
    return {};
  }

private:
  enum class Phase : uint8_t { Start, Prolog, Content, Epilog };
  /// What to go back to after an entity's text.
  struct OpenEntity {
    const char *reference, *resume, *end;
    size_t depth;
    bool hasReturns;
  };

  int64_t offsetOf(const char *at) const {
    return static_cast<int64_t>(reinterpret_cast<uintptr_t>(at) - reinterpret_cast<uintptr_t>(begin_)) + beginOffset_;
  }
  template <class Handler>
  bool readOutsideRoot(Handler &handler);
  template <class Handler>
  Stop readContent(Handler &handler);
  template <class Handler>
  const char *readOtherMarkup(Handler &handler);
  template <class Handler>
  void closeElement(Handler &handler);

  inline const char *readStartTag(const Name &name);
  template <class Handler>
  inline const char *offerLeaf(Handler &handler, const Name &name);
  inline bool closes(const char *at, Text name) const;
  inline const char *readEndTag(const char *at);
  const char *readAttributes(const char *at);
  const char *readUnusualValue(const char *quote, Text &value);
  Attribute &nextAttribute();
  void applyDeclarations();
  void takeNamespaceDeclarations();
  void bind(Text prefix, Text uri);
  Text requireUri(const Name &name) const {
    const Text uri = uriOf(name.prefix());
    return uri.empty() ? (failUndeclared(name.written()), uri) : uri;
  }
  [[noreturn]] void failUndeclared(Text name) const;
  void checkDistinctAttributes() const;
  void growStack();
  const char *readUnusualEndTag(const char *at) const;

  void readDeclaration();
  void readDoctype();
  Aside readAside();
  Text readCdata(const char *&end);
  const char *readReference(Text &text);
  const char *leaveEntity();
  void checkMarkInText(const char *mark) const;
  void checkMarksBefore(const char *end);
  Text withLineFeeds(Text text) { return hasReturns_ ? copyWithLineFeeds(text) : text; }
  Text copyWithLineFeeds(Text text);
  const Dtd &declarations() const { return dtd_ ? *dtd_ : noDtd_; }
  Stop stopAtEnd() const;
  Stop stopAt(const SyntaxError &error) const;

  const char *begin_ = nullptr, *position_ = nullptr, *end_ = nullptr;
  int64_t beginOffset_ = 0;
  Ending ending_ = Ending::Nothing;
  Phase phase_ = Phase::Start;
  bool hasReturns_ = false, declaresAttributes_ = false;
  Pauses pauses_;

  /// The names of the open elements. An entity's text may close none of the first `floor_`.
  std::vector<Text> open_;
  size_t depth_ = 0, floor_ = 0;
  std::vector<Binding> bindings_;
  Name name_{};
  std::vector<Attribute> attributes_;
  size_t attributeCount_ = 0;
  /// For each hash of an attribute's name, the latest tag that had one. It shows that most tags repeat no name.
  std::array<uint16_t, 1024> lastTagWith_{};
  uint16_t tag_ = 0;

  std::shared_ptr<const Dtd> dtd_;
  /// Rows may still view the DTDs of earlier documents.
  std::vector<std::shared_ptr<const Dtd>> earlierDtds_;
  Dtd noDtd_;
  std::vector<OpenEntity> entities_;
  ExpansionLimits limits_;
  TextBuilder arena_;
  Marks marks_;
  NameReader names_;
};

} // namespace ktrc::rt::xml
