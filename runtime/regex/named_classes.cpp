// The character classes that Java knows by name.
#include "runtime/regex/char_set.h"

#include <algorithm>

namespace ktrc::rt {
namespace {

struct Property {
  /// Separated by spaces.
  Text names;
  /// The members of a PCRE2 class. After a `^`, those that are left out.
  Text items;
};

constexpr Text wordItems = R"(\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control})";

/// The POSIX classes, as pairs of first and last characters.
constexpr Property asciiClasses[] = {
    {"ASCII", {"\0\x7F", 2}}, {"Alnum", "09AZaz"}, {"Alpha", "AZaz"},   {"Blank", "\t\t  "},
    {"Digit", "09"},          {"Graph", "!~"},     {"Lower", "az"},     {"Cntrl", {"\0\x1F\x7F\x7F", 4}},
    {"Print", " ~"},          {"Upper", "AZ"},     {"Space", "\t\r  "}, {"Punct", "!/:@[`{~"},
    {"XDigit", "09AFaf"},
};

/// These follow `Is`, in any case. Under the flag for Unicode classes they also replace the POSIX classes.
constexpr Property unicodeProperties[] = {
    {"alphabetic alpha", R"(\p{Alphabetic})"},
    {"alnum", R"(\p{Alphabetic}\p{Nd})"},
    {"assigned", R"(\P{Cn})"},
    {"blank", R"(\p{Zs}\t)"},
    {"control cntrl", R"(\p{Cc})"},
    {"digit", R"(\p{Nd})"},
    {"graph", R"(^\p{Z}\p{Cc}\p{Cn})"},
    {"hexdigit hex_digit xdigit", R"(\p{Nd}\p{Hex_Digit})"},
    {"ideographic", R"(\p{Ideographic})"},
    {"joincontrol join_control", R"(\p{Join_Control})"},
    {"letter", R"(\p{L})"},
    {"lowercase lower", R"(\p{Lowercase})"},
    {"noncharactercodepoint noncharacter_code_point", R"(\p{Noncharacter_Code_Point})"},
    {"print", R"(^\p{Zl}\p{Zp}\p{Cc}\p{Cn})"},
    {"punctuation punct", R"(\p{P})"},
    {"titlecase", R"(\p{Lt})"},
    {"uppercase upper", R"(\p{Uppercase})"},
    {"whitespace white_space space", R"(\p{White_Space})"},
    {"word", wordItems},
};

#define IGNORABLE R"(\p{Cf}\x00-\x08\x0E-\x1B\x7F-\x9F)"
constexpr Property javaProperties[] = {
    {"LC", R"(\p{L&})"},
    {"LD javaLetterOrDigit", R"(\p{L}\p{Nd})"},
    {"L1", R"(\x00-\xFF)"},
    {"all", R"(\p{Any})"},
    {"javaAlphabetic", R"(\p{Alphabetic})"},
    {"javaDefined", R"(\P{Cn})"},
    {"javaDigit", R"(\p{Nd})"},
    {"javaISOControl", R"(\p{Cc})"},
    {"javaIdentifierIgnorable", IGNORABLE},
    {"javaIdeographic", R"(\p{Ideographic})"},
    {"javaJavaIdentifierPart", R"(\p{L}\p{Nl}\p{Sc}\p{Pc}\p{Nd}\p{Mc}\p{Mn})" IGNORABLE},
    {"javaJavaIdentifierStart", R"(\p{L}\p{Nl}\p{Sc}\p{Pc})"},
    {"javaLetter", R"(\p{L})"},
    {"javaLowerCase", R"(\p{Lowercase})"},
    {"javaMirrored", R"(\p{Bidi_Mirrored})"},
    {"javaSpaceChar", R"(\p{Z})"},
    {"javaTitleCase", R"(\p{Lt})"},
    {"javaUnicodeIdentifierPart", R"(\p{ID_Continue}\x{2E2F})" IGNORABLE},
    {"javaUnicodeIdentifierStart", R"(\p{ID_Start}\x{2E2F})"},
    {"javaUpperCase", R"(\p{Uppercase})"},
    {"javaWhitespace", R"(\t-\r\x1C-\x20\x{1680}\x{2000}-\x{2006}\x{2008}-\x{200A}\x{2028}\x{2029}\x{205F}\x{3000})"},
};
#undef IGNORABLE

constexpr Text categories = "L Lu Ll Lt Lm Lo M Mn Me Mc N Nd Nl No Z Zs Zl Zp C Cc Cf Co Cs Cn "
                            "P Pd Ps Pe Pc Po Pi Pf S Sm Sc Sk So";

struct Block {
  Text names;
  CharSet::Range range;
};

/// Neither PCRE2 nor utf8proc knows the blocks. These are the ones that patterns are seen to use.
constexpr Block blocks[] = {
    {"basiclatin", {0x0, 0x7F}},
    {"latin1supplement", {0x80, 0xFF}},
    {"latinextendeda", {0x100, 0x17F}},
    {"latinextendedb", {0x180, 0x24F}},
    {"ipaextensions", {0x250, 0x2AF}},
    {"spacingmodifierletters", {0x2B0, 0x2FF}},
    {"combiningdiacriticalmarks", {0x300, 0x36F}},
    {"greek greekandcoptic", {0x370, 0x3FF}},
    {"cyrillic", {0x400, 0x4FF}},
    {"cyrillicsupplement cyrillicsupplementary", {0x500, 0x52F}},
    {"armenian", {0x530, 0x58F}},
    {"hebrew", {0x590, 0x5FF}},
    {"arabic", {0x600, 0x6FF}},
    {"devanagari", {0x900, 0x97F}},
    {"bengali", {0x980, 0x9FF}},
    {"tamil", {0xB80, 0xBFF}},
    {"thai", {0xE00, 0xE7F}},
    {"georgian", {0x10A0, 0x10FF}},
    {"hanguljamo", {0x1100, 0x11FF}},
    {"latinextendedadditional", {0x1E00, 0x1EFF}},
    {"greekextended", {0x1F00, 0x1FFF}},
    {"generalpunctuation", {0x2000, 0x206F}},
    {"superscriptsandsubscripts", {0x2070, 0x209F}},
    {"currencysymbols", {0x20A0, 0x20CF}},
    {"letterlikesymbols", {0x2100, 0x214F}},
    {"numberforms", {0x2150, 0x218F}},
    {"arrows", {0x2190, 0x21FF}},
    {"mathematicaloperators", {0x2200, 0x22FF}},
    {"boxdrawing", {0x2500, 0x257F}},
    {"geometricshapes", {0x25A0, 0x25FF}},
    {"miscellaneoussymbols", {0x2600, 0x26FF}},
    {"dingbats", {0x2700, 0x27BF}},
    {"cjksymbolsandpunctuation", {0x3000, 0x303F}},
    {"hiragana", {0x3040, 0x309F}},
    {"katakana", {0x30A0, 0x30FF}},
    {"hangulcompatibilityjamo", {0x3130, 0x318F}},
    {"cjkunifiedideographsextensiona", {0x3400, 0x4DBF}},
    {"cjkunifiedideographs", {0x4E00, 0x9FFF}},
    {"hangulsyllables", {0xAC00, 0xD7AF}},
    {"privateusearea", {0xE000, 0xF8FF}},
    {"cjkcompatibilityideographs", {0xF900, 0xFAFF}},
    {"variationselectors", {0xFE00, 0xFE0F}},
    {"halfwidthandfullwidthforms", {0xFF00, 0xFFEF}},
    {"specials", {0xFFF0, 0xFFFF}},
    {"miscellaneoussymbolsandpictographs", {0x1F300, 0x1F5FF}},
    {"emoticons", {0x1F600, 0x1F64F}},
    {"transportandmapsymbols", {0x1F680, 0x1F6FF}},
    {"supplementalsymbolsandpictographs", {0x1F900, 0x1F9FF}},
};

bool isAmong(Text name, Text names) { return std::ranges::contains(split(names, ' '), name); }

template <class Entry, size_t Count>
const Entry *lookUp(const Entry (&table)[Count], Text name) {
  const Entry *found = std::ranges::find_if(table, [&](const Entry &entry) { return isAmong(name, entry.names); });
  return found == std::end(table) ? nullptr : found;
}

CharSet ofItems(Text items) {
  return items.starts_with('^') ? ~CharSet::ofItems(std::string(items.substr(1)))
                                : CharSet::ofItems(std::string(items));
}

std::optional<CharSet> plainProperty(Text name) {
  if (isAmong(name, categories))
    return CharSet::ofItems(cat("\\p{", name, "}"));
  if (const Property *posix = lookUp(asciiClasses, name)) {
    CharSet set;
    for (size_t i = 0; i < posix->items.size(); i += 2)
      set |= {{char32_t(posix->items[i]), char32_t(posix->items[i + 1])}};
    return set;
  }
  const Property *property = lookUp(javaProperties, name);
  return property ? std::optional(ofItems(property->items)) : std::nullopt;
}

CharSet block(Text name) {
  std::string key = asciiLower(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  if (const Block *found = lookUp(blocks, key))
    return {found->range};
  throw Error("the Unicode block ", quote(name), " is not supported");
}

/// PCRE2 knows the scripts, and refuses any other name.
CharSet script(Text name) { return CharSet::ofItems(cat("\\p{sc:", name, "}")); }

} // namespace

CharSet propertyClass(Text name, unsigned flags) {
  std::optional<CharSet> set;
  if (const size_t equals = name.find('='); equals != Text::npos) {
    const std::string key = asciiLower(name.substr(0, equals));
    const Text value = name.substr(equals + 1);
    if (isAmong(key, "sc script"))
      return script(value);
    if (isAmong(key, "blk block"))
      return block(value);
    if (isAmong(key, "gc general_category"))
      set = plainProperty(value);
  } else if (name.starts_with("In")) {
    return block(name.substr(2));
  } else {
    const bool prefixed = name.starts_with("Is");
    const Text bare = name.substr(prefixed ? 2 : 0);
    const Property *property = lookUp(unicodeProperties, asciiLower(bare));
    if (property && (prefixed || flags & UnicodeClasses))
      return ofItems(property->items);
    set = plainProperty(bare);
    if (!set && prefixed)
      return script(bare);
  }
  if (!set)
    throw Error("there is no character property ", quote(name));
  return *set;
}

std::optional<CharSet> shorthandClass(char32_t letter, unsigned flags) {
  if (letter >= 'A' && letter <= 'Z') {
    const std::optional<CharSet> set = shorthandClass(letter + 0x20, flags);
    return set ? std::optional(~*set) : std::nullopt;
  }
  switch (letter) {
  case 'd':
    return propertyClass("Digit", flags);
  case 's':
    return propertyClass("Space", flags);
  case 'w':
    return flags & UnicodeClasses ? ofItems(wordItems) : propertyClass("Alnum", 0) |= {{'_', '_'}};
  case 'h':
    return CharSet{{'\t', '\t'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680}, {0x180E, 0x180E},
                   {0x2000, 0x200A}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}};
  case 'v':
    return CharSet{{'\n', '\r'}, {0x85, 0x85}, {0x2028, 0x2029}};
  default:
    return std::nullopt;
  }
}

} // namespace ktrc::rt
