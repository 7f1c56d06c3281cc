// `tap`: writes rows as JSON Lines, in the form that docs/command-line.md describes. Settings: `names` of the
// arguments. Its file is the one that `--tap` gives for its step.
#include "runtime/base/files.h"
#include "runtime/base/text_cursor.h"
#include "runtime/engine/operator.h"
#include "runtime/io/staged_file.h"
#include "runtime/value/big_number.h"

#include <charconv>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <fcntl.h>

namespace ktrc::rt {
namespace {

std::string base64(Text bytes) {
  constexpr Text digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string result;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const Text group = bytes.substr(at, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < group.size() ? static_cast<uint8_t>(group[i]) : 0);
    for (size_t i = 0; i < 4; ++i)
      result += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return result;
}

std::string instant(time_t seconds, int64_t fraction, int fractionDigits) {
  tm parts{};
  gmtime_r(&seconds, &parts);
  const int year = parts.tm_year + 1900;
  char text[96];
  std::snprintf(text, sizeof text, "\"%s%04d-%02d-%02dT%02d:%02d:%02d.%0*ldZ\"",
                year < 0      ? "-"
                : year > 9999 ? "+"
                              : "",
                std::abs(year), parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec,
                fractionDigits, fraction);
  return text;
}

std::string jsonNumber(double number) {
  if (!std::isfinite(number))
    return std::isnan(number) ? "\"NaN\"" : number > 0 ? "\"Infinity\"" : "\"-Infinity\"";
  char text[32];
  return {text, std::to_chars(text, std::end(text), number).ptr};
}

std::string json(Type type, Value value) {
  if (value.isNull())
    return "null";
  switch (type) {
  case Type::Boolean:
    return value.boolean() ? "true" : "false";
  case Type::Integer:
    return cat(value.integer());
  case Type::Number:
    return jsonNumber(value.number());
  case Type::BigNumber:
    return '"' + big::plainText(value.bigNumber()) + '"';
  case Type::String:
    return quotedLiteral(value.text());
  case Type::Binary:
    return quotedLiteral(base64(value.text()));
  case Type::Date: {
    const int64_t milliseconds = value.date().milliseconds, fraction = (milliseconds % 1000 + 1000) % 1000;
    return instant((milliseconds - fraction) / 1000, fraction, 3);
  }
  case Type::Timestamp:
    return instant(value.timestamp().seconds, value.timestamp().nanoseconds, 9);
  }
  __builtin_unreachable();
}

class Tap : public Operator {
public:
  explicit Tap(const OperatorSetup &setup) : types_(setup.inputs[0]->types) {
    const NameValues &taps = setup.site.context().options.taps;
    const auto tap = taps.find(setup.site.step());
    path_ = tap == taps.end() ? "/dev/null" : tap->second;
    file_ = openInPlace(path_);
    if (!file_)
      file_ = OwnedDescriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file_)
      throw systemError("write", path_);
    std::vector<std::string> fields;
    for (const std::string &name : setup.settings["names"].texts())
      fields.push_back(cat("{\"name\":", quotedLiteral(name), ",\"type\":\"", typeName(types_[fields.size()]), "\"}"));
    writeAll(file_.get(), cat("{\"fields\":[", join(fields, ","), "]}\n"), path_);
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    std::string lines;
    for (size_t row = 0; row < rows.size(); ++row) {
      lines += '[';
      for (size_t column = 0; column < types_.size(); ++column)
        lines.append(column > 0, ',') += json(types_[column], rows[row][column]);
      lines += "]\n";
    }
    task.awaitTurn();
    writeAll(file_.get(), lines, path_);
  }

private:
  const std::vector<Type> &types_;
  std::string path_;
  OwnedDescriptor file_;
};

} // namespace
KTRC_OPERATOR(tap, Tap)
} // namespace ktrc::rt
