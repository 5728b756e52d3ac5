/* Groups of small matrices, one to a vector lane. No lane's result depends on another's. */
#ifndef ANISO_KERNELS_BATCH_LANES_H
#define ANISO_KERNELS_BATCH_LANES_H

#include "kernels/batch/items.h"
#include "kernels/common/guards.h"
#include "spec/lane_sizes.acsl"
#ifdef __FRAMAC__
#include "spec/lanes.acsl"
#endif

#define GROUP(w) SPAN(w, GROUP_CELLS)
#define LANE_COPIED(p, q) (AT(a, d, p, q) == \at(IN_LANE(w, p, q, l), Pre))
#define LANE_TABLE(x, n, l) TABLE_AT(x, n, d, l)
#define LANE_MATRIX(a, l) LANE_TABLE(a, d, l)
#define READABLE_TABLES(x, n) \
  (0 < d <= LANE_ORDER && (n) <= LANE_SAMPLES && \
   \valid_read(SPAN(x, TABLES(LANES, n, d))))
#define READABLE_GROUP(a) READABLE_TABLES(a, d)

/* Where the group for item k starts. The last one reaches back over the one before it. */
/*@ requires k < count && count >= LANES;
    assigns \nothing;
    ensures \result <= k < \result + LANES <= count; */
ANISO_INLINE size_t group_start(size_t count, size_t k) {
  return count - k < LANES ? count - LANES : k;
}

/*@ assigns \nothing;
    ensures \result <==> count >= LANES && 0 < d <= LANE_ORDER; */
ANISO_INLINE bool fits_lanes(size_t count, size_t d) {
  return count >= LANES && d > 0 && d <= LANE_ORDER;
}

/* Groups start at a line of the cache, up to 7 cells past the single kernel's workspace. */
/*@ assigns \nothing;
    ensures \exists integer skipped; IS_LANE(skipped) && \result == work + (single + skipped); */
ANISO_INLINE double *line_after(double *work, size_t single) {
  size_t past = (size_t)((uintptr_t)(work + single) / sizeof *work % LANES);
  size_t skipped = past == 0 ? 0 : LANES - past;
  return work + single + skipped;
}

/*@ requires i <= LANE_ORDER && j < LANE_ORDER && l < LANES;
    assigns \nothing;
    ensures \result == spot(i, j, l) && \result < GROUP_CELLS;
    ensures injective: \forall integer p, q, u; 0 <= q < LANE_ORDER && IS_LANE(u) &&
      spot(p, q, u) == \result ==> p == i && q == j && u == l; */
ANISO_INLINE size_t spot_of(size_t i, size_t j, size_t l) { return 128 * i + 8 * j + l; }

/*@ assigns \nothing;
    ensures \result == times(x, y); */
ANISO_INLINE double times(double x, double y) { return x * y; }

/*@ assigns \nothing;
    ensures \result == less_product(sum, x, y); */
ANISO_INLINE double less_product(double sum, double x, double y) { return sum - x * y; }

/*@ assigns \nothing;
    ensures \result == mac(sum, x, y); */
ANISO_INLINE double plus_product(double sum, double x, double y) { return sum + x * y; }

/* Cell (i, j) of the item in lane l, which is n×d. */
/*@ requires READABLE_TABLES(x, n) && i < n && j < d && l < LANES;
    assigns \nothing;
    ensures \result == AT(LANE_TABLE(x, n, l), d, i, j); */
ANISO_INLINE double item_cell(size_t n, size_t d, const double *x, size_t i, size_t j, size_t l) {
  //@ assert 0 <= ix(d, n, 0) <= LANE_SAMPLES * LANE_ORDER;
  //@ assert shape(LANES, ix(d, n, 0));
  return (x + row_start(LANES, cells(n, d), l))[idx(n, d, i, j)];
}

/*@ requires order(d) && d <= LANE_ORDER && l < LANES;
    requires \valid_read(GROUP(w)) && \valid(SQUARE(a, d)) && \separated(SQUARE(a, d), GROUP(w));
    assigns *SQUARE(a, d);
    ensures \forall integer p, q; 0 <= p < d && 0 <= q < d ==> LANE_COPIED(p, q); */
ANISO_INLINE void copy_lane(size_t d, const double *w, size_t l, double *a) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant \forall integer p, q; 0 <= p < i && 0 <= q < d ==> LANE_COPIED(p, q);
      loop assigns i, *SQUARE(a, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    /*@ loop invariant 0 <= j <= d;
        loop invariant \forall integer p, q; 0 <= p && 0 <= q < d && (p < i || (p == i && q < j)) ==>
          LANE_COPIED(p, q);
        loop assigns j, *SQUARE(a, d);
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) a[idx(d, d, i, j)] = w[spot_of(i, j, l)];
  }
}

/* Factors a group of items. A pivot that is not positive leaves such a cell on the diagonal. */
/*@ requires READABLE_GROUP(a) && \valid(GROUP(w));
    requires \separated(SPAN(a, MATRICES(LANES, d)), GROUP(w));
    assigns *GROUP(w);
    ensures \forall integer l; IS_LANE(l) ==> holds_factor{Pre, Post}(w, l, LANE_MATRIX(a, l), d); */
void aniso_factor_lanes(size_t d, const double *a, double *w);

/* What a single kernel would ask of a matrix, to take it as it is and with full rank. */
typedef struct {
  double asymmetry, pivot, noise;
} lane_limits;

/* Makes a lane's slack negative unless its finite matrix, whose factor is in w, is well inside
   the limits and has variances within 2^±200. */
/*@ requires READABLE_GROUP(a) && \valid_read(GROUP(w)) && \valid(SPAN(slack, LANES));
    assigns *SPAN(slack, LANES); */
void aniso_screen_lanes(size_t d, const double *a, const double *w, lane_limits limits,
                        double *slack);

#endif
