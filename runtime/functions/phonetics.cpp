// Soundex and Metaphone in their two forms each. Where the published rules leave room, the codes are those of Apache
// Commons Codec, which PDI uses.
#include "runtime/functions/likeness.h"
#include "runtime/text/unicode.h"

#include <algorithm>
#include <array>
#include <span>

namespace ktrc::rt {
namespace {

constexpr size_t codeLength = 4;

/// Valid until the thread's next call.
Text inUpperCase(Text text) {
  thread_local TextBuilder upper;
  upper.clear();
  appendUpperCase(upper, text);
  return upper.current();
}

/// Calls `visit` with each letter, in upper case, until it gives false.
template <class Visit>
Status forEachLatinLetter(Frame &frame, Text text, Visit visit) {
  const Text upper = inUpperCase(text);
  for (const char *cursor = upper.begin(); cursor < upper.end();) {
    const char *start = cursor;
    const char32_t c = nextCodePoint(cursor);
    if (c > 0xFFFF || !isLetter(c))
      continue;
    if (c > 'Z')
      return frame.fail("Soundex has no code for the letter ", quote({start, cursor}), " in ", quote(text));
    if (!visit(static_cast<char>(c)))
      break;
  }
  return {};
}

/// What the Metaphones tell apart. `^` and `$` stand before and after the word, and `?` is any other character.
constexpr std::u32string_view alphabet = U"ABCDEFGHIJKLMNOPQRSTUVWXYZÇÑ ^$?";
using Symbols = uint32_t;

Symbols symbolOf(char32_t c) {
  return Symbols{1} << (c - 'A' < 26 ? c - 'A' : std::min(alphabet.find(c), alphabet.size() - 1));
}

/// Facts about a whole word, on which some rules depend.
enum Trait : uint8_t {
  Germanic = 1,
  Slavic = 2,
  StartsWithMc = 4,
  StartsWithSan = 8,
  StartsWithSch = 16,
  StartsLikeDanger = 32
};

/// Each of the contexts, separated by `|`, is a pattern such as `A(CH)[^IE]`. Its parentheses hold the letters that
/// are read as the sound, and `@` is a vowel. The first rule that fits applies; a letter that none fits is silent.
struct Rule {
  Text contexts, sound;
  uint8_t traits = 0;
};

// clang-format off
constexpr Rule metaphoneRules[] = {
    {"^(A)", "A"}, {"^(E)", "E"}, {"^(I)", "I"}, {"^(O)", "O"}, {"^(U)", "U"},
    {"M(B)$", ""}, {"(B)", "B"},
    {"S(C)[EIY]", ""}, {"S(C)H|^(C)H@", "K"}, {"(C)IA|(C)H", "X"}, {"(C)[EIY]", "S"}, {"(C)", "K"},
    {"(DG[EIY])", "J"}, {"(D)", "T"},
    {"(G)H[^@]|[^^](G)N", ""}, {"(G)[EIY]", "J"}, {"(G)", "K"},
    {"[^CSPTG](H)@", "H"},
    {"(F)|(P)H|(V)", "F"}, {"(J)", "J"}, {"[^C](K)|(Q)", "K"}, {"(L)", "L"}, {"(M)", "M"}, {"(N)", "N"},
    {"(P)", "P"}, {"(R)", "R"},
    {"(S)H|(S)I[OA]|(T)I[OA]", "X"}, {"(S)|(Z)", "S"},
    {"(T)CH", ""}, {"(T)H", "0"}, {"(T)", "T"},
    {"(W)@", "W"}, {"(Y)@", "Y"}, {"(X)", "KS"},
};

constexpr Rule doubleMetaphoneRules[] = {
    {"^([GKP])N|^(W)R|^(P)S", ""},
    {"^(@)", "A"},
    {"(BB)|(B)", "P"},

    {"(CH)IA|[^@^]A(CH)[^IE]|[BM]A(CH)ER|[^^](CH)AE", "K"},
    {"^(CH)ORE", "X"},
    {"^(CH)ARAC|^(CH)ARIS|^(CH)OR|^(CH)YM|^(CH)EM|OR(CH)ES|AR(CH)IT|OR(CH)ID", "K"},
    {"(CH)[TS]|[AOUE^](CH)[LRNMBHFVW $]", "K"},
    {"(CH)", "K", Germanic | StartsWithMc}, {"(CH)", "X"},
    {"WI(C)Z", "K"}, {"^(CA)ESAR|(CZ)|(C[IEY])|(Ç)", "S"},
    {"(CCI)A", "X"}, {"^M(C)C[EI]|^M(CC)|(CC)HU", "K"},
    {"^A(CC[IEH])|U(CCE)[ES]", "KS"}, {"(CC[IEH])", "X"},
    {"(C[CKGQ])|(C [CQG])|(C)", "K"},

    {"(DG[IEY])", "J"}, {"(DG)", "TK"}, {"(D[TD])|(D)", "T"},
    {"(FF)|(F)", "F"},

    {"^(GH)I", "J"}, {"[^@](GH)", "K"}, {"[BHD].(GH)|[BHD]..(GH)|[BH]...(GH)", ""},
    {"[CGLRT].U(GH)", "F"}, {"I(GH)", ""}, {"(GH)", "K"},
    {"(GN)", "KN", Slavic}, {"^@(GN)|(GN)EY", "KN"}, {"(GN)", "N"},
    {"(G)LI", "K", Slavic}, {"(GL)I", "KL"},
    {"^(GY)|^(GE)[SPBLYIR]|^(GI)[BLNE]|(GE)T", "K"},
    {"(G[EIY])|[AO](GG)I", "K", Germanic},
    {"(G[EY])", "J", StartsLikeDanger},
    {"[^EI](GE)R|[^EIRO](GY)", "K"}, {"(G[EIY])|[AO](GG)I", "J"}, {"(GG)|(G)", "K"},

    {"[@^](H@)", "H"},
    {"(J)", "H", StartsWithSan}, {"^(J)OSE[ $]", "H"}, {"(J)OSE|^(JJ)|^(J)|(J)$|[^SKL](JJ)|[^SKL](J)[^LTKSNMBZ]", "J"},
    {"(JJ)", ""},
    {"(KK)|(K)|(QQ)|(Q)", "K"},
    {"(LL)|(L)", "L"},
    {"(MM)|U(MB)$|U(MB)ER|(M)", "M"},
    {"(NN)|(N)|(Ñ)", "N"},
    {"(PH)", "F"}, {"(P[PB])|(P)", "P"},
    {"(R)$", "R", Slavic}, {"M[EA]IE(R)$", "R"}, {"IE(R)$", ""}, {"(RR)|(R)", "R"},

    {"[IY](S)L|[AO]I(S)$", ""},
    {"(SH)EIM|(SH)OEK|(SH)OL[MZ]|(SI[OA])|(SC[IEY])", "S"},
    {"(SCH)OO|(SCH)UY|(SCH)E[DM]", "SK"}, {"^(S)UGAR|(SH)|(SCH)", "X"}, {"(SC.)", "SK"},
    {"(S[SZ])|(S)", "S"},

    {"(TIO)N|(TIA)|(TCH)", "X"},
    {"(TH)[OA]M", "T"}, {"(TH)|(TT)H", "T", Germanic}, {"(TH)|(TT)H", "0"}, {"(T[TD])|(T)", "T"},
    {"(VV)|(V)", "F"},
    {"(WR)", "R"}, {"^(W)[@H]", "A"}, {"(W)", "", StartsWithSch}, {"(WI[CT]Z)", "TS"},
    {"^(X)", "S"}, {"[AO]U(X)$", ""}, {"(X[CX])|(X)", "KS"},
    {"(ZH)", "J"}, {"(ZZ)|(Z)", "S"},
};
// clang-format on

/// Rules, compiled to sets of symbols and filed under the first letter that they read.
class RuleBook {
public:
  RuleBook(std::span<const Rule> rules, Text vowels) {
    for (const char vowel : vowels)
      vowels_ |= symbolOf(vowel);
    for (const Rule &rule : rules)
      for (const Text context : split(rule.contexts, '|')) {
        const Context compiled = compile(context, rule);
        for (Symbols first = compiled.symbols[compiled.before]; first; first &= first - 1)
          byLetter_[std::countr_zero(first)].push_back(compiled);
      }
  }

  /// The word is `head` and then `tail`. With `skipsRepeats`, a letter other than C is silent after itself.
  void encode(TextBuilder &out, Text head, Text tail, uint8_t traits, bool skipsRepeats) const {
    constexpr size_t margin = 8;
    thread_local std::vector<Symbols> word;
    word.assign(margin, symbolOf('^'));
    for (const Text part : {head, tail})
      forEachUnit(part, [&](char16_t c) { word.push_back(symbolOf(c == '^' || c == '$' ? '?' : c)); });
    const size_t end = word.size(), limit = out.size() + codeLength;
    word.resize(end + margin, symbolOf('$'));

    for (size_t at = margin; at < end && out.size() < limit;) {
      const bool isRepeat = skipsRepeats && word[at] == word[at - 1] && word[at] != symbolOf('C');
      const Context *context = isRepeat ? nullptr : firstFit(&word[at], traits);
      out.append(context ? context->rule->sound : Text());
      at += context ? context->read : 1;
    }
    out.truncate(std::min(out.size(), limit));
  }

private:
  struct Context {
    const Rule *rule;
    std::vector<Symbols> symbols;
    size_t before = 0, read = 0;
  };

  Symbols symbolsOf(char32_t c) const { return c == '@' ? vowels_ : c == '.' ? ~Symbols{0} : symbolOf(c); }

  Context compile(Text text, const Rule &rule) const {
    Context context{&rule};
    for (const char *cursor = text.begin(); cursor < text.end();) {
      const char32_t c = nextCodePoint(cursor);
      if (c == '(') {
        context.before = context.symbols.size();
      } else if (c == ')') {
        context.read = context.symbols.size() - context.before;
      } else if (c != '[') {
        context.symbols.push_back(symbolsOf(c));
      } else {
        const bool negated = *cursor == '^';
        Symbols set = 0;
        for (cursor += negated; *cursor != ']'; ++cursor)
          set |= symbolsOf(*cursor);
        ++cursor;
        context.symbols.push_back(negated ? ~set : set);
      }
    }
    return context;
  }

  const Context *firstFit(const Symbols *letter, uint8_t traits) const {
    for (const Context &context : byLetter_[std::countr_zero(*letter)])
      if ((!context.rule->traits || context.rule->traits & traits) &&
          std::equal(context.symbols.begin(), context.symbols.end(), letter - context.before, std::bit_and()))
        return &context;
    return nullptr;
  }

  Symbols vowels_ = 0;
  std::array<std::vector<Context>, alphabet.size()> byLetter_;
};

bool startsWithAny(Text word, std::initializer_list<Text> starts) {
  return std::ranges::any_of(starts, [&](Text start) { return word.starts_with(start); });
}

uint8_t traitsOf(Text word) {
  const bool isSlavic = word.find_first_of("WK") != Text::npos || word.contains("CZ");
  return (startsWithAny(word, {"VAN ", "VON ", "SCH"}) ? Germanic : 0) | (isSlavic ? Slavic : 0) |
         (word.starts_with("MC") ? StartsWithMc : 0) | (word.starts_with("SAN ") ? StartsWithSan : 0) |
         (word.starts_with("SCH") ? StartsWithSch : 0) |
         (startsWithAny(word, {"DANGER", "RANGER", "MANGER"}) ? StartsLikeDanger : 0);
}

} // namespace

Status fn::soundex(Frame &frame, TextBuilder &out, Text text) {
  size_t length = 0;
  char previous = 0;
  const Status status = forEachLatinLetter(frame, text, [&](char letter) {
    const char digit = "01230120022455012623010202"[letter - 'A'];
    if (length == 0 || (digit != '0' && digit != previous))
      out.append(length++ == 0 ? letter : digit);
    // Unlike a vowel, H and W do not keep equal digits apart.
    if (letter != 'H' && letter != 'W')
      previous = digit;
    return length < codeLength;
  });
  out.append(length == 0 ? Text() : Text("0000").substr(length));
  return status;
}

Status fn::refinedSoundex(Frame &frame, TextBuilder &out, Text text) {
  char previous = 0;
  return forEachLatinLetter(frame, text, [&](char letter) {
    const char digit = "01360240043788015936020505"[letter - 'A'];
    if (previous == 0)
      out.append(letter);
    if (digit != previous)
      out.append(digit);
    previous = digit;
    return true;
  });
}

void fn::metaphone(TextBuilder &out, Text text) {
  static const RuleBook book(metaphoneRules, "AEIOU");
  const Text word = inUpperCase(text);
  if (utf16Length(text) <= 1)
    return out.append(word);
  if (word.starts_with("WH"))
    return book.encode(out, "W", word.substr(2), 0, true);
  const bool dropsFirst = startsWithAny(word, {"KN", "GN", "PN", "AE", "WR", "X"});
  book.encode(out, word[0] == 'X' ? "S" : "", word.substr(dropsFirst), 0, true);
}

std::optional<Text> fn::doubleMetaphone(Frame &frame, Text text) {
  static const RuleBook book(doubleMetaphoneRules, "AEIOUY");
  const auto isBlank = [](unsigned char byte) { return byte <= ' '; };
  while (!text.empty() && isBlank(text.front()))
    text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back()))
    text.remove_suffix(1);
  if (text.empty())
    return std::nullopt;
  const Text word = inUpperCase(text);
  frame.text.begin();
  book.encode(frame.text, "", word, traitsOf(word), false);
  return frame.text.current();
}

} // namespace ktrc::rt
