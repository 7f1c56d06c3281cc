// The parser's work on tags beyond the simplest: attributes and namespaces.
#include "runtime/xml/parser/parser.h"

#include <algorithm>
#include <utility>

namespace ktrc::rt::xml {

void Parser::growStack() {
  if (depth_ >= deepestNesting)
    throw SyntaxError(position_, "elements are nested more than ", deepestNesting, " deep");
  open_.resize(std::min(2 * depth_ + 16, deepestNesting));
}

const char *Parser::readUnusualEndTag(const char *at) const {
  const Name name = Name::read(at);
  const char *end = require(skipSpace(name.end), ">");
  if (depth_ == floor_)
    throw SyntaxError(at, "the end tag ", quote(name.written()), " has no start tag");
  if (name.written() != open_[depth_ - 1])
    throw SyntaxError(at, "the element ", quote(open_[depth_ - 1]), " is closed by the end tag ",
                      quote(name.written()));
  return end;
}

inline Attribute &Parser::nextAttribute() {
  if (attributes_.begin() + attributeCount_ == attributes_.end()) [[unlikely]] {
    if (attributeCount_ == mostAttributes)
      throw SyntaxError(position_, "an element has more than ", mostAttributes, " attributes");
    attributes_.emplace_back();
  }
  return attributes_[attributeCount_++];
}

/// The first quote of that kind or control character.
static const char *findQuote(const char *at, char quote) {
  for (;; at += 16) {
    const __m128i bytes = load16(at), controls = _mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, _mm_set1_epi8(' ' - 1)));
    if (const unsigned found = _mm_movemask_epi8(_mm_or_si128(controls, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(quote)))))
      return at + std::countr_zero(found);
  }
}

/// Gives the place of the tag's `>` or `/>`.
const char *Parser::readAttributes(const char *at) {
  bool hasPrefixes = false, mayDeclare = false, mayRepeat = false;
  const uint16_t tag = ++tag_;
  while (*at != '>') {
    const char *start = *at == ' ' && at[1] > ' ' ? at + 1 : skipSpace(at);
    if (*start == '>' || startsWith(start, "/>")) {
      at = start;
      break;
    }
    if (start == at)
      failExpecting(at + (*at == '/'), "the end of the tag");
    const Name name = names_.read(start, name_.hash);
    const char *quote = startsWith(name.end, "=\"") ? name.end + 1 : skipSpace(require(skipSpace(name.end), "="));
    if (*quote != '"' && *quote != '\'')
      failExpecting(quote, "a quote");
    const char *close = findQuote(quote + 1, *quote);

    Attribute &attribute = nextAttribute();
    attribute.name = name;
    attribute.value = Text(quote + 1, close);
    at = *close == *quote && marks_.bound() > close ? close + 1 : readUnusualValue(quote, attribute.value);

    hasPrefixes |= name.hasPrefix();
    mayDeclare |= startsWith(start, "xmln");
    mayRepeat |= std::exchange(lastTagWith_[name.hash >> 54], tag) == tag;
  }
  if (marks_.bound() < at) [[unlikely]]
    checkMarksBefore(at);
  if (declaresAttributes_) [[unlikely]] {
    applyDeclarations();
    hasPrefixes = mayDeclare = mayRepeat = true;
  }
  if (mayDeclare)
    takeNamespaceDeclarations();
  if (hasPrefixes)
    for (Attribute &attribute : std::span(attributes_.data(), attributeCount_))
      if (attribute.name.hasPrefix())
        attribute.uri = requireUri(attribute.name);
  if (mayRepeat)
    checkDistinctAttributes();
  return at;
}

const char *Parser::readUnusualValue(const char *quote, Text &value) {
  arena_.begin();
  const char *end = declarations().appendValue(quote, arena_, limits_);
  value = arena_.current();
  checkMarksBefore(end);
  return end;
}

void Parser::applyDeclarations() {
  const std::vector<Dtd::Attribute> *declared = dtd_->attributesOf(name_.written());
  if (!declared)
    return;
  for (const Dtd::Attribute &declaration : *declared) {
    const std::span given(attributes_.data(), attributeCount_);
    const auto found = std::ranges::find(given, declaration.name.written(), [](auto &a) { return a.name.written(); });
    if (found == given.end() && declaration.byDefault)
      nextAttribute() = {declaration.name, *declaration.byDefault};
    else if (found != given.end() && declaration.isTokens)
      found->value = collapseSpaces(found->value, arena_);
  }
}

void Parser::takeNamespaceDeclarations() {
  size_t kept = 0;
  for (const Attribute &attribute : attributes()) {
    if (const Name &name = attribute.name; name.written() == "xmlns")
      bind(name.prefix(), attribute.value);
    else if (name.prefix() == "xmlns")
      bind(name.local(), attribute.value);
    else
      attributes_[kept++] = attribute;
  }
  attributeCount_ = kept;
}

void Parser::bind(Text prefix, Text uri) {
  const Binding &xml = bindings_.front();
  if ((prefix == xml.prefix) != (uri == xml.uri) || prefix == "xmlns" || uri == "http://www.w3.org/2000/xmlns/" ||
      (uri.empty() && !prefix.empty()))
    throw SyntaxError(position_, "the prefix ", quote(prefix), " cannot stand for ", quote(uri));
  for (size_t i = bindings_.size(); bindings_[--i].depth > depth_;)
    if (bindings_[i].prefix == prefix)
      throw SyntaxError(position_, "a tag declares the prefix ", quote(prefix), " twice");
  bindings_.push_back({prefix, uri, depth_ + 1});
}

void Parser::failUndeclared(Text name) const {
  throw SyntaxError(position_, "the prefix of ", quote(name), " is not declared");
}

void Parser::checkDistinctAttributes() const {
  for (const Attribute &a : attributes())
    for (const Attribute &b : std::span(&a + 1, attributes_.data() + attributeCount_))
      if (a.name.hash == b.name.hash && same(a.name.local(), b.name.local()) &&
          a.name.hasPrefix() == b.name.hasPrefix() && (!a.name.hasPrefix() || a.uri == b.uri))
        throw SyntaxError(position_, "the element ", quote(name_.written()), " has the attribute ",
                          quote(b.name.written()), " twice");
}

} // namespace ktrc::rt::xml
