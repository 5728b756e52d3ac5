/* The tuned path on AVX-512: the vector operations that tuned/ is written in. */
#include "model/convnet.h"

#if NETWORK_HAS_X86_PATHS
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f,fma")))
#define PERMUTES_PATCHES 1
#include "model/tuned/attributes.h"

enum { LANES = 16, REGISTERS = 32 };
typedef float vec __attribute__((vector_size(64)));
typedef __mmask16 mask;

#define SHUFFLE(a, b, i0, i1, i2, i3) ((vec)_mm512_shuffle_ps(a, b, _MM_SHUFFLE(i3, i2, i1, i0)))

INLINE vec splat(float x) { return _mm512_set1_ps(x); }
INLINE vec splat_quad(const float *quad) { return _mm512_broadcast_f32x4(_mm_loadu_ps(quad)); }
INLINE vec mul_add(vec a, vec b, vec c) { return _mm512_fmadd_ps(a, b, c); }
INLINE vec maximum(vec a, vec b) { return _mm512_max_ps(a, b); }
INLINE mask greater(vec a, vec b) { return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ); }
INLINE vec keep(mask m, vec a) { return _mm512_maskz_mov_ps(m, a); }
INLINE vec choose(mask m, vec a, vec b) { return _mm512_mask_blend_ps(m, b, a); }
INLINE vec interleave_low(vec a, vec b) { return _mm512_unpacklo_ps(a, b); }
INLINE vec interleave_high(vec a, vec b) { return _mm512_unpackhi_ps(a, b); }
INLINE vec even_and_odd(vec even, vec odd) { return _mm512_mask_blend_ps(0xAAAA, even, odd); }

INLINE __m128 sum_slots(vec a) {
  __m256 half = _mm512_castps512_ps256(a) + (__m256)_mm512_extractf64x4_pd((__m512d)a, 1);
  return _mm256_castps256_ps128(half) + _mm256_extractf128_ps(half, 1);
}

INLINE vec load_bytes(const uint8_t *const *images, size_t offset) {
  __m512i bytes = _mm512_castsi128_si512(_mm_loadu_si128((const void *)(images[0] + offset)));
  bytes = _mm512_inserti32x4(bytes, _mm_loadu_si128((const void *)(images[1] + offset)), 1);
  bytes = _mm512_inserti32x4(bytes, _mm_loadu_si128((const void *)(images[2] + offset)), 2);
  return (vec)_mm512_inserti32x4(bytes, _mm_loadu_si128((const void *)(images[3] + offset)), 3);
}

#include "model/tuned/passes.h"

const path_methods network_avx512_methods = TUNED_METHODS("avx512");
#endif
