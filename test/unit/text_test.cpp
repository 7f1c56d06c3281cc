#include "runtime/functions/escapes.h"
#include "runtime/functions/likeness.h"
#include "runtime/functions/parts.h"
#include "runtime/functions/text_edits.h"
#include "runtime/text/likeness.h"

#include <gtest/gtest.h>

#include <random>

namespace ktrc::rt {
namespace {

std::string written(void (*function)(TextBuilder &, Text), Text text) {
  TextBuilder out;
  function(out, text);
  return std::string(out.current());
}

std::string written(Status (*function)(Frame &, TextBuilder &, Text), Text text) {
  Frame frame;
  return function(frame, frame.text, text).ok ? std::string(frame.text.current()) : "failed";
}

TEST(Text, CountsAndOrdersByUtf16Unit) {
  EXPECT_EQ(fn::textLength("aé😀"), 4);
  EXPECT_EQ(substring("aé😀b", 1, 4), "é😀");
  EXPECT_EQ(substring("😀b", 0, 1), "😀");
  EXPECT_EQ(substring("😀b", 1, 3), "b");
  EXPECT_EQ(compareUtf16("😀", "\uFF21"), -1);
  EXPECT_EQ(compareFolded("😀", "\uFF21"), -1);
  EXPECT_EQ(compareFolded("Éıς", "éIΣ"), 0);
  EXPECT_EQ(compareFolded("_", "A"), -1);
}

TEST(Text, HasSpecialCasing) {
  EXPECT_EQ(written(fn::upperCase, "straße ﬁn ᾳ İ"), "STRASSE FIN ΑΙ İ");
  EXPECT_EQ(written(fn::lowerCase, "ΟΔΟΣ ΣΑΣ. Σ İ"), "οδος σας. σ i\u0307");
  EXPECT_EQ(written(fn::initCap, "ßa o'NEIL x_y"), "Sa O'Neil X_y");
}

TEST(Text, ShortTextsAgreeWithTheGeneralWay) {
  std::mt19937 random(1);
  // The views start everywhere in two pages, and have other text after them.
  std::string buffer(8192, 0);
  for (char &byte : buffer)
    byte = static_cast<char>(random() % 128);
  for (size_t start = 0; start + 40 < buffer.size(); ++start) {
    const Text text = Text(buffer).substr(start, random() % 40);
    ASSERT_EQ(written(fn::upperCase, text), written(appendUpperCase, text));
    ASSERT_EQ(written(fn::lowerCase, text), written(appendLowerCase, text));
    ASSERT_EQ(written(fn::foldedCase, text), written(appendFolded, text));
    ASSERT_EQ(findInText(text, "a"), text.find('a'));
  }
}

TEST(Text, ShortTextsSplitAsLongOnesDo) {
  std::mt19937 random(1);
  Frame frame;
  for (int round = 0; round < 2000; ++round) {
    std::string text(random() % 40, 0);
    for (char &byte : text)
      byte = "ab,"[random() % 3];
    // An enclosure, even one that does not occur, takes the general way.
    ASSERT_EQ(fn::splitParts(frame, text, ",").bytes, fn::splitEnclosedParts(frame, text, ",", "'", false).bytes)
        << text;
  }
}

TEST(Text, EscapesLoseNothing) {
  EXPECT_EQ(written(fn::escapeXml, "😀"), "&#128512;");
  EXPECT_EQ(written(fn::unescapeXml, "&#128512; &#55357;&#56832; &#55357; &#; &a&lt;"), "😀 😀 &#55357; &#; &a<");
  EXPECT_EQ(written(fn::wrapInCdata, "a]]>b"), "<![CDATA[a]]]]><![CDATA[>b]]>");
  EXPECT_EQ(written(fn::hexToChar, written(fn::charToHex, "a😀")), "a😀");
  EXPECT_EQ(written(fn::hexToChar, "D83D"), "failed");
  EXPECT_EQ(written(fn::hexToByte, "4g"), "failed");
}

TEST(Likeness, BitVectorsAgreeWithTheTable) {
  std::mt19937 random(1);
  const auto word = [&] {
    std::u16string units(random() % 70, 0);
    for (char16_t &unit : units)
      unit = u"abé"[random() % 3];
    return units;
  };
  EditDistance distance;
  for (int round = 0; round < 2000; ++round) {
    const std::u16string a = word(), b = word();
    distance.reset(a, round % 2);
    ASSERT_EQ(distance.to(b), distance.byTable(b));
  }
}

TEST(Likeness, GivesTheTextbookValues) {
  EXPECT_EQ(fn::levenshteinDistance("kitten", "sitting"), 3);
  EXPECT_EQ(fn::damerauDistance("日本語", "本日語"), 1);
  EXPECT_EQ(fn::needlemanWunschScore("Kitten", "kitchen"), -2);
  EXPECT_NEAR(fn::jaroSimilarity("MARTHA", "MARHTA"), 0.9444, 1e-4);
  EXPECT_NEAR(fn::jaroWinklerSimilarity("DIXON", "DICKSONX"), 0.8133, 1e-4);
  std::u16string a, b;
  EXPECT_EQ(pairSimilarity(spell("France", Spelling::LetterPairs, a), spell("french", Spelling::LetterPairs, b)), 0.4);
}

TEST(Likeness, GivesPhoneticCodes) {
  const Text cases[][5] = {
      {"Ashcraft", "A261", "A03039026", "AXKR", "AXKR"},
      {"Tymczak", "T522", "T6083503", "TMKS", "TMSK"},
      {"Knight", "K523", "K380406", "NT", "NT"},
      {"Schermerhorn", "S656", "S309809098", "SKRM", "XRMR"},
      {"Whitechapel", "W321", "W06030107", "WTXP", "ATXP"},
      {"laughter", "L236", "L7040609", "LTR", "LFTR"},
      {"Xavier", "X160", "X50209", "SFR", "SF"},
      {"Bacchus", "B220", "B10303", "BKXS", "PKS"},
      {"Filipowicz", "F412", "F20701035", "FLPW", "FLPT"},
      {"Thompson", "T512", "T6081308", "0MPS", "TMPS"},
      {"edgewise", "E322", "E064030", "EJWS", "AJS"},
      {"San Jose", "S522", "S3084030", "SNJS", "SNHS"},
  };
  Frame frame;
  for (const auto &[word, soundex, refined, metaphone, doubleMetaphone] : cases) {
    EXPECT_EQ(written(fn::soundex, word), soundex);
    EXPECT_EQ(written(fn::refinedSoundex, word), refined);
    EXPECT_EQ(written(fn::metaphone, word), metaphone);
    EXPECT_EQ(fn::doubleMetaphone(frame, word), doubleMetaphone);
  }
  EXPECT_EQ(written(fn::soundex, "Émile"), "failed");
}

} // namespace
} // namespace ktrc::rt
