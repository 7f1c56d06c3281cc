// The names of months and days: ICU's, except where Java 8 has others.
#include "frontend/values/locale.h"

#include <unicode/dtfmtsym.h>

#include <algorithm>

namespace ktrc::frontend {
namespace {

/// Any other language has the English names.
constexpr std::string_view languages = "ar be bg ca cs da de el en es et fi fr ga he hi hr hu id is it ja ko lt lv mk "
                                       "ms mt nb nl no pl pt ro ru sk sl sq sr sv th tr uk vi zh";

// clang-format off
constexpr LocaleFact months[] = {
    {"ar_JO ar_LB ar_SY", "كانون الثاني|شباط|آذار|نيسان|أيار|حزيران|"
     "تموز|آب|أيلول|تشرين الأول|تشرين الثاني|كانون الأول"},
    {"be", "студзеня|лютага|сакавіка|красавіка|мая|чрвеня|ліпеня|жніўня|верасня|кастрычніка|лістапада|снежня"},
    {"bg", "Януари|Февруари|Март|Април|Май|Юни|Юли|Август|Септември|Октомври|Ноември|Декември"},
    {"de_AT", "Jänner|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember"},
    {"el_CY", "Ιανουάριος|Φεβρουάριος|Μάρτιος|Απρίλιος|Μάιος|Ιούνιος|"
     "Ιούλιος|Αύγουστος|Σεπτέμβριος|Οκτώβριος|Νοέμβριος|Δεκέμβριος"},
    {"hi", "January|February|March|April|May|June|July|August|September|October|November|December"},
    {"lt", "sausio|vasaris|kovas|balandis|gegužė|birželis|liepa|rugpjūtis|rugsėjis|spalis|lapkritis|gruodis"},
    {"pt", "Janeiro|Fevereiro|Março|Abril|Maio|Junho|Julho|Agosto|Setembro|Outubro|Novembro|Dezembro"},
    {"sr_BA", "јануар|фебруар|март|април|мај|јуни|јули|август|септембар|октобар|новембар|децембар"},
    {"vi", "tháng một|tháng hai|tháng ba|tháng tư|tháng năm|tháng sáu|tháng bảy|"
     "tháng tám|tháng chín|tháng mười|tháng mười một|tháng mười hai"},
};

constexpr LocaleFact shortMonths[] = {
    {"ar", "ينا|فبر|مار|أبر|ماي|يون|يول|أغس|سبت|أكت|نوف|ديس"},
    {"ar_JO ar_LB ar_SY", "كانون الثاني|شباط|آذار|نيسان|أيار|حزيران|"
     "تموز|آب|أيلول|تشرين الأول|تشرين الثاني|كانون الأول"},
    {"be", "стд|лют|скв|крс|май|чрв|лпн|жнв|врс|кст|ліс|снж"}, {"bg", "I|II|III|IV|V|VI|VII|VIII|IX|X|XI|XII"},
    {"cs", "Led|Úno|Bře|Dub|Kvě|Čer|Čvc|Srp|Zář|Říj|Lis|Pro"},
    {"de", "Jan|Feb|Mär|Apr|Mai|Jun|Jul|Aug|Sep|Okt|Nov|Dez"},
    {"de_AT", "Jän|Feb|Mär|Apr|Mai|Jun|Jul|Aug|Sep|Okt|Nov|Dez"},
    {"el", "Ιαν|Φεβ|Μαρ|Απρ|Μαϊ|Ιουν|Ιουλ|Αυγ|Σεπ|Οκτ|Νοε|Δεκ"},
    {"es", "ene|feb|mar|abr|may|jun|jul|ago|sep|oct|nov|dic"},
    {"fi", "tammikuuta|helmikuuta|maaliskuuta|huhtikuuta|toukokuuta|kesäkuuta|"
     "heinäkuuta|elokuuta|syyskuuta|lokakuuta|marraskuuta|joulukuuta"},
    {"he", "ינו|פבר|מרץ|אפר|מאי|יונ|יול|אוג|ספט|אוק|נוב|דצמ"},
    {"hi", "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"}, {"ja", "1|2|3|4|5|6|7|8|9|10|11|12"},
    {"lt", "Sau|Vas|Kov|Bal|Geg|Bir|Lie|Rgp|Rgs|Spa|Lap|Grd"},
    {"mk", "јан.|фев.|мар.|апр.|мај.|јун.|јул.|авг.|септ.|окт.|ноем.|декем."},
    {"ms", "Jan|Feb|Mac|Apr|Mei|Jun|Jul|Ogos|Sep|Okt|Nov|Dis"},
    {"nb no", "jan|feb|mar|apr|mai|jun|jul|aug|sep|okt|nov|des"},
    {"pt", "jan|fev|mar|abr|mai|jun|jul|ago|set|out|nov|dez"},
    {"ro", "Ian|Feb|Mar|Apr|Mai|Iun|Iul|Aug|Sep|Oct|Nov|Dec"},
    {"ru", "янв|фев|мар|апр|мая|июн|июл|авг|сен|окт|ноя|дек"},
    {"sq", "Jan|Shk|Mar|Pri|Maj|Qer|Kor|Gsh|Sht|Tet|Nën|Dhj"},
    {"sv", "jan|feb|mar|apr|maj|jun|jul|aug|sep|okt|nov|dec"}, {"zh", "一月|二月|三月|四月|五月|六月|七月|八月|九月|十月|十一月|十二月"},
    {"zh_HK", "1月|2月|3月|4月|5月|6月|7月|8月|9月|10月|11月|12月"},
};

constexpr LocaleFact days[] = {
    {"bg", "Неделя|Понеделник|Вторник|Сряда|Четвъртък|Петък|Събота"},
    {"cs", "Neděle|Pondělí|Úterý|Středa|Čtvrtek|Pátek|Sobota"},
    {"fi", "sunnuntai|maanantai|tiistai|keskiviikko|torstai|perjantai|lauantai"},
    {"he", "יום ראשון|יום שני|יום שלישי|יום רביעי|יום חמישי|יום שישי|שבת"},
    {"hi", "Sunday|Monday|Tuesday|Wednesday|Thursday|Friday|Saturday"},
    {"lt", "Sekmadienis|Pirmadienis|Antradienis|Trečiadienis|Ketvirtadienis|Penktadienis|Šeštadienis"},
    {"pt", "Domingo|Segunda-feira|Terça-feira|Quarta-feira|Quinta-feira|Sexta-feira|Sábado"},
    {"ro", "duminică|luni|marţi|miercuri|joi|vineri|sâmbătă"},
    {"sk", "Nedeľa|Pondelok|Utorok|Streda|Štvrtok|Piatok|Sobota"},
    {"sl", "Nedelja|Ponedeljek|Torek|Sreda|Četrtek|Petek|Sobota"},
    {"sr_BA", "недеља|понедељак|уторак|сриједа|четвртак|петак|субота"},
    {"uk", "неділя|понеділок|вівторок|середа|четвер|п'ятниця|субота"},
    {"vi", "Chủ nhật|Thứ hai|Thứ ba|Thứ tư|Thứ năm|Thứ sáu|Thứ bảy"},
};

constexpr LocaleFact shortDays[] = {
    {"ar", "ح|ن|ث|ر|خ|ج|س"}, {"ar_JO ar_LB ar_SY", "الأحد|الاثنين|الثلاثاء|الأربعاء|الخميس|الجمعة|السبت"},
    {"be", "нд|пн|ат|ср|чц|пт|сб"}, {"bg", "Нд|Пн|Вт|Ср|Чт|Пт|Сб"}, {"cs", "Ne|Po|Út|St|Čt|Pá|So"},
    {"da nb no", "sø|ma|ti|on|to|fr|lø"}, {"de", "So|Mo|Di|Mi|Do|Fr|Sa"}, {"el", "Κυρ|Δευ|Τρι|Τετ|Πεμ|Παρ|Σαβ"},
    {"he", "א|ב|ג|ד|ה|ו|ש"}, {"hi", "Sun|Mon|Tue|Wed|Thu|Fri|Sat"}, {"lt", "Sk|Pr|An|Tr|Kt|Pn|Št"},
    {"lv", "Sv|P|O|T|C|Pk|S"}, {"mk", "нед.|пон.|вт.|сре.|чет.|пет.|саб."}, {"pl", "N|Pn|Wt|Śr|Cz|Pt|So"},
    {"pt", "Dom|Seg|Ter|Qua|Qui|Sex|Sáb"}, {"ro", "D|L|Ma|Mi|J|V|S"}, {"ru", "Вс|Пн|Вт|Ср|Чт|Пт|Сб"},
    {"sk", "Ne|Po|Ut|St|Št|Pi|So"}, {"sl", "Ned|Pon|Tor|Sre|Čet|Pet|Sob"}, {"sr_BA", "нед|пон|уто|сри|чет|пет|суб"},
    {"sv", "sö|må|ti|on|to|fr|lö"}, {"zh", "星期日|星期一|星期二|星期三|星期四|星期五|星期六"}, {"zh_HK", "日|一|二|三|四|五|六"},
    {"zh_SG", "周日|周一|周二|周三|周四|周五|周六"},
};

constexpr LocaleFact halfDays[] = {
    {"bg ca es he hi is lt lv mk ms nb nl no ro sl tr uk", "AM|PM"}, {"el", "πμ|μμ"}, {"el_CY", "ΠΜ|ΜΜ"},
    {"es_US ga", "a.m.|p.m."}, {"hu", "DE|DU"}, {"mt", "QN|WN"}, {"sq", "PD|MD"},
};

constexpr LocaleFact eras[] = {
    {"be", "да н.е.|н.е."}, {"bg", "пр.н.е.|н.е."}, {"ca el hi is nb no", "BC|AD"}, {"cs", "př.Kr.|po Kr."},
    {"el_CY", "π.Χ.|μ.Χ."}, {"es", "antes de Cristo|anno Dómini"}, {"es_US", "a.C.|d.C."}, {"et", "e.m.a.|m.a.j."},
    {"fr", "BC|ap. J.-C."}, {"he", "לסה\"נ|לפסה\"נ"}, {"hr", "Prije Krista|Poslije Krista"}, {"hu", "i.e.|i.u."},
    {"id ms", "BCE|CE"}, {"it", "BC|dopo Cristo"}, {"ko", "기원전|서기"}, {"lt", "pr.Kr.|po.Kr."}, {"lv", "pmē|mē"},
    {"mk", "пр.н.е.|ае."}, {"nl", "v. Chr.|n. Chr."}, {"ro", "d.C.|î.d.C."}, {"ru", "до н.э.|н.э."},
    {"sk", "pred n.l.|n.l."}, {"sl", "pr.n.š.|po Kr."}, {"sq", "p.e.r.|n.e.r."}, {"sr", "п. н. е.|н. е"},
    {"sv", "före Kristus|efter Kristus"}, {"th", "ปีก่อนคริสต์กาลที่|ค.ศ."}, {"uk", "до н.е.|після н.е."},
    {"vi", "tr. CN|sau CN"}, {"zh_HK zh_TW", "西元前|西元"},
};

constexpr LocaleFact loneMonths[] = {
    {"ca", "gener|febrer|març|abril|maig|juny|juliol|agost|setembre|octubre|novembre|desembre"},
    {"cs", "leden|únor|březen|duben|květen|červen|červenec|srpen|září|říjen|listopad|prosinec"},
    {"el", "Ιανουάριος|Φεβρουάριος|Μάρτιος|Απρίλιος|Μάϊος|Ιούνιος|Ιούλιος|"
     "Αύγουστος|Σεπτέμβριος|Οκτώβριος|Νοέμβριος|Δεκέμβριος"},
    {"fi", "tammikuu|helmikuu|maaliskuu|huhtikuu|toukokuu|kesäkuu|heinäkuu|elokuu|syyskuu|lokakuu|marraskuu|joulukuu"},
    {"hr", "siječanj|veljača|ožujak|travanj|svibanj|lipanj|srpanj|kolovoz|rujan|listopad|studeni|prosinac"},
    {"it", "Gennaio|Febbraio|Marzo|Aprile|Maggio|Giugno|Luglio|Agosto|Settembre|Ottobre|Novembre|Dicembre"},
    {"lt", "Sausio|Vasario|Kovo|Balandžio|Gegužės|Birželio|Liepos|Rugpjūčio|Rugsėjo|Spalio|Lapkričio|Gruodžio"},
    {"pl", "styczeń|luty|marzec|kwiecień|maj|czerwiec|lipiec|sierpień|wrzesień|październik|listopad|grudzień"},
    {"ru", "Январь|Февраль|Март|Апрель|Май|Июнь|Июль|Август|Сентябрь|Октябрь|Ноябрь|Декабрь"},
    {"sk", "január|február|marec|apríl|máj|jún|júl|august|september|október|november|december"},
    {"uk", "Січень|Лютий|Березень|Квітень|Травень|Червень|Липень|Серпень|Вересень|Жовтень|Листопад|Грудень"},
};

constexpr LocaleFact loneShortMonths[] = {
    {"ca", "gen.|feb.|març|abr.|maig|juny|jul.|ag.|set.|oct.|nov.|des."},
    {"cs", "I|II|III|IV|V|VI|VII|VIII|IX|X|XI|XII"}, {"da", "jan|feb|mar|apr|maj|jun|jul|aug|sep|okt|nov|dec"},
    {"el", "Ιαν|Φεβ|Μάρ|Απρ|Μάι|Ιούν|Ιούλ|Αυγ|Σεπ|Οκτ|Νοέ|Δεκ"},
    {"fi", "tammi|helmi|maalis|huhti|touko|kesä|heinä|elo|syys|loka|marras|joulu"},
    {"he", "ינו׳|פבר׳|מרץ|אפר׳|מאי|יונ׳|יול׳|אוג׳|ספט׳|אוק׳|נוב׳|דצמ׳"},
    {"hr", "sij|vel|ožu|tra|svi|lip|srp|kol|ruj|lis|stu|pro"},
    {"lt", "Saus.|Vas.|Kov.|Bal.|Geg.|Bir.|Liep.|Rugp.|Rugs.|Spal.|Lapkr.|Gruod."},
    {"lv", "Jan|Feb|Mar|Apr|Maijs|Jūn|Jūl|Aug|Sep|Okt|Nov|Dec"},
    {"ro", "ian.|feb.|mar.|apr.|mai|iun.|iul.|aug.|sept.|oct.|nov.|dec."},
    {"ru", "Янв.|Февр.|Март|Апр.|Май|Июнь|Июль|Авг.|Сент.|Окт.|Нояб.|Дек."},
    {"sl", "jan|feb|mar|apr|maj|jun|jul|avg|sep|okt|nov|dec"},
    {"uk", "січ|лют|бер|квіт|трав|черв|лип|серп|вер|жовт|лист|груд"},
    {"zh_TW", "1月|2月|3月|4月|5月|6月|7月|8月|9月|10月|11月|12月"},
};
// clang-format on

using Names = std::vector<std::string>;

Names fromIcu(const icu::UnicodeString *names, const int32_t &count) {
  Names result;
  for (const icu::UnicodeString &name : std::span(names, count))
    if (!name.isEmpty())
      name.toUTF8String(result.emplace_back());
  return result;
}

} // namespace

DateNames Locale::dateNames() const {
  UErrorCode status = U_ZERO_ERROR;
  const bool known = std::ranges::count(rt::split(languages, ' '), language);
  const icu::DateFormatSymbols icu(icu::Locale(known ? language.c_str() : "en"), status);
  if (U_FAILURE(status))
    throw rt::Error("cannot load the date names of ", rt::quote(name()), ": ", u_errorName(status));
  const auto javaOr = [&](std::span<const LocaleFact> facts, const Names &fallback) {
    const std::string java = lookUp(facts).value_or("");
    const std::vector<std::string_view> parts = rt::split(java, '|');
    return java.empty() ? fallback : Names(parts.begin(), parts.end());
  };
  int32_t count = 0;
  DateNames names{.months = javaOr(months, fromIcu(icu.getMonths(count), count)),
                  .shortMonths = javaOr(shortMonths, fromIcu(icu.getShortMonths(count), count)),
                  .days = javaOr(days, fromIcu(icu.getWeekdays(count), count)),
                  .shortDays = javaOr(shortDays, fromIcu(icu.getShortWeekdays(count), count)),
                  .halfDays = javaOr(halfDays, fromIcu(icu.getAmPmStrings(count), count)),
                  .eras = javaOr(eras, fromIcu(icu.getEras(count), count))};
  names.loneMonths = javaOr(loneMonths, names.months);
  names.loneShortMonths = javaOr(loneShortMonths, names.shortMonths);
  return names;
}

} // namespace ktrc::frontend
