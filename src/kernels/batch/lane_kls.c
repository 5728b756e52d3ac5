/* The formula of spec/kl_formula.acsl, a row of [z M] at a time. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "kernels/batch/lane_kls.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/batch/formula_kept.acsl"
#include "proofs/lemmas/batch/items.acsl"

#define DEFINITE(u) (IS_LANE(u) && definite_pair{Pre}(LANE_MATRIX(p, u), LANE_MATRIX(q, u), d))
// clang-format off
#define REST(condition, k) \
  (\forall integer u; DEFINITE(u) && (condition) ==> \
   rest[u] == remains{Pre}(LANE_PAIR(u), i, c, k))
#define SQUARES(condition, k) \
  (\forall integer u; DEFINITE(u) && (condition) ==> \
   squares[u] == solution_squares{Pre}(LANE_PAIR(u), i, k))
#define SOLVED(condition) \
  (\forall integer r, s, u; DEFINITE(u) && 0 <= r && 0 <= s <= r + 1 && (r < i || (r == i && \
   (condition))) ==> solved[r][s][u] == solution{Pre}(LANE_PAIR(u), r, s))
#define TOTALS(condition, k) \
  (\forall integer u; DEFINITE(u) && (condition) ==> \
   excess[u] == squares_excess{Pre}(LANE_PAIR(u), k) && \
   determinant[u] == ratio_determinant{Pre}(LANE_PAIR(u), k))
#define SOLVED_CELLS solved[0 .. LANE_ORDER - 1][0 .. LANE_ORDER][0 .. LANES - 1]
// clang-format on
#endif

/* Cell i of the mean in lane l. */
/*@ requires l < LANES && i < d <= LANE_ORDER && NULL_OR_READABLE(means, ix(d, LANES, 0));
    assigns \nothing;
    ensures \result == mean_at(mean_of(means, d, l), i); */
ANISO_INLINE double mean_cell(size_t d, const double *means, size_t i, size_t l) {
  //@ assert shape(LANES, d);
  return means ? (means + row_start(LANES, d, l))[i] : 0;
}

/* The formula errs by about √d·ε, which a smaller KL cannot bear. A determinant that has been near
   underflow has lost digits. */
/*@ requires d <= LANE_ORDER;
    assigns \nothing;
    ensures is_nonnegative(\result) ==> \result == 0.5 * excess - \log(determinant); */
ANISO_INLINE double vouched_kl(size_t d, double excess, double determinant, double slack) {
  if (!(slack >= 0 && determinant > 0)) return -1;
  double kl = 0.5 * excess - real_log(determinant);
  return 16 * (double)d * kl * kl >= 1 && kl < 0x1p500 ? kl : -1;
}

/*@ requires READABLE_PAIRS && \valid_read(GROUP(lp)) && \valid_read(GROUP(lq));
    requires \valid_read(SPAN(slack, LANES)) && \valid(SPAN(kls, LANES));
    requires \forall integer l; IS_LANE(l) ==> holds_factor{Here, Here}(lp, l, LANE_MATRIX(p, l), d);
    requires \forall integer l; IS_LANE(l) ==> holds_factor{Here, Here}(lq, l, LANE_MATRIX(q, l), d);
    assigns *SPAN(kls, LANES);
    ensures \forall integer l; IS_LANE(l) && is_nonnegative(kls[l]) ==>
      is_formula{Pre}(kls[l], LANE_PAIR(l)); */
ANISO_VECTORIZED static void substitute(size_t d, const double *mean_p, const double *mean_q,
                                        const double *lp, const double *lq, const double *slack,
                                        double *kls)
/*@ ghost (const double *p, const double *q) */ {
  double solved[LANE_ORDER][LANE_ORDER + 1][LANES], rest[LANES];
  double excess[LANES], determinant[LANES], least[LANES];
  /*@ loop invariant 0 <= l <= LANES;
      loop invariant \forall integer u; 0 <= u < l ==> is_zero(excess[u]) && is_same(determinant[u], 1.0);
      loop assigns l, determinant[0 .. LANES - 1], excess[0 .. LANES - 1], least[0 .. LANES - 1];
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) {
    excess[l] = least[l] = 0;
    determinant[l] = 1;
  }
  /*@ loop invariant 0 <= i <= d;
      loop invariant solved: SOLVED(\false);
      loop invariant totals: TOTALS(\true, i);
      loop assigns i, SOLVED_CELLS, rest[0 .. LANES - 1], excess[0 .. LANES - 1],
        determinant[0 .. LANES - 1], least[0 .. LANES - 1];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double squares[LANES];
    /*@ loop invariant 0 <= l <= LANES;
        loop invariant \forall integer u; 0 <= u < l ==> is_zero(squares[u]);
        loop assigns l, squares[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) squares[l] = 0;
    /*@ loop invariant 0 <= c <= i + 2;
        loop invariant solved: SOLVED(s < c);
        loop invariant squares: SQUARES(\true, c);
        loop assigns c, SOLVED_CELLS, rest[0 .. LANES - 1], squares[0 .. LANES - 1];
        loop variant i + 2 - c; */
    for (size_t c = 0; c < i + 2; c++) {
      /* M is lower triangular, so the steps before a column's diagonal take nothing out. */
      size_t start = c > 0 ? c - 1 : 0;
      if (c == 0) {
        /*@ loop invariant 0 <= l <= LANES;
            loop invariant REST(u < l, 0);
            loop assigns l, rest[0 .. LANES - 1];
            loop variant LANES - l; */
        ANISO_ROLLED
        for (size_t l = 0; l < LANES; l++) {
          rest[l] = mean_cell(d, mean_p, i, l) - mean_cell(d, mean_q, i, l);
          //@ assert gap: rest[l] == remains{Pre}(LANE_PAIR(l), i, c, 0);
        }
      } else {
        /*@ loop invariant 0 <= l <= LANES;
            loop invariant REST(u < l, start);
            loop assigns l, rest[0 .. LANES - 1];
            loop variant LANES - l; */
        ANISO_ROLLED
        for (size_t l = 0; l < LANES; l++) {
          rest[l] = lp[spot_of(start, i, l)];
          //@ assert factor: DEFINITE(l) ==> rest[l] == remains{Pre}(LANE_PAIR(l), i, c, start);
        }
      }
      /*@ loop invariant start <= k <= i;
          loop invariant REST(\true, k);
          loop assigns k, rest[0 .. LANES - 1];
          loop variant i - k; */
      for (size_t k = start; k < i; k++) {
        /*@ loop invariant 0 <= l <= LANES;
            loop invariant REST(u < l, k + 1);
            loop invariant REST(u >= l, k);
            loop assigns l, rest[0 .. LANES - 1];
            loop variant LANES - l; */
        ANISO_ROLLED
        for (size_t l = 0; l < LANES; l++) {
          rest[l] = less_product(rest[l], lq[spot_of(k, i, l)], solved[k][c][l]);
          //@ assert step: DEFINITE(l) ==> rest[l] == remains{Pre}(LANE_PAIR(l), i, c, k + 1);
        }
      }
      /*@ loop invariant 0 <= l <= LANES;
          loop invariant SOLVED(s < c || (s == c && u < l));
          loop invariant SQUARES(u < l, c + 1);
          loop invariant SQUARES(u >= l, c);
          loop assigns l, SOLVED_CELLS, squares[0 .. LANES - 1];
          loop variant LANES - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) {
        double cell = times(rest[l], lq[spot_of(LAST_ROW, i, l)]);
        //@ assert cell: DEFINITE(l) ==> cell == solution{Pre}(LANE_PAIR(l), i, c);
        solved[i][c][l] = cell;
        squares[l] = plus_product(squares[l], cell, cell);
        //@ assert sum: DEFINITE(l) ==> squares[l] == solution_squares{Pre}(LANE_PAIR(l), i, c + 1);
      }
    }
    /*@ loop invariant 0 <= l <= LANES;
        loop invariant TOTALS(u < l, i + 1);
        loop invariant TOTALS(u >= l, i);
        loop assigns l, excess[0 .. LANES - 1], determinant[0 .. LANES - 1], least[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) {
      excess[l] += squares[l] - 1;
      determinant[l] = times(determinant[l], solved[i][i + 1][l]);
      //@ assert excess: DEFINITE(l) ==> excess[l] == squares_excess{Pre}(LANE_PAIR(l), i + 1);
      /*@ assert determinant: DEFINITE(l) ==>
            determinant[l] == ratio_determinant{Pre}(LANE_PAIR(l), i + 1); */
      least[l] = lesser(determinant[l] - 0x1p-1000, least[l]);
    }
  }
  /*@ loop invariant 0 <= l <= LANES;
      loop invariant \forall integer u; 0 <= u < l && is_nonnegative(kls[u]) ==>
        is_formula{Pre}(kls[u], LANE_PAIR(u));
      loop assigns l, *SPAN(kls, LANES);
      loop variant LANES - l; */
  for (size_t l = 0; l < LANES; l++) {
    double kl = vouched_kl(d, excess[l], determinant[l], lesser(least[l], slack[l]));
    //@ assert value: is_nonnegative(kl) ==> is_formula{Pre}(kl, LANE_PAIR(l));
    kls[l] = kl;
  }
}

void aniso_kl_lanes(size_t d, const double *mean_p, const double *p, const double *mean_q,
                    const double *q, lane_limits limits, double *kls, double *work) {
  double *lp = work, *lq = lp + GROUP_CELLS, *slack = lq + GROUP_CELLS;
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, *SPAN(slack, LANES);
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) slack[l] = 0;
  //@ ghost First:;
  aniso_factor_lanes(d, p, lp);
  //@ ghost Second:;
  aniso_factor_lanes(d, q, lq);
  //@ ghost Factored:;
  aniso_screen_lanes(d, p, lp, limits, slack);
  aniso_screen_lanes(d, q, lq, limits, slack);
  /*@ assert p: \forall integer l; IS_LANE(l) ==>
        factor_spared{First, Second, Here}(lp, l, LANE_MATRIX(p, l), d); */
  /*@ assert q: \forall integer l; IS_LANE(l) ==>
        factor_spared{Second, Factored, Here}(lq, l, LANE_MATRIX(q, l), d); */
  /*@ assert of_p: \forall integer l; IS_LANE(l) ==>
        same_gaussian{Pre, Here}(d, mean_of(mean_p, d, l), LANE_MATRIX(p, l)); */
  /*@ assert of_q: \forall integer l; IS_LANE(l) ==>
        same_gaussian{Pre, Here}(d, mean_of(mean_q, d, l), LANE_MATRIX(q, l)); */
  //@ assert pairs: \forall integer l; IS_LANE(l) ==> same_pair{Pre, Here}(LANE_PAIR(l));
  substitute(d, mean_p, mean_q, lp, lq, slack, kls) /*@ ghost (p, q) */;
}
