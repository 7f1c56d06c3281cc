#include "runtime/functions/compare.h"
#include "runtime/functions/escapes.h"
#include "runtime/functions/likeness.h"
#include "runtime/functions/parts.h"
#include "runtime/functions/text_edits.h"
#include "runtime/output/java_order.h"
#include "runtime/regex/regex.h"
#include "runtime/text/likeness.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <random>
#include <ranges>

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
    ASSERT_EQ(findInText(text, "a"), text.find('a'));
  }
}

TEST(Text, MixedTextsChangeCaseAsTheirCharactersDo) {
  std::mt19937 random(1);
  const Text characters[] = {"a", "z", "A", "Z", "@", "[", "`", "{", " ", "7", "_", "é", "É", "ÿ", "Ж", "€", "😀"};
  std::string buffer;
  while (buffer.size() < 9000)
    buffer += characters[random() % (random() % 8 ? 11 : std::size(characters))];
  for (const char *start = buffer.data(); start + 400 < buffer.data() + buffer.size(); nextCodePoint(start)) {
    TextBuilder upper, lower, folded, capitalised;
    const char *end = start;
    bool startsWord = true;
    for (size_t count = random() % 100; count > 0; --count) {
      const char32_t c = nextCodePoint(end);
      appendCodePoint(upper, toUpper(c));
      appendCodePoint(lower, toLower(c));
      appendCodePoint(folded, foldCase(c));
      appendCodePoint(capitalised, startsWord ? toUpper(c) : toLower(c));
      startsWord = !isLetter(c) && !isDigit(c) && c != '_';
    }
    ASSERT_EQ(written(fn::upperCase, {start, end}), upper.current());
    ASSERT_EQ(written(fn::lowerCase, {start, end}), lower.current());
    ASSERT_EQ(written(fn::foldedCase, {start, end}), folded.current());
    ASSERT_EQ(written(fn::initCap, {start, end}), capitalised.current());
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

TEST(Text, LikeAgreesWithARegularExpression) {
  std::mt19937 random(1);
  const Text characters[] = {"a", "a", "b", "é", "è", "\n", "\u2028"};
  for (int round = 0; round < 300; ++round) {
    std::string pattern, expression;
    for (size_t length = random() % 6; length > 0; --length) {
      const Text piece = random() % 2 ? characters[random() % 5] : random() % 3 ? "%" : "?";
      pattern += piece;
      expression += piece == "%" ? ".*" : piece == "?" ? "." : piece;
    }
    const Regex regex(expression);
    for (int trial = 0; trial < 50; ++trial) {
      std::string text;
      for (size_t length = random() % 7; length > 0; --length)
        text += characters[random() % (trial % 4 ? 5 : std::size(characters))];
      ASSERT_EQ(fn::like(text, pattern), regex.matches(text)) << text << " like " << pattern;
    }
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

TEST(Text, HashtableOrderIsThatOfChainedBuckets) {
  std::vector<std::string> keys;
  std::vector<std::deque<size_t>> buckets(11);
  const auto add = [&](size_t key) { buckets[(hashCode(keys[key]) & INT32_MAX) % buckets.size()].push_front(key); };
  const auto read = [&] { return buckets | std::views::reverse | std::views::join | std::ranges::to<std::vector>(); };
  for (size_t key = 0; key < 200; ++key) {
    if (key >= buckets.size() * 3 / 4) {
      const std::vector<size_t> earlier = read();
      buckets.assign(2 * buckets.size() + 1, {});
      std::ranges::for_each(earlier, add);
    }
    keys.push_back(cat("key.", key * key));
    add(key);
    ASSERT_EQ(hashtableOrder(keys), read());
  }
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

TEST(Likeness, JaroByBitVectorsAgreesWithTheSearch) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    // The same texts in letters beyond Latin-1 take the general way.
    std::u16string latin[2], cyrillic[2];
    for (size_t side = 0; side < 2; ++side)
      for (size_t length = random() % (round % 2 ? 8 : 70); length > 0; --length) {
        const auto letter = random() % 5;
        latin[side] += static_cast<char16_t>(u'a' + letter);
        cyrillic[side] += static_cast<char16_t>(u'б' + letter);
      }
    for (const JaroVariant variant : {JaroVariant::Calculator, JaroVariant::FuzzyMatch})
      ASSERT_EQ(jaro(latin[0], latin[1], variant), jaro(cyrillic[0], cyrillic[1], variant));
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
