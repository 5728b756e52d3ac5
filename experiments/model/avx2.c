/* The tuned path on AVX2 with FMA: the vector operations that tuned/ is written in. */
#include "model/convnet.h"

#if NETWORK_HAS_X86_PATHS
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,fma")))
#define PERMUTES_PATCHES 0
#include "model/tuned/attributes.h"

enum { LANES = 8, REGISTERS = 16 };
typedef float vec __attribute__((vector_size(32)));
typedef __m256 mask;

#define SHUFFLE(a, b, i0, i1, i2, i3) ((vec)_mm256_shuffle_ps(a, b, _MM_SHUFFLE(i3, i2, i1, i0)))

INLINE vec splat(float x) { return _mm256_set1_ps(x); }
INLINE vec splat_quad(const float *quad) { return _mm256_broadcast_ps((const void *)quad); }
INLINE vec mul_add(vec a, vec b, vec c) { return _mm256_fmadd_ps(a, b, c); }
INLINE vec maximum(vec a, vec b) { return _mm256_max_ps(a, b); }
INLINE mask greater(vec a, vec b) { return _mm256_cmp_ps(a, b, _CMP_GT_OQ); }
INLINE vec keep(mask m, vec a) { return _mm256_and_ps(m, a); }
INLINE vec choose(mask m, vec a, vec b) { return _mm256_blendv_ps(b, a, m); }
INLINE vec interleave_low(vec a, vec b) { return _mm256_unpacklo_ps(a, b); }
INLINE vec interleave_high(vec a, vec b) { return _mm256_unpackhi_ps(a, b); }
INLINE vec even_and_odd(vec even, vec odd) { return _mm256_blend_ps(even, odd, 0xAA); }
INLINE __m128 sum_slots(vec a) { return _mm256_castps256_ps128(a) + _mm256_extractf128_ps(a, 1); }

INLINE vec load_bytes(const uint8_t *const *images, size_t offset) {
  return (vec)_mm256_loadu2_m128i((const void *)(images[1] + offset),
                                  (const void *)(images[0] + offset));
}

#include "model/tuned/passes.h"

const path_methods network_avx2_methods = TUNED_METHODS("avx2");
#endif
