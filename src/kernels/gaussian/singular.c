#include "kernels/gaussian/singular.h"

#include "kernels/gaussian/definite.h"
#include "kernels/gaussian/marginal.h"
#include "kernels/gaussian/support.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/gaussian/marginals.acsl"
#include "proofs/theorems/values.h"
#endif

/*@ assigns \nothing;
    ensures \result <==> dwarfs(large, small); */
static bool dwarfs(double large, double small) { return small * 0x1p1000 < large * 0x1p-1000; }

/*@ requires order(n) && \valid_read(SQUARE(p, n)) && \valid_read(SQUARE(q, n));
    assigns \nothing;
    ensures \result <==> comparable(p, q, n, n); */
static bool are_comparable(size_t n, const double *p, const double *q) {
  /*@ loop invariant 0 <= i <= n && comparable(p, q, n, i);
      loop assigns i;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    size_t cell = idx(n, n, i, i);
    if (dwarfs(p[cell], q[cell]) || dwarfs(q[cell], p[cell])) return false;
  }
  return true;
}

/*@ requires order(n) && s < n && \valid(SQUARE(a, n));
    assigns *SQUARE(a, n); */
static void stretch_coordinate(size_t n, size_t s, double factor, double *a) {
  /*@ loop invariant 0 <= t <= n;
      loop assigns t, *SQUARE(a, n);
      loop variant n - t; */
  for (size_t t = 0; t < n; t++) a[t < s ? idx(n, n, s, t) : idx(n, n, t, s)] *= factor;
  a[idx(n, n, s, s)] *= factor;
}

/* Stretches the coordinates in which Q dwarfs P, which changes ln det P and nothing else that a
   double can show. Returns what that takes from the KL, or +inf if P dwarfs Q anywhere. */
/*@ requires order(n) && \valid(SQUARE(p, n)) && \valid_read(SQUARE(q, n));
    assigns *SQUARE(p, n); */
static double stretch_collapsed(size_t n, const double *q, double *p) {
  double taken = 0;
  /*@ loop invariant 0 <= s <= n;
      loop assigns s, taken, *SQUARE(p, n);
      loop variant n - s; */
  for (size_t s = 0; s < n; s++) {
    size_t cell = idx(n, n, s, s);
    if (dwarfs(p[cell], q[cell])) return plus_infinity();
    if (dwarfs(q[cell], p[cell])) {
      stretch_coordinate(n, s, 0x1p100, p);
      taken += real_log(0x1p100);
    }
  }
  return taken;
}

#define DEFINITE_WORK ANISO_KL_DEFINITE_WORK(rank, ix(rank, rank, 0))
#define GAUSSIANS d, mean_p, cov_p, mean_q, cov_q
#define MARGINALS GAUSSIANS, rank, pivots, gap, part_p, part_q
#define PARTS                                                                               \
  (order(rank) && \valid_read(SPAN(gap, rank)) && \valid(SQUARE(part_p, rank)) &&         \
   \valid_read(SQUARE(part_q, rank)) && \valid(SPAN(work, DEFINITE_WORK)) && \valid(kl) && \
   (supports == \null || \valid(supports)))

/*@ requires \valid(kl) && (supports == \null || \valid(supports));
    assigns *kl, *supports;
    ensures \result == ANISO_OK && is_plus_infinity(*kl); */
static aniso_status store_infinite_kl(aniso_supports reason, double *kl, aniso_supports *supports) {
  if (supports) *supports = reason;
  return store_infinity(kl);
}

/* A negative value says that a marginal is singular, so the supports were not the same. */
/*@ requires \valid(kl) && (supports == \null || \valid(supports));
    assigns *kl, *supports;
    ensures stored: \result == ANISO_OK ==> 
      (value < 0 ? is_plus_infinity(*kl) : *kl == value && in_range(value));
    ensures cause: \result != ANISO_OK ==>
      \result == ANISO_OVERFLOW && is_plus_infinity(value) && *kl == \old(*kl); */
static aniso_status store_kl(double value, double *kl, aniso_supports *supports) {
  return value < 0 ? store_infinite_kl(ANISO_SPANS_DIFFER, kl, supports)
                   : aniso_store_finite(value, kl);
}

/*@ requires PARTS && \separated(PAIR_CELLS(rank, gap, part_p, (double *)\null, part_q),
                                 SPAN(work, DEFINITE_WORK), kl);
    assigns *SQUARE(part_p, rank), *SPAN(work, DEFINITE_WORK), *kl, *supports;
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_OVERFLOW && *kl == \old(*kl); */
static aniso_status stretched_kl(size_t rank, const double *gap, double *part_p,
                                 const double *part_q, double *kl, aniso_supports *supports,
                                 double *work) {
  double taken = stretch_collapsed(rank, part_q, part_p);
  if (!is_finite(taken)) return store_kl(taken, kl, supports);
  double value = aniso_kl_definite(rank, gap, part_p, NULL, part_q, 0, work);
  return store_kl(value < 0 ? value : value + taken, kl, supports);
}

/*@ requires PARTS && \separated(PAIR_CELLS(rank, gap, part_p, (double *)\null, part_q),
                                 SPAN(work, DEFINITE_WORK), kl);
    assigns *SPAN(work, DEFINITE_WORK), *kl, *supports;
    ensures value: \result == ANISO_OK && in_range(*kl) ==>
      is_kl(*kl, rank, gap, part_p, \null, part_q);
    ensures infinite: \result == ANISO_OK && !in_range(*kl) ==>
      !(definite(part_p, rank, 0.0) && definite(part_q, rank, 0.0));
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_OVERFLOW && *kl == \old(*kl) &&
      kl_overflows(rank, gap, part_p, \null, part_q); */
static aniso_status marginal_kl(size_t rank, const double *gap, const double *part_p,
                                const double *part_q, double *kl, aniso_supports *supports,
                                double *work) {
  double value = aniso_kl_definite(rank, gap, part_p, NULL, part_q, 0, work);
  //@ ghost Found:;
  aniso_status status = store_kl(value, kl, supports);
  //@ assert wrote: only_wrote{Found, Here}(kl, kl, 1, kl, 1);
  /*@ assert kept: witnesses_spared{Found, Here}(rank, gap, part_p, \null, part_q,
                                                 WITNESSES(work, rank), kl, kl, 1, kl, 1); */
  /*@ assert through: value >= 0 ==>
        kl_through(value, rank, gap, part_p, \null, part_q, WITNESSES(work, rank)); */
  //@ assert parts: parts_unchanged{Pre, Here}(part_p, part_q, rank);
  //@ assert found: value >= 0 ==> is_kl(value, rank, gap, part_p, \null, part_q);
  return status;
}

/* On a shared support the KL is that of any coordinates that determine the others. */
/*@ requires PARTS && \valid(SPAN(gap, rank)) && \valid(SQUARE(part_q, rank));
    requires order(d) && rank <= d && READABLE_PAIR(d, mean_p, cov_p, mean_q, cov_q);
    requires \valid_read(SPAN(pivots, rank)) && indices(pivots, rank, d);
    requires holds_pair(g, GAUSSIANS) && pivots_span(pivots, rank, g, d, tolerance, limit);
    requires \separated(\union(PAIR_CELLS(d, mean_p, cov_p, mean_q, cov_q), SPAN(pivots, rank)),
      SPAN(gap, rank), SQUARE(part_p, rank), SQUARE(part_q, rank), SPAN(work, DEFINITE_WORK), kl);
    assigns *SPAN(gap, rank), *SQUARE(part_p, rank), *SQUARE(part_q, rank),
            *SPAN(work, DEFINITE_WORK), *kl, *supports;
    ensures value: kl_on_support(\result, *kl, GAUSSIANS, tolerance, limit);
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_OVERFLOW && *kl == \old(*kl); */
static aniso_status on_pivots(size_t d, const double *mean_p, const double *cov_p,
                              const double *mean_q, const double *cov_q, size_t rank,
                              const double *pivots, double *kl, aniso_supports *supports,
                              double *gap, double *part_p, double *part_q, double *work)
/*@ ghost (pair_values g, double tolerance, double limit) */ {
  aniso_marginals(d, mean_p, cov_p, mean_q, cov_q, rank, pivots, gap, part_p, part_q);
  //@ ghost Gathered:;
  //@ assert inputs: inputs_unchanged{Pre, Here}(GAUSSIANS);
  //@ assert spanning: span_support(MARGINALS, g, tolerance, limit);
  if (!are_comparable(d, cov_p, cov_q)) {
    aniso_status status = stretched_kl(rank, gap, part_p, part_q, kl, supports, work);
    //@ assert p_kept: unchanged{Gathered, Here}(cov_p, d, d);
    //@ assert q_kept: unchanged{Gathered, Here}(cov_q, d, d);
    //@ assert apart: !comparable(cov_p, cov_q, d, d);
    return status;
  }
  aniso_status status = marginal_kl(rank, gap, part_p, part_q, kl, supports, work);
  //@ assert wrote: only_wrote{Gathered, Here}(kl, kl, 1, work, DEFINITE_WORK);
  //@ assert kept: marginals_spared{Gathered, Here}(MARGINALS, kl, kl, 1, work, DEFINITE_WORK);
  //@ assert marginals: span_support(MARGINALS, g, tolerance, limit);
  /*@ assert found: \forall real value; is_kl(value, rank, gap, part_p, \null, part_q) ==>
        is_marginal_kl(value, GAUSSIANS, tolerance, limit); */
  return status;
}

/*@ requires order(d) && READABLE_PAIR(d, mean_p, cov_p, mean_q, cov_q) && holds_pair(g, GAUSSIANS);
    assigns \nothing;
    ensures \result ==> are_equal(g, d); */
static bool is_one_gaussian(size_t d, const double *mean_p, const double *cov_p,
                            const double *mean_q,
                            const double *cov_q) /*@ ghost (pair_values g) */ {
  /*@ loop invariant 0 <= i <= d && are_equal(g, i);
      loop assigns i;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    if (read_mean(mean_p, i) != read_mean(mean_q, i)) return false;
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant \forall integer t; 0 <= t < j ==> gram_cell(g.p, i, t) == gram_cell(g.q, i, t);
        loop assigns j;
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++)
      if (cov_p[idx(d, d, i, j)] != cov_q[idx(d, d, i, j)]) return false;
  }
  return true;
}

aniso_status aniso_kl_singular(size_t d, const double *mean_p, const double *cov_p, size_t rank_p,
                               const double *mean_q, const double *cov_q, size_t rank_q,
                               support_margins within, double *kl, aniso_supports *supports,
                               double *work) {
  //@ ghost pair_values g = pair_value(GAUSSIANS);
  double *pivots = work, *gap = pivots + d;
  support_verdict verdict =
      aniso_compare_supports(d, mean_p, cov_p, rank_p, mean_q, cov_q, rank_q, within, pivots, gap)
      /*@ ghost (g) */;
  if (verdict.rank > d) return ANISO_INDEFINITE;
  //@ assert compared: inputs_unchanged{Pre, Here}(GAUSSIANS);
  /* Under a tolerance near 0 the last pivots may be rounding, which a second factoring can lose. */
  bool equal = is_one_gaussian(GAUSSIANS) /*@ ghost (g) */;
  if (equal || verdict.supports != ANISO_SUPPORTS_SAME) {
    aniso_status status =
        equal ? aniso_store_finite(0, kl) : store_infinite_kl(verdict.supports, kl, supports);
    //@ assert stored: inputs_unchanged{Pre, Here}(GAUSSIANS);
    //@ assert due: holds_pair(g, GAUSSIANS);
    return status;
  }
  //@ assert smaller: 0 <= ix(verdict.rank, verdict.rank, 0) <= ix(d, d, 0);
  size_t square = cells(verdict.rank, verdict.rank);
  double *part_p = gap + verdict.rank, *part_q = part_p + square;
  return on_pivots(d, mean_p, cov_p, mean_q, cov_q, verdict.rank, pivots, kl, supports, gap, part_p,
                   part_q, part_q + square) /*@ ghost (g, within.tolerance, within.remainder) */;
}
