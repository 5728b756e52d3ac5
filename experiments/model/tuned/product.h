/* A matrix of weights times vectors of examples. Loading a weight costs as much as using it twice,
   so each one serves up to ABREAST blocks of examples. */
#ifndef ANISO_MODEL_TUNED_PRODUCT_H
#define ANISO_MODEL_TUNED_PRODUCT_H

#include "model/tuned/lanes.h"

enum { ABREAST = 2, STRIP = 10 };

/* Entry (o, i) is one float, or one quad, at entries[o * out_step + i * in_step]. */
typedef struct {
  const float *entries;
  size_t outputs, out_step; /* outputs is a multiple of STRIP */
  size_t inputs, in_step;
  bool quads;
} weight_matrix;

INLINE vec matrix_entry(weight_matrix m, size_t o, size_t i) {
  const float *entry = m.entries + o * m.out_step + i * m.in_step;
  return m.quads ? splat_quad(entry) : splat(*entry);
}

INLINE void multiply_strip(weight_matrix m, size_t first, size_t height, size_t blocks,
                           const vec *in, vec *out) {
  vec sums[ABREAST][STRIP], x[ABREAST];
  UNROLLED for (size_t b = 0; b < blocks; b++) x[b] = held(in[b * m.inputs]);
  UNROLLED for (size_t o = 0; o < height; o++) {
    vec weight = held(matrix_entry(m, first + o, 0));
    UNROLLED for (size_t b = 0; b < blocks; b++) sums[b][o] = weight * x[b];
  }
  ROLLED for (size_t i = 1; i < m.inputs; i++) {
    UNROLLED for (size_t b = 0; b < blocks; b++) x[b] = held(in[b * m.inputs + i]);
    UNROLLED for (size_t o = 0; o < height; o++) {
      vec weight = held(matrix_entry(m, first + o, i));
      UNROLLED for (size_t b = 0; b < blocks; b++) sums[b][o] = mul_add(weight, x[b], sums[b][o]);
    }
  }
  UNROLLED for (size_t b = 0; b < blocks; b++) {
    UNROLLED for (size_t o = 0; o < height; o++) out[b * m.outputs + first + o] = sums[b][o];
  }
}

/* out[b][o] = sum over i of entry (o, i) * in[b][i], for one block or ABREAST. */
INLINE void multiply(weight_matrix m, size_t blocks, const vec *in, vec *out) {
  const size_t height = REGISTERS > ABREAST * STRIP ? STRIP : STRIP / ABREAST;
  if (blocks == ABREAST) {
    ROLLED for (size_t o = 0; o < m.outputs; o += height) {
      multiply_strip(m, o, height, ABREAST, in, out);
    }
  } else {
    ROLLED for (size_t o = 0; o < m.outputs; o += STRIP) multiply_strip(m, o, STRIP, 1, in, out);
  }
}

#endif
