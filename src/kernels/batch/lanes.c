/* Cholesky's factorisation of a group, a column at a time. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "kernels/batch/lanes.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/batch/factors.acsl"
#include "proofs/lemmas/batch/items.acsl"
#endif

#define DEFINITE(u) (IS_LANE(u) && positive_pivots{Pre}(LANE_MATRIX(a, u), d, d))
#define FACTOR(u, p, q) factor_cell{Pre}(LANE_MATRIX(a, u), d, p, q)
#define UNIT(u, q) pivot_unit{Pre}(LANE_MATRIX(a, u), d, q)
#define REST(u, k) (rest[u] == schur{Pre}(LANE_MATRIX(a, u), d, i, j, k))
#ifdef __FRAMAC__
/* The columns before j are done, and in column j the cells that meet the condition. */
// clang-format off
#define FACTORED(condition) \
  (\forall integer u, p, q; DEFINITE(u) && 0 <= q <= p < d && (q < j || (q == j && \
   (condition))) ==> IN_LANE(w, q, p, u) == FACTOR(u, p, q))
#define ALL_FACTORED \
  (\forall integer u, p, q; DEFINITE(u) && 0 <= q <= p<d ==> \
   IN_LANE(w, q, p, u) == FACTOR(u, p, q))
#define UNITS(count) \
  (\forall integer u, q; DEFINITE(u) && 0 <= q<(count) ==> units[q][u] == UNIT(u, q))
// clang-format on
#endif

/*@ assigns \nothing;
    ensures pivot > 0 ==> \result == inverse_deviation(pivot); */
ANISO_INLINE double inverse_root(double pivot) { return 1 / real_sqrt(real_abs(pivot)); }

/*@ requires READABLE_GROUP(a) && \valid(GROUP(w));
    requires \separated(SPAN(a, MATRICES(LANES, d)), GROUP(w));
    assigns *GROUP(w);
    ensures \forall integer l; IS_LANE(l) ==> holds_factor{Pre, Post}(w, l, LANE_MATRIX(a, l), d); */
ANISO_VECTORIZED static void factor_lanes(size_t d, const double *a, double *w) {
  double rest[LANES], units[LANE_ORDER][LANES];
  /*@ loop invariant 0 <= j <= d;
      loop invariant cells: FACTORED(\false);
      loop invariant units: UNITS(j);
      loop assigns j, rest[0 .. LANES - 1], units[0 .. LANE_ORDER - 1][0 .. LANES - 1], *GROUP(w);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    /*@ loop invariant j <= i <= d;
        loop invariant cells: FACTORED(p < i);
        loop invariant units: UNITS(i > j ? j + 1 : j);
        loop assigns i, rest[0 .. LANES - 1], units[0 .. LANE_ORDER - 1][0 .. LANES - 1], *GROUP(w);
        loop variant d - i; */
    for (size_t i = j; i < d; i++) {
      /*@ loop invariant 0 <= l <= LANES;
          loop invariant \forall integer u; 0 <= u < l ==> REST(u, 0);
          loop assigns l, rest[0 .. LANES - 1];
          loop variant LANES - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) {
        //@ assert input: unchanged{Pre, Here}(LANE_MATRIX(a, l), ix(d, d, 0));
        rest[l] = item_cell(d, d, a, i, j, l);
      }
      /*@ loop invariant 0 <= k <= j;
          loop invariant \forall integer u; DEFINITE(u) ==> REST(u, k);
          loop assigns k, rest[0 .. LANES - 1];
          loop variant j - k; */
      for (size_t k = 0; k < j; k++) {
        /*@ loop invariant 0 <= l <= LANES;
            loop invariant done: \forall integer u; DEFINITE(u) && u < l ==> REST(u, k + 1);
            loop invariant rest: \forall integer u; DEFINITE(u) && u >= l ==> REST(u, k);
            loop assigns l, rest[0 .. LANES - 1];
            loop variant LANES - l; */
        ANISO_ROLLED
        for (size_t l = 0; l < LANES; l++) {
          rest[l] = less_product(rest[l], w[spot_of(k, i, l)], w[spot_of(k, j, l)]);
          //@ assert step: DEFINITE(l) ==> REST(l, k + 1);
        }
      }
      if (i == j) {
        /*@ loop invariant 0 <= l <= LANES;
            loop invariant earlier: UNITS(j);
            loop invariant \forall integer u; DEFINITE(u) && u < l ==> units[j][u] == UNIT(u, j);
            loop assigns l, units[0 .. LANE_ORDER - 1][0 .. LANES - 1];
            loop variant LANES - l; */
        ANISO_ROLLED
        for (size_t l = 0; l < LANES; l++) units[j][l] = inverse_root(rest[l]);
      }
      //@ assert units: UNITS(j + 1);
      /*@ loop invariant 0 <= l <= LANES;
          loop invariant FACTORED(p < i || (p == i && u < l));
          loop assigns l, *GROUP(w);
          loop variant LANES - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) w[spot_of(j, i, l)] = times(rest[l], units[j][l]);
    }
  }
  /*@ loop invariant 0 <= j <= d;
      loop invariant cells: ALL_FACTORED;
      loop invariant stored: \forall integer u, q; IS_LANE(u) && 0 <= q < j ==>
        IN_LANE(w, LAST_ROW, q, u) == units[q][u];
      loop assigns j, *GROUP(w);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    /*@ loop invariant 0 <= l <= LANES;
        loop invariant cells: ALL_FACTORED;
        loop invariant stored: \forall integer u, q; IS_LANE(u) && 0 <= q && (q < j || (q == j && u < l)) ==>
          IN_LANE(w, LAST_ROW, q, u) == units[q][u];
        loop assigns l, *GROUP(w);
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) w[spot_of(LAST_ROW, j, l)] = units[j][l];
  }
}

void aniso_factor_lanes(size_t d, const double *a, double *w) { factor_lanes(d, a, w); }
