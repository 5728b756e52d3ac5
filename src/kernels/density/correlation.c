#include "kernels/common/guards.h"
#include "kernels/density/factor.h"
#include "kernels/precision/correlations.h"
#include "linalg/layout.h"

#define CLAMPED(p, q) (AT(r, d, p, q) == clamped(\at(AT(b, d, p, q), Pre)))

/* Rounding may take a perfect correlation past 1. */
/*@ requires order(d) && \valid_read(SQUARE(b, d)) && \valid(SQUARE(r, d));
    requires \separated(SQUARE(b, d), SQUARE(r, d));
    assigns *SQUARE(r, d);
    ensures \forall integer p, q; 0 <= q <= p < d ==> CLAMPED(p, q); */
static void clamp_lower(size_t d, const double *b, double *r) {
  /*@ loop invariant 0 <= i <= d && \forall integer p, q; 0 <= q <= p < i ==> CLAMPED(p, q);
      loop assigns i, *SQUARE(r, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant \forall integer p, q; 0 <= q <= p <= i && (p < i || q < j) ==> CLAMPED(p, q);
        loop assigns j, *SQUARE(r, d);
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) r[idx(d, d, i, j)] = greater(lesser(b[idx(d, d, i, j)], 1), -1);
}

/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SQUARE(r, d));
    requires \valid(SPAN(units, d)) && \valid(SQUARE(b, d));
    requires \separated(SQUARE(a, d), SQUARE(r, d), SPAN(units, d), SQUARE(b, d));
    assigns *SQUARE(r, d), *SPAN(units, d), *SQUARE(b, d);
    ensures symmetric: symmetric(r, d);
    ensures value: \forall integer i, j; 0 <= j <= i < d ==>
      AT(r, d, i, j) == clamped(shifted_correlation{Pre}(a, d, 0.0, i, j)); */
static void correlate(size_t d, const double *a, double *r, double *units, double *b) {
  aniso_correlate(d, a, 0, units, b);
  clamp_lower(d, b, r);
  aniso_mirror_lower(d, r);
}

aniso_status aniso_correlation(size_t d, const double *a, aniso_precision precision,
                               double tolerance, double *r, aniso_finding *finding, double *work,
                               size_t work_size) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  size_t square = cells(d, d);
  aniso_status status =
      aniso_check_factoring(d, a, precision, tolerance, r, square, work, work_size);
  if (status != ANISO_OK) return status;
  if (is_missing(r, d)) return ANISO_NULL_POINTER;
  bool repaired = false;
  if (tolerance >= 0) {
    /* Only a factor shows whether the matrix is definite within a caller's tolerance. */
    status = aniso_factorise(d, a, precision, tolerance, finding, work).status;
  } else {
    aniso_mending judged =
        aniso_admit(d, a, precision, tolerance, MEND_ONLY, finding, work, work + square);
    status = judged.status;
    repaired = judged.finding.repaired;
  }
  if (status != ANISO_OK) return status;
  //@ assert kept: unchanged{Pre, Here}(a, d, d);
  correlate(d, repaired ? work : a, r, WORK_UNITS(square), WORK_FACTOR(square));
  return ANISO_OK;
}
