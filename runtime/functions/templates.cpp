#include "runtime/functions/templates.h"

#include "runtime/engine/site.h"

namespace ktrc::rt {

Status fn::substituteVariables(Frame &frame, TextBuilder &out, Text text, const StepVariables &variables) try {
  if (mentionsVariable(text))
    out.append(variables.variables.expand(text));
  else
    out.append(text);
  return {};
} catch (const Error &error) {
  return frame.fail(error.what());
}

Status fn::repeatText(Frame &frame, TextBuilder &out, Text text, int64_t count) {
  if (text.empty())
    return {};
  if (count > static_cast<int64_t>(INT32_MAX / text.size()))
    return frame.fail(count, " copies of ", quote(text), " are too long for a String");
  for (count = count < 0 ? 1 : count; count > 0; --count)
    out.append(text);
  return {};
}

} // namespace ktrc::rt
