#include "runtime/engine/progress.h"

#include "runtime/engine/log.h"

namespace ktrc::rt {

using namespace std::chrono_literals;

static constexpr auto patience = 2s;

Progress::Progress(Log &log) : log_(log.showsProgress() ? &log : nullptr) {
  if (log_)
    next_ = (start_ = Clock::now()) + patience;
}

Progress::~Progress() {
  if (log_ && next_ > start_ + patience)
    log_->showProgress("");
}

static std::string grouped(int64_t number) {
  std::string digits = cat(number);
  for (size_t at = digits.size(); at > 3;)
    digits.insert(at -= 3, ",");
  return digits;
}

void Progress::advance(int64_t rows) {
  rows_ += rows;
  if (!log_ || Clock::now() < next_)
    return;
  next_ = Clock::now() + 200ms;
  log_->showProgress(cat((Clock::now() - start_) / 1s, " s: ", grouped(rows_), " rows from ", quote(site_->step())));
}

} // namespace ktrc::rt
