#include "runtime/xml/parser/dtd.h"

#include "runtime/text/unicode.h"

#include <algorithm>

namespace ktrc::rt::xml {

void ExpansionLimits::charge(const char *at, Text text, size_t depth) {
  if (depth >= deepestNesting)
    throw SyntaxError(at, "an entity refers to itself, or entities are nested more than ", deepestNesting, " deep");
  // Even an empty entity takes time.
  const size_t cost = text.size() + 16;
  if (cost > left_)
    throw SyntaxError(at, "entities expand to more than ", freeBytes >> 20, " MiB plus ", bytesPerByteRead,
                      " times the text read");
  left_ -= cost;
}

/// Reads the declarations in one text: the document, or a parameter entity.
class Dtd::Reader {
public:
  Reader(Dtd &dtd, Text text, size_t depth, ExpansionLimits &limits)
      : dtd_(dtd), at_(text.begin()), end_(text.end()), depth_(depth), limits_(limits) {}

  const char *doctype() {
    at_ = require(at_, "<!DOCTYPE");
    name();
    at_ = skipSpace(at_);
    dtd_.isPartial_ = acceptExternalId(false);
    if (accept("[")) {
      declarations();
      at_ = require(at_, "]");
    }
    return require(skipSpace(at_), ">");
  }

private:
  bool accept(std::string_view word) {
    const char *start = skipSpace(at_);
    if (!startsWith(start, word))
      return false;
    at_ = start + word.size();
    return true;
  }
  bool atQuote() const { return *at_ == '"' || *at_ == '\''; }

  /// After a space. The name is a copy.
  Name name() {
    const Name found = Name::read(requireSpace(at_));
    at_ = found.end;
    return Name::read(copyPadded(dtd_.text_, found.written()).data());
  }

  Text literal() {
    if (!atQuote())
      failExpecting(at_, "a quote");
    const Text text(at_ + 1, findTerminator(at_ + 1, end_, Text(at_, 1)));
    at_ = text.end() + 1;
    return text;
  }

  bool acceptExternalId(bool publicSuffices) {
    if (accept("PUBLIC")) {
      at_ = requireSpace(at_);
      for (const char &c : literal())
        if (!std::isalnum(static_cast<uint8_t>(c)) && !std::strchr(" \r\n-'()+,./:=?;!*#@$_%", c))
          failExpecting(&c, "a public identifier");
      if (publicSuffices && *skipSpace(at_) == '>')
        return true;
    } else if (!accept("SYSTEM")) {
      return false;
    }
    at_ = requireSpace(at_);
    literal();
    return true;
  }

  void declarations() {
    while ((at_ = skipSpace(at_)) != end_ && *at_ != ']') {
      if (accept("%"))
        includeEntity();
      else if (startsWith(at_, "<!--") || startsWith(at_, "<?"))
        at_ = Aside::read(at_, end_).end;
      else
        declaration();
    }
  }

  void declaration() {
    if (accept("<!ENTITY"))
      entity();
    else if (accept("<!ATTLIST"))
      attributeList();
    else if (accept("<!ELEMENT"))
      element();
    else if (!accept("<!NOTATION"))
      failExpecting(at_, "a declaration");
    else if (name(), !acceptExternalId(true))
      failExpecting(at_, "'SYSTEM' or 'PUBLIC'");
    at_ = require(skipSpace(at_), ">");
  }

  void includeEntity() {
    const Text name(at_, skipSimpleName(at_));
    at_ = require(name.end(), ";");
    const auto found = dtd_.parameterEntities_.find(name);
    if (found == dtd_.parameterEntities_.end() || !found->second) {
      dtd_.isPartial_ = true;
      return;
    }
    limits_.charge(name.data(), *found->second, depth_);
    Reader inner(dtd_, *found->second, depth_ + 1, limits_);
    inner.declarations();
    if (inner.at_ != inner.end_)
      failExpecting(inner.at_, "a declaration");
  }

  void entity() {
    requireSpace(at_);
    const bool isParameter = accept("%");
    const Text key = name().written();
    at_ = requireSpace(at_);
    std::optional<Text> value;
    if (!acceptExternalId(false))
      value = replacement(literal());
    else if (!isParameter && isSpace(*at_) && accept("NDATA"))
      name();
    (isParameter ? dtd_.parameterEntities_ : dtd_.entities_).emplace(key, value);
  }

  /// Characters are expanded now, and entities where the text is used.
  Text replacement(Text literal) {
    TextBuilder &out = dtd_.text_;
    out.begin();
    for (size_t next; (next = literal.find_first_of("&%")) != Text::npos;) {
      const char *at = &literal[next];
      if (*at == '%')
        throw SyntaxError(at, "an internal DTD may refer to a parameter entity only between declarations");
      appendWithLineFeeds(out, literal.substr(0, next));
      const Reference reference = Reference::read(at);
      if (at[1] == '#')
        appendCodePoint(out, reference.character);
      else
        out.append(Text(at, reference.end));
      literal = Text(reference.end, literal.end());
    }
    appendWithLineFeeds(out, literal);
    return finishPadded(out);
  }

  void attributeList() {
    std::vector<Attribute> &list = dtd_.attributes_[name().written()];
    while (*skipSpace(at_) != '>') {
      Attribute attribute{name()};
      at_ = requireSpace(at_);
      attribute.isTokens = !accept("CDATA");
      if (attribute.isTokens)
        tokenType();
      at_ = requireSpace(at_);
      if (!accept("#REQUIRED") && !accept("#IMPLIED")) {
        if (accept("#FIXED"))
          at_ = requireSpace(at_);
        dtd_.text_.begin();
        at_ = dtd_.appendValue(at_, dtd_.text_, limits_);
        const Text value = finishPadded(dtd_.text_);
        attribute.byDefault = attribute.isTokens ? collapseSpaces(value, dtd_.text_) : value;
      }
      if (std::ranges::none_of(list, [&](const Attribute &a) { return a.name.written() == attribute.name.written(); }))
        list.push_back(attribute);
    }
  }

  void tokenType() {
    for (std::string_view type : {"IDREFS", "IDREF", "ID", "ENTITIES", "ENTITY", "NMTOKENS", "NMTOKEN"})
      if (accept(type))
        return;
    if (accept("NOTATION"))
      at_ = requireSpace(at_);
    at_ = require(at_, "(");
    do {
      const char *token = at_ = skipSpace(at_);
      while (*(at_ = skipNameCharacters(at_)) == ':')
        ++at_;
      if (at_ == token)
        failExpecting(at_, "a name");
    } while (accept("|"));
    at_ = require(skipSpace(at_), ")");
  }

  void element() {
    name();
    at_ = requireSpace(at_);
    if (accept("EMPTY") || accept("ANY"))
      return;
    if (!startsWith(skipSpace(require(at_, "(")), "#PCDATA"))
      return particle(0);
    at_ = skipSpace(at_ + 1) + std::strlen("#PCDATA");
    bool isMixed = false;
    for (; accept("|"); isMixed = true)
      at_ = Name::read(skipSpace(at_)).end;
    at_ = require(skipSpace(at_), isMixed ? ")*" : ")");
    at_ += !isMixed && *at_ == '*';
  }

  void particle(size_t depth) {
    constexpr size_t deepestModel = 256;
    if (depth > deepestModel)
      throw SyntaxError(at_, "a content model is nested more than ", deepestModel, " deep");
    if (accept("(")) {
      particle(depth + 1);
      for (const char *separator = *skipSpace(at_) == '|' ? "|" : ","; accept(separator);)
        particle(depth + 1);
      at_ = require(skipSpace(at_), ")");
    } else {
      at_ = Name::read(skipSpace(at_)).end;
    }
    at_ += *at_ == '?' || *at_ == '*' || *at_ == '+';
  }

  Dtd &dtd_;
  const char *at_, *end_;
  size_t depth_;
  ExpansionLimits &limits_;
};

Dtd::Dtd(const char *&at, const char *end, ExpansionLimits &limits) {
  at = Reader(*this, Text(at, end), 0, limits).doctype();
}

Text Dtd::entity(Text name) const {
  const auto found = entities_.find(name);
  if (found == entities_.end())
    throw SyntaxError(name.data(), "the entity ", quote(name), " is not declared",
                      isPartial_ ? " in the document, and an external DTD is never read" : "");
  if (!found->second)
    throw SyntaxError(name.data(), "the entity ", quote(name), " is external, and such an entity is never read");
  return *found->second;
}

const std::vector<Dtd::Attribute> *Dtd::attributesOf(Text element) const {
  const auto found = attributes_.find(element);
  return found == attributes_.end() ? nullptr : &found->second;
}

const char *Dtd::appendValue(const char *at, TextBuilder &out, ExpansionLimits &limits) const {
  if (*at != '"' && *at != '\'')
    failExpecting(at, "a quote");
  return appendValue(at + 1, *at, 0, out, limits);
}

const char *Dtd::appendValue(const char *at, char close, size_t depth, TextBuilder &out,
                             ExpansionLimits &limits) const {
  while (*at != close) {
    if (*at == '&') {
      const Reference reference = Reference::read(at);
      if (reference.entity.empty()) {
        appendCodePoint(out, reference.character);
      } else {
        const Text text = entity(reference.entity);
        limits.charge(at, text, depth);
        appendValue(text.data(), 0, depth + 1, out, limits);
      }
      at = reference.end;
    } else if (*at == '<' || *at == 0) {
      failExpecting(at, "the end of an attribute's value");
    } else {
      at += depth == 0 && startsWith(at, "\r\n");
      out.append(isSpace(*at) ? ' ' : *at);
      ++at;
    }
  }
  return at + 1;
}

Text collapseSpaces(Text value, TextBuilder &arena) {
  arena.begin();
  for (Text token : split(value, ' ')) {
    if (!token.empty() && arena.size() != 0)
      arena.append(' ');
    arena.append(token);
  }
  return finishPadded(arena);
}

} // namespace ktrc::rt::xml
