/* A judged covariance, factored in units that make its diagonal about 1. */
#ifndef ANISO_KERNELS_DENSITY_FACTOR_H
#define ANISO_KERNELS_DENSITY_FACTOR_H

#include "aniso/factor.h"
#include "kernels/precision/admit.h"

/* The workspace starts with the repaired matrix, if there is one. `square` is d². */
#define WORK_UNITS(square) (work + (square))
#define WORK_PIVOTS(square) (work + ((square) + d))
#define WORK_FACTOR(square) (work + ((square) + 2 * d))
#define WORK_SPARE(square) (work + (2 * (square) + 2 * d))

/*@ logic integer spare_work(integer d) = 2 * ix(d, d, 0) + 3 * d; */

typedef struct {
  aniso_status status;
  bool repaired;
  bool plain; /* the factor is Cholesky's own, and its units are powers of two */
  size_t rank;
  double noise; /* the threshold of rank */
  double limit; /* of what the factor leaves out */
} aniso_factoring;

/*@ assigns \nothing;
    ensures \result == spread(unit); */
ANISO_INLINE double spread(double unit) { return unit > 0 ? 1 / unit : 0; }

/* The checks of a call, but for a null result. */
/*@ requires NULL_OR_READABLE(a, ix(d, d, 0)) && APART(a, ix(d, d, 0), work, work_size);
    requires order(d) ==> APART(result, count, work, work_size);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> order(d) && !missing(a, d) && work != \null &&
      work_size >= factor_work(d) && all_finite(a, ix(d, d, 0)) && is_precision(precision);
    ensures cause: \result != ANISO_OK ==>
      factor_refused(\result, d, a, precision, tolerance, work, work_size); */
aniso_status aniso_check_factoring(size_t d, const double *a, aniso_precision precision,
                                   double tolerance, const double *result, size_t count,
                                   const double *work, size_t work_size);

#define FACTORED WORK_FACTOR(ix(d, d, 0)), WORK_UNITS(ix(d, d, 0)), a, d

/* Applies the rule or the tolerance, and leaves the factor in the workspace. */
/*@ requires order(d) && is_precision(precision) && \valid_read(SQUARE(a, d));
    requires \valid(SPAN(work, factor_work(d))) && APART(a, ix(d, d, 0), work, factor_work(d));
    requires FINDING_BESIDE(finding, \union(SQUARE(a, d), SPAN(work, factor_work(d))));
    assigns *finding, *SPAN(work, factor_work(d));
    ensures pivots: \result.status == ANISO_OK ==>
      has_pivots(WORK_FACTOR(ix(d, d, 0)), WORK_PIVOTS(ix(d, d, 0)), \result.rank, d);
    ensures margins: \result.status == ANISO_OK ==> \result.noise >= 0 && \result.limit >= 0;
    ensures as_given: \result.status == ANISO_OK && taken_as_given{Pre}(a, d, tolerance) ==>
      !\result.repaired && \result.limit == factor_limit(d, precision.rounding, tolerance);
    ensures factors: \result.status == ANISO_OK && !\result.repaired ==>
      factors_within(FACTORED, \result.limit);
    ensures plain: \result.status == ANISO_OK && \result.plain ==> \result.rank == d &&
      is_triangle_in_units(WORK_FACTOR(ix(d, d, 0)), WORK_UNITS(ix(d, d, 0)), d) &&
      (!\result.repaired ==> factors_exactly(FACTORED));
    ensures definite: \result.status == ANISO_OK &&
      exactly_definite{Pre}(a, d, precision.rounding, tolerance) ==>
      \result.plain && !\result.repaired;
    ensures cause: \result.status != ANISO_OK ==>
      not_admitted{Pre}(\result.status, a, d, tolerance) ||
      (\result.status == ANISO_INDEFINITE && tolerance >= 0); */
aniso_factoring aniso_factorise(size_t d, const double *a, aniso_precision precision,
                                double tolerance, aniso_finding *finding, double *work);

#endif
