/* The Cholesky factor of any covariance. That of a singular one is proposed by rotating its pivoted
   factor, since a rank found without pivoting is not reliable, and is then checked. */
#include "kernels/common/guards.h"
#include "kernels/density/routes.h"
#include "kernels/density/staircase.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/density/unscaled.acsl"
#endif

/*@ assigns \nothing;
    ensures \result == widened(cell, width); */
ANISO_INLINE double widened(double cell, double width) { return cell * width; }

#define WIDENED(p, q) (AT(l, d, p, q) == \at(widened(AT(f, d, p, q), spread(units[p])), Pre))

/*@ requires order(d) && \valid_read(SQUARE(f, d)) && \valid_read(SPAN(units, d));
    requires \valid(SQUARE(l, d)) && \separated(\union(SQUARE(f, d), SPAN(units, d)), SQUARE(l, d));
    assigns *SQUARE(l, d);
    ensures out_of_units{Pre, Post}(f, units, l, d); */
ANISO_VECTORIZED static void leave_units(size_t d, const double *f, const double *units,
                                         double *l) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant \forall integer p, q; 0 <= p < i && 0 <= q < d ==> WIDENED(p, q);
      loop assigns i, *SQUARE(l, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double width = spread(units[i]);
    /*@ loop invariant 0 <= j <= d;
        loop invariant \forall integer p, q; 0 <= p <= i && 0 <= q < (p < i ? d : j) ==>
          WIDENED(p, q);
        loop assigns j, *SQUARE(l, d);
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) l[idx(d, d, i, j)] = widened(f[idx(d, d, i, j)], width);
  }
}

/*@ requires order(d) && found.rank <= d && found.limit >= 0 && \valid_read(SQUARE(a, d));
    requires \valid(SQUARE(f, d)) && \valid(SPAN(units, d)) && \valid(SPAN(spare, spare_work(d)));
    requires \separated(SQUARE(a, d), SQUARE(f, d), SPAN(units, d), SPAN(spare, spare_work(d)));
    assigns *SQUARE(f, d), *SPAN(units, d), *SPAN(spare, spare_work(d));
    ensures \result ==> lower_triangular(f, d) && factors_within(f, units, a, d, found.limit); */
static bool make_lower(size_t d, const double *a, aniso_factoring found, double *units, double *f,
                       double *spare) {
  aniso_lower_staircase(d, found.rank, found.noise + (double)d * ANISO_EPSILON, units, f, spare);
  //@ ghost Turned:;
  bool close = aniso_factor_is_close(d, a, f, found.limit, units, spare);
  //@ assert kept: unchanged{Turned, Here}(f, d, d);
  return close;
}

aniso_status aniso_cholesky_factor(size_t d, const double *a, aniso_precision precision,
                                   double tolerance, double *l, aniso_finding *finding,
                                   double *work, size_t work_size) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  size_t square = cells(d, d);
  aniso_status status =
      aniso_check_factoring(d, a, precision, tolerance, l, square, work, work_size);
  if (status != ANISO_OK) return status;
  if (is_missing(l, d)) return ANISO_NULL_POINTER;
  aniso_factoring found = aniso_factorise(d, a, precision, tolerance, finding, work);
  if (found.status != ANISO_OK) return found.status;
  double *units = WORK_UNITS(square), *f = WORK_FACTOR(square);
  const double *matrix = found.repaired ? work : a;
  bool lower = found.plain || make_lower(d, matrix, found, units, f, WORK_SPARE(square));
  if (!lower) return ANISO_NOT_CONVERGED;
  //@ ghost Lower:;
  //@ assert lower: lower_triangular(f, d);
  //@ assert factors: !found.repaired ==> factors_within(f, units, a, d, found.limit);
  leave_units(d, f, units, l);
  //@ assert kept: unchanged{Lower, Here}(a, d, d);
  return ANISO_OK;
}
