/* Patches for AVX2: a winner's patch is read from a copy of the image where it is nearly
   consecutive. */
#ifndef ANISO_MODEL_TUNED_PATCHES_STACKED_H
#define ANISO_MODEL_TUNED_PATCHES_STACKED_H

#include "model/tuned/conv1.h"

enum { STACKS = NETWORK_PIXELS - QUAD * NETWORK_SIDE };
_Static_assert(STACKS % LANES == 0, "whole vectors fill the stacks");

/* Centred pixels. A stack is a pixel and the three below it, so the top four rows of any patch are
   20 consecutive floats. */
typedef struct {
  _Alignas(vec) float stacks[STACKS * QUAD];
  float pixels[NETWORK_PIXELS + OCTET];
} patch_source;

/* Five stacks, and the bottom row with three spare lanes. */
typedef struct {
  __m256 left, middle, bottom;
  __m128 right;
} patch;

STAGE void patches_load(const uint8_t *bytes, patch_source *restrict image) {
  centre_pixels(bytes, image->pixels);
  ROLLED for (size_t i = 0; i < STACKS; i += LANES) {
    vec rows[QUAD], stacks[QUAD];
    UNROLLED for (size_t y = 0; y < QUAD; y++) {
      rows[y] = held(load(image->pixels + i + y * NETWORK_SIDE));
    }
    transpose_quads(rows, stacks);
    UNROLLED for (size_t x = 0; x < QUAD; x++) {
      scatter_quads(stacks[x], image->stacks + (i + x) * QUAD, (size_t)QUAD * QUAD);
    }
  }
}

INLINE void add_patch(patch *sum, float slope, const float *stacks, const float *bottom) {
  __m256 factor = _mm256_set1_ps(slope);
  sum->left = _mm256_fmadd_ps(factor, _mm256_loadu_ps(stacks), sum->left);
  sum->middle = _mm256_fmadd_ps(factor, _mm256_loadu_ps(stacks + OCTET), sum->middle);
  sum->right =
      _mm_fmadd_ps(_mm256_castps256_ps128(factor), _mm_load_ps(stacks + OCTET + OCTET), sum->right);
  sum->bottom = _mm256_fmadd_ps(factor, _mm256_loadu_ps(bottom), sum->bottom);
}

INLINE patch patch_sum(patch a, patch b) {
  return (patch){a.left + b.left, a.middle + b.middle, a.bottom + b.bottom, a.right + b.right};
}

/* Adds the example in `slot` to one row's filters. Two sums take turns, to hide their latency. */
STAGE void patches_add(const patch_source *image, pooled_maps slopes, pooled_winners winners,
                       size_t slot, patch filters[CHANNELS]) {
  ROLLED for (size_t c = 0; c < CHANNELS; c++) {
    patch sums[2] = {0};
    ROLLED for (size_t y = 0; y < POOLED; y++) {
      ROLLED for (size_t x = 0; x < POOLED; x++) {
        const float *slope = quad_of(&slopes[c][y][x], slot);
        const uint32_t *winner = (const uint32_t *)&winners[c][y][x] + slot * QUAD;
        size_t corner = 2 * (y * NETWORK_SIDE + x);
        UNROLLED for (size_t q = 0; q < QUAD; q++) {
          size_t at = corner + winner[q], quadrant = (q / 2 * NETWORK_SIDE + q % 2) * CONV1_OUT;
          add_patch(&sums[q % 2], slope[q], image->stacks + at * QUAD + quadrant * QUAD,
                    image->pixels + at + quadrant + (size_t)QUAD * NETWORK_SIDE);
        }
      }
    }
    filters[c] = patch_sum(filters[c], patch_sum(sums[0], sums[1]));
  }
}

INLINE float patch_tap(const patch *sum, size_t y, size_t x) {
  if (y == QUAD) return sum->bottom[x];
  size_t lane = x % 2 * QUAD + y;
  return x < 2 ? sum->left[lane] : x < 4 ? sum->middle[lane] : sum->right[y];
}

#endif
