/* The first convolution: Winograd across and direct down. A quadrant takes 16x16 pixels to 12x12
   outputs, three tiles wide, and pools them to 6x6. It works on the raw bytes, whose transform is
   exact, and the weights and biases absorb their normalisation. */
#ifndef ANISO_MODEL_TUNED_CONV1_H
#define ANISO_MODEL_TUNED_CONV1_H

#include "model/tuned/winograd.h"

enum {
  CONV1_IN = 16,
  CONV1_OUT = 12,
  CONV1_TILES = CONV1_OUT / TILE,
  POOLED = CONV1_OUT / 2,
  FILTER_ROW_VECS = (CHANNELS * KERNEL + LANES - 1) / LANES,
  OCTET = 8,
  /* The length of the rows that patches are read from. */
  WINNER_SIDE = PERMUTES_PATCHES ? OCTET : NETWORK_SIDE
};

typedef struct {
  vec points[POINTS][FILTER_ROW_VECS]; /* floats by channel, then filter row */
  float biases[CHANNELS];
} conv1_weights;

typedef vec pooled_maps[CHANNELS][POOLED][POOLED];

typedef integer_vec pooled_winners[CHANNELS][POOLED][POOLED];

typedef struct {
  vec points[CONV1_TILES][CONV1_IN][POINTS];
} conv1_input;

STAGE void conv1_prepare(const float *parameters, conv1_weights *weights) {
  vec columns[KERNEL][FILTER_ROW_VECS] = {0};
  for (size_t c = 0; c < CHANNELS; c++) {
    double bias = parameters[CONV1_BIASES + c];
    for (size_t y = 0; y < KERNEL; y++) {
      for (size_t x = 0; x < KERNEL; x++) {
        float tap = parameters[CONV1_WEIGHTS + c * TAPS + y * KERNEL + x];
        ((float *)columns[x])[c * KERNEL + y] = tap;
        bias -= tap;
      }
    }
    weights->biases[c] = (float)bias;
  }
  for (size_t i = 0; i < FILTER_ROW_VECS; i++) {
    vec taps[KERNEL];
    UNROLLED for (size_t x = 0; x < KERNEL; x++) taps[x] = columns[x][i] / splat(PIXEL_MIDDLE);
    filter_to_points(taps, 1, &weights->points[0][i], FILTER_ROW_VECS);
  }
}

STAGE void conv1_load(const uint8_t *const images[SLOTS], conv1_input *restrict input) {
  ROLLED for (size_t y = 0; y < CONV1_IN; y++) {
    vec quadrants[QUAD], words[QUAD], pixels[CONV1_IN];
    UNROLLED for (size_t q = 0; q < QUAD; q++) {
      quadrants[q] = load_bytes(images, (q / 2 * CONV1_OUT + y) * NETWORK_SIDE + q % 2 * CONV1_OUT);
    }
    transpose_quads(quadrants, words);
    UNROLLED for (int x = 0; x < CONV1_IN; x++) pixels[x] = byte_as_float(words[x / 4], x % 4);
    UNROLLED for (size_t t = 0; t < CONV1_TILES; t++) {
      to_points(pixels + t * TILE, input->points[t][y], 1);
    }
  }
}

/* An octet of zeros follows the image, for the spare lanes of the last patch. */
INLINE void centre_pixels(const uint8_t *bytes, float pixels[NETWORK_PIXELS + OCTET]) {
  ROLLED for (size_t i = 0; i < NETWORK_PIXELS; i += OCTET) {
    __m256i wide = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)(bytes + i)));
    _mm256_storeu_ps(pixels + i, _mm256_cvtepi32_ps(wide) - PIXEL_MIDDLE);
  }
  _mm256_storeu_ps(pixels + NETWORK_PIXELS, _mm256_setzero_ps());
}

/* One point of one channel's filter, slid down a tile. Each row of input feeds five sums at once,
   so that no multiply-add waits for the one before it. */
INLINE void conv1_slide(const float *filter, const vec *inputs, vec *products) {
  vec taps[KERNEL], sums[CONV1_OUT];
  UNROLLED for (size_t k = 0; k < KERNEL; k++) taps[k] = held(splat(filter[k]));
  UNROLLED for (size_t y = 0; y < CONV1_IN; y++) {
    vec row = held(inputs[y * POINTS]);
    UNROLLED for (size_t k = KERNEL - 1; k > 0; k--) {
      if (y >= k && y - k < CONV1_OUT) sums[y - k] = add_product(sums[y - k], taps[k], row);
    }
    if (y < CONV1_OUT) sums[y] = taps[0] * row;
    if (y >= KERNEL - 1) products[(y + 1 - KERNEL) * POINTS] = sums[y + 1 - KERNEL];
  }
}

/* Memory to fetch, a few lines at each slide, while the arithmetic hides the wait. */
typedef struct {
  const char *next, *end;
} errand;

INLINE void run_errand(errand *wanted) {
  enum { SLIDES = CONV1_TILES * CHANNELS * POINTS, LINE = 64 };
  enum { LINES = sizeof(float) * SLOTS * TENSORS_END / LINE / SLIDES + 1 };
  if (wanted->end - wanted->next < (ptrdiff_t)LINES * LINE) return;
  UNROLLED for (size_t i = 0; i < LINES; i++, wanted->next += LINE) {
    __builtin_prefetch(wanted->next, 1, 2);
  }
}

INLINE void conv1_sweep(const conv1_weights *weights, const conv1_input *input, pooled_maps pooled,
                        pooled_winners winners, bool record, errand wanted) {
  ROLLED for (size_t t = 0; t < CONV1_TILES; t++) {
    ROLLED for (size_t c = 0; c < CHANNELS; c++) {
      vec products[CONV1_OUT * POINTS];
      float bias = weights->biases[c];
      ROLLED for (size_t p = 0; p < POINTS; p++) {
        conv1_slide((const float *)weights->points[p] + c * KERNEL,
                    (const vec *)input->points[t] + p, products + p);
        run_errand(&wanted);
      }
      ROLLED for (size_t y = 0; y < POOLED; y++) {
        vec top[TILE], bottom[TILE];
        from_points(products + 2 * y * POINTS, 1, top);
        from_points(products + (2 * y + 1) * POINTS, 1, bottom);
        UNROLLED for (size_t x = 0; x < 2; x++) {
          pooled[c][y][2 * t + x] = pool(top + 2 * x, bottom + 2 * x, bias, WINNER_SIDE,
                                         record ? &winners[c][y][2 * t + x] : NULL);
        }
      }
    }
  }
}

STAGE void conv1_forward(const conv1_weights *weights, const conv1_input *input, pooled_maps pooled,
                         pooled_winners winners, errand wanted) {
  conv1_sweep(weights, input, pooled, winners, true, wanted);
}

STAGE void conv1_infer(const conv1_weights *weights, const conv1_input *input, pooled_maps pooled) {
  const char *nothing = (const char *)input;
  conv1_sweep(weights, input, pooled, NULL, false, (errand){nothing, nothing});
}

#endif
