#include "runtime/regex/regex.h"

#include <gtest/gtest.h>

#include <random>
#include <thread>

namespace ktrc::rt {
namespace {

std::string replaced(const Regex &regex, Text subject, Text replacement = "<$0>") {
  TextBuilder out;
  return std::string(regex.replace(out, subject, Replacement::withGroups(replacement)) ? out.current() : subject);
}

std::string faultOf(Text pattern, Text replacement = "") {
  try {
    return "none: " + replaced(Regex(pattern), "a", replacement);
  } catch (const Error &error) {
    return error.what();
  }
}

TEST(Regex, FindsWhatJavaFinds) {
  const Text cases[][3] = {
      {"[a-z&&[^aeiou]]+", "strengths", "<str>e<ngths>"},
      {R"([\p{L}&&[^\p{Lu}]])", "aÉé", "<a>É<é>"},
      {"[a-c[x-z]]", "bmy", "<b>m<y>"},
      {"[^a[a]]", "ab", "<a><b>"},
      {"[]a]", "]", "<]>"},
      {R"(\u00e9|\uD83D\uDE00|\0101|\cI)", "é😀A\t", "<é><😀><A><\t>"},
      {R"(\Qa.\E+)", "a..ab", "<a..>ab"},
      {R"(\p{InGreek}\p{IsLatin}\p{javaLowerCase})", "αéß", "<αéß>"},
      {R"(\w+)", "café", "<caf>é"},
      {R"((?U)\w+)", "café", "<café>"},
      {R"(\bcaf\b)", "café caf", "café <caf>"},
      {"(?i)é|k", "ÉK\u212A", "É<K>\u212A"},
      {"(?iu)é|k", "ÉK\u212A", "<É><K><\u212A>"},
      {"((?i)a)a", "AA Aa", "AA <Aa>"},
      {"(?x) a b # comment\n c", "abc", "<abc>"},
      {".+", "a\rb\u2028c\vd", "<a>\r<b>\u2028<c\vd>"},
      {"(?d).+", "a\rb\nc", "<a\rb>\n<c>"},
      {"$", "a\r\n", "a<>\r\n<>"},
      {"(?m)^", "a\r\nb\n", "<>a\r\n<>b\n"},
      {R"(\h|\R)", "\u00A0\r\n", "<\u00A0><\r\n>"},
      {R"((?<x>.)\k<x>)", "abb", "a<bb>"},
      {R"(a|\2)", "a2", "<a>2"},
      {"(?<=ab{1,2})c", "ac abc abbc abbbc", "ac ab<c> abb<c> abbbc"},
      {R"((?<!x\s*)y)", "x  y y", "x  y <y>"},
      {"(?>a+?)b", "aab", "a<ab>"},
      {"a*", "baé", "<>b<a><>é<>"},
  };
  for (const auto &[pattern, subject, expected] : cases)
    EXPECT_EQ(replaced(Regex(pattern), subject), expected) << pattern;
}

TEST(Regex, WholeMatchTriesLaterAlternatives) {
  const Regex regex("(a)|(ab)");
  const Match match = regex.match("ab");
  ASSERT_TRUE(match);
  EXPECT_EQ(match.group(1), std::nullopt);
  EXPECT_EQ(match.group(2), "ab");
  EXPECT_FALSE(regex.matches("ab\n"));
}

TEST(Regex, ExpandsTemplates) { EXPECT_EQ(replaced(Regex("(?<n>a)(x)?"), "a", R"($10${n}$2\$\\)"), R"(a0a$\)"); }

TEST(Regex, NamesFaults) {
  const Text cases[][3] = {{"(a", "", "')' is missing"},
                           {"[b-a]", "", "range"},
                           {"a{x}", "", "count"},
                           {R"(\y)", "", "no meaning"},
                           {R"(\p{Foo})", "", "'Foo'"},
                           {"(?<=(a+))", "", "not supported"},
                           {"a", "$1", "refers to group 1"},
                           {"a", "\\", "ends with a backslash"}};
  for (const auto &[pattern, replacement, part] : cases)
    EXPECT_NE(faultOf(pattern, replacement).find(part), Text::npos) << faultOf(pattern, replacement);
  EXPECT_NE(faultOf(std::string(100000, '(')).find("too deeply"), Text::npos);
}

TEST(Regex, SplitsAsJavaDoes) {
  const auto parts = [](Text pattern, Text subject, int limit) {
    std::vector<Text> found;
    Regex(pattern).split(subject, found, limit);
    return found;
  };
  using Parts = std::vector<Text>;
  EXPECT_EQ(parts(",", ",a,,", 0), (Parts{"", "a"}));
  EXPECT_EQ(parts(",", ",a,,", -1), (Parts{"", "a", "", ""}));
  EXPECT_EQ(parts(",", "a,b,c", 2), (Parts{"a", "b,c"}));
  EXPECT_EQ(parts(",", "", 0), Parts{""});
  EXPECT_EQ(parts("", "aé", 0), (Parts{"a", "é"}));
}

TEST(Regex, ShortcutsAgreeWithTheEngine) {
  std::mt19937 random(1);
  const Text letters[] = {"a", "A", "b", "!", "\x01", " ", "1", "é", "😀", "\n"};
  for (const Text pattern : {"a",
                             "ab",
                             "(?i)a",
                             "(?i)a!b",
                             "é",
                             "aéa",
                             "[^0-9]",
                             R"(\s+)",
                             R"(\W+)",
                             "[ab]",
                             "(?s).",
                             ".*a.*",
                             "(?i)^ab.*$",
                             ".*?!",
                             "^a",
                             "[ab]{2}",
                             R"(\s{2,})",
                             "[a-zA-Z!]{2,3}",
                             R"([\x00-\x7F]{3,70})",
                             "[^a]{2}"}) {
    // A capturing group keeps a pattern from its shortcut.
    const Regex shortcut(pattern), engine(cat("(", pattern, ")"));
    for (int round = 0; round < 300; ++round) {
      std::string subject;
      for (size_t length = random() % (round % 2 ? 4 : 100); length > 0; --length)
        subject += letters[random() % std::size(letters)];
      for (const Text replacement : {"<$0>", "", "-", "long"})
        ASSERT_EQ(replaced(shortcut, subject, replacement), replaced(engine, subject, replacement)) << pattern;
      ASSERT_EQ(shortcut.matches(subject), engine.matches(subject)) << pattern;
      std::vector<Text> quick, general;
      shortcut.split(subject, quick, round % 5 - 1);
      engine.split(subject, general, round % 5 - 1);
      ASSERT_EQ(quick, general) << pattern;
    }
  }
}

TEST(Regex, ServesManyThreads) {
  const Regex regex(R"((\d+)-(\d+))");
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 4; ++thread)
    threads.emplace_back([&regex, thread] {
      for (int i = 0; i < 200; ++i)
        ASSERT_EQ(replaced(regex, cat(thread, "-", i), "$2-$1"), cat(i, "-", thread));
    });
}

} // namespace
} // namespace ktrc::rt
