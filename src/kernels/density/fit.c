/* A Gaussian keeps the factor F of its covariance and a left inverse W, so that draws and whitening
   are one product each. W solves for the coordinates that are F's pivots. */
#include "kernels/common/arrays.h"
#include "kernels/common/divergence.h"
#include "kernels/common/misuse.h"
#include "kernels/density/determinant.h"
#include "kernels/density/fitted.h"
#include "kernels/density/inverse.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/density/copies.acsl"
#endif

/* How many deviations of what the rank dropped a row may show, and still be on the support. */
#define DROPPED_DEVIATIONS 8

size_t aniso_gaussian_size(size_t d) { return order_fits(d) ? 5 + 3 * d + 2 * cells(d, d) : 0; }

/* How far a row near the mean may miss the support, beyond the root of the threshold. */
/*@ requires order(d) && \valid_read(SQUARE(f, d)) && \valid_read(SPAN(units, d));
    requires NULL_OR_READABLE(mean, d);
    assigns \nothing; */
static double find_slack(size_t d, const double *mean, const double *units, const double *f) {
  double dropped = 0, farthest = 0;
  /*@ loop invariant 0 <= i <= d && dropped >= 0;
      loop assigns i, dropped, farthest;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    if (units[i] > 0) dropped = greater(dropped, 1 - aniso_row_squares(d, d, f, i, d));
    farthest = greater(farthest, real_abs(read_mean(mean, i)) * units[i]);
  }
  return DROPPED_DEVIATIONS * real_sqrt(dropped) + (double)d * 0x1p-48 * farthest;
}

/*@ requires order(d) && \valid(SPAN(g, 5 + d)) && NULL_OR_READABLE(mean, d) && found.noise >= 0;
    requires mean != \null ==> APART(mean, d, g, 5 + d);
    assigns *SPAN(g, 5 + d);
    ensures is_same(g[0], d) && is_same(g[1], found.rank) && g[2] == log_det;
    ensures \forall integer i; 0 <= i < d ==> MEAN_OF(g)[i] == mean_at{Pre}(mean, i); */
static void store_head(size_t d, const double *mean, aniso_factoring found, double log_det,
                       double slack, double *g) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant \forall integer p; 0 <= p < i ==> MEAN_OF(g)[p] == mean_at{Pre}(mean, p);
      loop assigns i, *SPAN(MEAN_OF(g), d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) MEAN(g)[i] = read_mean(mean, i);
  double angle = real_sqrt(found.noise + (double)d * ANISO_EPSILON);
  DIMENSION(g) = (double)d;
  ANISO_GAUSSIAN_RANK(g) = (double)found.rank;
  ANISO_GAUSSIAN_LOG_DETERMINANT(g) = log_det;
  SLACK(g) = angle + slack;
  ANGLE(g) = angle;
}

#define PARTS SPAN(units, d), SPAN(pivots, d), SQUARE(f, d)
#define KEPT_PARTS SPAN(kept_units, d), SPAN(kept_pivots, d), SQUARE(kept_f, d), SQUARE(w, d)

/*@ requires order(d) && \valid_read(SPAN(units, d)) && \valid_read(SPAN(pivots, d));
    requires \valid_read(SQUARE(f, d)) && has_pivots(f, pivots, rank, d);
    requires \valid(SPAN(kept_units, d)) && \valid(SPAN(kept_pivots, d));
    requires \valid(SQUARE(kept_f, d)) && \valid(SQUARE(w, d)) && \valid(SQUARE(spare, d));
    requires \separated(\union(PARTS), KEPT_PARTS, SQUARE(spare, d));
    assigns *SPAN(kept_units, d), *SPAN(kept_pivots, d), *SQUARE(kept_f, d), *SQUARE(w, d),
      *SQUARE(spare, d);
    ensures copied: same_factor{Pre, Post}(f, units, kept_f, kept_units, d);
    ensures pivots: has_pivots(kept_f, kept_pivots, rank, d);
    ensures inverse: inverts(w, kept_f, kept_pivots, rank, d); */
static void store_factor(size_t d, size_t rank, const double *units, const double *pivots,
                         const double *f, double *kept_units, double *kept_pivots, double *kept_f,
                         double *w, double *spare) {
  aniso_copy(d, units, kept_units);
  aniso_copy(rank, pivots, kept_pivots);
  aniso_fill(d - rank, 0, kept_pivots + rank);
  aniso_copy(cells(d, d), f, kept_f);
  //@ assert factor: same_factor{Pre, Here}(f, units, kept_f, kept_units, d);
  //@ assert pivots: same_pivots{Pre, Here}(f, pivots, kept_f, kept_pivots, rank, d);
  aniso_invert_factor(d, rank, kept_pivots, kept_f, w, spare);
  //@ assert still: same_factor{Pre, Here}(f, units, kept_f, kept_units, d);
  //@ assert pivoted: same_pivots{Pre, Here}(f, pivots, kept_f, kept_pivots, rank, d);
}

/*@ requires order(d) && \valid_read(SPAN(units, d)) && \valid_read(SPAN(pivots, d));
    requires \valid_read(SQUARE(f, d)) && has_pivots(f, pivots, found.rank, d) && found.noise >= 0;
    requires found.plain ==> is_triangle_in_units(f, units, d);
    requires \valid(SPAN(g, gaussian_size(d))) && \valid(SPAN(spare, spare_work(d)));
    requires \separated(\union(PARTS), SPAN(g, gaussian_size(d)), SPAN(spare, spare_work(d)));
    requires NULL_OR_READABLE(mean, d);
    requires mean != \null ==>
      \separated(SPAN(mean, d), SPAN(g, gaussian_size(d)), SPAN(spare, spare_work(d)));
    assigns *SPAN(g, gaussian_size(d)), *SPAN(spare, spare_work(d));
    ensures mean: \forall integer i; 0 <= i < d ==> MEAN_OF(g)[i] == mean_at{Pre}(mean, i);
    ensures copied: same_factor{Pre, Post}(f, units, FACTOR_OF(g, d), UNITS_OF(g, d), d);
    ensures rank: has_rank(g, d, found.rank);
    ensures determinant: found.plain ==> g[2] == log_pivots{Pre}(f, units, d, d); */
static void store(size_t d, const double *mean, aniso_factoring found, const double *units,
                  const double *pivots, const double *f, double *g, double *spare) {
  double slack = found.plain ? 0 : find_slack(d, mean, units, f);
  double log_det = aniso_factor_determinant(d, found, units, pivots, f, spare);
  //@ assert given: mean != \null ==> unchanged{Pre, Here}(mean, d);
  //@ assert same: \forall integer i; 0 <= i < d ==> mean_at(mean, i) == mean_at{Pre}(mean, i);
  store_head(d, mean, found, log_det, slack, g);
  //@ ghost Headed:;
  //@ assert mean: \forall integer i; 0 <= i < d ==> MEAN_OF(g)[i] == mean_at{Pre}(mean, i);
  //@ assert factor: same_factor{Pre, Here}(f, units, f, units, d);
  //@ assert pivots: same_pivots{Pre, Here}(f, pivots, f, pivots, found.rank, d);
  store_factor(d, found.rank, units, pivots, f, UNITS(g, d), PIVOTS(g, d), FACTOR(g, d),
               INVERSE(g, d), spare);
  //@ assert head: unchanged{Headed, Here}(g, 3) && unchanged{Headed, Here}(MEAN_OF(g), d);
}

aniso_status aniso_gaussian_fit(size_t d, const double *mean, const double *cov,
                                aniso_precision precision, double tolerance, double *gaussian,
                                aniso_finding *finding, double *work, size_t work_size) {
  size_t size = aniso_gaussian_size(d);
  aniso_status status =
      aniso_check_factoring(d, cov, precision, tolerance, gaussian, size, work, work_size);
  if (status != ANISO_OK) return status;
  if (!gaussian) return ANISO_NULL_POINTER;
  status = unless_overlapping(aniso_check_mean(d, mean), mean, d, gaussian, size);
  status = unless_overlapping(status, mean, d, work, aniso_factor_workspace(d));
  if (status != ANISO_OK) return status;
  aniso_factoring found = aniso_factorise(d, cov, precision, tolerance, finding, work);
  if (found.status != ANISO_OK) return found.status;
  //@ ghost Factored:;
  //@ assert given: mean != \null ==> unchanged{Pre, Here}(mean, d);
  //@ assert mean: \forall integer i; 0 <= i < d ==> mean_at(mean, i) == mean_at{Pre}(mean, i);
  size_t square = cells(d, d);
  const double *units = WORK_UNITS(square), *f = WORK_FACTOR(square);
  store(d, mean, found, units, WORK_PIVOTS(square), f, gaussian, WORK_SPARE(square));
  /*@ assert kept: factor_copied{Factored, Here}(f, units, FACTOR_OF(gaussian, d),
                                                 UNITS_OF(gaussian, d), cov, d); */
  return ANISO_OK;
}
