/* How the kernels centre samples, and cut them into blocks. */
#ifndef ANISO_KERNELS_COVARIANCE_SAMPLES_H
#define ANISO_KERNELS_COVARIANCE_SAMPLES_H

#include "linalg/scalar.h"
#ifdef __FRAMAC__
#include "spec/centring.acsl"
#endif

/* Samples are taken at a quarter of their size, so that no weighted difference overflows. */
#define QUARTER 0.25
/* The spread given to a constant column. Any other spread outweighs it. */
#define LEAST_SPREAD 0x1p-1022

/* Rows, or columns, centred at a time and handed to the seam. */
#define BLOCK 256

/*@ assigns \nothing;
    ensures \result == (left < BLOCK ? left : BLOCK); */
static inline size_t block_length(size_t left) { return left < BLOCK ? left : BLOCK; }

/* The root of the weight of row k, times `gain`, a power of two that brings the largest near 1. */
/*@ requires weights == \null || \valid_read(weights + k);
    requires weight_of(weights, k) >= 0;
    assigns \nothing;
    ensures \result == root_of(weights, k, gain); */
ANISO_INLINE double root_weight(const double *weights, size_t k, double gain) {
  return weights ? real_sqrt(weights[k]) * gain : gain;
}

/*@ assigns \nothing;
    ensures \result == centred(x, centre, root, scale); */
ANISO_INLINE double centred(double x, double centre, double root, double scale) {
  return (QUARTER * x - centre) * root * scale;
}

/* In this order, nothing overflows unless the result does. */
/*@ assigns \nothing;
    ensures \result == unscaled(cell, divisor, row_unit, column_unit); */
ANISO_INLINE double unscaled(double cell, double divisor, double row_unit, double column_unit) {
  return cell / divisor * row_unit * column_unit;
}

#endif
