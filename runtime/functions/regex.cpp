#include "runtime/functions/regex.h"

#include "runtime/engine/site.h"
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

} // namespace ktrc::rt
