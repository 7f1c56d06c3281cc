#include "runtime/db/drivers/driver.h"
#include "runtime/value/big_number.h"

#include <charconv>
#include <cmath>
#include <deque>

namespace ktrc::rt::db {

/// What PostgreSQL's JDBC driver gives for `infinity` and `-infinity`.
constexpr int64_t endOfTime = 9'223'372'036'825'200'000, startOfTime = -9'223'372'036'832'400'000;

template <class T>
static std::optional<T> readWhole(Text text) {
  T value;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

static int64_t takeNumber(Text &text) {
  int64_t value = 0;
  for (int digits = 0; digits < 8 && !text.empty() && text[0] >= '0' && text[0] <= '9'; ++digits) {
    value = value * 10 + text[0] - '0';
    text.remove_prefix(1);
  }
  return value;
}

/// "H[:M[:S]]", in milliseconds.
static int64_t takeClock(Text &text) {
  int64_t time = takeNumber(text) * millisecondsPerHour;
  for (int64_t unit : {millisecondsPerMinute, millisecondsPerSecond})
    if (takeToken(text, ":"))
      time += takeNumber(text) * unit;
  return time;
}

/// A date, a time or both, with an offset or else in the zone.
static std::optional<Timestamp> readTime(Text text, const TimeZone &zone) {
  if (text.ends_with("infinity"))
    return toTimestamp({text[0] == '-' ? startOfTime : endOfTime});
  const bool isBeforeEra = text.ends_with(" BC");
  text.remove_suffix(isBeforeEra ? 3 : 0);
  int64_t wall = 0, nanoseconds = 0;
  if (text.size() < 3 || text[2] != ':') {
    const int64_t year = takeNumber(text), month = takeToken(text, "-") ? takeNumber(text) : 0,
                  day = takeToken(text, "-") ? takeNumber(text) : 0;
    if (month < 1 || month > 12 || day < 1 || day > 31)
      return std::nullopt;
    wall = daysFromCivil({isBeforeEra ? 1 - year : year, static_cast<int>(month), static_cast<int>(day)}) *
           millisecondsPerDay;
    takeToken(text, " ") || takeToken(text, "T");
  }
  wall += takeClock(text);
  if (takeToken(text, "."))
    for (int64_t unit = 100'000'000; !text.empty() && text[0] >= '0' && text[0] <= '9'; unit /= 10) {
      nanoseconds += (text[0] - '0') * unit;
      text.remove_prefix(1);
    }
  const int sign = takeToken(text, "+") ? 1 : takeToken(text, "-") ? -1 : 0;
  const Date date = sign ? Date{wall - sign * takeClock(text)} : zone.resolve(wall).date;
  return text.empty() ? std::optional(Timestamp{toTimestamp(date).seconds, nanoseconds}) : std::nullopt;
}

static std::optional<double> readMoney(Text text) {
  std::string plain(text);
  std::erase_if(plain, [](char c) { return c == '$' || c == ','; });
  return readWhole<double>(plain);
}

static Value readHex(Text text, TextBuilder &arena) {
  const auto digit = [](char c) { return (c & 15) + (c > '9' ? 9 : 0); };
  arena.begin();
  for (size_t at = 2; at + 1 < text.size(); at += 2)
    arena.append(static_cast<char>(digit(text[at]) << 4 | digit(text[at + 1])));
  return arena.current();
}

Value TextCodec::read(Text text, const Column &column, TextBuilder &arena) const {
  Value value;
  switch (column.type) {
  case Type::String:
    return text;
  case Type::Binary:
    return isExplicit ? readHex(text, arena) : text;
  case Type::Boolean:
    if (text == "t" || text == "f")
      return text == "t";
    if (const std::optional<int64_t> number = readWhole<int64_t>(text))
      return *number != 0;
    break;
  case Type::Integer:
    value = readWhole<int64_t>(text);
    break;
  case Type::Number:
    value = readWhole<double>(text);
    value = value.isNull() ? readMoney(text) : value;
    break;
  case Type::BigNumber:
    value = big::parse(arena, text);
    break;
  case Type::Date:
  case Type::Timestamp:
    if (const std::optional<Timestamp> time = readTime(text, zone))
      return column.type == Type::Date ? Value(toDate(*time)) : Value(*time);
  }
  if (value.isNull())
    throw Error("column ", quote(column.name), ": cannot read ", quote(text), " as ", typeName(column.type));
  return value;
}

static char *writePair(char *out, char before, int64_t number) {
  out[0] = before;
  out[1] = static_cast<char>('0' + number / 10);
  out[2] = static_cast<char>('0' + number % 10);
  return out + 3;
}

static char *writeClock(char *out, char before, int64_t seconds) {
  return writePair(writePair(writePair(out, before, seconds / 3600), ':', seconds / 60 % 60), ':', seconds % 60);
}

static void writeTime(Timestamp time, const TextCodec &codec, TextBuilder &text, bool hasClock = true) {
  if (const int64_t exact = toDate(time).milliseconds; exact == endOfTime || exact == startOfTime)
    return text.append(exact < 0 ? "-infinity" : "infinity");
  const int64_t rounded = (time.nanoseconds + 500) / 1000, microseconds = rounded % 1'000'000;
  const Date second = toDate({time.seconds + rounded / 1'000'000, 0});
  const int64_t offset = codec.zone.periodAt(second).offset, wall = shiftTime(second.milliseconds, offset);
  const CivilDate date = civilFromDays(dayOf(wall));
  char *out = text.reserve(64);
  for (int64_t limit = 1000; limit > date.yearOfEra(); limit /= 10)
    *out++ = '0';
  out = std::to_chars(out, out + 16, date.yearOfEra()).ptr;
  out = writePair(writePair(out, '-', date.month), '-', date.day);
  if (hasClock)
    out = writeClock(out, ' ', timeOfDay(wall) / 1000);
  if (hasClock && microseconds) {
    char *point = out;
    out = std::to_chars(out, out + 7, 1'000'000 + microseconds).ptr;
    *point = '.';
    while (out[-1] == '0')
      --out;
  }
  if (hasClock && codec.isExplicit) {
    out = writeClock(out, offset < 0 ? '-' : '+', std::abs(offset) / 1000);
    out -= offset % millisecondsPerHour == 0 ? 6 : offset % millisecondsPerMinute == 0 ? 3 : 0;
  }
  text.advanceTo(out);
  if (date.year <= 0)
    text.append(" BC");
}

void TextCodec::writeDay(Date date, TextBuilder &out) const { writeTime(toTimestamp(date), *this, out, false); }

void appendHex(TextBuilder &out, Text bytes) {
  for (unsigned char byte : bytes) {
    out.append("0123456789abcdef"[byte >> 4]);
    out.append("0123456789abcdef"[byte & 15]);
  }
}

void TextCodec::write(Value value, Type type, TextBuilder &out) const {
  const auto writeNumber = [&](auto number) {
    char *end = out.reserve(32);
    out.advanceTo(std::to_chars(end, end + 32, number).ptr);
  };
  switch (type) {
  case Type::String:
    return out.append(value.text());
  case Type::Binary:
    if (!isExplicit)
      return out.append(value.text());
    out.append("\\x");
    return appendHex(out, value.text());
  case Type::Boolean:
    return out.append(value.boolean() ? '1' : '0');
  case Type::Integer:
    return writeNumber(value.integer());
  case Type::Number:
    return std::isfinite(value.number()) ? writeNumber(value.number()) : writeJavaNumber(out, value.number());
  case Type::BigNumber:
    return big::writePlain(out, value.bigNumber());
  case Type::Date:
    return writeTime(toTimestamp(value.date()), *this, out);
  case Type::Timestamp:
    return writeTime(value.timestamp(), *this, out);
  }
}

constexpr Text escapedBytes = "\\\t\n\r\b\f\v", escapeLetters = "\\tnrbfv";

void appendEscaped(TextBuilder &out, Text cell) {
  char *end = out.reserve(2 * cell.size());
  for (char c : cell) {
    if (c == '\\' || (c >= '\b' && c <= '\r')) [[unlikely]] {
      *end++ = '\\';
      c = escapeLetters[escapedBytes.find(c)];
    }
    *end++ = c;
  }
  out.advanceTo(end);
}

void TabbedCursor::decode(std::string &chunk, Result &out) const {
  out.clear();
  out.width = columns_.size();
  for (char *next = chunk.data(), *const last = next + chunk.size(); next < last;)
    for (const Column &column : columns_) {
      char *const start = next;
      while (*next != '\t' && *next != '\n' && *next != '\\')
        ++next;
      if (next[0] == '\\' && next[1] == 'N') {
        out.values.emplace_back();
        next += 3;
        continue;
      }
      char *end = next;
      for (; *next != '\t' && *next != '\n'; ++next)
        *end++ = *next == '\\' ? escapedBytes[escapeLetters.find(*++next)] : *next;
      ++next;
      out.values.push_back(codec_.read({start, end}, column, out.text));
    }
}

std::unique_ptr<Cursor> prefetched(std::unique_ptr<Cursor> cursor) {
  struct Prefetched : Cursor {
    bool fetch(std::string &chunk) override {
      return !chunks.empty() && (chunk = std::move(chunks.front()), chunks.pop_front(), true);
    }
    void decode(std::string &chunk, Result &out) const override { source->decode(chunk, out); }

    std::deque<std::string> chunks;
    std::unique_ptr<Cursor> source;
  };
  auto result = std::make_unique<Prefetched>();
  for (std::string chunk; cursor->fetch(chunk);)
    result->chunks.push_back(chunk);
  result->source = std::move(cursor);
  return result;
}

} // namespace ktrc::rt::db
