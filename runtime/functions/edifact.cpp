#include "runtime/functions/edifact.h"

#include "runtime/base/error.h"
#include "runtime/functions/escapes.h"

#include <algorithm>

namespace ktrc::rt {
namespace {

class EdifactReader {
public:
  EdifactReader(Text text, TextBuilder &out) : rest_(text), out_(out) {
    constexpr size_t adviceSize = 9;
    if (text.starts_with("UNA") && text.size() >= adviceSize) {
      component_ = text[3];
      element_ = text[4];
      release_ = text[6];
      terminator_ = text[8];
      if (std::ranges::any_of(text.substr(0, adviceSize), [](char byte) { return byte & 0x80; }))
        throw Error("the separators in UNA are not ASCII");
      rest_.remove_prefix(adviceSize);
    }
  }

  void writeAll() {
    out_.append("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<edifact>\n");
    for (; !trimmed(rest_).empty(); ++segment_)
      writeSegment();
    out_.append("</edifact>");
  }

private:
  /// Reads up to a separator, which it gives, into `value_`.
  char readValue() {
    value_.clear();
    for (size_t at = 0; at < rest_.size(); ++at) {
      const char byte = rest_[at];
      if (byte == component_ || byte == element_ || byte == terminator_) {
        rest_.remove_prefix(at + 1);
        return byte;
      }
      at += byte == release_ && release_ != ' ' && at + 1 < rest_.size();
      value_ += rest_[at];
    }
    throw Error("segment ", segment_, " of the EDIFACT text has no terminator");
  }

  char writeValue(Text open, Text close) {
    const char separator = readValue();
    out_.append(open);
    fn::escapeXml(out_, value_);
    out_.append(close);
    return separator;
  }

  void writeSegment() {
    char separator = readValue();
    const std::string tag(trimmed(value_));
    const auto isLetter = [](char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; };
    if (!isLetter(tag[0]) || !std::ranges::all_of(tag, [&](char c) { return isLetter(c) || (c >= '0' && c <= '9'); }))
      throw Error("segment ", segment_, " of the EDIFACT text has the bad tag ", quote(tag));
    for (const Text piece : {Text("\t<"), Text(tag), Text(">\n")})
      out_.append(piece);
    while (separator == component_)
      separator = writeValue("\t\t<index>", "</index>\n");
    while (separator == element_) {
      out_.append("\t\t<element>\n");
      do
        separator = writeValue("\t\t\t<value>", "</value>\n");
      while (separator == component_);
      out_.append("\t\t</element>\n");
    }
    for (const Text piece : {Text("\t</"), Text(tag), Text(">\n")})
      out_.append(piece);
  }

  Text rest_;
  TextBuilder &out_;
  char component_ = ':', element_ = '+', release_ = '?', terminator_ = '\'';
  int64_t segment_ = 1;
  std::string value_;
};

} // namespace

Status fn::edifactToXml(Frame &frame, TextBuilder &out, Text interchange) try {
  EdifactReader(interchange, out).writeAll();
  return {};
} catch (const Error &error) {
  return frame.fail(error.what());
}

} // namespace ktrc::rt
