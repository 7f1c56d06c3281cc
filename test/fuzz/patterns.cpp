// A JsonPath or a Java regular expression on the first line, then a subject and a replacement. All of it is also read
// as a properties file.
#include "runtime/base/properties.h"
#include "runtime/json/path.h"
#include "runtime/regex/regex.h"
#include "test/fuzz/fuzz.h"

void ktrc::fuzz(std::string_view input) {
  requireUtf8(input);
  const std::string_view whole = input, pattern = takeLine(input), line = takeLine(input);
  if (pattern.starts_with('$')) {
    rt::json::parsePath(pattern);
  } else {
    rt::TextBuilder arena;
    const rt::Text subject = arena.copy(line);
    arena.begin();
    rt::Regex(pattern).replace(arena, subject, rt::Replacement::withGroups(input));
  }
  rt::parseProperties(whole, whole.size() & 1);
}
