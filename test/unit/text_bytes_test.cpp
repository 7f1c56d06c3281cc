// UTF-8 validation, character sets and compressed files.
#include "runtime/base/files.h"
#include "runtime/io/charset.h"
#include "runtime/io/input_file.h"
#include "runtime/simd/target.h"
#include "runtime/simd/utf8.h"

#include <gtest/gtest.h>

#include <random>
#include <unistd.h>

namespace ktrc::rt {
namespace {

using namespace std::string_view_literals;

template <class Action>
std::string errorOf(Action action) {
  try {
    action();
  } catch (const Error &error) {
    return error.what();
  }
  return "no error";
}

TEST(Utf8, FindsTheFirstFaultWhereverItLies) {
  const std::string_view good[] = {"a",
                                   "abcdefghijklmnopqrstuvwxyz",
                                   "\xC2\x80",
                                   "\xE0\xA0\x80",
                                   "\xED\x9F\xBF",
                                   "\xEF\xBF\xBF",
                                   "\xF0\x90\x80\x80",
                                   "\xF4\x8F\xBF\xBF"};
  const std::string_view bad[] = {"\x80",
                                  "\xC1\xBF",
                                  "\xC2",
                                  "\xE0\x9F\xBF",
                                  "\xE2\x82",
                                  "\xED\xA0\x80",
                                  "\xF0\x9F\x8C",
                                  "\xF0\x8F\xBF\xBF",
                                  "\xF4\x90\x80\x80",
                                  "\xF5\x80\x80\x80",
                                  "\xFF"};
  std::mt19937 random(1);
  const auto validText = [&] {
    std::string text;
    for (size_t count = random() % 60, kinds = random() % 2 ? 2 : std::size(good); count > 0; --count)
      text += good[random() % kinds];
    return text;
  };
  for (const simd::Target target : simd::supportedTargets()) {
    simd::forceTarget(target);
    for (int round = 0; round < 3000; ++round) {
      const std::string start = validText();
      ASSERT_TRUE(simd::isValidUtf8(start));
      ASSERT_EQ(simd::validUtf8Size(cat(start, bad[random() % std::size(bad)], validText())), start.size());
    }
  }
}

TEST(Charset, KnowsJavasNames) {
  EXPECT_TRUE(Charset("UTF8").isUtf8());
  EXPECT_EQ(Charset("Cp1252").decode("0123456789abcdef\x80"), "0123456789abcdef€");
  EXPECT_EQ(Charset("ISO8859_2").encode("Łódź"), "\xA3\xF3\x64\xBC");
  EXPECT_EQ(Charset("MacRoman").decode("\x8E"), "é");
  EXPECT_EQ(Charset("x-windows-874").decode("\xA1"), "ก");
  EXPECT_EQ(Charset("IBM500").encode("A1"), "\xC1\xF1");
  EXPECT_EQ(Charset("GBK").decode("\xD6\xD0"), "中");
  EXPECT_EQ(errorOf([] { Charset("UTF-8//IGNORE"); }), "the encoding 'UTF-8//IGNORE' is not supported");
}

TEST(Charset, FollowsTheMarkOfUtf16) {
  EXPECT_EQ(Charset("UTF-16").decode("\xFF\xFE\x41\0"sv), "A");
  EXPECT_EQ(Charset("UTF-16").decode("\0A"sv), "A");
  EXPECT_EQ(Charset("UTF-16").mark(), "\xFE\xFF");
}

TEST(Charset, NamesWhatItCannotConvert) {
  EXPECT_EQ(errorOf([] { Charset("ISO-8859-1").encode("5 €"); }),
            "the encoding ISO-8859-1 has no character '€' (U+20AC)");
  EXPECT_TRUE(errorOf([] { Charset("windows-1252").decode("a\x81"); }).starts_with("the bytes starting 81 are not"));
}

std::string unpacked(std::string_view bytes, Compression compression) {
  const std::string path = cat(testing::TempDir(), "ktrc-packed-", getpid());
  replaceFile(path, bytes);
  InputFile file(path, compression);
  unlink(path.c_str());
  return file.readAll();
}

TEST(InputFile, ReadsEveryMemberOfAGzipFile) {
  constexpr auto member = "\x1F\x8B\x08\0\0\0\0\0\0\x03\x4B\x04\0\x43\xBE\xB7\xE8\x01\0\0\0"sv;
  EXPECT_EQ(unpacked(cat(member, member), Compression::GZip), "aa");
  EXPECT_TRUE(errorOf([&] { unpacked(member.substr(0, 15), Compression::GZip); }).ends_with("it ends too soon"));
}

TEST(InputFile, ReadsSnappyStreamsAndBlocks) {
  constexpr auto stream = "\x82SNAPPY\0\0\0\0\1\0\0\0\1\0\0\0\4\2\4hi"sv;
  EXPECT_EQ(unpacked(cat(stream, stream), Compression::Snappy), "hihi");
  EXPECT_EQ(unpacked("\2\4hi", Compression::Snappy), "hi");
}

} // namespace
} // namespace ktrc::rt
