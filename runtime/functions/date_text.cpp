#include "runtime/functions/date_text.h"

namespace ktrc::rt {

Checked<Timestamp> parseByFormat(Frame &frame, Text text, const DateFormat &format) {
  const DateFormat::Parsed parsed = format.parse(text);
  if (parsed.problem)
    return frame.fail("cannot read ", quote(text), " as a date with the mask ", quote(format.mask()), ": ",
                      parsed.problem);
  return parsed.time;
}

} // namespace ktrc::rt
