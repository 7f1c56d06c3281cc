// `repeat`: a source of rows without fields. Settings: `rows`, how many, or `limit`, the same as a text with variables.
#include "runtime/engine/operator.h"

namespace ktrc::rt {
namespace {

int64_t rowCount(const OperatorSetup &setup) {
  if (setup.settings["limit"].isMissing())
    return setup.settings["rows"].integer();
  const std::string limit = setup.site.variables().expand(setup.settings["limit"].text());
  if (const int64_t count = toInteger(limit).value_or(-1); count >= 0)
    return count;
  throw Error("the limit ", quote(limit), " is not a number of rows");
}

class Repeat : public Operator {
public:
  explicit Repeat(const OperatorSetup &setup) : left_(rowCount(setup)), claimed_(setup.site) {}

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
