#include "runtime/functions/ecma_search.h"

#include "runtime/functions/ecma_arrays.h"
#include "runtime/functions/ecmascript.h"
#include "runtime/regex/regex.h"

#include <functional>

namespace ktrc::rt {
namespace {

/// Takes texts to the form with stand-ins and back. Most have no surrogate, and are left as they are.
class UnitSpreader {
public:
  explicit UnitSpreader(Frame &frame) : frame_(frame) {}

  Text spread(Text text) {
    if (isAscii(text) || std::ranges::none_of(text, [](unsigned char byte) { return byte == 0xED || byte >= 0xF0; }))
      return text;
    hasStandIns_ = true;
    frame_.text.begin();
    forEachUnit(text, [&](char32_t unit) { appendCodePoint(frame_.text, unit + isSurrogate(unit) * standInOffset); });
    return frame_.text.current();
  }

  Text gather(Text text) const {
    if (!hasStandIns_)
      return text;
    frame_.text.begin();
    forEachCodePoint(text, [&](char32_t c) { appendCodePoint(frame_.text, c % standInOffset); });
    return fn::ecmaPairHalves(frame_, frame_.text.current());
  }

  void add(std::optional<Text> part) {
    items_.emplace_back(part ? gather(*part) : Text(), part ? EcmaArray::Present : EcmaArray::Undefined);
  }
  void addGroups(const Match &match, size_t first, size_t last) {
    for (size_t group = first; group <= last; ++group)
      add(match.group(group));
  }
  Binary array() const { return EcmaArray::pack(frame_, items_); }

private:
  Frame &frame_;
  std::vector<EcmaArray::Item> &items_ = EcmaArray::draft();
  bool hasStandIns_ = false;
};

void appendReplacement(TextBuilder &out, Text rest, Text subject, const Match &match, size_t groups) {
  const auto digitAt = [&](size_t i) -> size_t { return i < rest.size() ? rest[i] - '0' : 10; };
  for (size_t mark = 0; (mark = rest.find('$')) != Text::npos;) {
    out.append(rest.substr(0, mark));
    rest.remove_prefix(mark + 1);
    const bool hasTwoDigits = digitAt(0) < 10 && digitAt(1) < 10 && digitAt(0) * 10 + digitAt(1) <= groups;
    const size_t group = hasTwoDigits ? digitAt(0) * 10 + digitAt(1) : digitAt(0) < 10 ? digitAt(0) : 0;
    if (group >= 1 && group <= groups) {
      out.append(match.group(group).value_or(Text()));
      rest.remove_prefix(1 + hasTwoDigits);
    } else if (const size_t sign = rest.empty() ? Text::npos : Text("$&`'").find(rest[0]); sign != Text::npos) {
      const Text meanings[] = {"$", subject.substr(match.begin(), match.end() - match.begin()),
                               subject.substr(0, match.begin()), subject.substr(match.end())};
      out.append(meanings[sign]);
      rest.remove_prefix(1);
    } else {
      out.append('$');
    }
  }
  out.append(rest);
}

template <class FindNext>
Text replaced(TextBuilder &out, Text subject, Text replacement, Match match, size_t groups, FindNext findNext) {
  if (!match)
    return subject;
  out.begin();
  size_t done = 0;
  for (; match; match = findNext(match)) {
    out.append(subject.substr(done, match.begin() - done));
    appendReplacement(out, replacement, subject, match, groups);
    done = match.end();
  }
  out.append(subject.substr(done));
  return out.current();
}

size_t afterCharacter(Text text, size_t position) {
  const char *cursor = text.data() + position;
  nextCodePoint(cursor);
  return cursor - text.data();
}

/// Finds a plain text, as a Regex would.
class PlainSearch {
public:
  explicit PlainSearch(Text sought) : sought_(sought) {}

  static size_t groupCount() { return 0; }
  Match find(Text subject, size_t from = 0) {
    const size_t found = sought_.empty() ? 0 : findInText(subject.substr(from), sought_);
    offsets_[0] = from + found, offsets_[1] = offsets_[0] + sought_.size();
    return found == Text::npos ? Match() : Match(subject.data(), offsets_, 1);
  }

private:
  Text sought_;
  size_t offsets_[2] = {};
};

template <class Search>
Binary splitBy(UnitSpreader &units, Text subject, Search &&search) {
  if (subject.empty() && search.find(subject))
    return units.array();
  size_t done = 0;
  for (size_t from = 0; from < subject.size();) {
    const Match match = search.find(subject, from);
    if (!match || match.begin() == subject.size())
      break;
    if (match.end() == done) {
      from = afterCharacter(subject, done);
      continue;
    }
    units.add(subject.substr(done, match.begin() - done));
    units.addGroups(match, 1, search.groupCount());
    from = done = match.end();
  }
  units.add(subject.substr(done));
  return units.array();
}

} // namespace

Text fn::ecmaReplace(Frame &frame, Text text, Text sought, Text replacement) {
  UnitSpreader units(frame);
  text = units.spread(text), replacement = units.spread(replacement);
  PlainSearch search(units.spread(sought));
  return units.gather(
      replaced(frame.text, text, replacement, search.find(text), 0, [](const Match &) { return Match(); }));
}

Text fn::ecmaRegexReplace(Frame &frame, Text text, Text replacement, bool all, const Pattern &pattern) {
  const Regex &regex = pattern.regex();
  UnitSpreader units(frame);
  text = units.spread(text), replacement = units.spread(replacement);
  const auto findNext = [&](const Match &previous) { return all ? regex.findNext(text, previous) : Match(); };
  return units.gather(replaced(frame.text, text, replacement, regex.find(text), regex.groupCount(), findNext));
}

Binary fn::ecmaSplit(Frame &frame, Text text, Text separator) {
  // An ASCII byte is never part of another character.
  if (separator.size() == 1) {
    std::vector<EcmaArray::Item> &items = EcmaArray::draft();
    for (size_t end = 0; (end = findInText(text, separator)) != Text::npos; text.remove_prefix(end + 1))
      items.emplace_back().text = {text.data(), end};
    items.emplace_back().text = text;
    return EcmaArray::pack(frame, items);
  }
  UnitSpreader units(frame);
  text = units.spread(text);
  return splitBy(units, text, PlainSearch(units.spread(separator)));
}

Binary fn::ecmaRegexSplit(Frame &frame, Text text, const Pattern &pattern) {
  UnitSpreader units(frame);
  return splitBy(units, units.spread(text), pattern.regex());
}

double fn::ecmaRegexSearch(Frame &frame, Text text, const Pattern &pattern) {
  text = UnitSpreader(frame).spread(text);
  const Match match = pattern.regex().find(text);
  if (!match)
    return -1;
  return static_cast<double>(std::ranges::count_if(text.substr(0, match.begin()), std::not_fn(isContinuationByte)));
}

std::optional<Binary> fn::ecmaRegexMatch(Frame &frame, Text text, bool all, const Pattern &pattern) {
  const Regex &regex = pattern.regex();
  UnitSpreader units(frame);
  text = units.spread(text);
  Match match = regex.find(text);
  if (!match)
    return std::nullopt;
  for (; match; match = all ? regex.findNext(text, match) : Match())
    units.addGroups(match, 0, all ? 0 : regex.groupCount());
  return units.array();
}

} // namespace ktrc::rt
