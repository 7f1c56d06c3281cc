// Compiles the including file once for each of SSE4, AVX2 and AVX-512, with Highway's headers but not its library.
// Define HWY_TARGET_INCLUDE as the file's own path, and include this after every other header; utf8.cpp is an example.
// It has no include guard, as it is read again for each target.

// x86-64-v2, the least that an executable needs, has neither of these.
#define HWY_DISABLE_PCLMUL_AES

#include "runtime/simd/target.h"

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if defined(KTRC_SIMD_THIS_TARGET) == defined(HWY_TARGET_TOGGLE)
#ifdef KTRC_SIMD_THIS_TARGET
#undef KTRC_SIMD_THIS_TARGET
#else
#define KTRC_SIMD_THIS_TARGET
#endif
#include "runtime/simd/chunk.inc"
#endif
