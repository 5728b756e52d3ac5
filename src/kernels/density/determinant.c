#include "kernels/density/determinant.h"

#include "kernels/common/guards.h"
#include "kernels/density/staircase.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/density/copies.acsl"
#endif

/*@ requires pivot > 0 && unit > 0;
    assigns \nothing;
    ensures \result == with_log(sum, pivot, unit); */
static double with_log(double sum, double pivot, double unit) {
  return sum + 2 * log_ratio(pivot, unit);
}

double aniso_factor_determinant(size_t d, aniso_factoring found, const double *units,
                                const double *pivots, const double *f, double *spare) {
  double noise = found.noise + (double)d * ANISO_EPSILON, sum = 0;
  if (!found.plain) return aniso_log_volume(d, found.rank, noise, units, pivots, f, spare);
  /*@ loop invariant 0 <= i <= d && sum == log_pivots(f, units, d, i);
      loop assigns i, sum;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) sum = with_log(sum, f[idx(d, d, i, i)], units[i]);
  return sum;
}

aniso_status aniso_log_determinant(size_t d, const double *a, aniso_precision precision,
                                   double tolerance, double *log_determinant,
                                   aniso_finding *finding, double *work, size_t work_size) {
  aniso_status status =
      aniso_check_factoring(d, a, precision, tolerance, log_determinant, 1, work, work_size);
  if (status != ANISO_OK) return status;
  if (!log_determinant) return ANISO_NULL_POINTER;
  aniso_factoring found = aniso_factorise(d, a, precision, tolerance, finding, work);
  if (found.status != ANISO_OK) return found.status;
  //@ ghost Factored:;
  size_t square = cells(d, d);
  const double *units = WORK_UNITS(square), *f = WORK_FACTOR(square);
  double value =
      aniso_factor_determinant(d, found, units, WORK_PIVOTS(square), f, WORK_SPARE(square));
  *log_determinant = value;
  //@ assert factor: unchanged{Factored, Here}(f, d, d);
  //@ assert units: unchanged{Factored, Here}(units, d);
  //@ assert input: unchanged{Factored, Here}(a, d, d);
  //@ assert kept: factor_copied{Factored, Here}(f, units, f, units, a, d);
  /*@ assert through: found.plain && !found.repaired ==>
        determinant_through(*log_determinant, f, units, a, d); */
  return ANISO_OK;
}
