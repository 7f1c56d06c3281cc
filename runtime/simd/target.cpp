#include "runtime/simd/target.h"

#include <algorithm>

namespace ktrc::rt::simd {

static Target ceiling = Target::Avx512;

static Target bestTarget() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2") ||
      !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("pclmul"))
    return Target::Sse4;
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  return avx512 ? Target::Avx512 : Target::Avx2;
}

std::vector<Target> supportedTargets() {
  std::vector<Target> targets{Target::Sse4, Target::Avx2, Target::Avx512};
  std::erase_if(targets, [](Target target) { return target > bestTarget(); });
  return targets;
}

Target currentTarget() { return std::min(bestTarget(), ceiling); }

/// For generated code, which has a second copy of each kernel.
extern "C" bool ktrc_has_avx2() { return currentTarget() >= Target::Avx2; }

void forceTarget(Target target) { ceiling = target; }

} // namespace ktrc::rt::simd
