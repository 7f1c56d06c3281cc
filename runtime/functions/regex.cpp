#include "runtime/functions/regex.h"

#include "runtime/engine/site.h"
#include "runtime/functions/parts.h"
#include "runtime/regex/regex.h"

namespace ktrc::rt {

Pattern::Pattern(const Settings &settings, const Site &site) {
  const std::string &text = settings["pattern"].text();
  regex_ = new Regex(settings["expand"].flag() ? site.variables().expand(text) : text, settings["flags"].integer());
}

Pattern::~Pattern() { delete regex_; }

bool fn::regexMatches(Text text, const Pattern &pattern) { return pattern.regex().matches(text); }

Checked<bool> fn::regexMatchesDynamic(Frame &frame, Text text, Text pattern) {
  try {
    return Regex::cached(pattern).matches(text);
  } catch (const Error &error) {
    return frame.fail(error.what());
  }
}

Checked<std::optional<Binary>> fn::regexGroups(Frame &frame, Text text, int64_t count, const Pattern &pattern) {
  const size_t groups = pattern.regex().groupCount();
  if (groups != static_cast<size_t>(count))
    return frame.fail("the regular expression has ", groups, " capture groups, but there are fields for ", count);
  const Match match = pattern.regex().match(text);
  if (!match)
    return std::nullopt;
  PartsBuilder parts(frame.text, text);
  for (size_t group = 1; group <= groups; ++group)
    parts.add(match.group(group));
  return parts.finish();
}

static Text replaceAll(TextBuilder &out, Text text, Replacement replacement, const Pattern &pattern) {
  out.begin();
  return pattern.regex().replace(out, text, replacement) ? out.current() : text;
}

Text fn::regexReplace(Frame &frame, Text text, Text replacement, const Pattern &pattern) {
  return replaceAll(frame.text, text, Replacement::literal(replacement), pattern);
}

Checked<Text> fn::regexReplaceGroups(Frame &frame, Text text, Text replacement, const Pattern &pattern) {
  try {
    return replaceAll(frame.text, text, Replacement::withGroups(replacement), pattern);
  } catch (const Error &error) {
    return frame.fail(error.what());
  }
}

} // namespace ktrc::rt
