#include "runtime/xml/stream/matcher.h"

#include "runtime/xml/parser/parser_loop.h"

#include <algorithm>

namespace ktrc::rt::xml {

// Where text nodes matter, empty pieces with these addresses show where one ends.
static constexpr char boundaries[3] = {};
static constexpr Text boundary(int index) { return {boundaries + index, boundaries + index}; }
static constexpr Text elementOpens = boundary(0), elementCloses = boundary(1), asideComes = boundary(2);

static std::optional<std::span<const Text>> firstTextNode(std::span<const Text> pieces) {
  const auto isBoundary = [](Text piece) {
    return piece.data() == elementOpens.data() || piece.data() == elementCloses.data() ||
           piece.data() == asideComes.data();
  };
  int depth = 0;
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    depth += (piece->data() == elementOpens.data()) - (piece->data() == elementCloses.data());
    if (depth == 0 && !piece->empty())
      return std::span(piece, std::find_if(piece, pieces.end(), isBoundary));
  }
  return std::nullopt;
}

Matcher::Matcher(const Paths &paths)
    : paths_(paths), matches_(paths.nodes().size() + 1), values_(paths.fields), inherited_(paths.fields),
      counters_(paths.counters) {}

void Matcher::startDocument(Parser &parser, Batch &out, const RowEnd &rowEnd) {
  parser_ = &parser;
  out_ = &out;
  rowEnd_ = rowEnd;
  // The first entry only stops searches.
  matches_[0].depth = Parser::deepestNesting + 1;
  restoredEnd_ = top_ = &matches_[1];
  *top_ = {&paths_.nodes().front(), 0, out.size(), notCollected};
  std::ranges::fill(values_, pendingValue());
  std::ranges::fill(counters_, 0);
  pieces_.clear();
  collectors_ = 0;
}

enum ValueState : uint64_t { Pending, Null, Known };

void Matcher::save(Snapshot &snapshot) const {
  snapshot.add(top_ - &matches_[1]);
  for (const Match *match = &matches_[1]; match++ != top_;)
    snapshot.add(match->node->index);
  for (int64_t counter : counters_)
    snapshot.add(counter);
  for (Value value : values_) {
    snapshot.add(isPending(value) ? Pending : value.isNull() ? Null : Known);
    snapshot.add(value.textOrEmpty());
  }
}

void Matcher::restore(SnapshotReader snapshot, Parser &parser, Batch &out, const RowEnd &rowEnd) {
  startDocument(parser, out, rowEnd);
  for (size_t count = snapshot.number(); count > 0; --count) {
    const PathNode &node = paths_.nodes()[snapshot.number()];
    *++top_ = {&node, node.depth, out.size(), notCollected};
  }
  restoredEnd_ = top_ + 1;
  for (int64_t &counter : counters_)
    counter = static_cast<int64_t>(snapshot.number());
  for (Value &value : values_) {
    const uint64_t state = snapshot.number();
    const Text text = snapshot.text();
    value = state == Pending ? pendingValue() : state == Null ? Value() : text;
  }
}

bool Matcher::hasUriOf(const PathNode &node) const {
  Text wanted;
  if (const Text prefix = node.name.prefix; !prefix.empty()) {
    if (parser_->bindings().back().depth <= node.scope && same(prefix, parser_->name().prefix()))
      return true;
    wanted = parser_->uriOf(prefix, node.scope);
    if (wanted.empty() && (wanted = parser_->uriOf(prefix)).empty())
      return false;
  }
  const Text actual = parser_->uriOf(parser_->name().prefix());
  return actual.size() == wanted.size() && (actual.data() == wanted.data() || actual == wanted);
}

/// Fields tend to list attributes in the document's order, so a search starts after the last one found.
[[gnu::always_inline]] inline const Attribute *Matcher::findAttribute(const NameTest &test) {
  const std::span<const Attribute> attributes = parser_->attributes();
  size_t index = test.by == NameTest::Local ? 0 : nextAttribute_;
  for (size_t left = attributes.size(); left > 0; --left, ++index) {
    if (index >= attributes.size())
      index = 0;
    const Attribute &attribute = attributes[index];
    if (attribute.name.hash != test.hash || !same(attribute.name.local(), test.local))
      continue;
    if (test.by == NameTest::Local ||
        (test.prefix.empty() ? !attribute.name.hasPrefix() : same(attribute.name.prefix(), test.prefix)) ||
        (test.by == NameTest::Uri && attribute.name.hasPrefix() && !test.prefix.empty() &&
         attribute.uri == parser_->uriOf(test.prefix))) {
      nextAttribute_ = index + 1;
      return &attribute;
    }
  }
  return nullptr;
}

/// Given that the local name does. If this gives false, `matches` decides.
[[gnu::always_inline]] inline bool Matcher::matchesPlainly(const PathNode &node, const Name &name) const {
  const NameTest &test = node.name;
  if (!node.predicates.empty())
    return false;
  if (test.prefix.empty())
    return test.by == NameTest::Local ||
           (!name.hasPrefix() && (test.by == NameTest::Written || !parser_->hasNamespaces()));
  return same(test.prefix, name.prefix()) &&
         (test.by == NameTest::Written || parser_->bindings().back().depth <= node.scope);
}

/// Given that the local name does.
bool Matcher::matches(const PathNode &node) {
  if (node.name.by == NameTest::Uri
          ? !hasUriOf(node)
          : node.name.by == NameTest::Written && !same(parser_->name().prefix(), node.name.prefix))
    return false;
  return std::ranges::all_of(node.predicates, [&](const Predicate &predicate) {
    // A counter stops at its position, so that later states are alike.
    if (predicate.position != 0)
      return counters_[predicate.counter] < predicate.position && ++counters_[predicate.counter] == predicate.position;
    const Attribute *attribute = findAttribute(predicate.attribute);
    return (attribute && predicate.holdsFor(attribute->value)) != predicate.absent;
  });
}

void Matcher::checkPrefixes(const PathNode &node) const {
  for (Text prefix : node.prefixes)
    if (parser_->uriOf(prefix).empty())
      throw Malformed(parser_->offset(),
                      cat("a path uses the prefix ", quote(prefix), ", which is not declared at the element ",
                          quote(parser_->name().written())));
}

[[gnu::always_inline]] inline void Matcher::enter(const PathNode &node) {
  Value *const values = values_.data();
  for (const PathNode::AttributeField &wanted : node.attributes) {
    if (Value &value = values[wanted.field]; !isPending(value))
      continue;
    else if (const Attribute *attribute = findAttribute(wanted.name))
      value = attribute->value;
    else if (wanted.isFinal)
      value = paths_.missing;
  }
  Match &match = *++top_ = {&node, node.depth, out_->size(), notCollected};
  if (!node.prefixes.empty())
    checkPrefixes(node);
  if (node.makesRow) {
    rowEnd_.write(out_->reserveRow(), paths_.fields, out_->stride, parser_->offset());
    out_->commitRow();
  }
  for (const PathNode::TextField &wanted : node.texts)
    if (isPending(values[wanted.field])) {
      match.firstPiece = pieces_.size();
      ++collectors_;
      break;
    }
}

[[gnu::always_inline]] inline bool Matcher::takeLeaf(const Name &name, Text text) {
  const size_t depth = parser_->depth();
  if (wantsText() || top_[-1].depth == depth)
    return false;
  const PathNode &parent = *top_->node;
  const PathNode *node =
      top_->depth == depth && !parent.buckets.empty() ? parent.buckets[name.hash >> parent.bucketShift] : nullptr;
  if (!node)
    return true;
  if (!node->soleField || !same(node->name.local, name.local()) || !matchesPlainly(*node, name))
    return false;
  if (Value &value = values_[*node->soleField]; isPending(value))
    value = text;
  return true;
}

[[gnu::always_inline]] inline void Matcher::open() {
  if (wantsText() && paths_.readsTextNodes) [[unlikely]]
    pieces_.push_back(elementOpens);
  const Parser &parser = *parser_;
  for (const Match *parent = top_; parent->depth + 1 == parser.depth(); --parent) {
    const PathNode &from = *parent->node;
    if (from.buckets.empty())
      continue;
    const Name &name = parser.name();
    for (const PathNode *node = from.buckets[name.hash >> from.bucketShift]; node; node = node->next)
      if ((same(node->name.local, name.local()) || node->name.local.empty()) &&
          (matchesPlainly(*node, name) || matches(*node)))
        enter(*node);
  }
}

void Matcher::aside(const Aside &aside) {
  if (paths_.readsTextNodes && !(aside.target.empty() && paths_.ignoresComments))
    pieces_.push_back(asideComes);
}

Text Matcher::join(std::span<const Text> pieces) const {
  TextBuilder &arena = parser_->arena();
  arena.begin();
  for (Text piece : pieces)
    arena.append(piece);
  return arena.current();
}

[[gnu::always_inline]] inline void Matcher::finishText(const Match &match) {
  const std::span<const Text> pieces = std::span(pieces_).subspan(match.firstPiece);
  for (const PathNode::TextField &wanted : match.node->texts) {
    if (Value &value = values_[wanted.field]; !isPending(value))
      continue;
    else if (!wanted.firstNodeOnly) [[likely]]
      value = pieces.size() == 1 ? pieces.front() : join(pieces);
    else if (const auto node = firstTextNode(pieces))
      value = join(*node);
  }
  if (--collectors_ == 0)
    pieces_.clear();
}

[[gnu::always_inline]] inline void Matcher::fill(const Match &match, Value ifPending) {
  const size_t stride = out_->stride;
  const Value *const values = values_.data();
  const std::span<const size_t> fields = match.node->completes;
  const auto fillRow = [&](Value *row) {
    for (size_t field : fields)
      row[field] = isPending(values[field]) ? ifPending : values[field];
  };
  for (Value *row = out_->values + match.firstRow * stride, *end = out_->values + out_->size() * stride; row != end;
       row += stride)
    fillRow(row);
  if (&match < restoredEnd_) [[unlikely]]
    fillRow(inherited_.data());
}

[[gnu::always_inline]] inline void Matcher::leave(const Match &match) {
  if (match.firstPiece != notCollected)
    finishText(match);
  const PathNode &node = *match.node;
  if (!node.completes.empty())
    fill(match, paths_.missing);
  for (Value *const values = values_.data(); size_t field : node.anchors)
    values[field] = pendingValue();
  for (size_t counter : node.counters)
    counters_[counter] = 0;
  if (&match < restoredEnd_) [[unlikely]]
    --restoredEnd_;
}

[[gnu::always_inline]] inline void Matcher::close() {
  for (; top_->depth == parser_->depth(); --top_)
    leave(*top_);
  if (wantsText() && paths_.readsTextNodes) [[unlikely]]
    pieces_.push_back(elementCloses);
}

void Matcher::run() {
  parser_->run(*this);
  leave(*top_);
}

bool Matcher::run(Feeder &feeder) {
  if (!feeder.run(*this)) {
    leave(*top_);
    return false;
  }
  for (const Match *match = &matches_[0]; match++ != top_;)
    fill(*match, pendingValue());
  return true;
}

} // namespace ktrc::rt::xml
