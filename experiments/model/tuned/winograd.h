/* Winograd's F(4, 5): four outputs of a five-tap filter from 8 products in place of 20.

   outputs = from_points(filter_to_points(taps) * to_points(inputs)), at the points 0, 1, -1, 2, -2,
   1/2, -1/2 and infinity. Each map is linear, so its transpose (_back) carries slopes backward. */
#ifndef ANISO_MODEL_TUNED_WINOGRAD_H
#define ANISO_MODEL_TUNED_WINOGRAD_H

#include "model/tuned/lanes.h"

enum { TILE = 4, POINTS = 8, POINT_PAIRS = 3 };

/* Points 2i + 1 and 2i + 2 are plus and minus pair_point[i], with this Lagrange denominator. */
static const float pair_point[POINT_PAIRS] = {1, 2, 0.5F};
static const float pair_scale[POINT_PAIRS] = {-2.0F / 9, 1.0F / 90, 32.0F / 45};

/* even + p * odd and even - p * odd. A multiply-add overwrites an operand; this needs no copy. */
INLINE void write_pair(vec even, float p, vec odd, vec *out, size_t stride) {
  vec plus = p == 1 ? even + odd : add_scaled(even, p, odd);
  out[0] = plus;
  out[stride] = p == 1 ? even - odd : add_scaled(-plus, 2, even);
}

INLINE void to_points(const vec x[POINTS], vec *out, size_t stride) {
  out[0] = add_scaled(x[0] - x[6], 5.25F, x[4] - x[2]);
  out[7 * stride] = add_scaled(x[7] - x[1], 5.25F, x[3] - x[5]);
  write_pair(add_scaled(x[2] + x[6], -4.25F, x[4]), 1, add_scaled(x[1] + x[5], -4.25F, x[3]),
             out + stride, stride);
  write_pair(add_scaled(add_scaled(x[6], 0.25F, x[2]), -1.25F, x[4]), 2,
             add_scaled(add_scaled(x[5], 0.25F, x[1]), -1.25F, x[3]), out + 3 * stride, stride);
  write_pair(add_scaled(add_scaled(x[6], 4, x[2]), -5, x[4]), 0.5F,
             add_scaled(add_scaled(x[5], 4, x[1]), -5, x[3]), out + 5 * stride, stride);
}

INLINE void fold_pairs(const vec *in, size_t stride, vec sum[POINT_PAIRS], vec gap[POINT_PAIRS]) {
  UNROLLED for (size_t i = 0; i < POINT_PAIRS; i++) {
    vec plus = held(in[(2 * i + 1) * stride]), minus = held(in[(2 * i + 2) * stride]);
    sum[i] = plus + minus;
    gap[i] = plus - minus;
  }
}

/* start + a * terms[0] + b * terms[1] + c * terms[2] */
INLINE vec combine(vec start, const vec terms[POINT_PAIRS], float a, float b, float c) {
  return add_scaled(add_scaled(add_scaled(start, a, terms[0]), b, terms[1]), c, terms[2]);
}

INLINE void to_points_back(const vec *in, size_t stride, vec x[POINTS]) {
  vec sum[POINT_PAIRS], gap[POINT_PAIRS], first = in[0], last = in[7 * stride];
  fold_pairs(in, stride, sum, gap);
  vec first_part = splat(5.25F) * first, last_part = splat(5.25F) * last;
  x[0] = first;
  x[1] = add_scaled(add_scaled(gap[0] - last, 0.5F, gap[1]), 2, gap[2]);
  x[2] = add_scaled(add_scaled(sum[0] - first_part, 0.25F, sum[1]), 4, sum[2]);
  x[3] = combine(last_part, gap, -4.25F, -2.5F, -2.5F);
  x[4] = combine(first_part, sum, -4.25F, -1.25F, -5);
  x[5] = add_scaled(add_scaled(gap[0] - last_part, 2, gap[1]), 0.5F, gap[2]);
  x[6] = (sum[0] - first) + (sum[1] + sum[2]);
  x[7] = last;
}

INLINE void from_points(const vec *in, size_t stride, vec y[TILE]) {
  vec sum[POINT_PAIRS], gap[POINT_PAIRS];
  fold_pairs(in, stride, sum, gap);
  y[0] = (in[0] + sum[0]) + (sum[1] + sum[2]);
  y[3] = add_scaled(add_scaled(in[7 * stride] + gap[0], 8, gap[1]), 0.125F, gap[2]);
  y[1] = add_scaled(add_scaled(gap[0], 2, gap[1]), 0.5F, gap[2]);
  y[2] = add_scaled(add_scaled(sum[0], 4, sum[1]), 0.25F, sum[2]);
}

INLINE void from_points_back(const vec y[TILE], vec *out, size_t stride) {
  out[0] = y[0];
  out[7 * stride] = y[3];
  write_pair(y[0] + y[2], 1, y[1] + y[3], out + stride, stride);
  write_pair(add_scaled(y[0], 4, y[2]), 2, add_scaled(y[1], 4, y[3]), out + 3 * stride, stride);
  write_pair(add_scaled(y[0], 0.25F, y[2]), 0.5F, add_scaled(y[1], 0.25F, y[3]), out + 5 * stride,
             stride);
}

INLINE void filter_to_points(const vec *taps, size_t taps_stride, vec *out, size_t stride) {
  vec w[KERNEL];
  UNROLLED for (size_t k = 0; k < KERNEL; k++) w[k] = taps[k * taps_stride];
  out[0] = w[0];
  UNROLLED for (size_t i = 0; i < POINT_PAIRS; i++) {
    float p = pair_point[i];
    vec even = add_scaled(w[0], p * p, add_scaled(w[2], p * p, w[4]));
    vec odd = add_scaled(w[1], p * p, w[3]);
    out[(2 * i + 1) * stride] = splat(pair_scale[i]) * add_scaled(even, p, odd);
    out[(2 * i + 2) * stride] = splat(pair_scale[i]) * add_scaled(even, -p, odd);
  }
  out[7 * stride] = w[4];
}

#endif
