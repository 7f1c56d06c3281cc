// `reservoir`: a random sample of its stored input, the same that PDI draws. Settings: `size` and `seed`, texts that
// may hold variables. A size of 0 passes every row on, and a negative one none.
#include "runtime/engine/operator.h"

namespace ktrc::rt {
namespace {

/// The generator that the documentation of java.util.Random specifies.
class JavaRandom {
public:
  explicit JavaRandom(int64_t seed) : state_(seed ^ multiplier) {}

  double nextDouble() {
    const uint64_t high = nextBits(26) << 27;
    return static_cast<double>(high + nextBits(27)) * 0x1p-53;
  }

private:
  static constexpr uint64_t multiplier = 0x5DEECE66D;

  uint64_t nextBits(int count) {
    state_ = (state_ * multiplier + 11) % (uint64_t{1} << 48);
    return state_ >> (48 - count);
  }

  uint64_t state_;
};

int64_t readInteger(const OperatorSetup &setup, std::string_view key) {
  const std::string text = setup.site.variables().expand(setup.settings[key].text());
  if (const std::optional<int64_t> number = toInteger(text))
    return *number;
  throw Error("the sample's ", key, " must be a whole number, not ", quote(text));
}

class Reservoir : public SingleBlockOperator {
public:
  explicit Reservoir(const OperatorSetup &setup)
      : size_(readInteger(setup, "size")), random_(readInteger(setup, "seed")) {
    constexpr int warmUpDraws = 100;
    for (int draw = 0; draw < warmUpDraws; ++draw)
      random_.nextDouble();
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    if (size_ > 0)
      task.awaitTurn();
    for (size_t row = 0; row < rows.size() && size_ >= 0; ++row)
      size_ == 0 ? task.output().push({rows.carried(row)}) : offer(rows.carried(row).text());
  }

  void produce(const Task &task) override {
    for (const std::string &record : sample_) {
      task.output().push({Text(record)});
      task.flushIfFull();
    }
  }

private:
  void offer(Text record) {
    const auto size = static_cast<double>(size_), before = static_cast<double>(seen_++);
    if (before < size)
      sample_.emplace_back(record);
    else if (random_.nextDouble() < size / before)
      sample_[static_cast<size_t>(size * random_.nextDouble())] = record;
  }

  const int64_t size_;
  JavaRandom random_;
  int64_t seen_ = 0;
  std::vector<std::string> sample_;
};

} // namespace
KTRC_OPERATOR(reservoir, Reservoir)
} // namespace ktrc::rt
