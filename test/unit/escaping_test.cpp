// The vector paths that check and copy a text, against plain loops.
#include "runtime/functions/delimited.h"
#include "runtime/functions/markup.h"

#include <gtest/gtest.h>

#include <random>

namespace ktrc::rt {
namespace {

/// Mostly plain texts of all short lengths. Each lies among special bytes, and some at the end of a page.
template <class Check>
void forRandomTexts(Check check) {
  const std::vector<std::string> rare{",", "|", "||", "\"", "\n", "\r", "é", "😀", "<", "&", "/", "\\", "\t"};
  std::mt19937 random(1);
  alignas(4096) static char pages[2 * 4096];
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (size_t count = random() % 70; count > 0; --count)
      text += random() % 25 ? "x" : rare[random() % rare.size()];
    std::memset(pages, '"', sizeof pages);
    char *place = pages + 4096 - random() % 200;
    text.copy(place, text.size());
    check(Text(place, text.size()));
  }
}

std::string replaced(Text text, const std::map<char, std::string> &standIns) {
  std::string result;
  for (char c : text)
    result += standIns.contains(c) ? standIns.at(c) : std::string(1, c);
  return result;
}

TEST(Escaping, EnclosesExactlyTheCellsThatNeedIt) {
  forRandomTexts([](Text text) {
    for (Text separator : {",", "||", "é", ""}) {
      TextBuilder out;
      out.append("before");
      fn::encloseIfNeeded(out, text, separator, "\"", true);
      const bool needed =
          text.find_first_of("\"\r\n") != Text::npos || (!separator.empty() && text.contains(separator));
      ASSERT_EQ(out.current(), needed ? cat("before\"", replaced(text, {{'"', "\"\""}}), "\"") : cat("before", text));
    }
  });
}

TEST(Escaping, JsonAgreesWithAPlainLoop) {
  forRandomTexts([](Text text) {
    TextBuilder out;
    fn::escapeJson(out, text);
    ASSERT_EQ(
        out.current(),
        replaced(text, {{'"', "\\\""}, {'\\', "\\\\"}, {'/', "\\/"}, {'\n', "\\n"}, {'\r', "\\r"}, {'\t', "\\t"}}));
  });
}

TEST(Escaping, XmlAgreesWithAPlainLoop) {
  forRandomTexts([](Text text) {
    Frame frame;
    ASSERT_TRUE(fn::escapeStreamedXml(frame, frame.text, text, false, 0x10FFFF).ok);
    ASSERT_EQ(frame.text.current(), replaced(text, {{'<', "&lt;"}, {'&', "&amp;"}, {'\r', "&#xd;"}}));
  });
}

TEST(Escaping, FitsToAWidthInUtf16Units) {
  forRandomTexts([](Text text) {
    TextBuilder cut, padded;
    fn::fitToWidth(cut, text, 20, true);
    fn::fitToWidth(padded, text, 20, false);
    const size_t length = utf16Length(text);
    ASSERT_EQ(utf16Length(cut.current()), 20U);
    ASSERT_TRUE(text.starts_with(cut.current().substr(0, cut.current().find(' '))));
    ASSERT_EQ(padded.current(), cat(text, std::string(20 - std::min<size_t>(length, 20), ' ')));
  });
}

} // namespace
} // namespace ktrc::rt
