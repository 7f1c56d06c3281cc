#include <ktrc/plugin.h>

namespace parcels {

struct Heavy {
  double limit = 30;

  bool row(double kilos) const noexcept { return kilos > limit; }
};

} // namespace parcels
