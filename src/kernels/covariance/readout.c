/* Reading a summary. */
#include "aniso/stream.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#include "kernels/covariance/summary.h"
#include "linalg/layout.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/covariance/readout.acsl"
#endif

#define CELL(p, q) \at(unscaled(AT(scatter, d, p, q), divisor, unit[p], unit[q]), Pre)

/*@ requires order(d) && \valid_read(SQUARE(scatter, d)) && \valid_read(SPAN(unit, d));
    assigns \nothing;
    ensures \result <==> \forall integer p, q; 0 <= q <= p < d ==> in_range(CELL(p, q)); */
ANISO_VECTORIZED
static bool all_cells_fit(size_t d, const double *scatter, const double *unit, double divisor) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant \forall integer p, q; 0 <= q <= p < i ==> in_range(CELL(p, q));
      loop assigns i;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    size_t fitting = 0;
    /*@ loop invariant fitting <= j <= i + 1;
        loop invariant fitting == j <==> \forall integer q; 0 <= q < j ==>
          in_range(unscaled(AT(scatter, d, i, q), divisor, unit[i], unit[q]));
        loop assigns j, fitting;
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++)
      fitting += is_finite(unscaled(scatter[idx(d, d, i, j)], divisor, unit[i], unit[j]));
    if (fitting <= i) return false;
  }
  return true;
}

/*@ requires order(d) && \valid_read(SQUARE(scatter, d)) && \valid_read(SPAN(unit, d));
    requires \valid(SQUARE(cov, d));
    requires \separated(SQUARE(scatter, d), SPAN(unit, d), SQUARE(cov, d));
    assigns cov[CELLS(d, d)];
    ensures \forall integer p, q; 0 <= q <= p < d ==> AT(cov, d, p, q) == CELL(p, q); */
ANISO_VECTORIZED
static void write_lower(size_t d, const double *scatter, const double *unit, double divisor,
                        double *restrict cov) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant \forall integer p, q; 0 <= q <= p < i ==> AT(cov, d, p, q) == CELL(p, q);
      loop assigns i, cov[CELLS(d, d)];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant \forall integer p, q; 0 <= q <= p < d ==>
          p < i || (p == i && q < j) ==> AT(cov, d, p, q) == CELL(p, q);
        loop assigns j, cov[CELLS(d, d)];
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) {
      size_t e = idx(d, d, i, j);
      cov[e] = unscaled(scatter[e], divisor, unit[i], unit[j]);
    }
}

/* Σw - ddof·Σw²/Σw, in the units of the scatter. For ddof = 0 or 1 nothing cancels. */
/*@ assigns \nothing;
    ensures \result == scaled_divisor(total, pairs, ddof); */
static double scaled_divisor(double total, double pairs, double ddof) {
  return ((1 - ddof) * total + ddof * (pairs / total)) * (QUARTER * QUARTER);
}

aniso_status aniso_read_covariance(size_t d, const double *state, size_t ddof, double *cov) {
  if (TOTAL(state) <= 0) return ANISO_TOO_FEW_SAMPLES;
  double divisor = scaled_divisor(TOTAL(state), PAIRS(state), (double)ddof);
  //@ assert divides(divisor, ROOT_UNIT(state), stream_divisor(state, ddof));
  if (divisor <= 0) return ANISO_TOO_FEW_SAMPLES;
  const double *scatter = SCATTER(state, d), *unit = UNIT(state, d);
  /*@ assert cells: \forall integer i, j; 0 <= j <= i < d ==>
        stream_covariance(state, d, ddof, i, j) ==
        unscaled(AT(scatter, d, i, j), divisor, unit[i], unit[j]); */
  if (!all_cells_fit(d, scatter, unit, divisor)) return ANISO_OVERFLOW;
  write_lower(d, scatter, unit, divisor, cov);
  aniso_mirror_lower(d, cov);
  return ANISO_OK;
}

aniso_status aniso_stream_covariance(size_t d, const double *state, size_t ddof, double *cov) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (!state || is_missing(cov, d)) return ANISO_NULL_POINTER;
  aniso_status status = unless_directed_rounding(check_dimension(d, state));
  status = unless_overlapping(status, state, summary_size(d), cov, cells(d, d));
  return status == ANISO_OK ? aniso_read_covariance(d, state, ddof, cov) : status;
}

aniso_status aniso_stream_mean(size_t d, const double *state, double *mean) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (!state || is_missing(mean, d)) return ANISO_NULL_POINTER;
  aniso_status status = unless_directed_rounding(check_dimension(d, state));
  if (!same_start(mean, state))
    status = unless_overlapping(status, state, summary_size(d), mean, d);
  if (status != ANISO_OK) return status;
  if (TOTAL(state) <= 0) return ANISO_TOO_FEW_SAMPLES;
  /*@ loop invariant 0 <= j <= d;
      loop invariant done: \forall integer q; 0 <= q < j ==>
        mean[q] == stream_centre{Pre}(state, d, q);
      loop invariant kept: \forall integer q; j <= q < d ==>
        stream_centre(state, d, q) == stream_centre{Pre}(state, d, q);
      loop assigns j, mean[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double cell = 4 * (CENTRE(state)[j] + RESIDUAL(state, d)[j]);
    //@ assert cell == stream_centre(state, d, j);
    mean[j] = cell;
  }
  return ANISO_OK;
}
