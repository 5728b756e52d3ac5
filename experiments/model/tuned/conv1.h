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
  FILTER_ROW_VECS = (CHANNELS * KERNEL + LANES - 1) / LANES
};

typedef struct {
  vec points[POINTS][FILTER_ROW_VECS]; /* floats by channel, then filter row */
  float biases[CHANNELS];
} conv1_weights;

typedef vec pooled_maps[CHANNELS][POOLED][POOLED];

/* What the forward pass leaves for the backward pass. */
typedef struct {
  vec points[CONV1_TILES][CONV1_IN][POINTS];
  pool_choice choices[CONV1_TILES][CHANNELS][POOLED][2];
} conv1_state;

typedef struct {
  vec points[CHANNELS][POINTS][KERNEL];
  vec biases[CHANNELS];
} conv1_sums;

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

STAGE void conv1_load(const uint8_t *const images[SLOTS], conv1_state *restrict state) {
  ROLLED for (size_t y = 0; y < CONV1_IN; y++) {
    vec quadrants[QUAD], words[QUAD], pixels[CONV1_IN];
    UNROLLED for (size_t q = 0; q < QUAD; q++) {
      quadrants[q] = load_bytes(images, (q / 2 * CONV1_OUT + y) * NETWORK_SIDE + q % 2 * CONV1_OUT);
    }
    transpose_quads(quadrants, words);
    UNROLLED for (int x = 0; x < CONV1_IN; x++) pixels[x] = byte_as_float(words[x / 4], x % 4);
    UNROLLED for (size_t t = 0; t < CONV1_TILES; t++) {
      to_points(pixels + t * TILE, state->points[t][y], 1);
    }
  }
}

/* One point of one channel's filter, slid down a tile. */
INLINE void conv1_slide(const float *filter, const vec *inputs, vec *products) {
  vec taps[KERNEL], rows[CONV1_IN];
  UNROLLED for (size_t k = 0; k < KERNEL; k++) taps[k] = held(splat(filter[k]));
  UNROLLED for (size_t y = 0; y < CONV1_IN; y++) rows[y] = held(inputs[y * POINTS]);
  UNROLLED for (size_t y = 0; y < CONV1_OUT; y++) {
    vec sum = taps[0] * rows[y];
    UNROLLED for (size_t k = 1; k < KERNEL; k++) sum = mul_add(taps[k], rows[y + k], sum);
    products[y * POINTS] = sum;
  }
}

INLINE void conv1_sweep(const conv1_weights *weights, conv1_state *state, pooled_maps pooled,
                        bool record) {
  ROLLED for (size_t t = 0; t < CONV1_TILES; t++) {
    ROLLED for (size_t c = 0; c < CHANNELS; c++) {
      vec products[CONV1_OUT * POINTS];
      float bias = weights->biases[c];
      ROLLED for (size_t p = 0; p < POINTS; p++) {
        conv1_slide((const float *)weights->points[p] + c * KERNEL,
                    (const vec *)state->points[t] + p, products + p);
      }
      ROLLED for (size_t y = 0; y < POOLED; y++) {
        pool_choice *choices = state->choices[t][c][y];
        vec top[TILE], bottom[TILE];
        from_points(products + 2 * y * POINTS, 1, top);
        from_points(products + (2 * y + 1) * POINTS, 1, bottom);
        pooled[c][y][2 * t] = pool(top, bottom, bias, record ? choices : NULL);
        pooled[c][y][2 * t + 1] = pool(top + 2, bottom + 2, bias, record ? choices + 1 : NULL);
      }
    }
  }
}

STAGE void conv1_forward(const conv1_weights *weights, conv1_state *state, pooled_maps pooled) {
  conv1_sweep(weights, state, pooled, true);
}

STAGE void conv1_infer(const conv1_weights *weights, conv1_state *state, pooled_maps pooled) {
  conv1_sweep(weights, state, pooled, false);
}

/* Adds a tile's share to one point of a filter. */
INLINE void conv1_correlate(const vec *slopes, const vec *inputs, vec sums[KERNEL]) {
  vec total[KERNEL], rows[CONV1_IN];
  UNROLLED for (size_t k = 0; k < KERNEL; k++) total[k] = sums[k];
  UNROLLED for (size_t y = 0; y < KERNEL - 1; y++) rows[y] = held(inputs[y * POINTS]);
  UNROLLED for (size_t y = 0; y < CONV1_OUT; y++) {
    vec slope = held(slopes[y * POINTS]);
    rows[y + KERNEL - 1] = held(inputs[(y + KERNEL - 1) * POINTS]);
    UNROLLED for (size_t k = 0; k < KERNEL; k++) total[k] =
        add_product(total[k], slope, rows[y + k]);
  }
  UNROLLED for (size_t k = 0; k < KERNEL; k++) sums[k] = total[k];
}

STAGE void conv1_backward(const conv1_state *state, pooled_maps slopes, conv1_sums *sums) {
  ROLLED for (size_t t = 0; t < CONV1_TILES; t++) {
    ROLLED for (size_t c = 0; c < CHANNELS; c++) {
      vec points[CONV1_OUT * POINTS], bias = sums->biases[c];
      ROLLED for (size_t y = 0; y < POOLED; y++) {
        const pool_choice *choices = state->choices[t][c][y];
        vec top[TILE], bottom[TILE];
        bias += unpool(slopes[c][y][2 * t], choices, top, bottom) +
                unpool(slopes[c][y][2 * t + 1], choices + 1, top + 2, bottom + 2);
        from_points_back(top, points + 2 * y * POINTS, 1);
        from_points_back(bottom, points + (2 * y + 1) * POINTS, 1);
      }
      sums->biases[c] = bias;
      ROLLED for (size_t p = 0; p < POINTS; p++) {
        conv1_correlate(points + p, (const vec *)state->points[t] + p, sums->points[c][p]);
      }
    }
  }
}

STAGE void conv1_write(const conv1_sums *sums, const gradient_task *task) {
  for (size_t c = 0; c < CHANNELS; c++) {
    vec taps[TAPS];
    UNROLLED for (size_t y = 0; y < KERNEL; y++) {
      filter_to_points_back((const vec *)sums->points[c] + y, KERNEL, taps + y * KERNEL);
    }
    UNROLLED for (size_t i = 0; i < TAPS; i++) {
      taps[i] = add_scaled(-sums->biases[c], 1 / PIXEL_MIDDLE, taps[i]);
    }
    write_sums(task, CONV1_WEIGHTS + c * TAPS, taps, TAPS);
  }
  write_sums(task, CONV1_BIASES, sums->biases, CHANNELS);
}

#endif
