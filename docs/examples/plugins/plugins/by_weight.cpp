#include <ktrc/plugin.h>

struct KTRC_PLUGIN(Partitioner, "ByWeight", "By weight", "", "Gives each partition a band of weights") ByWeight {
  double band = 10;

  int64_t partition(int64_t partitions, double kilos) const {
    return kilos < band * partitions ? static_cast<int64_t>(kilos / band) : partitions - 1;
  }
};
