#include "kernels/gaussian/definite.h"

#include "kernels/gaussian/factor.h"
#include "kernels/gaussian/routes.h"
#include "linalg/layout.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/gaussian/spared.acsl"
#include "proofs/lemmas/gaussian/whitening.acsl"
#endif

/*@ requires NULL_OR_READABLE(mean_p, n) && NULL_OR_READABLE(mean_q, n) &&
      \valid_read(SPAN(units, n)) && \valid(SPAN(z, n)) &&
      \separated(\union(SPAN(mean_p, n), SPAN(mean_q, n), SPAN(units, n)), SPAN(z, n));
    assigns *SPAN(z, n);
    ensures gap: \forall integer s; 0 <= s < n ==>
      z[s] == \old(mean_gap(mean_p, mean_q, s) * units[s]); */
static void rescale_gap(size_t n, const double *mean_p, const double *mean_q, const double *units,
                        double *z) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant gap: \forall integer s; 0 <= s < i ==>
        z[s] == \at(mean_gap(mean_p, mean_q, s) * units[s], Pre);
      loop assigns i, *SPAN(z, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) z[i] = (read_mean(mean_p, i) - read_mean(mean_q, i)) * units[i];
}

/*@ requires order(n) && NULL_OR_READABLE(mean_p, n) && NULL_OR_READABLE(mean_q, n) &&
      \valid_read(SPAN(units, n)) && \valid_read(SQUARE(lp, n)) && \valid_read(SQUARE(lq, n)) &&
      \valid(SQUARE(m, n)) && \valid(SPAN(z, n));
    requires \separated(\union(SPAN(mean_p, n), SPAN(mean_q, n), SPAN(units, n), SQUARE(lp, n),
                               SQUARE(lq, n)), SQUARE(m, n), SPAN(z, n));
    requires is_triangle(lp, n) && is_triangle(lq, n);
    assigns *SQUARE(m, n), *SPAN(z, n);
    ensures gap: whitens_gap(z, lq, mean_p, mean_q, units, n);
    ensures value: is_ratio(m, lp, lq, n) && \result == kl_terms(m, z, n, n) / 2 && \result >= 0; */
static double by_ratio(size_t n, const double *mean_p, const double *mean_q, const double *units,
                       const double *lp, const double *lq, double *m, double *z) {
  rescale_gap(n, mean_p, mean_q, units, z);
  double kl = aniso_kl_ratio(n, lp, lq, m, z);
  //@ assert wrote: only_wrote{Pre, Here}(m, m, ix(n, n, 0), z, n);
  //@ assert inputs: gap_spared{Pre, Here}(n, mean_p, mean_q, units, m, m, ix(n, n, 0), z, n);
  return kl;
}

/* The lower triangle of P - Q. The units come first, since the difference may be subnormal. */
/*@ requires order(n) && \valid_read(SQUARE(p, n)) && \valid_read(SQUARE(q, n)) &&
      \valid_read(SPAN(units, n)) && \valid(SQUARE(difference, n)) &&
      \separated(\union(SQUARE(p, n), SQUARE(q, n), SPAN(units, n)), SQUARE(difference, n));
    assigns *SQUARE(difference, n);
    ensures subtracted: subtracted_rows{Pre, Post}(p, q, units, difference, n, n); */
ANISO_VECTORIZED static void rescale_difference(size_t n, const double *p, const double *q,
                                                const double *units, double *difference) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant rows: subtracted_rows{Pre, Here}(p, q, units, difference, n, i);
      loop assigns i, *SQUARE(difference, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double unit = units[i];
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant rows: subtracted_rows{Pre, Here}(p, q, units, difference, n, i);
        loop invariant cells: \forall integer t; 0 <= t < j ==>
          AT(difference, n, i, t) == cell_gap{Pre}(p, q, units, n, i, t);
        loop assigns j, *SQUARE(difference, n);
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) {
      size_t cell = idx(n, n, i, j);
      double gap = apply_units(p[cell], unit, units[j]) - apply_units(q[cell], unit, units[j]);
      //@ assert gap: gap == cell_gap{Pre}(p, q, units, n, i, j);
      difference[cell] = gap;
    }
  }
}

#define ARRAYS mean_p, p, mean_q, q, units, lp, lq, m, z
#define SCRATCH difference, scratch, ix(n, n, 0), excess, n
#define THROUGH(kl) kl_through(kl, n, ARRAYS)

#ifdef __FRAMAC__
#define FACTORED_PAIR                                                                     \
  (order(n) && READABLE_PAIR(n, mean_p, p, mean_q, q) && \valid_read(SPAN(units, n)) &&             \
   \valid_read(SQUARE(lp, n)) && \valid_read(SQUARE(lq, n)) && \valid(SQUARE(m, n)) &&              \
   \valid(SPAN(z, n)) && \valid(SQUARE(difference, n)) && \valid(SQUARE(scratch, n)) &&             \
   \valid(SPAN(excess, n)) &&                                                                       \
   \separated(\union(PAIR_CELLS(n, mean_p, p, mean_q, q), SPAN(units, n), SQUARE(lp, n), \
                      SQUARE(lq, n)),                                                     \
                   SQUARE(m, n), SPAN(z, n), SQUARE(difference, n), SQUARE(scratch, n),   \
                   SPAN(excess, n)))
#endif

/* P - Q, formed from the cells, is also the difference of the factors' products. */
/*@ ghost
  /@ requires THROUGH(kl) && symmetric(difference, n);
     requires subtracted_rows{Here, Here}(p, q, units, difference, n, n);
     assigns \nothing;
     ensures is_difference(difference, m, lp, lq, n); @/
  void subtracts_the_factors(size_t n, double kl, const double *mean_p, const double *p,
                             const double *mean_q, const double *q, const double *units,
                             const double *lp, const double *lq, const double *m, const double *z,
                             const double *difference) {
    /@ assert factored: subtracts_factors(p, q, units, difference, m, lp, lq, n); @/
  }
*/

/*@ requires order(n) && \valid_read(SQUARE(p, n)) && \valid_read(SQUARE(q, n)) &&
      \valid_read(SPAN(units, n)) && \valid(SQUARE(difference, n)) &&
      \separated(\union(SQUARE(p, n), SQUARE(q, n), SPAN(units, n)), SQUARE(difference, n));
    assigns *SQUARE(difference, n);
    ensures symmetric(difference, n) && subtracted_rows{Post, Post}(p, q, units, difference, n, n); */
static void subtract(size_t n, const double *p, const double *q, const double *units,
                     double *difference) {
  rescale_difference(n, p, q, units, difference);
  aniso_mirror_lower(n, difference);
  /*@ assert kept: unchanged{Pre, Here}(p, n, n) && unchanged{Pre, Here}(q, n, n) &&
        unchanged{Pre, Here}(units, n); */
}

/* The second route, which finds the same KL with a relative error. */
/*@ requires FACTORED_PAIR && THROUGH(kl) && kl >= 0;
    assigns *SQUARE(difference, n), *SQUARE(scratch, n), *SPAN(excess, n);
    ensures routes_agree: \result == kl && THROUGH(kl); */
static double by_difference(size_t n, double kl, const double *mean_p, const double *p,
                            const double *mean_q, const double *q, const double *units,
                            const double *lp, const double *lq, const double *m, const double *z,
                            double *difference, double *scratch, double *excess) {
  (void)mean_p, (void)mean_q, (void)lp, (void)m;
  subtract(n, p, q, units, difference);
  //@ assert first_kept: witnesses_spared{Pre, Here}(n, ARRAYS, SCRATCH);
  //@ ghost subtracts_the_factors(n, kl, ARRAYS, difference);
  double refined = aniso_kl_whitened(n, lq, z, kl, difference, scratch, excess);
  //@ assert second_kept: witnesses_spared{Pre, Here}(n, ARRAYS, SCRATCH);
  return refined;
}

/* The first route, and then the second if the first finds the Gaussians close. */
/*@ requires FACTORED_PAIR;
    requires are_units(units, n) && factors(lp, p, units, n) && factors(lq, q, units, n);
    assigns *SQUARE(m, n), *SPAN(z, n), *SQUARE(difference, n), *SQUARE(scratch, n),
      *SPAN(excess, n);
    ensures value: THROUGH(\result);
    ensures nonnegative: \result >= 0; */
static double factored_kl(size_t n, const double *mean_p, const double *p, const double *mean_q,
                          const double *q, const double *units, const double *lp, const double *lq,
                          double *m, double *z, double *difference, double *scratch,
                          double *excess) {
  double kl = by_ratio(n, mean_p, mean_q, units, lp, lq, m, z);
  //@ assert p_kept: factor_kept{Pre, Here}(lp, p, units, n);
  //@ assert q_kept: factor_kept{Pre, Here}(lq, q, units, n);
  return is_close_pair(n, kl) ? by_difference(n, kl, ARRAYS, difference, scratch, excess) : kl;
}

double aniso_kl_definite(size_t n, const double *mean_p, const double *p, const double *mean_q,
                         const double *q, double margin, double *work) {
  size_t square = cells(n, n);
  double *units = work, *z = units + n, *lp = z + n, *lq = lp + square, *m = lq + square;
  double *difference = m + square, *scratch = difference + square, *excess = scratch + square;
  if (!aniso_kl_factor(n, p, q, margin, units, lp, lq, m)) return -1;
  return factored_kl(n, mean_p, p, mean_q, q, units, lp, lq, m, z, difference, scratch, excess);
}
