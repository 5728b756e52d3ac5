/* The second convolution: Winograd both ways. A quadrant's 4x4 outputs are one tile, whose 8x8
   inputs are its own 6x6 and a halo from its neighbours. At each of the 64 points the layer is a
   10x10 matrix, 25,600 products an example in place of 160,000. */
#ifndef ANISO_MODEL_TUNED_CONV2_H
#define ANISO_MODEL_TUNED_CONV2_H

#include "model/tuned/conv1.h"
#include "model/tuned/product.h"

enum {
  CHUNK = 8, /* blocks of SLOTS examples that wait, in the second-level cache, for one product */
  POINT_STRIDE = CHUNK * CHANNELS,
  FILTER_VECS = (FILTERS + LANES - 1) / LANES,
  CHANNEL_PAIRS = CHANNELS / 2,
  FILTER_QUADS = FILTERS / QUAD,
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
  pool_choice choices[CHANNELS][2][2];
} conv2_half;

typedef struct {
  vec inputs[POINTS][POINTS][CHUNK][CHANNELS];
  vec slopes[POINTS][POINTS][CHUNK][CHANNELS];
} conv2_chunk;

/* A quad holds the four filters between a pair of output channels and a pair of input channels. */
typedef struct {
  vec points[POINTS][POINTS][FILTER_QUADS];
  vec biases[CHANNELS];
} conv2_sums;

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

STAGE void conv2_enter_back(const conv2_half *half, pooled_maps slopes) {
  ROLLED for (size_t c = 0; c < CHANNELS; c++) {
    ROLLED for (size_t y = 0; y < POOLED; y++) {
      line_to_points_back(ACROSS, &half->inputs[0][c][y], (size_t)CHANNELS * POOLED, slopes[c][y]);
    }
  }
}

/* Stores to the chunk would otherwise wait for the second-level cache. */
INLINE void prefetch_blocks(const vec *first, size_t blocks) {
  for (size_t b = 0; b < blocks; b++) {
    UNROLLED for (size_t c = 0; c < CHANNELS; c++) __builtin_prefetch(first + b * CHANNELS + c, 1);
  }
}

/* From the halves' inputs to their outputs. The blocks wait in the chunk from `place` on. */
STAGE void conv2_mix(const conv2_weights *weights, conv2_half *halves, size_t blocks,
                     conv2_chunk *chunk, size_t place) {
  ROLLED for (size_t x = 0; x < POINTS; x++) {
    vec products[POINTS][ABREAST][CHANNELS];
    ROLLED for (size_t b = 0; b < blocks; b++) {
      ROLLED for (size_t c = 0; c < CHANNELS; c++) {
        line_to_points(DOWN, halves[b].inputs[x][c], &chunk->inputs[x][0][place + b][c],
                       POINT_STRIDE);
      }
    }
    ROLLED for (size_t y = 0; y < POINTS; y++) {
      const float *entries = (const float *)weights->points[x][y];
      if (x + 1 < POINTS) prefetch_blocks(chunk->inputs[x + 1][y][place], blocks);
      multiply((weight_matrix){entries, CHANNELS, CHANNELS, CHANNELS, 1, false}, blocks,
               (const vec *)chunk->inputs[x][y] + place * CHANNELS, (vec *)products[y]);
    }
    ROLLED for (size_t b = 0; b < blocks; b++) {
      ROLLED for (size_t c = 0; c < CHANNELS; c++) {
        from_points(&products[0][b][c], (size_t)ABREAST * CHANNELS, halves[b].outputs[x][c]);
      }
    }
  }
}

STAGE void conv2_mix_back(const conv2_weights *weights, conv2_half *halves, size_t blocks,
                          conv2_chunk *chunk, size_t place) {
  ROLLED for (size_t x = 0; x < POINTS; x++) {
    vec products[POINTS][ABREAST][CHANNELS];
    ROLLED for (size_t b = 0; b < blocks; b++) {
      ROLLED for (size_t c = 0; c < CHANNELS; c++) {
        from_points_back(halves[b].outputs[x][c], &chunk->slopes[x][0][place + b][c], POINT_STRIDE);
      }
    }
    ROLLED for (size_t y = 0; y < POINTS; y++) {
      const float *entries = (const float *)weights->points[x][y];
      if (x + 1 < POINTS) prefetch_blocks(chunk->slopes[x + 1][y][place], blocks);
      multiply((weight_matrix){entries, CHANNELS, 1, CHANNELS, CHANNELS, false}, blocks,
               (const vec *)chunk->slopes[x][y] + place * CHANNELS, (vec *)products[y]);
    }
    ROLLED for (size_t b = 0; b < blocks; b++) {
      ROLLED for (size_t c = 0; c < CHANNELS; c++) {
        line_to_points_back(DOWN, &products[0][b][c], (size_t)ABREAST * CHANNELS,
                            halves[b].inputs[x][c]);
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
      vec left = pool(top, bottom, weights->biases[c], &half->choices[c][y][0]);
      vec right = pool(top + 2, bottom + 2, weights->biases[c], &half->choices[c][y][1]);
      features[c * QUAD + y] = interleave_low(left, right);
      features[c * QUAD + y + 2] = interleave_high(left, right);
    }
  }
}

STAGE void conv2_leave_back(const vec slopes[FEATURE_QUADS], conv2_half *half, conv2_sums *sums) {
  ROLLED for (size_t c = 0; c < CHANNELS; c++) {
    UNROLLED for (size_t y = 0; y < 2; y++) {
      vec near = slopes[c * QUAD + y], far = slopes[c * QUAD + y + 2];
      vec left = SHUFFLE(near, far, 0, 2, 0, 2), right = SHUFFLE(near, far, 1, 3, 1, 3);
      vec top[TILE], bottom[TILE];
      sums->biases[c] += unpool(left, &half->choices[c][y][0], top, bottom) +
                         unpool(right, &half->choices[c][y][1], top + 2, bottom + 2);
      from_points_back(top, &half->outputs[0][c][2 * y], (size_t)CHANNELS * TILE);
      from_points_back(bottom, &half->outputs[0][c][2 * y + 1], (size_t)CHANNELS * TILE);
    }
  }
}

/* The quads of one pair of output channels and `pairs` pairs of input channels, at one point. */
INLINE void conv2_outer(const vec *slopes, const vec *inputs, size_t pairs, size_t blocks,
                        bool fresh, vec *quads) {
  vec first[CHANNELS], second[CHANNELS];
  UNROLLED for (size_t c = 0; c < 2 * pairs; c++) {
    vec input = held(inputs[c]);
    first[c] = slopes[0] * input;
    second[c] = slopes[1] * input;
  }
  ROLLED for (size_t b = 1; b < blocks; b++) {
    UNROLLED for (size_t c = 0; c < 2 * pairs; c++) {
      vec input = held(inputs[b * CHANNELS + c]);
      first[c] = mul_add(slopes[b * CHANNELS], input, first[c]);
      second[c] = mul_add(slopes[b * CHANNELS + 1], input, second[c]);
    }
  }
  UNROLLED for (size_t i = 0; i < pairs; i++) {
    vec quad = sum_quads(first[2 * i], first[2 * i + 1], second[2 * i], second[2 * i + 1]);
    quads[i] = fresh ? quad : quads[i] + quad;
  }
}

/* Adds the waiting blocks to the sums, or replaces the sums if they are `fresh`. */
STAGE void conv2_accumulate(const conv2_chunk *chunk, size_t blocks, bool fresh, conv2_sums *sums) {
  ROLLED for (size_t point = 0; point < (size_t)POINTS * POINTS; point++) {
    const vec *inputs = (const vec *)chunk->inputs + point * POINT_STRIDE;
    ROLLED for (size_t o = 0; o < CHANNEL_PAIRS; o++) {
      const vec *slopes = (const vec *)chunk->slopes + point * POINT_STRIDE + 2 * o;
      vec *quads = (vec *)sums->points + point * FILTER_QUADS + o * CHANNEL_PAIRS;
      if (REGISTERS > 2 * CHANNELS) {
        conv2_outer(slopes, inputs, CHANNEL_PAIRS, blocks, fresh, quads);
      } else {
        conv2_outer(slopes, inputs, 3, blocks, fresh, quads);
        conv2_outer(slopes, inputs + 6, 2, blocks, fresh, quads + 3);
      }
    }
  }
}

STAGE void conv2_write(const conv2_sums *sums, const gradient_task *shared_task) {
  const gradient_task task = *shared_task; /* a copy that the stores cannot alias */
  ROLLED for (size_t quad = 0; quad < FILTER_QUADS; quad++) {
    vec half[POINTS][KERNEL], taps[TAPS];
    UNROLLED for (size_t x = 0; x < POINTS; x++) {
      filter_to_points_back(&sums->points[x][0][quad], FILTER_QUADS, half[x]);
    }
    UNROLLED for (size_t y = 0; y < KERNEL; y++) {
      filter_to_points_back(&half[0][y], KERNEL, taps + y * KERNEL);
    }
    size_t corner = quad / CHANNEL_PAIRS * 2 * CHANNELS + quad % CHANNEL_PAIRS * 2;
    ROLLED for (size_t next = 0; next < TAPS; next += QUAD) {
      size_t tap = smaller(next, TAPS - QUAD);
      vec filters[QUAD];
      transpose_quads(taps + tap, filters);
      UNROLLED for (size_t i = 0; i < QUAD; i++) {
        size_t filter = corner + i / 2 * CHANNELS + i % 2;
        write_quads(&task, CONV2_WEIGHTS + filter * TAPS + tap, filters[i]);
      }
    }
  }
  write_sums(&task, CONV2_BIASES, sums->biases, CHANNELS);
}

#endif
