/* The sum of shifted inverses of matrix/poles.c, where each lane has poles of its own. One that
   needs fewer than the others gives the rest no weight, and so keeps its bits. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "kernels/batch/lane_poles.h"

#include "kernels/matrix/zolotarev.h"

/* A group of poles in all lanes, and all groups. */
#define SET ((size_t)POLE_GROUP * LANES)
#define ALL_SETS ((size_t)MOST_POLES * LANES)

#ifdef __FRAMAC__
#define BANDS \
  (0 < d <= LANE_ORDER && \valid_read(LANE_ROW(diagonal, d)) && \valid_read(LANE_ROW(beside, d)))
#endif

/* Gershgorin's bound on the eigenvalues. */
/*@ requires BANDS && \valid(LANE_CELL(top));
    assigns *LANE_CELL(top); */
ANISO_INLINE void find_tops(size_t d, const double *diagonal, const double *beside, double *top) {
  double after[LANES] = {0};
  fill_cells(LANES, 0, top);
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, after[0 .. LANES - 1], *LANE_CELL(top);
      loop variant i; */
  for (size_t i = d; i > 0; i--) {
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, after[0 .. LANES - 1], *LANE_CELL(top);
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) {
      double before = real_abs(beside[LANES * (i - 1) + l]);
      top[l] = greater(diagonal[LANES * (i - 1) + l] + before + after[l], top[l]);
      after[l] = before;
    }
  }
}

/* Moves from `waiting` to `ready` the lanes with no eigenvalue below `ratio` times their top. */
/*@ requires BANDS && \valid_read(LANE_CELL(top));
    requires \valid(LANE_CELL(waiting)) && \valid(LANE_CELL(ready));
    assigns *LANE_CELL(waiting), *LANE_CELL(ready); */
ANISO_INLINE void test_ends(size_t d, const double *diagonal, const double *beside,
                            const double *top, double ratio, double *waiting, double *ready) {
  double pivots[LANES], least[LANES];
  fill_cells(LANES, 1, pivots);
  fill_cells(LANES, 1, least);
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, pivots[0 .. LANES - 1], least[0 .. LANES - 1];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, pivots[0 .. LANES - 1], least[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) {
      double link = beside[LANES * i + l];
      pivots[l] = (diagonal[LANES * i + l] - ratio * top[l]) - link * link / pivots[l];
      least[l] = lesser(pivots[l], least[l]);
    }
  }
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, *LANE_CELL(waiting), *LANE_CELL(ready);
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) {
    ready[l] = waiting[l] * unless_negative(least[l]);
    waiting[l] -= ready[l];
  }
}

/* Gives the ready lanes `groups` groups of poles, and the others no weight after the `known`. */
/*@ requires FEWEST_GROUPS <= groups <= MOST_GROUPS && known <= groups;
    requires \valid_read(LANE_CELL(top)) && \valid_read(LANE_CELL(ready));
    requires \valid(SPAN(shifts, ALL_SETS)) && \valid(SPAN(weights, ALL_SETS));
    assigns *SPAN(shifts, ALL_SETS), *SPAN(weights, ALL_SETS); */
ANISO_INLINE void place_poles(size_t known, size_t groups, const double *top, const double *ready,
                              double *shifts, double *weights) {
  double unit_shifts[MOST_POLES], unit_weights[MOST_POLES];
  aniso_zolotarev(groups, 1, unit_shifts, unit_weights);
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, *SPAN(shifts, ALL_SETS), *SPAN(weights, ALL_SETS);
      loop variant LANES - l; */
  for (size_t l = 0; l < LANES; l++) {
    double size = top[l], root = ready[l] * real_sqrt(real_abs(size));
    /*@ loop invariant 0 <= p <= POLE_GROUP * groups;
        loop assigns p, *SPAN(shifts, ALL_SETS), *SPAN(weights, ALL_SETS);
        loop variant MOST_POLES - p; */
    for (size_t p = ready[l] > 0 ? 0 : POLE_GROUP * known; p < POLE_GROUP * groups; p++) {
      shifts[LANES * p + l] = size * unit_shifts[p];
      weights[LANES * p + l] = root * unit_weights[p];
    }
  }
}

/*@ requires \valid_read(SPAN(set, SET)) && \valid(LANE_CELL(cell));
    assigns *LANE_CELL(cell); */
ANISO_INLINE void add_set(const double *set, double *cell) {
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, *LANE_CELL(cell);
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++)
    cell[l] += (set[l] + set[LANES + l]) + (set[SET / 2 + l] + set[SET / 2 + LANES + l]);
}

/* Factors each T + s from the bottom, into pivots q and ratios k. Stores k and -w s / q, and adds
   w (q - s) / q to the root's diagonal. */
/*@ requires BANDS && \valid_read(SPAN(shifts, SET)) && \valid_read(SPAN(weights, SET));
    requires \valid(SPAN(ratios, SET * d)) && \valid(SPAN(terms, SET * d)) && \valid(GROUP(root));
    assigns *SPAN(ratios, SET * d), *SPAN(terms, SET * d), *GROUP(root); */
ANISO_INLINE void eliminate(size_t d, const double *diagonal, const double *beside,
                            const double *shifts, const double *weights, double *ratios,
                            double *terms, double *root) {
  double taken[SET], kept[SET];
  fill_cells(SET, 0, taken);
  /*@ loop invariant 0 <= left <= d;
      loop assigns left, taken[0 .. SET - 1], kept[0 .. SET - 1], *SPAN(ratios, SET * d),
        *SPAN(terms, SET * d), *GROUP(root);
      loop variant left; */
  for (size_t left = d; left > 0; left--) {
    size_t i = left - 1;
    /*@ loop invariant 0 <= p <= POLE_GROUP;
        loop assigns p, taken[0 .. SET - 1], kept[0 .. SET - 1], *SPAN(ratios, SET * d),
          *SPAN(terms, SET * d);
        loop variant POLE_GROUP - p; */
    for (size_t p = 0; p < POLE_GROUP; p++) {
      /*@ loop invariant 0 <= l <= LANES;
          loop assigns l, taken[0 .. SET - 1], kept[0 .. SET - 1], *SPAN(ratios, SET * d),
            *SPAN(terms, SET * d);
          loop variant LANES - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) {
        size_t e = LANES * p + l;
        double link = beside[LANES * i + l], rest = diagonal[LANES * i + l] + taken[e];
        double inverse = 1 / (rest + shifts[e]), share = weights[e] * inverse;
        double ratio = -link * inverse;
        kept[e] = share * rest;
        terms[SET * i + e] = -share * shifts[e];
        ratios[SET * i + e] = ratio;
        taken[e] = link * ratio;
      }
    }
    add_set(kept, root + spot_of(i, i, 0));
  }
}

/* Adds the rest of each -w s (T + s)⁻¹, whose cells follow from the diagonal by the ratios. */
/*@ requires 0 < d <= LANE_ORDER && \valid(GROUP(root));
    requires \valid_read(SPAN(ratios, SET * d)) && \valid_read(SPAN(terms, SET * d));
    assigns *GROUP(root); */
ANISO_INLINE void add_inverses(size_t d, const double *ratios, const double *terms, double *root) {
  double corner[SET], cells[SET];
  fill_cells(SET, 0, corner);
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, corner[0 .. SET - 1], cells[0 .. SET - 1], *GROUP(root);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    /*@ loop invariant 0 <= e <= SET;
        loop assigns e, corner[0 .. SET - 1];
        loop variant SET - e; */
    for (size_t e = 0; e < SET; e++) corner[e] *= ratios[SET * i + e] * ratios[SET * i + e];
    add_set(corner, root + spot_of(i, i, 0));
    /*@ loop invariant 0 <= e <= SET;
        loop assigns e, corner[0 .. SET - 1], cells[0 .. SET - 1];
        loop variant SET - e; */
    for (size_t e = 0; e < SET; e++) cells[e] = corner[e] += terms[SET * i + e];
    /*@ loop invariant i < j <= d;
        loop assigns j, cells[0 .. SET - 1], *GROUP(root);
        loop variant d - j; */
    for (size_t j = i + 1; j < d; j++) {
      /*@ loop invariant 0 <= e <= SET;
          loop assigns e, cells[0 .. SET - 1];
          loop variant SET - e; */
      for (size_t e = 0; e < SET; e++) cells[e] *= ratios[SET * j + e];
      add_set(cells, root + spot_of(i, j, 0));
    }
  }
}

/*@ requires BANDS && \valid(LANE_CELL(chosen)) && \valid(GROUP(root));
    assigns *LANE_CELL(chosen), *GROUP(root); */
ANISO_VECTORIZED static void sum_poles(size_t d, const double *diagonal, const double *beside,
                                       double *chosen, double *root) {
  double top[LANES], waiting[LANES], ready[LANES], ratio = FIRST_RATIO;
  double shifts[ALL_SETS], weights[ALL_SETS], ratios[SET * LANE_ORDER], terms[SET * LANE_ORDER];
  size_t known = 0;
  find_tops(d, diagonal, beside, top);
  copy_cell(chosen, waiting);
  /*@ loop invariant FEWEST_GROUPS <= groups <= MOST_GROUPS + 1 && known < groups;
      loop assigns groups, known, ratio, waiting[0 .. LANES - 1], ready[0 .. LANES - 1],
        shifts[0 .. ALL_SETS - 1], weights[0 .. ALL_SETS - 1];
      loop variant MOST_GROUPS + 1 - groups; */
  for (size_t groups = FEWEST_GROUPS; groups <= MOST_GROUPS && any_lane(waiting); groups++) {
    test_ends(d, diagonal, beside, top, ratio, waiting, ready);
    ratio /= GROUP_GAIN;
    if (!any_lane(ready)) continue;
    place_poles(known, groups, top, ready, shifts, weights);
    known = groups;
  }
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, *LANE_CELL(chosen);
      loop variant LANES - l; */
  for (size_t l = 0; l < LANES; l++) chosen[l] -= waiting[l];
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *GROUP(root);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) fill_cells(LANES * d, 0, ROW_OF(root, i));
  /*@ loop invariant 0 <= g <= known;
      loop assigns g, ratios[0 .. SET * LANE_ORDER - 1], terms[0 .. SET * LANE_ORDER - 1],
        *GROUP(root);
      loop variant known - g; */
  for (size_t g = 0; g < known; g++) {
    eliminate(d, diagonal, beside, shifts + SET * g, weights + SET * g, ratios, terms, root);
    add_inverses(d, ratios, terms, root);
  }
}

void aniso_tridiagonal_roots(size_t d, const double *diagonal, const double *beside, double *chosen,
                             double *root) {
  sum_poles(d, diagonal, beside, chosen, root);
}
