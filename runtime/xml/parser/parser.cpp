// The parser's state, and all that it reads but tags.
#include "runtime/xml/parser/parser.h"

#include "runtime/text/unicode.h"

namespace ktrc::rt::xml {

Parser::Parser() {
  static constexpr char prefix[16] = "xml";
  bindings_.push_back({prefix, "http://www.w3.org/XML/1998/namespace", 0});
}

void Parser::startDocument() {
  phase_ = Phase::Start;
  pauses_.fill(INT64_MAX);
  depth_ = floor_ = 0;
  bindings_.resize(1);
  entities_.clear();
  limits_.reset();
  declaresAttributes_ = false;
  if (dtd_)
    earlierDtds_.push_back(std::move(dtd_));
}

void Parser::release() {
  arena_.clear();
  earlierDtds_.clear();
}

void Parser::feed(Text piece, int64_t offset, Ending ending) {
  begin_ = position_ = piece.begin();
  end_ = piece.end();
  beginOffset_ = offset;
  ending_ = ending;
  hasReturns_ = piece.contains('\r');
  limits_.allowFor(piece.size());
  marks_.reset(begin_, end_);
}

void Parser::save(Snapshot &snapshot) const {
  snapshot.dtd = dtd_;
  snapshot.add(depth_);
  for (Text name : std::span(open_).first(depth_))
    snapshot.add(name);
  snapshot.add(bindings_.size() - 1);
  for (const Binding &binding : std::span(bindings_).subspan(1)) {
    snapshot.add(binding.prefix);
    snapshot.add(binding.uri);
    snapshot.add(binding.depth);
  }
}

SnapshotReader Parser::restore(const Snapshot &snapshot) {
  startDocument();
  phase_ = Phase::Content;
  dtd_ = snapshot.dtd;
  declaresAttributes_ = declarations().declaresAttributes();
  SnapshotReader reader(copyPadded(arena_, snapshot.bytes));
  depth_ = reader.number();
  open_.resize(std::max(open_.size(), depth_));
  for (Text &name : std::span(open_).first(depth_))
    name = reader.text();
  for (size_t count = reader.number(); count > 0; --count)
    bindings_.push_back({reader.text(), reader.text(), reader.number()});
  return reader;
}

/// The value of `NAME="VALUE"` in the XML declaration, if that comes next.
static std::optional<Text> acceptSetting(const char *&at, const char *end, std::string_view name) {
  if (!isSpace(*at) || !startsWith(skipSpace(at), name))
    return std::nullopt;
  const char *quote = skipSpace(require(skipSpace(skipSpace(at) + name.size()), "="));
  if (*quote != '"' && *quote != '\'')
    failExpecting(quote, "a quote");
  at = findTerminator(quote + 1, end, Text(quote, 1)) + 1;
  return Text(quote + 1, at - 1);
}

void Parser::readDeclaration() {
  const char *at = position_;
  if (startsWith(at, "\xEF\xBB\xBF"))
    at += 3;
  if (startsWith(at, "<?xml") && isSpace(at[5])) {
    at += 5;
    const Text version = acceptSetting(at, end_, "version").value_or("");
    if (version != "1.0" && version != "1.1")
      throw SyntaxError(position_, "the XML declaration must start with the version, 1.0 or 1.1");
    const Text encoding = acceptSetting(at, end_, "encoding").value_or("UTF-8");
    if (encoding.empty() || skipNameCharacters(encoding.begin()) != encoding.end())
      throw SyntaxError(position_, quote(encoding), " is not the name of an encoding");
    if (const Text standalone = acceptSetting(at, end_, "standalone").value_or("no");
        standalone != "yes" && standalone != "no")
      failExpecting(standalone.data(), "'yes' or 'no'");
    at = require(skipSpace(at), "?>");
  }
  checkMarksBefore(position_ = at);
  phase_ = Phase::Prolog;
}

void Parser::readDoctype() {
  const char *at = position_;
  auto dtd = std::make_shared<const Dtd>(at, end_, limits_);
  checkMarksBefore(position_ = at);
  declaresAttributes_ = dtd->declaresAttributes();
  dtd_ = std::move(dtd);
}

Aside Parser::readAside() {
  const Aside aside = Aside::read(position_, end_);
  checkMarksBefore(aside.end);
  return aside;
}

Text Parser::readCdata(const char *&end) {
  const char *begin = position_ + std::strlen("<![CDATA["), *close = findTerminator(begin, end_, "]]>");
  checkMarksBefore(end = close + 3);
  return {begin, close};
}

/// Gives the place at which to go on, which is in the entity's text if that has markup. Otherwise it sets `text`.
const char *Parser::readReference(Text &text) {
  const Reference reference = Reference::read(position_);
  checkMarksBefore(reference.end);
  if (reference.entity.empty()) {
    arena_.begin();
    appendCodePoint(arena_, reference.character);
    text = arena_.current();
    return reference.end;
  }
  const Text entity = declarations().entity(reference.entity);
  limits_.charge(position_, entity, entities_.size());
  if (entity.find_first_of("<&]") == Text::npos) {
    text = entity;
    return reference.end;
  }
  entities_.push_back({position_, reference.end, end_, floor_, hasReturns_});
  floor_ = depth_;
  hasReturns_ = false;
  marks_.reset(entity.begin(), end_ = entity.end());
  return entity.begin();
}

const char *Parser::leaveEntity() {
  if (depth_ != floor_)
    throw SyntaxError(end_, "an entity opens the element ", quote(open_[depth_ - 1]), " and does not close it");
  const OpenEntity outer = entities_.back();
  entities_.pop_back();
  floor_ = outer.depth;
  hasReturns_ = outer.hasReturns;
  marks_.reset(outer.resume, end_ = outer.end);
  return outer.resume;
}

void Parser::checkMarkInText(const char *mark) const {
  if (startsWith(mark, "]]>"))
    throw SyntaxError(mark, "in text, ']]>' must be written ']]&gt;'");
  checkCharacter(mark);
}

void Parser::checkMarksBefore(const char *end) {
  while (const char *mark = marks_.takeBefore(end))
    if (*mark < ' ')
      checkCharacter(mark);
}

Text Parser::copyWithLineFeeds(Text text) {
  if (!text.contains('\r'))
    return text;
  arena_.begin();
  appendWithLineFeeds(arena_, text);
  return arena_.current();
}

Parser::Stop Parser::stopAtEnd() const {
  if (ending_ == Ending::Tag)
    return Stop::NeedsInput;
  if (ending_ == Ending::InvalidUtf8)
    throw Malformed(offsetOf(end_), "bytes that are not valid UTF-8; the XML declaration must name any other encoding");
  if (phase_ == Phase::Epilog && position_ == end_)
    return Stop::Finished;
  throw Malformed(offsetOf(end_), depth_ > 0 ? cat("the document ends inside the element ", quote(open_[depth_ - 1]))
                                  : position_ != end_ ? "the document ends inside markup"
                                                      : "the document has no root element");
}

Parser::Stop Parser::stopAt(const SyntaxError &error) const {
  if (!entities_.empty())
    throw Malformed(offset(), cat("in an entity's text: ", error.what()));
  if (error.at == end_)
    return stopAtEnd();
  const bool inInput = std::less_equal()(begin_, error.at) && std::less()(error.at, end_);
  throw Malformed(inInput ? offsetOf(error.at) : offset(), error.what());
}

} // namespace ktrc::rt::xml
