#include "runtime/functions/escapes.h"

#include "runtime/output/plain_text.h"

#include <algorithm>
#include <charconv>
#include <span>

namespace ktrc::rt {
namespace {

/// The names of consecutive characters.
struct EntityRun {
  char32_t first;
  Text names;
};

constexpr EntityRun xmlRuns[] = {{'"', "quot"}, {'&', "amp apos"}, {'<', "lt"}, {'>', "gt"}};

// clang-format off
constexpr EntityRun html4Runs[] = {
    {0x22, "quot"}, {0x26, "amp"}, {0x3C, "lt"}, {0x3E, "gt"},
    {0xA0, "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 "
     "sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc "
     "Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve "
     "Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute "
     "acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde "
     "ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml"},
    {0x152, "OElig oelig"}, {0x160, "Scaron scaron"}, {0x178, "Yuml"}, {0x192, "fnof"}, {0x2C6, "circ"},
    {0x2DC, "tilde"},
    {0x391, "Alpha Beta Gamma Delta Epsilon Zeta Eta Theta Iota Kappa Lambda Mu Nu Xi Omicron Pi Rho"},
    {0x3A3, "Sigma Tau Upsilon Phi Chi Psi Omega"},
    {0x3B1, "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigmaf sigma "
     "tau upsilon phi chi psi omega"},
    {0x3D1, "thetasym upsih"}, {0x3D6, "piv"}, {0x2002, "ensp emsp"}, {0x2009, "thinsp"}, {0x200C, "zwnj zwj lrm rlm"},
    {0x2013, "ndash mdash"}, {0x2018, "lsquo rsquo sbquo"}, {0x201C, "ldquo rdquo bdquo"},
    {0x2020, "dagger Dagger bull"}, {0x2026, "hellip"}, {0x2030, "permil"}, {0x2032, "prime Prime"},
    {0x2039, "lsaquo rsaquo"}, {0x203E, "oline"}, {0x2044, "frasl"}, {0x20AC, "euro"}, {0x2111, "image"},
    {0x2118, "weierp"}, {0x211C, "real"}, {0x2122, "trade"}, {0x2135, "alefsym"}, {0x2190, "larr uarr rarr darr harr"},
    {0x21B5, "crarr"}, {0x21D0, "lArr uArr rArr dArr hArr"}, {0x2200, "forall"}, {0x2202, "part exist"},
    {0x2205, "empty"}, {0x2207, "nabla isin notin"}, {0x220B, "ni"}, {0x220F, "prod"}, {0x2211, "sum minus"},
    {0x2217, "lowast"}, {0x221A, "radic"}, {0x221D, "prop infin"}, {0x2220, "ang"}, {0x2227, "and or cap cup int"},
    {0x2234, "there4"}, {0x223C, "sim"}, {0x2245, "cong"}, {0x2248, "asymp"}, {0x2260, "ne equiv"}, {0x2264, "le ge"},
    {0x2282, "sub sup nsub"}, {0x2286, "sube supe"}, {0x2295, "oplus"}, {0x2297, "otimes"}, {0x22A5, "perp"},
    {0x22C5, "sdot"}, {0x2308, "lceil rceil lfloor rfloor"}, {0x2329, "lang rang"}, {0x25CA, "loz"},
    {0x2660, "spades"}, {0x2663, "clubs"}, {0x2665, "hearts diams"},
};
// clang-format on

class Entities {
public:
  explicit Entities(std::span<const EntityRun> runs) {
    for (auto [character, names] : runs)
      for (const Text name : split(names, ' '))
        byCharacter_.push_back({character++, name});
    byName_ = byCharacter_;
    std::ranges::sort(byName_, {}, &Entity::name);
  }

  void escape(TextBuilder &out, Text text) const {
    const auto isSpecial = [](Bytes16 c) {
      return (c < 0) | (c == '"') | (c == '&') | (c == '\'') | (c == '<') | (c == '>');
    };
    appendEscaped(out, text, isSpecial, [&](char32_t c, size_t) {
      const Entity *entity = find(byCharacter_, c, &Entity::character);
      if (!entity && c < 0x80)
        return false;
      char number[8] = "#";
      out.append('&');
      out.append(entity ? entity->name : Text(number, std::to_chars(number + 1, std::end(number), uint32_t{c}).ptr));
      out.append(';');
      return true;
    });
  }

  void unescape(TextBuilder &out, Text text) const {
    for (size_t start = 0; (start = text.find('&')) != Text::npos;) {
      out.append(text.substr(0, start));
      text.remove_prefix(start);
      Text rest = text;
      std::optional<char32_t> c = takeReference(rest);
      if (c && isSurrogate(*c))
        c = joinSurrogates(*c, takeReference(rest).value_or(0));
      appendCodePoint(out, c.value_or('&'));
      text = c ? rest : text.substr(1);
    }
    out.append(text);
  }

private:
  struct Entity {
    char32_t character;
    Text name;
  };

  template <class Key>
  static const Entity *find(const std::vector<Entity> &sorted, Key key, Key Entity::*member) {
    const auto found = std::ranges::lower_bound(sorted, key, {}, member);
    return found != sorted.end() && *found.*member == key ? &*found : nullptr;
  }

  std::optional<char32_t> takeReference(Text &text) const {
    const size_t end = text.find_first_of("&;", 1);
    if (!text.starts_with('&') || end == Text::npos || text[end] != ';')
      return std::nullopt;
    const Text name = text.substr(1, end - 1);
    text.remove_prefix(end + 1);
    if (!name.starts_with('#')) {
      const Entity *entity = find(byName_, name, &Entity::name);
      return entity ? std::optional(entity->character) : std::nullopt;
    }
    const bool isHex = name.starts_with("#x") || name.starts_with("#X");
    uint32_t number = 0;
    const auto [stop, error] = std::from_chars(name.begin() + 1 + isHex, name.end(), number, isHex ? 16 : 10);
    return error == std::errc() && stop == name.end() && number <= 0x10FFFF ? std::optional<char32_t>(number)
                                                                            : std::nullopt;
  }

  std::vector<Entity> byCharacter_, byName_;
};

const Entities &xmlEntities() {
  static const Entities entities(xmlRuns);
  return entities;
}

const Entities &htmlEntities() {
  static const Entities entities(html4Runs);
  return entities;
}

/// Appends the text, with `insertion` put at `offset` in each occurrence of `mark`.
void appendInserting(TextBuilder &out, Text text, Text mark, size_t offset, Text insertion) {
  for (size_t at = 0; (at = text.find(mark)) != Text::npos; text.remove_prefix(at + offset)) {
    out.append(text.substr(0, at + offset));
    out.append(insertion);
  }
  out.append(text);
}

void encodeUnits(TextBuilder &out, Text text, int width) {
  forEachUnit(text, [&](char16_t unit) {
    for (int digit = width; digit-- > 0;)
      out.append("0123456789ABCDEF"[unit >> 4 * digit & 0xF]);
  });
}

Status decodeUnits(Frame &frame, TextBuilder &out, Text digits, size_t width) {
  const char *cursor = digits.begin();
  bool wellFormed = true;
  const auto nextUnit = [&] {
    const char *end = std::min(cursor + (digits.end() - cursor + width - 1) % width + 1, digits.end());
    uint32_t unit = 0;
    wellFormed &= std::from_chars(cursor, end, unit, 16).ptr == end;
    cursor = end;
    return unit;
  };
  while (cursor < digits.end()) {
    std::optional<char32_t> c = nextUnit();
    if (isSurrogate(*c))
      c = joinSurrogates(*c, nextUnit());
    if (!wellFormed)
      return frame.fail(quote(digits), " is not hexadecimal");
    if (!c)
      return frame.fail(quote(digits), " holds half of a surrogate pair, which is no character");
    appendCodePoint(out, *c);
  }
  return {};
}

} // namespace

void fn::escapeXml(TextBuilder &out, Text text) { xmlEntities().escape(out, text); }
void fn::escapeHtml(TextBuilder &out, Text text) { htmlEntities().escape(out, text); }
void fn::unescapeXml(TextBuilder &out, Text text) { xmlEntities().unescape(out, text); }
void fn::unescapeHtml(TextBuilder &out, Text text) { htmlEntities().unescape(out, text); }
void fn::escapeSql(TextBuilder &out, Text text) { appendInserting(out, text, "'", 1, "'"); }

void fn::wrapInCdata(TextBuilder &out, Text text) {
  out.append("<![CDATA[");
  appendInserting(out, text, "]]>", 2, "]]><![CDATA[");
  out.append("]]>");
}

void fn::byteToHex(TextBuilder &out, Text text) { encodeUnits(out, text, 2); }
void fn::charToHex(TextBuilder &out, Text text) { encodeUnits(out, text, 4); }
Status fn::hexToByte(Frame &frame, TextBuilder &out, Text digits) { return decodeUnits(frame, out, digits, 2); }
Status fn::hexToChar(Frame &frame, TextBuilder &out, Text digits) { return decodeUnits(frame, out, digits, 4); }

} // namespace ktrc::rt
