/* Encloses each cell of the scaled matrix in midpoint-radius arithmetic, and measures the candidate
   against that. The cells are first brought near 1, so that the trace need not fit in a double. */
#include "aniso/scaling_error.h"

#include "kernels/candidate/frame.h"
#include "kernels/certificate/balls.h"
#include "kernels/certificate/bound_checks.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/certificate/scaled_cells.acsl"
#endif

size_t aniso_scale_error_workspace(size_t d) { return order_fits(d) ? 2 * cells(d, d) + 1 : 0; }

/*@ requires order(d) && \valid_read(SQUARE(a, d)) && scale > 0 && finite(trace);
    assigns \nothing;
    ensures ENCLOSES(\result, per_trace(diagonal_sum(a, d, d), scale, trace)); */
static enclosure invert_trace(size_t d, const double *a, double scale, double trace) {
  enclosure sum = {0, 0};
  if (!fl_less(0, trace)) return sum;
  /*@ loop invariant 0 <= i <= d && ENCLOSES(sum, scaled_trace(diagonal_sum(a, d, i), scale));
      loop assigns i, sum;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    //@ assert diagonal_sum(a, d, i + 1) == diagonal_sum(a, d, i) + AT(a, d, i, i);
    sum = enclosed_mac(sum, a[idx(d, d, i, i)], scale);
  }
  return aniso_ball_inverse(sum);
}

/*@ requires finite(trace);
    assigns \nothing;
    ensures \forall real exact; ENCLOSES(inverse, exact) ==>
      ENCLOSES(\result, stepwise(cell, scale, exact, trace)); */
static enclosure enclose_cell(double cell, double scale, enclosure inverse, double trace) {
  double near_one = fl_mul(cell, scale);
  enclosure rounded = {near_one, slack(near_one)}, wanted = {trace, 0};
  //@ assert ENCLOSES(rounded, cell * scale) && ENCLOSES(wanted, trace);
  enclosure share = aniso_ball_product(rounded, inverse);
  /*@ assert \forall real exact; ENCLOSES(inverse, exact) ==>
        ENCLOSES(share, mac(0.0, cell * scale, exact)); */
  return aniso_ball_product(share, wanted);
}

#define TRACE diagonal_sum{Pre}(a, d, d)

/*@ requires order(d) && \valid_read(SQUARE(a, d)) && scale > 0 && finite(trace) && trace >= 0;
    requires \valid(SQUARE(values, d)) && \valid(SQUARE(radii, d));
    requires \separated(SQUARE(a, d), SQUARE(values, d), SQUARE(radii, d));
    assigns values[CELLS(d, d)], radii[CELLS(d, d)];
    ensures \forall integer e; 0 <= e < ix(d, d, 0) ==>
      encloses(values[e], radii[e], scaled_cell(\old(a[e]), trace, TRACE)); */
static void enclose_cells(size_t d, const double *a, double scale, double trace, double *values,
                          double *radii) {
  enclosure inverse = invert_trace(d, a, scale, trace);
  size_t count = cells(d, d);
  /*@ loop invariant 0 <= e <= count;
      loop invariant \forall integer p; 0 <= p < e ==>
        encloses(values[p], radii[p], scaled_cell(\at(a[p], Pre), trace, TRACE));
      loop assigns e, values[CELLS(d, d)], radii[CELLS(d, d)];
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) {
    enclosure cell = enclose_cell(a[e], scale, inverse, trace);
    //@ assert ENCLOSES(cell, stepwise(a[e], scale, per_trace(TRACE, scale, trace), trace));
    values[e] = cell.value;
    radii[e] = cell.radius;
  }
}

aniso_status aniso_scale_error(size_t d, const double *a, double trace, const double *scaled,
                               double *error, double *work, size_t work_size) {
  size_t needed = aniso_scale_error_workspace(d);
  if (needed == 0) return ANISO_TOO_LARGE;
  size_t count = cells(d, d);
  aniso_status status = aniso_check_bound_call(count, a, d, scaled, error, work, work_size, needed);
  if (status != ANISO_OK) return status;
  status = first_fault(aniso_check_scalar(trace), aniso_check_finite(count, scaled));
  if (status != ANISO_OK) return status;
  if (fl_less(trace, 0)) return ANISO_BAD_ARGUMENT;
  double scale = aniso_guess_scale(count, a), *values = work, *radii = work + count;
  if (!is_finite(scale) || !fl_less(0, scale)) return ANISO_NO_BOUND;
  enclose_cells(d, a, scale, trace, values, radii);
  return aniso_cover_candidate(count, scaled, values, radii, error);
}
