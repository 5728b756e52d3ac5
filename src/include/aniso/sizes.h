/* Every _workspace and _size query as an integer constant expression, for callers with no heap:

       static double work[ANISO_KL_WORKSPACE(8)];

   A macro has its query's name and, unless it says otherwise, its arguments and its value. It does
   not check that a size is within the limits, and it evaluates an argument more than once. A later
   release may ask for more: a kernel then refuses the old size as ANISO_WORKSPACE_TOO_SMALL. */
#ifndef ANISO_SIZES_H
#define ANISO_SIZES_H

#include "aniso/layered.h"

/* clang-format off */
#define ANISO_CELLS(m, n) ((size_t)(m) * (size_t)(n))
#define ANISO_LESSER(m, n) ((size_t)(m) < (size_t)(n) ? (size_t)(m) : (size_t)(n))
#define ANISO_GREATER(m, n) ((size_t)(m) + (size_t)(n) - ANISO_LESSER(m, n))
/* a d² + b d + c. */
#define ANISO_QUADRATIC(d, a, b, c) ((a) * ANISO_CELLS(d, d) + ANISO_CELLS(b, d) + (c))

#define ANISO_COVARIANCE_WORKSPACE(n, d) ANISO_STREAM_WORKSPACE(d)
#define ANISO_VARIANCES_WORKSPACE(d) (ANISO_CELLS(4, d) + 1)
#define ANISO_STREAM_SIZE(d) ANISO_QUADRATIC(d, 1, 3, 4)
#define ANISO_STREAM_WORKSPACE(d) (ANISO_STREAM_SIZE(d) + ANISO_CELLS(258, d))
#define ANISO_STREAM_EXPORT_SIZE(d) (ANISO_STREAM_SIZE(d) + 4)

#define ANISO_INSPECT_WORKSPACE(d) ANISO_QUADRATIC(d, 4, 515, 1)
#define ANISO_SCALE_WORKSPACE(d) ANISO_INSPECT_WORKSPACE(d)
#define ANISO_POWER_WORKSPACE(d) ANISO_INSPECT_WORKSPACE(d)
#define ANISO_DISTANCE_WORKSPACE(d) ANISO_QUADRATIC(d, 11, 515, 1)
#define ANISO_FACTOR_WORKSPACE(d) ANISO_INSPECT_WORKSPACE(d)
#define ANISO_NEAREST_WORKSPACE(d) ANISO_QUADRATIC(d, 5, 65, 1)

#define ANISO_GAUSSIAN_SIZE(d) ANISO_QUADRATIC(d, 2, 3, 5)
#define ANISO_GAUSSIAN_WORKSPACE(n, d) (2 * ANISO_CELLS(n, d) + (size_t)(n) + 1)
#define ANISO_KL_WORKSPACE(d) ANISO_QUADRATIC(d, 9, 515, 1)
#define ANISO_KL_LOW_RANK_WORKSPACE(d, k_p, k_q) ANISO_QUADRATIC((k_p) + (k_q) + 1, 7, 513, 0)

#define ANISO_COVARIANCE_BATCH_WORKSPACE(n, d) (ANISO_COVARIANCE_WORKSPACE(n, d) + 2184)
#define ANISO_SQRT_BATCH_WORKSPACE(d) (ANISO_POWER_WORKSPACE(d) + 6536)
#define ANISO_KL_BATCH_WORKSPACE(d) (ANISO_KL_WORKSPACE(d) + 4376)

#define ANISO_COVARIANCE_ERROR_WORKSPACE(n, d) ANISO_QUADRATIC(d, 3, 261, 260)
#define ANISO_SCALE_ERROR_WORKSPACE(d) ANISO_QUADRATIC(d, 2, 0, 1)
#define ANISO_LEAST_EIGENVALUE_WORKSPACE(d) ANISO_QUADRATIC(d, 2, 513, 1)
#define ANISO_ROOT_ERROR_WORKSPACE(d) ANISO_QUADRATIC(d, 3, 513, 1)
#define ANISO_KL_ERROR_WORKSPACE(d) ANISO_QUADRATIC(d, 4, 2, 0)

#define ANISO_SPECTRUM_WORKSPACE(n, d, k) \
  (ANISO_QUADRATIC(ANISO_LESSER(n, d), 8, 581, 3) + ANISO_CELLS(9, d))
#define ANISO_SPECTRUM_COARSE_WORKSPACE(n, d, k) \
  (ANISO_QUADRATIC(ANISO_LESSER(n, d), (k) > 0 ? 3 : 1, (k) > 0 ? 577 : 513, 1) + ANISO_CELLS(4, d))
/* The most that any tolerance needs. */
#define ANISO_SPECTRUM_WORKSPACE_AT(n, d, k) ANISO_SPECTRUM_WORKSPACE(n, d, k)

#define ANISO_NOISE_LEVELS_WORKSPACE(k) (ANISO_CELLS(2, k) + 1)
#define ANISO_NOISE_DENSE_WORKSPACE(d, k) (ANISO_QUADRATIC(d, 1, 1, 1) + ANISO_CELLS(k, d))
#define ANISO_NOISE_DRAW_WORKSPACE(m, k) (ANISO_CELLS(m, k) + 1)
#define ANISO_SAMPLE_COSTS_WORKSPACE(n, d, k) \
  ((size_t)(n) + ANISO_CELLS(ANISO_LESSER(n, 128), (d) + (k)) + 1)

/* In place of a fit, these two take its rank, or the lesser of n and d for a rank of 0. They give
   the most that any fit of that rank needs. */
#define ANISO_SAMPLER_WORKSPACE(n, d, rank, m) \
  (ANISO_CELLS((n) + (rank) + 13, d) + 25 + ANISO_SPECTRUM_WORKSPACE(n, d, rank) + \
   ANISO_CELLS(ANISO_LESSER(n, 64), (d) + (rank)) + ANISO_NOISE_DRAW_WORKSPACE(m, rank))
#define ANISO_CROSS_VALIDATE_WORKSPACE(n, d, rank) \
  (ANISO_SAMPLER_WORKSPACE(n, d, rank, 0) + ANISO_CELLS((n) + 1, d) + 18)

/* In place of a layout, these three take its d and rank, and as `bases` the sum of
   ANISO_LAYER_BASES over its layers. */
#define ANISO_LAYERED_SIZE(d, rank, bases) \
  (ANISO_CELLS((rank) + 1, d) + (size_t)(rank) + (size_t)(bases))
#define ANISO_LAYERED_WORKSPACE(d, rank, m) \
  (2 * ANISO_CELLS(m, (d) + (rank)) + (size_t)(m) + (size_t)(d))
#define ANISO_LAYERED_FIT_WORKSPACE(d, rank, bases, n) \
  (ANISO_LAYERED_SIZE(d, rank, bases) + ANISO_CELLS((n) + (rank) + 1, d) + \
   ANISO_QUADRATIC(ANISO_GREATER(rank, ANISO_LESSER(d, ANISO_MAX_FACTOR)), 3, 64, 0) + \
   ANISO_SPECTRUM_COARSE_WORKSPACE(n, d, 1))
#define ANISO_LAYER_BASES(rows, columns) \
  ((rows) > 1 && (columns) > 1 ? ANISO_SIDE_BASIS(rows) + ANISO_SIDE_BASIS(columns) : 0)
#define ANISO_SIDE_BASIS(side) ((side) <= ANISO_MAX_FACTOR ? ANISO_CELLS(side, side) : 0)
/* clang-format on */

#endif
