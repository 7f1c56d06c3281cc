// The library's native functions. They take and give only primitive values and byte arrays: a date is its
// milliseconds, and a BigDecimal its text.
#include "runtime/base/files.h"
#include "runtime/engine/log.h"
#include "runtime/functions/conversions.h"
#include "runtime/functions/ecmascript.h"
#include "runtime/functions/encodings.h"
#include "runtime/functions/escapes.h"
#include "runtime/functions/file_system.h"
#include "runtime/functions/java_classes.h"
#include "runtime/functions/java_format.h"
#include "runtime/functions/java_strings.h"
#include "runtime/functions/text_edits.h"
#include "runtime/io/staged_file.h"
#include "runtime/job/invocation.h"
#include "runtime/job/job.h"
#include "runtime/regex/regex.h"
#include "runtime/script/engine.h"
#include "runtime/script/pdi_dates.h"
#include "runtime/text/unicode.h"
#include "runtime/value/big_number.h"

#include <cmath>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ktrc::rt::script {
namespace {

/// The arguments of one call, and ways to give its result.
class Call {
public:
  explicit Call(duk_context *context)
      : context(context), engine(Engine::of(context)), host(engine.host), frame(host.frame), arena(frame.text),
        out(frame.joined) {}

  Text text(int index) const { return engine.text(index); }
  /// As text, but half a surrogate pair is kept, because the script may join it to the other half again.
  Text textWithHalves(int index) const {
    size_t size = 0;
    const char *data = duk_to_lstring(context, index, &size);
    return fn::ecmaPairHalves(frame, {data, size});
  }
  double number(int index) const { return duk_to_number(context, index); }
  /// As Java casts a double to an int.
  int32_t integer(int index) const { return duk_to_int(context, index); }
  Date date(int index) const {
    if (!(std::abs(number(index)) < 0x1p62))
      throw Error("the date is invalid");
    return {static_cast<int64_t>(number(index))};
  }
  BigNumber big(int index) const {
    const std::optional<BigNumber> value = big::parse(arena, text(index));
    return value ? *value : throw Error(quote(text(index)), " is not a number");
  }
  int64_t exactLong(int index) const {
    const std::optional<int64_t> value = big::toInteger(big(index));
    return value ? *value : throw Error(text(index), " is out of range");
  }
  Binary bytes(int index) const {
    const std::optional<Text> value = engine.bytes(index);
    return value ? Binary{*value} : throw Error("a byte array is expected");
  }
  Rounding rounding(int index) const { return static_cast<Rounding>(std::clamp(integer(index), 0, 7)); }
  const Regex &regex(int index) const { return Regex::cached(text(index)); }

  void give(bool value) const { duk_push_boolean(context, value); }
  void give(double value) const { duk_push_number(context, value); }
  void give(int value) const { duk_push_int(context, value); }
  void give(int64_t value) const { give(static_cast<double>(value)); }
  void give(Date value) const { give(value.milliseconds); }
  void give(Text value) const { engine.pushText(value); }
  void give(Binary value) const { engine.pushBytes(value.bytes); }
  void give(BigNumber value) const { big::writeJava(out, value), giveOut(); }
  void giveOut() const { give(out.current()); }
  template <class T>
  void give(const std::optional<T> &value) const {
    value ? give(*value) : duk_push_null(context);
  }
  template <class T>
  void give(const Checked<T> &result) const {
    result.ok ? give(result.value) : throw Error(frame.message);
  }

  duk_context *context;
  Engine &engine;
  Host &host;
  Frame &frame;
  TextBuilder &arena, &out;
};

const Settings &localeNamed(const Call &call, Text name) {
  const Settings &locale = (*call.host.locales)[name];
  if (locale.isMissing())
    throw Error("the locale ", quote(name), ", which the script does not spell out, is not supported");
  return locale;
}

/// Masks can come from rows, so the cache is bounded.
template <class Format, class Make>
const Format &cachedFormat(std::map<std::string, Format> &cache, const std::string &key, Make make) {
  if (const auto found = cache.find(key); found != cache.end())
    return found->second;
  if (cache.size() > 256)
    cache.clear();
  return cache.emplace(key, make()).first->second;
}

/// From arguments 1 to 4: mask, locale, zone, and whether it is strict.
const DateFormat &dateFormat(const Call &call) {
  const Text mask = call.text(1), locale = call.text(2), zone = call.text(3);
  const bool strict = duk_to_boolean(call.context, 4);
  return cachedFormat(call.host.dateFormats, cat(mask, "\n", locale, "\n", zone, strict ? "\n" : ""), [&] {
    Settings settings = Settings{{"mask", mask}, {"lenient", !strict}};
    const Settings &names = localeNamed(call, locale)["dates"];
    for (const std::string &key : names.keys())
      if (key != "mask")
        settings.set(key, names[key]);
    const TimeZone gmt = TimeZone::find("GMT").value_or(TimeZone());
    return DateFormat(settings, zone.empty() ? call.host.zone : TimeZone::find(zone).value_or(gmt));
  });
}

/// From arguments 1 to 5: mask, locale, and the decimal, grouping and currency symbols where not the locale's.
const NumberMask &numberMask(const Call &call) {
  const Text mask = call.text(1), locale = call.text(2), symbols[] = {call.text(3), call.text(4), call.text(5)};
  return cachedFormat(call.host.numberMasks,
                      cat(mask, "\n", locale, "\n", symbols[0], "\n", symbols[1], "\n", symbols[2]), [&] {
                        Settings settings = localeNamed(call, locale)["numbers"];
                        settings.set("mask", mask).set("lenient", true);
                        for (int i = 0; const Text key : {"decimal", "grouping", "currency"})
                          if (const Text symbol = symbols[i++]; !symbol.empty())
                            settings.set(key, symbol);
                        return NumberMask(settings);
                      });
}

void parseDate(const Call &call) {
  const DateFormat &format = dateFormat(call);
  const DateFormat::Parsed parsed = format.parse(call.text(0));
  if (parsed.problem)
    throw Error("cannot read ", quote(call.text(0)), " as a date with the mask ", quote(format.mask()), ": ",
                parsed.problem);
  call.give(toDate(parsed.time));
}

void weekOfYear(const Call &call) {
  const Settings &dates = localeNamed(call, "run")["dates"];
  const WeekRules rules{static_cast<int>(dates["first_day"].integer(1)),
                        static_cast<int>(dates["minimal_days"].integer(1))};
  call.give(weekOf(dayOf(call.host.zone.wallTime(call.date(0))), rules).number);
}

void format(const Call &call) {
  const Settings &symbols = localeNamed(call, call.text(3))["numbers"];
  if (!fn::javaFormat(call.frame, call.out, call.text(0), call.text(1), call.text(2), symbols["decimal"].text(),
                      symbols["grouping"].text())
           .ok)
    throw Error(call.frame.message);
  call.giveOut();
}

void split(const Call &call) {
  const Text subject = call.text(0);
  const int limit = call.integer(2);
  const Regex &regex = call.regex(1);
  std::vector<Text> parts;
  regex.split(subject, parts, limit);
  duk_push_array(call.context);
  for (duk_uarridx_t index = 0; const Text part : parts)
    call.give(part), duk_put_prop_index(call.context, -2, index++);
}

/// The groups of a match of the whole text, or null.
void matchGroups(const Call &call) {
  const Regex &regex = call.regex(1);
  const Match match = regex.match(call.text(0));
  if (!match)
    return duk_push_null(call.context);
  duk_push_array(call.context);
  for (size_t group = 0; group < regex.groupCount(); ++group)
    call.give(match.group(group + 1)), duk_put_prop_index(call.context, -2, group);
}

int32_t scaleAt(const Call &call, int index) {
  const int32_t scale = call.integer(index);
  return scale >= -big::limit && scale <= big::limit ? scale : throw Error("the scale ", scale, " is too large");
}

/// Null if there is no such file, and otherwise [is a folder, size, time of the last change].
void describeFile(const Call &call) {
  struct stat facts = {};
  const Text name = call.text(0);
  if (stat(localPath(name).c_str(), &facts) != 0)
    return duk_push_null(call.context);
  duk_push_array(call.context);
  const int64_t modified = toDate({facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec}).milliseconds;
  for (duk_uarridx_t index = 0; const int64_t fact : {int64_t{S_ISDIR(facts.st_mode)}, facts.st_size, modified})
    call.give(fact), duk_put_prop_index(call.context, -2, index++);
}

/// Creates the file if need be, and sets its time even if there are no bytes.
void appendFile(const Call &call) {
  const std::string path = localPath(call.text(0));
  OwnedDescriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file)
    throw systemError("open", path);
  writeAll(file.get(), call.bytes(1).bytes, path);
  futimens(file.get(), nullptr);
  file.close(path);
}

/// The arguments are the source, the target, and "copy", "move" or "delete".
void processFile(const Call &call) {
  const Text verb = call.text(2);
  FileAction action(
      {{"moves", verb == "move"}, {"deletes", verb == "delete"}, {"overwrites", true}, {"creates_folder", true}},
      *call.host.site);
  call.give(fn::processFile(call.frame, call.text(0), call.text(1), action));
}

/// The arguments are the name, the value and the scope. Unlike the Set variables step, it needs no job to be there.
void setInJobs(const Call &call) {
  Job *const job = call.host.site->context().invocation.job;
  const Text scope = call.text(2);
  if (job)
    Job::setVariable(job,
                     scope == "p"                    ? 1
                     : scope == "g" && job->parent() ? 2
                                                     : Job::everyJob,
                     std::string(call.text(0)), std::string(call.text(1)));
}

NamedCharset charsetAt(const Call &call, int index) {
  const Text name = call.text(index);
  return {{{"encoding", name}}, *call.host.site};
}

template <void (*Write)(TextBuilder &, Text)>
void edit(const Call &call) {
  Write(call.out, call.textWithHalves(0));
  call.giveOut();
}

struct Native {
  const char *name;
  void (*body)(const Call &call);
};

using C = const Call &;
constexpr Native natives[] = {
    {"upper", edit<appendUpperCase>},
    {"lower", edit<appendLowerCase>},
    {"fold", edit<appendFolded>},
    {"initCap", edit<fn::initCap>},
    {"getDigitsOnly", edit<fn::keepDigits>},
    {"removeDigits", edit<fn::removeDigits>},
    {"escapeXml", edit<fn::escapeXml>},
    {"escapeHtml", edit<fn::escapeHtml>},
    {"unEscapeXml", edit<fn::unescapeXml>},
    {"unEscapeHtml", edit<fn::unescapeHtml>},
    {"escapeSQL", edit<fn::escapeSql>},
    {"protectXMLCDATA", edit<fn::wrapInCdata>},
    {"trim", [](C c) { c.give(fn::trimEnd(fn::trimStart(c.textWithHalves(0)))); }},
    {"replace",
     [](C c) {
       c.give(fn::stringReplaceMatches(c.frame, c.text(0), c.text(1), c.text(2), duk_to_boolean(c.context, 3)));
     }},
    {"split", split},
    {"matchGroups", matchGroups},
    {"normalize", [](C c) { c.give(fn::stringNormalize(c.frame, c.text(0), c.text(1))); }},
    {"reverse", edit<fn::builderReverse>},
    {"compare", [](C c) { c.give(fn::stringCompare(c.textWithHalves(0), c.textWithHalves(1))); }},
    {"hash", [](C c) { c.give(fn::stringHash(c.textWithHalves(0))); }},
    {"format", format},
    {"isDigit", [](C c) { c.give(fn::characterIsDigit(c.integer(0))); }},
    {"isLetter", [](C c) { c.give(fn::characterIsLetter(c.integer(0))); }},
    {"isWhitespace", [](C c) { c.give(fn::characterIsWhitespace(c.integer(0))); }},
    {"toUpperCase", [](C c) { c.give(fn::characterToUpper(c.integer(0))); }},
    {"toLowerCase", [](C c) { c.give(fn::characterToLower(c.integer(0))); }},
    {"longText", [](C c) { fn::longToText(c.out, c.exactLong(0), c.integer(1), c.integer(2)), c.giveOut(); }},
    {"encode", [](C c) { c.give(fn::encodeText(c.frame, c.text(0), charsetAt(c, 1))); }},
    {"decode", [](C c) { c.give(fn::decodeText(c.frame, c.bytes(0), charsetAt(c, 1))); }},

    {"wallTime", [](C c) { c.give(c.host.zone.wallTime(c.date(0))); }},
    {"fromWallTime", [](C c) { c.give(c.host.zone.resolve(c.date(0).milliseconds).date); }},
    {"formatDate", [](C c) { dateFormat(c).print(c.out, c.date(0)), c.giveOut(); }},
    {"parseDate", parseDate},
    {"dateAdd", [](C c) { c.give(dateAdd(c.host.zone, c.date(0), dateUnitNamed(c.text(1)), c.integer(2))); }},
    {"dateDiff", [](C c) { c.give(dateDiff(c.host.zone, c.date(0), c.date(1), dateUnitNamed(c.text(2)))); }},
    {"truncDate", [](C c) { c.give(truncDate(c.host.zone, c.date(0), c.integer(1))); }},
    {"getDayNumber", [](C c) { c.give(getDayNumber(c.host.zone, c.date(0), c.text(1))); }},
    {"isWorkingDay", [](C c) { c.give(isWorkingDay(c.host.zone, c.date(0))); }},
    {"week", weekOfYear},
    {"padding", [](C c) { c.give(fn::scriptPadding(c.frame, c.textWithHalves(0), c.textWithHalves(1), c.number(2))); }},

    {"parseInt", [](C c) { c.give(fn::ecmaParseInt(c.text(0), c.integer(1) != 0)); }},
    {"parseFloat", [](C c) { c.give(fn::ecmaParseFloat(c.text(0))); }},
    {"toFixed", [](C c) { fn::ecmaToFixed(c.out, c.number(0), c.integer(1)), c.giveOut(); }},
    {"formatNumber", [](C c) { writeMasked(c.out, c.number(0), numberMask(c)), c.giveOut(); }},
    {"formatBig", [](C c) { writeMasked(c.out, c.big(0), numberMask(c)), c.giveOut(); }},
    {"parseNumber", [](C c) { c.give(readMaskedNumber(c.frame, c.text(0), numberMask(c))); }},
    {"doubleText", [](C c) { writeJavaNumber(c.out, c.number(0)), c.giveOut(); }},
    {"sinh", [](C c) { c.give(std::sinh(c.number(0))); }},
    {"cosh", [](C c) { c.give(std::cosh(c.number(0))); }},
    {"tanh", [](C c) { c.give(std::tanh(c.number(0))); }},
    {"floatAsWritten", [](C c) { c.give(fn::floatAsWritten(c.number(0))); }},
    {"parseDouble", [](C c) { c.give(readJavaNumber(c.text(0))); }},

    {"big", [](C c) { c.give(c.big(0)); }},
    {"bigExactly", [](C c) { c.give(big::fromNumberExactly(c.arena, c.number(0))); }},
    {"bigPlain", [](C c) { big::writePlain(c.out, c.big(0)), c.giveOut(); }},
    {"bigScale", [](C c) { c.give(big::scale(c.big(0))); }},
    {"bigPrecision", [](C c) { c.give(big::precision(c.big(0))); }},
    {"bigCompare", [](C c) { c.give(big::compare(c.big(0), c.big(1))); }},
    {"bigNegate", [](C c) { c.give(big::negate(c.arena, c.big(0))); }},
    {"bigStrip", [](C c) { c.give(big::stripZeros(c.arena, c.big(0))); }},
    {"bigAdd", [](C c) { c.give(big::add(c.arena, c.big(0), c.big(1))); }},
    {"bigSubtract", [](C c) { c.give(big::subtract(c.arena, c.big(0), c.big(1))); }},
    {"bigMultiply", [](C c) { c.give(big::multiply(c.arena, c.big(0), c.big(1))); }},
    {"bigRemainder", [](C c) { c.give(big::remainder(c.arena, c.big(0), c.big(1))); }},
    {"bigDivide",
     [](C c) { c.give(fn::decimalDivideToPrecision(c.frame, c.big(0), c.big(1), c.integer(2), c.integer(3))); }},
    {"bigPower", [](C c) { c.give(fn::decimalPower(c.frame, c.big(0), c.integer(1))); }},
    {"bigTimesPowerOfTen", [](C c) { c.give(fn::decimalTimesPowerOfTen(c.frame, c.big(0), c.integer(1))); }},
    {"bigMovePoint", [](C c) { c.give(fn::decimalMovePoint(c.frame, c.big(0), c.integer(1))); }},
    {"bigQuotient", [](C c) { c.give(big::divideToScale(c.arena, c.big(0), c.big(1), scaleAt(c, 2), c.rounding(3))); }},
    {"bigSetScale", [](C c) { c.give(big::setScale(c.arena, c.big(0), scaleAt(c, 1), c.rounding(2))); }},
    {"bigRound", [](C c) { c.give(fn::decimalRound(c.frame, c.big(0), c.integer(1), c.integer(2))); }},

    {"variable", [](C c) { c.give(c.host.site->variables().get(c.text(0))); }},
    {"setInJobs", setInJobs},
    {"expand", [](C c) { c.give(c.host.site->variables().expand(c.text(0))); }},
    {"rowsRead", [](C c) { c.give(c.host.rowsRead); }},
    {"rowsWritten", [](C c) { c.give(c.host.rowsWritten); }},
    {"rowsRejected", [](C c) { c.give(c.host.rowsRejected); }},
    {"print", [](C c) { writeAll(STDOUT_FILENO, c.text(0), "/dev/stdout"); }},
    {"log", [](C c) { log(*c.host.site, parseLogLevel(c.text(0)), c.text(1)); }},
    {"describeFile", describeFile},
    {"appendFile", appendFile},
    {"processFile", processFile},
    {"createFolders", [](C c) { createFolders(localPath(c.text(0))); }},
    {"absolutePath", [](C c) { c.give(absolutePath(localPath(c.text(0)))); }},
    {"fileUrl", [](C c) { c.give(fileUrl(c.text(0))); }},
    {"readFile", [](C c) { c.give(Binary{readFile(localPath(c.text(0)))}); }},
};

duk_ret_t callNative(duk_context *context) {
  // An object's conversion may run script, and so other natives, which must not happen within this one.
  const duk_idx_t count = duk_get_top(context);
  for (duk_idx_t i = 0; i < count; ++i)
    if (duk_is_object(context, i) && !duk_is_buffer_data(context, i))
      duk_to_primitive(context, i, DUK_HINT_NONE);
  const Call call(context);
  call.arena.clear();
  call.out.clear();
  call.out.begin();
  Engine::guarded(context, [&] { natives[duk_get_current_magic(context)].body(call); });
  return duk_get_top(context) > count;
}

/// Takes a text and a new Java string with it, and gives the live one with that text. Equal strings are then `==`.
duk_ret_t internString(duk_context *context) {
  auto &live = Engine::of(context).host.javaStrings;
  duk_push_heapptr(context, live.try_emplace(duk_get_heapptr(context, 0), duk_get_heapptr(context, 1)).first->second);
  return 1;
}

/// The finalizer of Java strings.
duk_ret_t forgetString(duk_context *context) {
  auto &live = Engine::of(context).host.javaStrings;
  duk_get_prop_literal(context, 0, "$text");
  if (const auto found = live.find(duk_get_heapptr(context, -1));
      found != live.end() && found->second == duk_get_heapptr(context, 0))
    live.erase(found);
  return 0;
}

} // namespace

void pushNatives(duk_context *context) {
  constexpr duk_idx_t mostArguments = 6;
  duk_push_object(context);
  for (const Native &native : natives) {
    duk_push_c_function(context, callNative, mostArguments);
    duk_set_magic(context, -1, static_cast<duk_int_t>(&native - natives));
    duk_put_prop_string(context, -2, native.name);
  }
  const duk_function_list_entry strings[] = {{"internString", internString, 2}, {"forgetString", forgetString, 1}, {}};
  duk_put_function_list(context, -1, strings);
}

} // namespace ktrc::rt::script
