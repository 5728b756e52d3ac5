/* Eigenvalues are counted, not found. After a reduction to a tridiagonal T, as many exceed x as
   T - xI has positive pivots, by Sylvester's law of inertia. */
#include "kernels/precision/rank.h"

#include "kernels/precision/correlations.h"
#include "linalg/layout.h"
#include "linalg/reflectors.h"

/* Dividing by a smaller pivot could overflow. */
#define LEAST_PIVOT 0x1p-500
/* These steps more than double the threshold. A matrix that needs more is repaired. */
#define RAISES 16
#define RAISE 1.0625

/*@ requires order(d) && \valid_read(SPAN(bands, 2 * d));
    assigns \nothing;
    ensures \result <= d; */
static size_t count_beyond(size_t d, const double *bands, double x) {
  size_t count = 0;
  double pivot = 1;
  /*@ loop invariant 0 <= count <= i <= d;
      loop assigns i, count, pivot;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double beside = i > 0 ? bands[d + i - 1] : 0;
    pivot = (bands[i] - x) - beside * beside / pivot;
    if (real_abs(pivot) < LEAST_PIVOT) pivot = -LEAST_PIVOT;
    count += (size_t)(pivot > 0);
  }
  return count;
}

/* Up to order 3, one rotation is the whole reduction, and far quicker than a reflector's lanes. */
/*@ requires 0 < d <= 3 && \valid_read(SQUARE(b, d)) && \valid(SPAN(bands, 2 * d));
    assigns *SPAN(bands, 2 * d); */
static void reduce_small(size_t d, const double *b, double *bands) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *SPAN(bands, 2 * d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    bands[i] = b[idx(d, d, i, i)];
    if (i > 0) bands[d + i - 1] = b[idx(d, d, i, i - 1)];
  }
  if (d < 3) return;
  double x = bands[3], y = b[idx(d, d, 2, 0)], length = real_sqrt(real_abs(x * x + y * y));
  if (length < LEAST_PIVOT) return;
  double c = x / length, s = y / length, step = bands[2] - bands[1], beside = bands[4];
  double moved = s * (s * step + 2 * c * beside);
  bands[1] += moved;
  bands[2] -= moved;
  bands[3] = length;
  bands[4] = c * s * step + (c - s) * (c + s) * beside;
}

size_t aniso_count_rank(size_t d, const double *a, double noise, double *work) {
  double *bands = work, *b = bands + 3 * d;
  aniso_correlate(d, a, 0, bands, b);
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *SQUARE(b, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) b[idx(d, d, i, i)] = bands[i] > 0 ? 1 : 0;
  if (d <= 3) {
    reduce_small(d, b, bands);
  } else {
    aniso_mirror_lower(d, b);
    aniso_tridiagonalize(d, b, 1, bands, b + cells(d, d));
  }
  double threshold = noise;
  /*@ loop invariant 0 <= step <= RAISES;
      loop assigns step, threshold;
      loop variant RAISES - step; */
  for (size_t step = 0; step < RAISES && count_beyond(d, bands, -threshold / 4) < d; step++)
    threshold *= RAISE;
  return count_beyond(d, bands, threshold);
}
