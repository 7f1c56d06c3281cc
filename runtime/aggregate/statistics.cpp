// `statistics`: one row that describes each of its arguments, which are Numbers. For each the results are the count,
// mean, standard deviation, minimum, maximum, median and percentile. Settings: `fields`, of {percentile, interpolates}.
#include "runtime/engine/operator.h"
#include "runtime/numbers/decimal.h"

#include <algorithm>
#include <cmath>

namespace ktrc::rt {
namespace {

constexpr size_t resultsPerField = 7, medianResult = 5, percentileResult = 6;

struct Sample {
  void add(double value) {
    ++count;
    sum += value;
    squares += value * value;
    least = std::min(least, value);
    most = std::max(most, value);
    if (keepsValues)
      values.push_back(value);
  }

  double deviation() const {
    if (count < 2)
      return count == 0 ? NAN : INFINITY;
    return std::sqrt(std::max((squares - sum * sum / count) / (count - 1), 0.0));
  }

  /// The value with a rank from 1. As in Java, NaN comes last.
  double ranked(double rank) {
    const auto place = values.begin() + static_cast<ptrdiff_t>(std::clamp(rank, 1.0, count)) - 1;
    std::ranges::nth_element(values, place, [](double a, double b) { return std::isnan(b) ? !std::isnan(a) : a < b; });
    return *place;
  }

  Value quantile(double fraction) {
    if (values.empty())
      return {};
    const double rank = fraction * (count + interpolates), below = std::floor(rank), weight = below + 1 - rank;
    if (rank <= interpolates || rank >= count)
      return rank <= interpolates ? least : most;
    if (interpolates)
      return weight * ranked(below) + (1 - weight) * ranked(below + 1);
    return rank > below ? ranked(below + 1) : (ranked(below) + ranked(below + 1)) / 2;
  }

  double percentile;
  bool interpolates, keepsValues;
  double count = 0, sum = 0, squares = 0, least = INFINITY, most = -INFINITY;
  std::vector<double> values;
};

class Statistics final : public SingleBlockOperator {
public:
  explicit Statistics(const OperatorSetup &setup) {
    const std::vector<bool> &wanted = setup.outputs[0]->wanted;
    for (const Settings &field : setup.settings["fields"].items()) {
      const size_t first = samples_.size() * resultsPerField;
      samples_.push_back({readJavaNumber(field["percentile"].text()).value_or(0), field["interpolates"].flag(),
                          wanted[first + medianResult] || wanted[first + percentileResult]});
    }
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row)
      for (size_t field = 0; field < samples_.size(); ++field)
        if (const Value value = rows[row][field]; !value.isNull())
          samples_[field].add(value.number());
  }

  void produce(const Task &task) override {
    Value *out = task.output().reserveRow();
    for (Sample &sample : samples_) {
      const bool hasRange = sample.least <= sample.most;
      const Value results[resultsPerField] = {sample.count,
                                              sample.sum / sample.count,
                                              sample.deviation(),
                                              hasRange ? sample.least : Value(),
                                              hasRange ? sample.most : Value(),
                                              sample.quantile(0.5),
                                              sample.quantile(sample.percentile)};
      out = std::ranges::copy(results, out).out;
    }
    task.output().commitRow();
  }

private:
  std::vector<Sample> samples_;
};

} // namespace
KTRC_OPERATOR(statistics, Statistics)
} // namespace ktrc::rt
