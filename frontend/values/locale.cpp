#include "frontend/values/locale.h"

#include <unicode/ucurr.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstdlib>

namespace ktrc::frontend {
namespace {

/// The decimal symbol, then the grouping symbol.
constexpr LocaleFact separators[] = {
    {"be bg cs et fi fr hu lt lv nb nn_NO no pl ru sk sv uk", ",\u00a0"},
    {"ca da de el es fr_BE hr id is it mk nl pt ro sl sq sr tr vi", ",."},
    {"de_CH fr_CH it_CH", ".'"},
    {"es_CR es_DO es_GT es_HN es_MX es_NI es_PA es_PE es_PR es_SV es_US", ".,"},
};

/// The first day of the week, then the least number of days in the first week.
constexpr LocaleFact weeks[] = {
    {"ar", "71"},
    {"ca cs da de el en_GB en_IE es_ES et fi fr hu is it lt lv nb nl nn_NO no pl pt_PT sk sv", "24"},
    {"el_CY es hr id_ID ms_MY pt ro ru sl sr tr uk", "21"},
    {"en_MT mt", "14"},
    {"es_US fr_CA pt_BR", "11"},
};

/// The others have the replacement character.
constexpr LocaleFact notANumbers[] = {
    {"el_CY en_MT en_PH en_SG es_US ga id ms mt sr zh_SG", "NaN"},
};

/// The others have the code of the currency.
constexpr LocaleFact currencies[] = {
    {"ar_AE", "د.إ.\u200f"},
    {"ar_BH", "د.ب.\u200f"},
    {"ar_DZ", "د.ج.\u200f"},
    {"ar_EG", "ج.م.\u200f"},
    {"ar_IQ", "د.ع.\u200f"},
    {"ar_JO", "د.أ.\u200f"},
    {"ar_KW", "د.ك.\u200f"},
    {"ar_LB", "ل.ل.\u200f"},
    {"ar_LY", "د.ل.\u200f"},
    {"ar_MA", "د.م.\u200f"},
    {"ar_OM", "ر.ع.\u200f"},
    {"ar_QA", "ر.ق.\u200f"},
    {"ar_SA", "ر.س.\u200f"},
    {"ar_SD", "ج.س.\u200f"},
    {"ar_SY", "ل.س.\u200f"},
    {"ar_TN", "د.ت.\u200f"},
    {"ar_YE", "ر.ي.\u200f"},
    {"be_BY", "Руб"},
    {"bg_BG", "лв."},
    {"ca_ES de_AT de_DE de_LU el_CY el_GR en_IE en_MT es_ES et_EE fi_FI fr_BE fr_FR fr_LU "
     "ga_IE it_IT lt_LT lv_LV mt_MT nl_BE nl_NL pt_PT sk_SK sl_SI sr_ME",
     "€"},
    {"cs_CZ", "Kč"},
    {"da_DK nb_NO nn_NO no_NO sv_SE", "kr"},
    {"de_CH fr_CH it_CH", "SFr."},
    {"en_AU en_CA en_NZ en_SG en_US es_AR es_CO es_EC es_MX es_PR fr_CA", "$"},
    {"en_GB", "£"},
    {"en_IN", "Rs."},
    {"en_PH", "Php"},
    {"en_ZA", "R"},
    {"es_BO", "B$"},
    {"es_CL", "Ch$"},
    {"es_CR es_SV", "C"},
    {"es_CU", "CU$"},
    {"es_DO", "RD$"},
    {"es_GT", "Q"},
    {"es_HN", "L"},
    {"es_NI", "$C"},
    {"es_PA", "B"},
    {"es_PE", "S/."},
    {"es_PY", "G"},
    {"es_US", "US$"},
    {"es_UY", "NU$"},
    {"es_VE", "Bs.F."},
    {"he_IL", "ש\"ח"},
    {"hi_IN", "रू"},
    {"hr_HR", "Kn"},
    {"hu_HU", "Ft"},
    {"id_ID", "Rp"},
    {"is_IS", "kr."},
    {"ja_JP zh_CN", "￥"},
    {"ko_KR", "￦"},
    {"mk_MK", "Den"},
    {"ms_MY", "RM"},
    {"pl_PL", "zł"},
    {"pt_BR", "R$"},
    {"ro_RO", "LEI"},
    {"ru_RU", "руб."},
    {"sq_AL", "Lek"},
    {"sr_BA", "КМ."},
    {"sr_CS", "CSD"},
    {"sr_RS", "дин."},
    {"th_TH", "฿"},
    {"tr_TR", "TL"},
    {"uk_UA", "грн."},
    {"vi_VN", "đ"},
    {"zh_HK", "HK$"},
    {"zh_SG", "S$"},
    {"zh_TW", "NT$"}};

std::string utf8(const icu::UnicodeString &text) {
  std::string result;
  return text.toUTF8String(result);
}

Locale localeOf(std::string_view language, std::string_view country) {
  Locale locale{rt::asciiLower(language), std::string(country)};
  for (char &c : locale.country)
    c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  // Java 8 keeps the withdrawn codes for Hebrew and Indonesian.
  locale.language = locale.language == "iw" ? "he" : locale.language == "in" ? "id" : locale.language;
  return locale;
}

Locale parseLocale(std::string_view name) {
  const std::vector<std::string_view> parts = rt::split(name, '_');
  return localeOf(parts[0], parts.size() > 1 ? parts[1] : "");
}

Locale ambientLocale() {
  for (const char *variable : {"LC_ALL", "LANG"})
    if (const char *value = std::getenv(variable); value && *value) {
      const std::string_view name(value, std::strcspn(value, ".@"));
      return parseLocale(name.empty() || name == "C" || name == "POSIX" ? "en_US" : name);
    }
  return {"en", "US"};
}

} // namespace

Locale Locale::ofRun(const Step &step) {
  const Locale ambient = ambientLocale();
  return localeOf(step.bindVariable("user.language").value_or(ambient.language),
                  step.bindVariable("user.country").value_or(ambient.country));
}

Locale Locale::named(const Step &step, std::string_view name) { return name.empty() ? ofRun(step) : parseLocale(name); }

std::optional<std::string> Locale::lookUp(std::span<const LocaleFact> facts) const {
  for (const std::string &wanted : {name(), language})
    for (const LocaleFact &fact : facts)
      if (std::ranges::contains(rt::split(fact.locales, ' '), wanted))
        return std::string(fact.value);
  return std::nullopt;
}

NumberSymbols Locale::numberSymbols() const {
  const std::string both = lookUp(separators).value_or(".,");
  char16_t units[4];
  UErrorCode status = U_ZERO_ERROR;
  const int size = country.empty() ? 0 : ucurr_forLocale(("und_" + country).c_str(), units, 4, &status);
  const std::string code = size ? utf8({units, size}) : "XXX";
  return {.decimal = both.substr(0, 1),
          .grouping = both.substr(1),
          .currency = lookUp(currencies).value_or(size ? code : "¤"),
          .currencyCode = code,
          .notANumber = lookUp(notANumbers).value_or("\ufffd")};
}

rt::WeekRules Locale::weekRules() const {
  const std::string digits = lookUp(weeks).value_or("11");
  return {digits[0] - '0', digits[1] - '0'};
}

} // namespace ktrc::frontend
