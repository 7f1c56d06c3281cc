// `repeat`: a source of rows without fields. Settings: `rows`, how many.
#include "runtime/engine/operator.h"

namespace ktrc::rt {
namespace {

class Repeat : public Operator {
public:
  explicit Repeat(const OperatorSetup &setup) : left_(setup.settings["rows"].integer()), claimed_(setup.site) {}

  bool claim(const Task &task) override {
    constexpr int64_t rowsPerBlock = 4096;
    left_ -= claimed_[task] = std::min(left_, rowsPerBlock);
    return claimed_[task] > 0;
  }
  void produce(const Task &task) override { task.output().count = claimed_[task]; }

private:
  int64_t left_;
  PerThread<int64_t> claimed_;
};

} // namespace
KTRC_OPERATOR(repeat, Repeat)
} // namespace ktrc::rt
