/* The second convolution: Winograd both ways. A quadrant's 4x4 outputs are one tile, whose 8x8
   inputs are its own 6x6 and a halo from its neighbours. At each of the 64 points the layer is a
   10x10 matrix, 25,600 products an example in place of 160,000. */
#ifndef ANISO_MODEL_TUNED_CONV2_H
#define ANISO_MODEL_TUNED_CONV2_H

#include "model/tuned/conv1.h"
#include "model/tuned/product.h"

enum {
  CONV2_IN = 2 * POOLED,
  FILTER_VECS = (FILTERS + LANES - 1) / LANES,
  FEATURE_QUADS = FEATURES / QUAD
};

/* Of two point indices, the one across comes first. */
typedef struct {
  vec points[POINTS][POINTS][FILTER_VECS]; /* floats by output channel, then input channel */
  const float *biases;
} conv2_weights;

/* One block halfway through the transforms: at points across, and in rows down. */
typedef struct {
  vec inputs[POINTS][CHANNELS][POOLED];
  vec outputs[POINTS][CHANNELS][TILE];
  integer_vec winners[CHANNELS][2][2];
  vec slopes[CHANNELS][2][2]; /* at the winners */
} conv2_half;

STAGE void conv2_prepare(const float *parameters, conv2_weights *weights) {
  weights->biases = parameters + CONV2_BIASES;
  for (size_t i = 0; i < FILTER_VECS; i++) {
    vec taps[TAPS] = {0}, half[POINTS][KERNEL];
    for (size_t lane = 0; lane < LANES && i * LANES + lane < FILTERS; lane++) {
      const float *filter = parameters + CONV2_WEIGHTS + (i * LANES + lane) * TAPS;
      UNROLLED for (size_t k = 0; k < TAPS; k++)((float *)&taps[k])[lane] = filter[k];
    }
    for (size_t y = 0; y < KERNEL; y++) filter_to_points(taps + y * KERNEL, 1, &half[0][y], KERNEL);
    for (size_t p = 0; p < POINTS; p++) {
      filter_to_points(half[p], 1, &weights->points[p][0][i], FILTER_VECS);
    }
  }
}

/* Of a line of 12, the near side holds 0 to 5 and needs 0 to 7; the far side holds 6 to 11 and
   needs 4 to 11. */
INLINE void line_to_points(axis along, const vec *in, vec *out, size_t stride) {
  vec own[POOLED], line[POINTS];
  UNROLLED for (size_t i = 0; i < POOLED; i++) own[i] = held(in[i]);
  UNROLLED for (size_t i = 0; i < 2; i++) {
    line[i] = join_sides(along, own[i], 0, own[i + 4], 0);
    line[i + 6] = join_sides(along, own[i], 1, own[i + 4], 1);
  }
  UNROLLED for (size_t i = 2; i < 6; i++) line[i] = join_sides(along, own[i], 0, own[i - 2], 1);
  to_points(line, out, stride);
}

INLINE void line_to_points_back(axis along, const vec *in, size_t stride, vec own[POOLED]) {
  vec line[POINTS];
  to_points_back(in, stride, line);
  UNROLLED for (size_t i = 0; i < POOLED; i++) {
    vec sum = join_sides(along, line[i], 0, line[i + 2], 1);
    if (i < 2) sum += join_sides(along, zero(), 0, line[i + 6], 0);
    if (i >= 4) sum += join_sides(along, line[i - 4], 1, zero(), 1);
    own[i] = sum;
  }
}

STAGE void conv2_enter(pooled_maps pooled, conv2_half *half) {
  ROLLED for (size_t c = 0; c < CHANNELS; c++) {
    ROLLED for (size_t y = 0; y < POOLED; y++) {
      line_to_points(ACROSS, pooled[c][y], &half->inputs[0][c][y], (size_t)CHANNELS * POOLED);
    }
  }
}

/* Replaces the pooled values with their slopes before the ReLU, and adds those to `biases`. */
STAGE void conv2_enter_back(const conv2_half *half, pooled_maps pooled, vec biases[CHANNELS]) {
  ROLLED for (size_t c = 0; c < CHANNELS; c++) {
    ROLLED for (size_t y = 0; y < POOLED; y++) {
      vec slopes[POOLED];
      line_to_points_back(ACROSS, &half->inputs[0][c][y], (size_t)CHANNELS * POOLED, slopes);
      UNROLLED for (size_t x = 0; x < POOLED; x++) {
        pooled[c][y][x] = slopes[x] = relu_back(pooled[c][y][x], slopes[x]);
      }
      biases[c] += (slopes[0] + slopes[1]) + (slopes[2] + slopes[3]) + (slopes[4] + slopes[5]);
    }
  }
}

/* The points down one column of the blocks abreast. */
typedef vec conv2_column[POINTS][ABREAST][CHANNELS];
enum { COLUMN_STRIDE = ABREAST * CHANNELS };

/* From the halves' inputs to their outputs. */
STAGE void conv2_mix(const conv2_weights *weights, conv2_half *halves, size_t blocks) {
  ROLLED for (size_t x = 0; x < POINTS; x++) {
    conv2_column inputs, products;
    ROLLED for (size_t b = 0; b < blocks; b++) {
      ROLLED for (size_t c = 0; c < CHANNELS; c++) {
        line_to_points(DOWN, halves[b].inputs[x][c], &inputs[0][b][c], COLUMN_STRIDE);
      }
    }
    ROLLED for (size_t y = 0; y < POINTS; y++) {
      const float *entries = (const float *)weights->points[x][y];
      multiply((weight_matrix){entries, CHANNELS, CHANNELS, CHANNELS, 1, false}, blocks,
               (const vec *)inputs[y], (vec *)products[y]);
    }
    ROLLED for (size_t b = 0; b < blocks; b++) {
      ROLLED for (size_t c = 0; c < CHANNELS; c++) {
        from_points(&products[0][b][c], COLUMN_STRIDE, halves[b].outputs[x][c]);
      }
    }
  }
}

STAGE void conv2_mix_back(const conv2_weights *weights, conv2_half *halves, size_t blocks) {
  ROLLED for (size_t x = 0; x < POINTS; x++) {
    conv2_column slopes, products;
    ROLLED for (size_t b = 0; b < blocks; b++) {
      ROLLED for (size_t c = 0; c < CHANNELS; c++) {
        from_points_back(halves[b].outputs[x][c], &slopes[0][b][c], COLUMN_STRIDE);
      }
    }
    ROLLED for (size_t y = 0; y < POINTS; y++) {
      const float *entries = (const float *)weights->points[x][y];
      multiply((weight_matrix){entries, CHANNELS, 1, CHANNELS, CHANNELS, false}, blocks,
               (const vec *)slopes[y], (vec *)products[y]);
    }
    ROLLED for (size_t b = 0; b < blocks; b++) {
      ROLLED for (size_t c = 0; c < CHANNELS; c++) {
        line_to_points_back(DOWN, &products[0][b][c], COLUMN_STRIDE, halves[b].inputs[x][c]);
      }
    }
  }
}

/* A quad of `features` is a row of a channel's 4x4 map, the order that the dense layer reads. */
STAGE void conv2_leave(const conv2_weights *weights, conv2_half *half,
                       vec features[FEATURE_QUADS]) {
  ROLLED for (size_t c = 0; c < CHANNELS; c++) {
    UNROLLED for (size_t y = 0; y < 2; y++) {
      vec top[TILE], bottom[TILE];
      from_points(&half->outputs[0][c][2 * y], (size_t)CHANNELS * TILE, top);
      from_points(&half->outputs[0][c][2 * y + 1], (size_t)CHANNELS * TILE, bottom);
      vec left = pool(top, bottom, weights->biases[c], CONV2_IN, &half->winners[c][y][0]);
      vec right = pool(top + 2, bottom + 2, weights->biases[c], CONV2_IN, &half->winners[c][y][1]);
      features[c * QUAD + y] = interleave_low(left, right);
      features[c * QUAD + y + 2] = interleave_high(left, right);
    }
  }
}

STAGE void conv2_leave_back(const vec features[FEATURE_QUADS], const vec slopes[FEATURE_QUADS],
                            conv2_half *half, vec biases[CHANNELS]) {
  ROLLED for (size_t c = 0; c < CHANNELS; c++) {
    UNROLLED for (size_t y = 0; y < 2; y++) {
      size_t i = c * QUAD + y;
      vec near = relu_back(features[i], slopes[i]), far = relu_back(features[i + 2], slopes[i + 2]);
      vec sides[2] = {SHUFFLE(near, far, 0, 2, 0, 2), SHUFFLE(near, far, 1, 3, 1, 3)};
      vec top[TILE], bottom[TILE];
      biases[c] += near + far;
      UNROLLED for (size_t x = 0; x < 2; x++) {
        half->slopes[c][y][x] = sides[x];
        unpool(sides[x], half->winners[c][y][x], CONV2_IN, top + 2 * x, bottom + 2 * x);
      }
      from_points_back(top, &half->outputs[0][c][2 * y], (size_t)CHANNELS * TILE);
      from_points_back(bottom, &half->outputs[0][c][2 * y + 1], (size_t)CHANNELS * TILE);
    }
  }
}

#endif
