/* A matrix of full rank gets Cholesky's factor. Any other gets as many steps of Cholesky's method
   with pivoting as its rank (Higham, "Analysis of the Cholesky decomposition of a semi-definite
   matrix", 1990), and what they leave out is checked. */
#include "kernels/density/factor.h"

#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#include "kernels/density/routes.h"
#include "kernels/precision/cells.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/density/limits.acsl"
#endif

size_t aniso_factor_workspace(size_t d) { return aniso_inspect_workspace(d); }

aniso_status aniso_check_factoring(size_t d, const double *a, aniso_precision precision,
                                   double tolerance, const double *result, size_t count,
                                   const double *work, size_t work_size) {
  size_t needed = aniso_factor_workspace(d);
  aniso_status status = aniso_check_square(d, a, work, work_size, needed);
  if (status != ANISO_OK) return status;
  status = aniso_check_precision(aniso_check_scalar(tolerance), precision);
  return unless_overlapping(status, result, count, work, needed);
}

/*@ requires d >= 0 && rounding >= 0;
    assigns \nothing;
    ensures \result == factor_limit(d, rounding, tolerance) && \result >= 0; */
static double factor_limit(double d, double rounding, double tolerance) {
  if (tolerance >= 0) return 64 * (tolerance + d * ANISO_EPSILON);
  return 16 * d * (d * 0x1p-48 + 2 * rounding * real_sqrt(d));
}

#define FACTOR_PROMISE(found)                                                         \
  (has_pivots(f, pivots, (found).rank, d) && factors_within(f, units, a, d, limit) && \
   (!(found).plain || ((found).rank == d && factors_exactly(f, units, a, d))))

typedef struct {
  bool plain;
  size_t rank; /* d + 1 if there is no factor */
} route;

/*@ requires ROUTE_ARRAYS && limit >= 0 && noise >= 0 && rank <= d;
    assigns ROUTE_OUTPUTS;
    ensures \result.rank <= d ==> FACTOR_PROMISE(\result) && (rank == d ==> \result.plain); */
static route by_rule(size_t d, const double *a, size_t rank, double noise, double limit,
                     double *units, double *pivots, double *f, double *spare) {
  route taken = {rank == d, d};
  if (taken.plain) {
    taken.rank += (size_t)!aniso_factor_plainly(d, a, units, pivots, f, spare);
    return taken;
  }
  /* An eigenvalue above the noise leaves a pivot above a d-th of it. */
  double least = noise / (2 * (double)d);
  taken.rank = aniso_factor_pivoted(d, a, rank, least, limit, units, pivots, f, spare);
  return taken;
}

/*@ requires ROUTE_ARRAYS && limit >= 0 && tolerance >= 0;
    assigns ROUTE_OUTPUTS;
    ensures \result.rank <= d ==> FACTOR_PROMISE(\result); */
static route by_tolerance(size_t d, const double *a, double tolerance, double limit, double *units,
                          double *pivots, double *f, double *spare) {
  route taken = {false, d + 1};
  if (!aniso_has_sound_variances(d, a)) return taken;
  taken.rank = aniso_factor_pivoted(d, a, d, tolerance, limit, units, pivots, f, spare);
  if (taken.rank != d) return taken;
  taken.plain = aniso_factor_plainly(d, a, units, pivots, f, spare);
  /* Under a tolerance near 0, the last pivots may be rounding, of either sign. */
  if (!taken.plain)
    taken.rank = aniso_factor_pivoted(d, a, d, tolerance, limit, units, pivots, f, spare);
  return taken;
}

aniso_factoring aniso_factorise(size_t d, const double *a, aniso_precision precision,
                                double tolerance, aniso_finding *finding, double *work) {
  size_t square = cells(d, d);
  aniso_mending judged =
      aniso_admit(d, a, precision, tolerance, MEND_RANKED, finding, work, work + square);
  double noise = real_abs(judged.noise);
  aniso_factoring result = {judged.status, judged.finding.repaired, false, 0, noise, 0};
  if (judged.status != ANISO_OK) return result;
  double limit = factor_limit((double)d, precision.rounding, tolerance);
  if (result.repaired) limit = greater(limit, 16 * (double)d * noise);
  const double *matrix = result.repaired ? work : a;
  double *units = WORK_UNITS(square), *pivots = WORK_PIVOTS(square), *f = WORK_FACTOR(square);
  double *spare = WORK_SPARE(square);
  route taken = tolerance < 0
                    ? by_rule(d, matrix, judged.finding.rank, noise, limit, units, pivots, f, spare)
                    : by_tolerance(d, matrix, tolerance, limit, units, pivots, f, spare);
  aniso_status failure = tolerance < 0 ? ANISO_NOT_CONVERGED : ANISO_INDEFINITE;
  aniso_factoring found = {
      taken.rank <= d ? ANISO_OK : failure, result.repaired, taken.plain, taken.rank, noise, limit};
  return found;
}
