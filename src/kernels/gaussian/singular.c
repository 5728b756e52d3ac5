#include "kernels/gaussian/singular.h"

#include "kernels/gaussian/definite.h"
#include "kernels/gaussian/support.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/sizes.acsl"
#endif

/* The lower triangle of the covariance of the pivots' coordinates. */
/*@ requires order(d) && order(rank) && \valid_read(SQUARE(cov, d)) &&
      \valid_read(SPAN(pivots, rank)) && \valid(SQUARE(part, rank)) &&
      \separated(SPAN(pivots, rank), SQUARE(part, rank));
    requires indices(pivots, rank, d);
    assigns *SQUARE(part, rank);
    ensures indices(pivots, rank, d); */
static void marginal(size_t d, const double *cov, size_t rank, const double *pivots, double *part) {
  /*@ loop invariant 0 <= s <= rank && indices(pivots, rank, d);
      loop assigns s, *SQUARE(part, rank);
      loop variant rank - s; */
  for (size_t s = 0; s < rank; s++) {
    size_t i = to_index(pivots[s], d);
    /*@ loop invariant 0 <= t <= s + 1 && indices(pivots, rank, d);
        loop assigns t, *SQUARE(part, rank);
        loop variant s + 1 - t; */
    for (size_t t = 0; t <= s; t++)
      part[idx(rank, rank, s, t)] = read_lower(d, cov, i, to_index(pivots[t], d));
  }
}

/*@ requires order(d) && NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(mean_q, d) &&
      \valid_read(SPAN(pivots, rank)) && \valid(SPAN(gap, rank)) && APART(pivots, rank, gap, rank);
    requires indices(pivots, rank, d);
    assigns *SPAN(gap, rank);
    ensures indices(pivots, rank, d); */
static void marginal_gap(size_t d, const double *mean_p, const double *mean_q, size_t rank,
                         const double *pivots, double *gap) {
  /*@ loop invariant 0 <= s <= rank && indices(pivots, rank, d);
      loop assigns s, *SPAN(gap, rank);
      loop variant rank - s; */
  for (size_t s = 0; s < rank; s++) {
    size_t i = to_index(pivots[s], d);
    gap[s] = read_mean(mean_p, i) - read_mean(mean_q, i);
  }
}

/* Whether two variances are too far apart to share a unit. */
/*@ assigns \nothing; */
static bool dwarfs(double large, double small) { return small * 0x1p1000 < large * 0x1p-1000; }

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

#define MARGINAL_WORK(rank) (7 * ix(rank, rank, 0) + 4 * (rank))

/* On a shared support the KL is that of any coordinates that determine the others. */
/*@ requires order(d) && order(rank) && READABLE_PAIR(d, mean_p, cov_p, mean_q, cov_q) &&
      \valid_read(SPAN(pivots, rank)) && \valid(SPAN(work, MARGINAL_WORK(rank))) &&
      APART(pivots, rank, work, MARGINAL_WORK(rank));
    requires indices(pivots, rank, d);
    assigns *SPAN(work, MARGINAL_WORK(rank)); */
static double marginal_kl(size_t d, const double *mean_p, const double *cov_p, const double *mean_q,
                          const double *cov_q, size_t rank, const double *pivots, double *work) {
  size_t square = cells(rank, rank);
  double *gap = work, *part_p = gap + rank, *part_q = part_p + square, *rest = part_q + square;
  marginal_gap(d, mean_p, mean_q, rank, pivots, gap);
  marginal(d, cov_p, rank, pivots, part_p);
  marginal(d, cov_q, rank, pivots, part_q);
  double taken = stretch_collapsed(rank, part_q, part_p);
  if (!is_finite(taken)) return taken;
  double value = aniso_kl_definite(rank, gap, part_p, NULL, part_q, 0, rest);
  return value < 0 ? value : value + taken;
}

aniso_status aniso_kl_singular(size_t d, const double *mean_p, const double *cov_p,
                               const double *mean_q, const double *cov_q, double tolerance,
                               size_t known_rank, double *kl, aniso_supports *supports,
                               double *work) {
  double *pivots = work, *rest = pivots + d;
  support_verdict verdict =
      aniso_compare_supports(d, mean_p, cov_p, mean_q, cov_q, tolerance, known_rank, pivots, rest);
  if (verdict.rank > d) return ANISO_INDEFINITE;
  if (verdict.supports != ANISO_SUPPORTS_SAME)
    return store_infinite_kl(verdict.supports, kl, supports);
  //@ assert smaller: 0 <= ix(verdict.rank, verdict.rank, 0) <= ix(d, d, 0);
  double value = marginal_kl(d, mean_p, cov_p, mean_q, cov_q, verdict.rank, pivots, rest);
  return value < 0 ? store_infinite_kl(ANISO_SPANS_DIFFER, kl, supports)
                   : aniso_store_finite(value, kl);
}
