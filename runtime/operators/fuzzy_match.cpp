// Two operators that find, for the String of each row of their second input, a candidate among the Strings of their
// first. The results are the candidate and its score, or nulls; then come the carried fields of both inputs. Of equally
// good candidates the earliest wins.
//
// `match_code`: each candidate has a code as its second argument, which must equal the row's String and is the score.
// `match_nearest`: the score is a Number. Settings: `measure`; `case_sensitive`; `minimum` and `maximum`, the limits of
// the score; and `lists_all`, for every candidate within them, joined by `separator`. Those texts may hold variables.
#include "runtime/engine/operator.h"
#include "runtime/numbers/decimal.h"
#include "runtime/text/likeness.h"

#include <algorithm>
#include <unordered_map>

namespace ktrc::rt {
namespace {

class Matcher : public Operator {
public:
  void consume(const Task &task, size_t input, const Batch &rows) final {
    if (input == 0)
      task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row) {
      if (input == 0) {
        add({keep(rows[row][0].text()), Binary{keep(rows.carried(row).text())}}, rows[row]);
      } else {
        const Result found = rows[row][0].isNull() ? Result() : find(task, rows[row][0].text());
        task.output().push({found.candidate.text, found.score, found.candidate.fields, rows.carried(row)});
        task.flushIfFull();
      }
    }
  }

protected:
  struct Candidate {
    Value text, fields;
  };
  struct Result {
    Candidate candidate;
    Value score;
  };

  virtual void add(const Candidate &candidate, const Value *arguments) = 0;
  virtual Result find(const Task &task, Text text) = 0;
  Text keep(Text bytes) { return kept_.copy(bytes); }

private:
  TextBuilder kept_;
};

class MatchCode : public Matcher {
public:
  explicit MatchCode(const OperatorSetup &) {}

private:
  void add(const Candidate &candidate, const Value *arguments) override {
    if (!arguments[1].isNull() && !byCode_.contains(arguments[1].text()))
      byCode_.emplace(keep(arguments[1].text()), candidate);
  }

  Result find(const Task &, Text code) override {
    const auto found = byCode_.find(code);
    return found == byCode_.end() ? Result() : Result{found->second, code};
  }

  std::unordered_map<Text, Candidate> byCode_;
};

class MatchNearest : public Matcher {
public:
  explicit MatchNearest(const OperatorSetup &setup) : scratch_(setup.site) {
    const Settings &settings = setup.settings;
    const auto expanded = [&](std::string_view key) { return setup.site.variables().expand(settings[key].text()); };
    measure_ = static_cast<Measure>(std::ranges::find(measureNames, settings["measure"].text()) - measureNames);
    const auto limit = [&](std::string_view key, int64_t fallback) -> double {
      return isDistance() ? toInteger(expanded(key)).value_or(fallback)
                          : readJavaNumber(expanded(key)).value_or(fallback);
    };
    minimum_ = limit("minimum", 0);
    maximum_ = limit("maximum", isDistance() ? 5 : 1);
    if (settings["lists_all"].flag())
      separator_ = expanded("separator");
    if (measure_ == Pairs)
      spelling_ = Spelling::LetterPairs;
    else if (isDistance() && settings["case_sensitive"].flag())
      spelling_ = measure_ == NeedlemanWunsch ? Spelling::LowerUnits : Spelling::AsWritten;
  }

private:
  enum Measure : uint8_t { Levenshtein, Damerau, NeedlemanWunsch, Jaro, JaroWinkler, Pairs };
  static constexpr Text measureNames[] = {"levenshtein", "damerau",      "needleman_wunsch",
                                          "jaro",        "jaro_winkler", "pairs"};

  struct Scratch {
    std::u16string spelled;
    EditDistance distance;
  };

  bool isDistance() const { return measure_ < Jaro; }
  Units spelled(size_t index) const {
    return Units(units_).substr(starts_[index], starts_[index + 1] - starts_[index]);
  }

  void add(const Candidate &candidate, const Value *) override {
    candidates_.push_back(candidate);
    // Candidates come one at a time, so any thread's scratch is free.
    units_ += spell(candidate.text.text(), spelling_, scratch_[0].spelled);
    starts_.push_back(units_.size());
  }

  /// Calls `accept` for the candidates whose distance is within the limits. It gives the new maximum.
  template <class Accept>
  void scanDistances(Scratch &scratch, Accept accept) const {
    scratch.distance.reset(scratch.spelled, measure_ == Damerau);
    double maximum = maximum_;
    for (size_t i = 0; i < candidates_.size() && minimum_ <= maximum; ++i) {
      const Units candidate = spelled(i);
      if (std::abs(std::ssize(candidate) - std::ssize(scratch.spelled)) > maximum)
        continue;
      if (const double distance = scratch.distance.to(candidate); distance >= minimum_ && distance <= maximum)
        maximum = accept(i, distance);
    }
  }

  double similarity(size_t index, Text text, Units units) const {
    if (measure_ != Pairs)
      return (measure_ == Jaro ? jaro : jaroWinkler)(spelled(index), units, JaroVariant::FuzzyMatch);
    return text.empty() && candidates_[index].text.text().empty() ? 1 : pairSimilarity(spelled(index), units);
  }

  Result find(const Task &task, Text text) override {
    Scratch &scratch = scratch_[task];
    spell(text, spelling_, scratch.spelled);
    Result result;
    TextBuilder &list = task.text();
    list.begin();
    const auto accept = [&](size_t index, double score) {
      if (!separator_) {
        result = {candidates_[index], score};
        return score - 1;
      }
      list.append(result.candidate.text.isNull() ? Text() : Text(*separator_));
      list.append(candidates_[index].text.text());
      result.candidate.text = list.current();
      return maximum_;
    };
    if (isDistance()) {
      scanDistances(scratch, accept);
      return result;
    }
    for (size_t i = 0; i < candidates_.size(); ++i) {
      const double score = similarity(i, text, scratch.spelled);
      const bool improves =
          result.score.isNull() ? score > 0 || text == candidates_[i].text.text() : score > result.score.number();
      if (score >= minimum_ && score <= maximum_ && (separator_ || improves))
        accept(i, score);
    }
    return result;
  }

  Measure measure_;
  Spelling spelling_ = Spelling::LowerCase;
  double minimum_, maximum_;
  /// Set if all candidates are listed.
  std::optional<std::string> separator_;
  std::vector<Candidate> candidates_;
  /// The candidates as the measure reads them, end to end.
  std::u16string units_;
  std::vector<size_t> starts_ = {0};
  PerThread<Scratch> scratch_;
};

} // namespace
KTRC_OPERATOR(match_code, MatchCode)
KTRC_OPERATOR(match_nearest, MatchNearest)
} // namespace ktrc::rt
