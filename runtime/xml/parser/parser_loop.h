// The parser's inner loop, which is compiled together with each handler.
#pragma once

#include "runtime/xml/parser/parser.h"

namespace ktrc::rt::xml {

/// Gives the place of the tag's `>` or `/>`.
[[gnu::always_inline]] inline const char *Parser::readStartTag(const Name &name) {
  name_ = name;
  if (depth_ == open_.size()) [[unlikely]]
    growStack();
  open_[depth_] = name.written();
  attributeCount_ = 0;
  const char *at = name.end;
  if (*at != '>' || declaresAttributes_)
    at = readAttributes(at);
  if (name.hasPrefix())
    requireUri(name_);
  ++depth_;
  return at;
}

/// Whether the name and `>` stand there.
[[gnu::always_inline]] inline bool Parser::closes(const char *at, Text name) const {
  return name.size() < static_cast<size_t>(end_ - at) && at[name.size()] == '>' && same(name, Text(at, name.size()));
}

/// Gives the place after the tag.
[[gnu::always_inline]] inline const char *Parser::readEndTag(const char *at) {
  const Text name = open_[depth_ - 1];
  return closes(at, name) && depth_ != floor_ ? at + name.size() + 1 : readUnusualEndTag(at);
}

template <class Handler>
[[gnu::always_inline]] inline void Parser::closeElement(Handler &handler) {
  handler.close();
  while (bindings_.back().depth == depth_) [[unlikely]]
    bindings_.pop_back();
  --depth_;
}

/// Gives the place after the element if the handler has taken it, and otherwise null.
template <class Handler>
[[gnu::always_inline]] inline const char *Parser::offerLeaf(Handler &handler, const Name &name) {
  const char *next = marks_.bound();
  if (*name.end != '>' || !marks_.isReady() || !startsWith(next, "</") || !closes(next + 2, name.written()) ||
      depth_ == 0 || declaresAttributes_)
    return nullptr;
  if (name.hasPrefix())
    requireUri(name);
  if (!handler.takeLeaf(name, withLineFeeds(Text(name.end + 1, next))))
    return nullptr;
  marks_.take();
  return next + name.written().size() + 3;
}

/// Reads up to the root's start tag, and then gives true, or else to the end of the input.
template <class Handler>
bool Parser::readOutsideRoot(Handler &handler) {
  if (phase_ == Phase::Start)
    readDeclaration();
  while (position_ != end_) {
    if (const Text space(position_, skipSpace(position_)); !space.empty()) {
      handler.outerSpace(withLineFeeds(space));
      position_ = space.end();
    } else if (startsWith(position_, "<?") || startsWith(position_, "<!--"))
      position_ = readOtherMarkup(handler);
    else if (phase_ == Phase::Epilog)
      failExpecting(position_, "nothing more after the root element");
    else if (startsWith(position_, "<!DOCTYPE") && !dtd_)
      readDoctype();
    else if (*position_ != '<' || position_[1] == '/' || position_[1] == '!')
      failExpecting(position_ + (*position_ == '<'), "the root element");
    else
      return true;
  }
  return false;
}

template <class Handler>
[[gnu::noinline]] const char *Parser::readOtherMarkup(Handler &handler) {
  if (startsWith(position_, "<![CDATA[")) {
    const char *end;
    if (const Text text = readCdata(end); handler.wantsText())
      handler.cdata(withLineFeeds(text));
    return end;
  }
  Aside aside = readAside();
  if (handler.wantsText()) {
    aside.content = withLineFeeds(aside.content);
    handler.aside(aside);
  }
  return aside.end;
}

template <class Handler>
Parser::Stop Parser::readContent(Handler &handler) {
  const uintptr_t firstPause = reinterpret_cast<uintptr_t>(begin_) + std::max<int64_t>(pauses_[1] - beginOffset_, 0);
  for (const char *text = position_;;) {
    const char *mark = marks_.take();
    if (*mark != '<' && *mark != '&' && mark != end_) [[unlikely]] {
      checkMarkInText(mark);
      continue;
    }
    if (handler.wantsText() && mark != text) {
      position_ = text;
      handler.text(withLineFeeds(Text(text, mark)));
    }
    position_ = mark;

    if (*mark != '<') [[unlikely]] {
      if (mark == end_ && entities_.empty())
        return stopAtEnd();
      Text replacement;
      text = mark == end_ ? leaveEntity() : readReference(replacement);
      if (handler.wantsText() && !replacement.empty())
        handler.text(replacement);
      continue;
    }
    if (mark[1] == '/') {
      text = readEndTag(mark + 2);
    } else if (mark[1] == '!' || mark[1] == '?') [[unlikely]] {
      text = readOtherMarkup(handler);
      continue;
    } else {
      if (reinterpret_cast<uintptr_t>(mark) >= firstPause) [[unlikely]]
        if (offsetOf(mark) >= pauses_[std::min(depth_, pauses_.size() - 1)] && entities_.empty() && handler.mayPause())
          return Stop::Paused;
      const Name name = names_.read(mark + 1, depth_);
      if ((text = offerLeaf(handler, name)))
        continue;
      text = readStartTag(name);
      handler.open();
      if (*text++ == '>')
        continue;
      ++text;
    }
    closeElement(handler);
    if (depth_ == 0) [[unlikely]] {
      position_ = text;
      return Stop::Finished;
    }
  }
}

template <class Handler>
Parser::Stop Parser::run(Handler &handler) {
  try {
    if (phase_ < Phase::Content && !readOutsideRoot(handler))
      return stopAtEnd();
    if (phase_ != Phase::Epilog) {
      phase_ = Phase::Content;
      if (const Stop stop = readContent(handler); stop != Stop::Finished)
        return stop;
      phase_ = Phase::Epilog;
    }
    readOutsideRoot(handler);
    return stopAtEnd();
  } catch (const SyntaxError &error) {
    return stopAt(error);
  }
}

} // namespace ktrc::rt::xml
