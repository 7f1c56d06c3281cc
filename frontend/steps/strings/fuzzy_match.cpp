#include "frontend/steps/strings/text_steps.h"

namespace ktrc::frontend {
namespace {

enum class Family : uint8_t { Distance, Similarity, Phonetic };

struct Algorithm {
  std::string_view code;
  Family family;
  /// The operator's measure, or the function that gives the phonetic code.
  std::string_view name;
};

/// The first is the default.
constexpr Algorithm algorithms[] = {
    {"levenshtein", Family::Distance, "levenshtein"},
    {"dameraulevenshtein", Family::Distance, "damerau"},
    {"needlemanwunsch", Family::Distance, "needleman_wunsch"},
    {"jaro", Family::Similarity, "jaro"},
    {"jarowinkler", Family::Similarity, "jaro_winkler"},
    {"pairsimilarity", Family::Similarity, "pairs"},
    {"metaphone", Family::Phonetic, "metaphone"},
    {"doublemataphone", Family::Phonetic, "double_metaphone"},
    {"soundex", Family::Phonetic, "soundex"},
    {"refinedsoundex", Family::Phonetic, "refined_soundex"},
};

const Algorithm &readAlgorithm(Xml name) {
  for (const Algorithm &algorithm : algorithms)
    if (name.is(algorithm.code))
      return algorithm;
  return algorithms[0];
}

const Column &keyColumn(const Step &step, const Rows &rows, Xml name) {
  return rows.columns[rows.require(step.bind(name.text()), name)];
}

/// Only a distance applies the trimming of a String in the main rows.
ExprPtr keyText(const Step &step, const Column &key, bool trims) {
  return key.type == Type::String && !trims ? valueOf(step, key) : valueAs(step, key, Type::String);
}

/// The lookup rows with only the columns that a match brings along.
Rows returnedColumns(Step &step, Rows lookup, bool returnsAny) {
  std::vector<Column> columns;
  for (Xml value : returnsAny ? step["lookup"].all("value") : std::vector<Xml>()) {
    Column &column = columns.emplace_back(lookup[value["name"]]);
    column.name = value["rename"].textOr(value["name"].text());
    column.stored = step.compute(lookup, column.name, valueOf(step, column));
    column.lazy.reset();
  }
  return {lookup.stream, std::move(columns)};
}

/// The operator's score in the type that PDI gives it.
ExprPtr shownScore(const Step &step, const Algorithm &algorithm, const ExprPtr &score) {
  if (algorithm.family == Family::Similarity)
    return score;
  const ExprPtr edits = convert(step, score, {}, Type::Integer);
  return algorithm.name == "needleman_wunsch" ? convert(step, edits, {.mask = "0"}, Type::String) : edits;
}

void lowerFuzzyMatch(Step &step) {
  const Algorithm &algorithm = readAlgorithm(step["algorithm"]);
  const bool isPhonetic = algorithm.family == Family::Phonetic, closest = step["closervalue"].flag();
  const std::string matchName = step.bind(step["outputmatchfield"].text());
  if (matchName.empty())
    step["outputmatchfield"].fail("the match field has no name");

  Rows lookup = step.inputFrom(step["from"]);
  const ExprPtr candidate =
      step.compute(lookup, "candidate",
                   ir::coalesce(keyText(step, keyColumn(step, lookup, step["lookupfield"]), false), ir::string("")));
  lookup = returnedColumns(step, std::move(lookup), closest || isPhonetic);
  std::vector<ExprPtr> arguments = {candidate};
  if (isPhonetic)
    arguments.push_back(ir::call(algorithm.name, {candidate}));

  Rows rows = step.input();
  const Column source = keyColumn(step, rows, step["mainstreamfield"]);
  const ExprPtr text = keyText(step, source, algorithm.family == Family::Distance);
  Assignments work;
  const ExprPtr key = work.define("key", ir::blame(isPhonetic ? ir::call(algorithm.name, {text}) : text, source.name));
  step.applyOrReject(rows, std::move(work), "FuzzyMatch001");

  Call match(step, isPhonetic ? "match_code" : "match_nearest",
             isPhonetic ? Settings()
                        : Settings{{"measure", algorithm.name},
                                   {"case_sensitive", step["caseSensitive"].flag()},
                                   {"minimum", step["minimalValue"].text()},
                                   {"maximum", step["maximalValue"].text()},
                                   {"lists_all", !closest},
                                   {"separator", step["separator"].text()}});
  match.storedInput(lookup, std::move(arguments)).input(rows, {key}).output();
  const ExprPtr found = match.result(matchName, Type::String);
  const ExprPtr score = match.result("score", isPhonetic ? Type::String : Type::Number);
  lookup = match.carry(0, lookup);
  rows = match.carry(1, rows);
  match.finish();

  rows.append({matchName, Type::String, {}, found});
  if (const std::string name = step.bind(step["outputvaluefield"].text()); closest && !name.empty()) {
    const ExprPtr value = isPhonetic ? score : shownScore(step, algorithm, score);
    Column column{name, value->type, defaultFormat(step, value->type)};
    if (column.type == Type::Integer)
      column.format.length = 10;
    step.add(rows, std::move(column), value);
  }
  for (Column &column : lookup.columns)
    rows.append(std::move(column));
  step.output(rows);
}

} // namespace

KTRC_STEP("FuzzyMatch", lowerFuzzyMatch, Stateless);

} // namespace ktrc::frontend
