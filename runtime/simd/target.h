// The choice among the copies of a vector routine, one for each instruction set. See each_target.h.
#pragma once

#include <vector>

namespace ktrc::rt::simd {

enum class Target { Sse4, Avx2, Avx512 };

/// Those that this processor runs, the best last.
std::vector<Target> supportedTargets();
/// The best, unless another has been forced.
Target currentTarget();
/// For tests. No vector routine may be running.
void forceTarget(Target target);

template <class Function>
Function *choose(Function *sse4, Function *avx2, Function *avx512) {
  const Target target = currentTarget();
  return target == Target::Avx2 ? avx2 : target == Target::Avx512 ? avx512 : sse4;
}

} // namespace ktrc::rt::simd

/// The current target's copy of a function that is defined in HWY_NAMESPACE, inside the caller's namespace.
#define KTRC_DISPATCH(function) ::ktrc::rt::simd::choose(N_SSE4::function, N_AVX2::function, N_AVX3::function)
