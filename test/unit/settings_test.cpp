#include "runtime/base/settings.h"

#include <gtest/gtest.h>

namespace ktrc::rt {

TEST(Settings, ReadsBackWhatItPrints) {
  const std::string awkward("\"\\\n\r\t\0\x01 é // }", 15);
  const Settings written{{"text", awkward}, {"a key", -7}, {"list", Settings::list().push({}).push("").push(true)}};
  for (const std::string &text : {written.print(), written.print(99)}) {
    const Settings read = Settings::parse(text);
    EXPECT_EQ(read["text"].text(), awkward);
    EXPECT_EQ(read["a key"].integer(), -7);
    ASSERT_EQ(read["list"].items().size(), 3U);
    EXPECT_TRUE(read["list"].items()[0].isMissing());
    EXPECT_FALSE(read["list"].items()[1].isMissing());
  }
}

TEST(Settings, RefusesBrokenText) {
  for (const std::string &text :
       {std::string("{a 1}"), std::string("[1"), std::string("\"\\q\""), std::string(5000, '[')})
    EXPECT_THROW(Settings::parse(text), Error) << text;
}

} // namespace ktrc::rt
