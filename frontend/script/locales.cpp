#include "frontend/script/locales.h"

#include "frontend/values/dates.h"
#include "frontend/values/locale.h"

#include <algorithm>

namespace ktrc::frontend {

using survey::Script;
using survey::Token;

Settings localesOf(const Step &step, const std::vector<Script> &scripts) {
  const bool namesLocale = std::ranges::any_of(scripts, [](const Script &script) { return script.mentions("Locale"); });
  const auto formats = [](const Script &script) {
    return script.uses("date2str") || script.uses("str2date") || script.uses("num2str") || script.uses("str2num");
  };
  survey::Names names{"run", "en"};
  if (namesLocale)
    names.insert({"en_US", "en_GB", "en_CA", "fr", "fr_FR", "de", "de_DE", "it", "it_IT"});
  const auto isCode = [](const Token &token) {
    return token.kind == Token::String && token.text.size() == 2 &&
           std::ranges::all_of(token.text, [](unsigned char c) { return std::isalpha(c); });
  };
  if (namesLocale || std::ranges::any_of(scripts, formats))
    for (const Script &script : scripts)
      for (size_t i = 0; i < script.tokens().size(); ++i) {
        const std::vector<Token> &tokens = script.tokens();
        if (!isCode(tokens[i]))
          continue;
        names.insert(rt::asciiLower(tokens[i].text));
        if (i >= 4 && script.reads(i - 4, {"Locale", "("}))
          names.insert(Locale::named(step, rt::cat(tokens[i - 2].text, "_", tokens[i].text)).name());
      }

  Settings locales;
  for (const std::string &name : names) {
    const Format format{.mask = "G MMMM E a w z", .locale = name == "run" ? "" : name};
    const NumberSymbols symbols = Locale::named(step, format.locale).numberSymbols();
    locales.set(name, {{"dates", dateFormatSettings(step, Type::Date, format)},
                       {"numbers", Settings{{"decimal", symbols.decimal},
                                            {"grouping", symbols.grouping},
                                            {"currency", symbols.currency},
                                            {"currency_code", symbols.currencyCode},
                                            {"nan", symbols.notANumber}}}});
  }
  return locales;
}

} // namespace ktrc::frontend
