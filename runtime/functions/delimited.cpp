#include "runtime/functions/delimited.h"

#include <algorithm>

namespace ktrc::rt {

void appendCell(TextBuilder &out, Text text, Text separator, Text enclosure, bool forLineEnds) {
  const size_t before = out.size();
  for (Text rest = text;; rest.remove_prefix(1)) {
    rest.remove_prefix(appendPlainPart(out, rest, mayNeedEnclosure(separator, enclosure, forLineEnds)));
    if (rest.empty())
      return;
    if (rest.starts_with(enclosure) || (!separator.empty() && rest.starts_with(separator)) ||
        (forLineEnds && (rest[0] == '\n' || rest[0] == '\r')))
      break;
    out.append(rest[0]);
  }
  out.truncate(before);
  fn::enclose(out, text, enclosure);
}

void fn::enclose(TextBuilder &out, Text text, Text enclosure) {
  if (text.empty())
    return;
  out.append(enclosure);
  const auto mayBeginEnclosure = [first = enclosure[0]](Bytes16 bytes) { return bytes == first; };
  while (text.remove_prefix(appendPlainPart(out, text, mayBeginEnclosure)), !text.empty()) {
    const bool isEnclosure = text.starts_with(enclosure);
    const Text found = text.substr(0, isEnclosure ? enclosure.size() : 1);
    out.append(found);
    if (isEnclosure)
      out.append(found);
    text.remove_prefix(found.size());
  }
  out.append(enclosure);
}

void fn::fitToWidth(TextBuilder &out, Text text, int64_t width, bool cuts) {
  const Text head = cuts ? text.substr(0, width) : text;
  size_t done = appendPlainPart(out, head, [](Bytes16 bytes) { return bytes < 0; });
  auto units = static_cast<int64_t>(done);
  while (done < text.size()) {
    const int size = std::max(std::countl_one(static_cast<uint8_t>(text[done])), 1), wide = size == 4 ? 2 : 1;
    if (cuts && units + wide > width)
      break;
    out.append(text.substr(done, size));
    done += size;
    units += wide;
  }
  if (const int64_t padding = width - units; padding > 0)
    out.advanceTo(std::fill_n(out.reserve(padding), padding, ' '));
}

} // namespace ktrc::rt
