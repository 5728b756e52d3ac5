/* Patches for AVX-512: the 6x6 window of a pooled cell stays in registers, and each channel
   permutes its winner's patch out of it. */
#ifndef ANISO_MODEL_TUNED_PATCHES_PERMUTED_H
#define ANISO_MODEL_TUNED_PATCHES_PERMUTED_H

#include "model/tuned/conv1.h"

typedef struct {
  float pixels[NETWORK_PIXELS + OCTET];
} patch_source;

/* Rows 0 to 2 and rows 2 to 4, in 15 lanes each. */
typedef struct {
  vec top, bottom;
} patch;

STAGE void patches_load(const uint8_t *bytes, patch_source *restrict image) {
  centre_pixels(bytes, image->pixels);
}

INLINE vec two_rows(const float *pixels) {
  __m512d upper = _mm512_castpd256_pd512((__m256d)_mm256_loadu_ps(pixels));
  return (vec)_mm512_insertf64x4(upper, (__m256d)_mm256_loadu_ps(pixels + NETWORK_SIDE), 1);
}

INLINE void add_cell(const float *window, const float *slopes, const int32_t *winners,
                     patch sums[CHANNELS]) {
  enum { NEXT_CHANNEL = POOLED * POOLED * LANES, TWO_ROWS = 2 * NETWORK_SIDE };
  /* The window's rows are 8 lanes apart. The sixteenth lane is spare. */
  const integer_vec first_patch = {0, 1, 2, 3, 4, 8, 9, 10, 11, 12, 16, 17, 18, 19, 20};
  vec top = two_rows(window), middle = two_rows(window + TWO_ROWS);
  vec bottom = two_rows(window + TWO_ROWS + TWO_ROWS);
  UNROLLED for (size_t c = 0; c < CHANNELS; c++) {
    __m512i taps = (__m512i)(first_patch + winners[c * NEXT_CHANNEL]);
    vec slope = splat(slopes[c * NEXT_CHANNEL]);
    sums[c].top = add_product(sums[c].top, slope, _mm512_permutex2var_ps(top, taps, middle));
    sums[c].bottom =
        add_product(sums[c].bottom, slope, _mm512_permutex2var_ps(middle, taps, bottom));
  }
}

/* Adds the example in `slot` to one row's filters. */
STAGE void patches_add(const patch_source *image, pooled_maps slopes, pooled_winners winners,
                       size_t slot, patch filters[CHANNELS]) {
  patch sums[CHANNELS];
  UNROLLED for (size_t c = 0; c < CHANNELS; c++) sums[c] = (patch){zero(), zero()};
  ROLLED for (size_t y = 0; y < POOLED; y++) {
    ROLLED for (size_t x = 0; x < POOLED; x++) {
      size_t lane = (y * POOLED + x) * LANES + slot * QUAD;
      ROLLED for (size_t q = 0; q < QUAD; q++) {
        size_t corner = 2 * (y * NETWORK_SIDE + x) + (q / 2 * NETWORK_SIDE + q % 2) * CONV1_OUT;
        add_cell(image->pixels + corner, (const float *)slopes + lane + q,
                 (const int32_t *)winners + lane + q, sums);
      }
    }
  }
  UNROLLED for (size_t c = 0; c < CHANNELS; c++) {
    filters[c].top += sums[c].top;
    filters[c].bottom += sums[c].bottom;
  }
}

INLINE float patch_tap(const patch *sum, size_t y, size_t x) {
  return y < 3 ? sum->top[y * KERNEL + x] : sum->bottom[(y - 2) * KERNEL + x];
}

#endif
