/* The parts of the spectrum's workspace, for m = min(n, d). A route needs only those up to its own.
   Each macro reads the variables `room`, `m` and `d` of the function that uses it. */
#ifndef ANISO_KERNELS_SPECTRUM_ROOM_H
#define ANISO_KERNELS_SPECTRUM_ROOM_H

#include "kernels/common/strided.h"
#include "kernels/covariance/samples.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/spectrum.acsl"
#include "spec/spectrum.acsl"
#endif

/*@ predicate sides(integer m, integer d) = order(m) && 0 < m <= d && shape(m, d); */

#ifdef __FRAMAC__
#define ARE_SAMPLES (m == smaller_side(n, d) && sides(m, d) && samples_readable(VIEW(x), n, d))
#define OFF_SAMPLES(p, count) apart_from_samples(p, count, VIEW(x), n, d)
#endif

/* The frame, d cells each: a sample is read as (x/4 - origin - shift) · scale. */
#define ORIGINS (room)
#define SHIFTS (room + d)
#define SPREADS (room + 2 * d)
#define SCALES (room + 3 * d)
/* Two blocks of BLOCK·m cells, or the scratch of aniso_eigenvalues. */
#define BLOCKS (room + 4 * d)
#define SECOND_BLOCK (BLOCKS + BLOCK * m)
#define MATRIX (BLOCKS + 2 * m * BLOCK)

#define VECTORS (room + gram_room_size(m, d))
#define EIGEN_WORK (VECTORS + cells(m, m))

/* The staircase: d cells each, then m each, then two numbers, then m×m each. */
#define NOISE (room + vector_room_size(m, d))
#define WEIGHTS (NOISE + d)
#define LIMITS (NOISE + 2 * d)
#define SCORES (NOISE + 3 * d)
#define HEIGHTS (NOISE + 4 * d)
#define POOL_NOISE (NOISE + 5 * d)
#define POOL_WEIGHTS (POOL_NOISE + m)
#define POOL_LIMITS (POOL_NOISE + 2 * m)
#define POOL_SCORES (POOL_NOISE + 3 * m)
#define CAUTION POOL_NOISE[4 * m]
#define CEILING POOL_NOISE[4 * m + 1]
#define TURN (POOL_NOISE + 4 * m + 2)
#define STEP_NOISE (TURN + cells(m, m))
#define TRIANGLE (TURN + 2 * cells(m, m))
#define UNDO_STEPS (TURN + 3 * cells(m, m))

/* The first route's scatter, which the others leave alone. */
#define KEPT (room + whole_room_size(m, d))

/* VECTORS and KEPT, in a contract. */
#define VECTOR_ROWS (room + gram_room(m, d))
#define KEPT_ROWS (room + whole_room(m, d))
/* clang-format off */
#define PAST_FRAME(size) (room + (4 * d .. (size) - 1))
/* clang-format on */
#define GRAM_ROOM SPAN(room, gram_room(m, d))
#define VECTOR_ROOM SPAN(room, vector_room(m, d))
#define WHOLE_ROOM SPAN(room, whole_room(m, d))
#define FINE_ROOM SPAN(room, fine_room(m, d))

/*@ requires order(m) && d <= ANISO_MAX_CELLS;
    assigns \nothing;
    ensures \result == gram_room(m, d); */
static inline size_t gram_room_size(size_t m, size_t d) {
  return 4 * d + ANISO_EIGENVALUES_WORK(m) + cells(m, m);
}

/*@ requires order(m) && d <= ANISO_MAX_CELLS;
    assigns \nothing;
    ensures \result == vector_room(m, d); */
static inline size_t vector_room_size(size_t m, size_t d) {
  return gram_room_size(m, d) + cells(m, m) + eigen_work_size(m);
}

/*@ requires order(m) && d <= ANISO_MAX_CELLS;
    assigns \nothing;
    ensures \result == whole_room(m, d); */
static inline size_t whole_room_size(size_t m, size_t d) {
  return vector_room_size(m, d) + 4 * cells(m, m) + 5 * d + 4 * m + 2;
}

/*@ requires order(m) && d <= ANISO_MAX_CELLS;
    assigns \nothing;
    ensures \result == fine_room(m, d); */
static inline size_t fine_room_size(size_t m, size_t d) {
  return whole_room_size(m, d) + cells(m, m);
}

#endif
