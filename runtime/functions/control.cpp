#include "runtime/functions/control.h"

#include "runtime/engine/site.h"

namespace ktrc::rt {

ExpandedText::ExpandedText(const Settings &settings, const Site &site)
    : text(site.variables().expand(settings["text"].text())) {}

static int64_t limit(const Settings &setting, const Site &site) {
  const std::string text = site.variables().expand(setting.text());
  if (const std::optional<int64_t> number = trimmed(text).empty() ? 0 : toInteger(trimmed(text)))
    return *number;
  throw Error("the error handling limit ", quote(text), " is not a whole number");
}

RejectionLimits::RejectionLimits(const Settings &settings, const Site &site)
    : errors(limit(settings["errors"], site)), percent(limit(settings["percent"], site)),
      afterRows(limit(settings["after_rows"], site)) {}

Checked<bool> fn::withinRejectionLimits(Frame &frame, int64_t rejectedBefore, int64_t readBefore,
                                        const RejectionLimits &limits) {
  const int64_t rejected = rejectedBefore + 1, read = readBefore + 1;
  if (limits.errors > 0 && rejected > limits.errors)
    return frame.fail(rejected, " rows went to the error hop, and at most ", limits.errors, " may");
  if (limits.percent > 0 && read >= limits.afterRows && 100 * rejected > limits.percent * read)
    return frame.fail(rejected, " of ", read, " rows went to the error hop, and at most ", limits.percent, "% may");
  return true;
}

} // namespace ktrc::rt
