#include "runtime/base/settings.h"
#include "runtime/functions/calendar.h"
#include "runtime/functions/date_text.h"

#include <gtest/gtest.h>

#include <random>

namespace ktrc::rt {
namespace {

TimeZone zoneOf(Text id) { return TimeZone::find(id).value_or(TimeZone()); }

Date utc(CivilDate date, int hour = 0) {
  return {daysFromCivil(date) * millisecondsPerDay + hour * millisecondsPerHour};
}

/// The instant in UTC, or why the text was refused.
std::string read(Text text, Text mask, Text zone = "UTC", bool lenient = false) {
  const DateFormat::Parsed parsed = DateFormat({{"mask", mask}, {"lenient", lenient}}, zoneOf(zone)).parse(text);
  return parsed.problem ? parsed.problem
                        : DateFormat({{"mask", "yyyy-MM-dd HH:mm"}}, TimeZone()).print(toDate(parsed.time));
}

std::string written(Date date, Text mask, Text zone = "UTC") {
  return DateFormat({{"mask", mask}}, zoneOf(zone)).print(date);
}

TEST(Civil, CountsEveryDayOfBothCalendars) {
  CivilDate date{-500, 1, 1};
  for (int64_t day = daysFromCivil(date); date.year < 2500; ++day) {
    if (civilFromDays(day) != date || daysFromCivil(date) != day)
      FAIL() << date.year << "-" << date.month << "-" << date.day;
    const bool leap = date.year % 4 == 0 && (date.year < 1582 || date.year % 100 != 0 || date.year % 400 == 0);
    const int lengths[] = {31, 28 + leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    date.day += date == CivilDate{1582, 10, 4} ? 11 : 1;
    if (date.day > lengths[date.month - 1])
      date = {date.year + date.month / 12, date.month % 12 + 1, 1};
  }
  EXPECT_EQ(daysFromCivil({1970, 1, 1}), 0);
  EXPECT_EQ(written({INT64_MAX}, "y-MM-dd G"), "292278994-08-17 AD");
  EXPECT_EQ(written({INT64_MIN}, "y-MM-dd G"), "292269055-12-02 BC");
}

TEST(TimeZone, KnowsJavasIds) {
  EXPECT_EQ(written(utc({2021, 7, 1}), "z Z", "GMT+2"), "GMT+02:00 +0200");
  EXPECT_EQ(written(utc({2021, 7, 1}), "z Z", "GMT-0330"), "GMT-03:30 -0330");
  EXPECT_EQ(written(utc({2021, 7, 1}), "z Z", "EST"), "EST -0500");
  EXPECT_EQ(written(utc({2021, 7, 1}), "z Z", "PST"), "PDT -0700");
  EXPECT_EQ(written(utc({2021, 7, 1}), "zzzz", "Europe/Dublin"), "Irish Summer Time");
  for (const Text unknown : {"GMT+24", "UTC+2", "Mars/Olympus", "../zoneinfo/Europe/Paris", "Europe", ""})
    EXPECT_FALSE(TimeZone::find(unknown)) << unknown;
}

TEST(TimeZone, ReachesBeyondItsHistory) {
  EXPECT_EQ(written(utc({1899, 7, 1}), "z Z", "America/Sao_Paulo"), "BRT -0300");
  EXPECT_EQ(written(utc({1901, 7, 1}), "HH:mm:ss", "America/Sao_Paulo"), "20:53:32");
  EXPECT_EQ(written(utc({9999, 3, 28}, 0), "z", "Europe/Berlin"), "CET");
  EXPECT_EQ(written(utc({9999, 3, 28}, 1), "z", "Europe/Berlin"), "CEST");
}

TEST(DateFormat, ReadsADayWhoseMidnightWasSkipped) {
  EXPECT_EQ(read("2017-10-15", "yyyy-MM-dd", "America/Sao_Paulo"), "2017-10-15 03:00");
  EXPECT_EQ(read("2017-10-15 00", "yyyy-MM-dd HH", "America/Sao_Paulo"), "the clocks skipped that time");
}

TEST(DateFormat, ResolvesWeeks) {
  EXPECT_EQ(read("2021-01-1", "YYYY-ww-u"), "2020-12-28 00:00");
  EXPECT_EQ(read("2021-06-15", "YYYY-MM-dd"), "2020-12-27 00:00");
  EXPECT_EQ(read("2021 Feb 2 Tue", "yyyy MMM F E"), "2021-02-09 00:00");
  EXPECT_EQ(read("2021-02 2 Tue", "yyyy-MM W E"), "2021-02-09 00:00");
}

TEST(DateFormat, LeavesOutOnlyWhatIsHarmless) {
  EXPECT_EQ(read("2/3/2021 4:05:06 PM", "M/d/yyyy"), "2021-02-03 00:00");
  EXPECT_EQ(read("2021-02-03", "yyyy-MM"), "2021-02-01 00:00");
  EXPECT_EQ(read("2021-02-03 04:05:06.7+01", "yyyy-MM-dd HH:mm", "Europe/Berlin"), "2021-02-03 03:05");
  EXPECT_EQ(read("2021-02-03 04:05 CET", "yyyy-MM-dd HH:mm", "Europe/Berlin"), "2021-02-03 03:05");
  EXPECT_EQ(read("2021-02-03 04:05Z", "yyyy-MM-dd HH:mm", "Europe/Berlin"), "text is left over");
  EXPECT_EQ(read("2021-02-03 04+05:30", "yyyy-MM-dd HHX"), "text is left over");
  EXPECT_EQ(read("2021-01-99999999999", "yyyy-MM-dd", "UTC", true), "it does not fit the mask");
}

TEST(DateFormat, WritesFractionsAsFractions) {
  EXPECT_EQ(written({50}, "s.S s,SSSSS S"), "0.050 0,05000 50");
  EXPECT_EQ(written({0}, "s.S"), "0.0");
}

TEST(DateMask, RefusesMalformedMasks) {
  for (const Text mask : {"yyyy-MM-ddTHH", "XXXX", "yyyy 'at"})
    EXPECT_THROW(splitDateMask(mask, false), Error) << mask;
}

TEST(FixedLayout, AgreesWithTheGeneralPath) {
  std::mt19937_64 random(1);
  Frame frame;
  for (const Text mask : {"yyyy", "HH:mm", "yyyyMMdd", "dd/MM/yyyy", "yyyy-MM-dd HH:mm", "yyyyMMddHHmmssSSS",
                          "yyyy年MM月dd日", "yyyy-MM-dd HH:mm:ss", "yyyy-dd-MM HH:mm:ss", "dd.MM.yy",
                          "yyyy/MM/dd HH:mm:ss.SSS", "ss,SSSSS", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSSSS'Z'"})
    for (const Text zone : {"UTC", "America/Sao_Paulo", "Europe/Berlin"})
      for (const bool timestamp : {false, true}) {
        const Settings settings{{"mask", mask}, {"timestamp", timestamp}};
        const DateFormat format(settings, zoneOf(zone));
        const DateReadLayout reader(settings);
        const DateWriteLayout writer(settings);
        int readByLayout = 0;
        for (int i = 0; i < 300; ++i) {
          const int64_t span = i % 8 ? 4'000'000'000 : 400'000'000'000;
          const Timestamp time{static_cast<int64_t>(random() % span) - span / 4,
                               static_cast<int64_t>(random() % 1'000'000'000)};
          TextBuilder fast, general;
          fn::formatTimestamp(fast, time, writer, format);
          format.print(general, time);
          ASSERT_EQ(fast.current(), general.current()) << mask;

          std::string text(general.current());
          if (char &c = text[random() % text.size()]; i % 2 && c > 0)
            c = "0123456789 -:/"[random() % 14];
          readByLayout += reader.read(text).has_value();
          const Checked<Timestamp> got = fn::parseTimestamp(frame, text, reader, format);
          const DateFormat::Parsed wanted = format.parse(text);
          ASSERT_EQ(got.ok, !wanted.problem) << text << " as " << mask;
          ASSERT_EQ(got.value.seconds, wanted.time.seconds) << text << " as " << mask;
          ASSERT_EQ(got.value.nanoseconds, wanted.time.nanoseconds) << text << " as " << mask;
        }
        const bool declined = mask == "dd.MM.yy" || (timestamp && mask == "yyyy-dd-MM HH:mm:ss");
        EXPECT_EQ(readByLayout > 100, !declined) << mask;
      }
}

TEST(Calendar, AddsAcrossClockChanges) {
  const TimeZone brazil = zoneOf("America/Sao_Paulo");
  const Date midnight = utc({2017, 10, 14}, 3), afterJump = utc({2017, 10, 15}, 3);
  EXPECT_EQ(plusDays(brazil, midnight, 1).milliseconds, afterJump.milliseconds);
  EXPECT_EQ(plusDays(brazil, midnight, 2).milliseconds, utc({2017, 10, 16}, 2).milliseconds);
  EXPECT_EQ(startOfDay(brazil, utc({2017, 10, 15}, 12)).milliseconds, afterJump.milliseconds);
  EXPECT_EQ(plusMonths(brazil, utc({2017, 3, 31}, 12), -13).milliseconds, utc({2016, 2, 29}, 12).milliseconds);
}

TEST(Calendar, FindsTheStartsOfPeriods) {
  const Date sunday = utc({2021, 2, 7}, 12);
  EXPECT_EQ(fn::startOfDays(sunday, 7, 0, 1, TimeZone()).milliseconds, utc({2021, 2, 7}).milliseconds);
  EXPECT_EQ(fn::startOfDays(sunday, 7, -1, 2, TimeZone()).milliseconds, utc({2021, 1, 25}).milliseconds);
  EXPECT_EQ(fn::startOfMonths(sunday, 3, -1, TimeZone()).milliseconds, utc({2020, 10, 1}).milliseconds);
}

} // namespace
} // namespace ktrc::rt
