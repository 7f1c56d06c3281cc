// A loop path and its fields' paths, merged into one tree of steps.
//
// Settings: `loop`, a list of steps; `fields`, a list of {anchor, steps, attribute, first_text}; `prune`, a depth;
// `namespace_aware`; `missing_is_null`; `ignores_comments`; and `root_prefixes` and `row_prefixes`, which must be
// declared there. A field's steps go down from the element that matches the first `anchor` steps of the loop path. A
// step is a name test with `predicates`, each {position} or {attribute, absent, op, value, numeric}. A name test
// is {prefix, name, by}, where a missing name is `*` and `by` is "name" or "local-name" if not by URI.
#pragma once

#include "runtime/base/settings.h"
#include "runtime/xml/numbers.h"
#include "runtime/xml/parser/parser.h"

#include <deque>

namespace ktrc::rt::xml {

struct NameTest {
  enum By : uint8_t { Uri, Written, Local } by = Local;
  /// An empty local name matches any.
  Text prefix, local;
  uint64_t hash = 0;
};

struct Predicate {
  /// If not 0, the test is for this position, counted in `counter`.
  int64_t position = 0;
  size_t counter = 0;
  NameTest attribute;
  /// How the attribute is compared with `number`, or without one with `text`. If empty, any value will do.
  std::string_view op;
  Text text;
  std::optional<double> number;
  /// The test is negated.
  bool absent = false;

  bool holdsFor(Text value) const {
    return op.empty() || (number ? compares(numberOf(value), op, *number) : same(value, text) == (op[0] == '='));
  }
};

struct PathNode {
  struct AttributeField {
    NameTest name;
    size_t field;
    /// No other element can give the value.
    bool isFinal;
  };
  struct TextField {
    size_t field;
    bool firstNodeOnly;
  };

  NameTest name;
  std::vector<Predicate> predicates;
  /// The next child of the same parent in its bucket.
  const PathNode *next = nullptr;
  /// The children, by the high bits of the hash of their local name. Every bucket ends with the wildcards.
  std::vector<const PathNode *> buckets;
  int bucketShift = 0;

  /// The depth of its elements, and of the element in whose scope its prefixes are read.
  size_t depth = 0, scope = 0;
  bool makesRow = false;
  /// The one field that takes its text, if a leaf with its name concerns nothing else.
  std::optional<size_t> soleField;
  std::vector<AttributeField> attributes;
  std::vector<TextField> texts;
  /// The fields that are written to the rows within its element when that closes, and those that are then forgotten.
  std::vector<size_t> completes, anchors;
  /// Those of its children's predicates.
  std::vector<size_t> counters;
  /// Prefixes that must be declared at its element.
  std::vector<Text> prefixes;
  size_t index = 0;
};

class Paths {
public:
  /// Fields that are not wanted are left out.
  Paths(const Settings &settings, const std::vector<bool> &wanted);

  /// The first stands for the document.
  const std::deque<PathNode> &nodes() const { return nodes_; }
  size_t fields = 0, counters = 0;
  bool readsTextNodes = false, ignoresComments;
  /// For a field whose path matches nothing.
  Value missing;

private:
  NameTest readName(const Settings &test);
  PathNode &child(PathNode &parent, const Settings &step, size_t scope);
  void link(PathNode &parent);

  std::deque<PathNode> nodes_;
  /// For each node, its children by the text of their steps.
  std::vector<std::map<std::string, PathNode *>> children_;
  TextBuilder names_;
};

} // namespace ktrc::rt::xml
