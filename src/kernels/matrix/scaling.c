/* The multiple of a covariance that has a given trace. Both traces are brought near 1 by powers of
   two, so that neither they nor their ratio need fit in a double. */
#include "aniso/scaling.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#include "kernels/precision/admit.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/raised.acsl"
#include "proofs/lemmas/matrix/scaling.acsl"
#endif

size_t aniso_scale_workspace(size_t d) {
  return order_fits(d) ? cells(d, d) + mend_work_size(d) + 1 : 0;
}

/*@ requires \valid_read(a + (0 .. count - 1));
    assigns \nothing;
    ensures \result == \sqrt(dot(a, a, count)); */
static double frobenius_norm(size_t count, const double *a) {
  double sum = 0;
  /*@ loop invariant 0 <= e <= count && sum == dot(a, a, e);
      loop invariant is_nonnegative(sum);
      loop assigns e, sum;
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) sum += a[e] * a[e];
  return real_sqrt(sum);
}

/*@ requires order(d) && \valid(a + CELLS(d, d));
    assigns a[CELLS(d, d)];
    ensures was_raised{Pre, Post}(a, d, shift); */
static void raise_diagonal(size_t d, double shift, double *a) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant done: \forall integer p; 0 <= p < i ==>
        AT(a, d, p, p) == \at(AT(a, d, p, p), Pre) + shift;
      loop invariant kept: \forall integer p, q; 0 <= p < d && 0 <= q < d ==>
        p != q || p >= i ==> AT(a, d, p, q) == \at(AT(a, d, p, q), Pre);
      loop assigns i, a[CELLS(d, d)];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) a[idx(d, d, i, i)] += shift;
}

/* Whether Cholesky succeeds once the diagonal is raised by what rounding may have cost. */
/*@ requires order(d) && \valid_read(a + CELLS(d, d));
    requires \valid(shifted + CELLS(d, d)) && \valid(factor + CELLS(d, d));
    requires \separated(a + CELLS(d, d), shifted + CELLS(d, d), factor + CELLS(d, d));
    assigns shifted[CELLS(d, d)], factor[CELLS(d, d)];
    ensures !\result ==> !nearly_definite{Pre}(a, d, tolerance); */
static bool is_semidefinite(size_t d, const double *a, double largest, double tolerance,
                            double *shifted, double *factor) {
  double scale = unit_scale(largest);
  aniso_copy_scaled(cells(d, d), a, scale, shifted);
  //@ assert copied: is_multiple{Pre, Here}(shifted, scale, a, d);
  double margin = tolerance < 2 ? tolerance + (double)d * ANISO_EPSILON : 2;
  double shift = margin * frobenius_norm(cells(d, d), shifted);
  //@ assert margin: margin == definite_margin(tolerance, d);
  //@ assert shift: shift == norm_shift(shifted, d, definite_margin(tolerance, d));
  raise_diagonal(d, shift, shifted);
  return aniso_cholesky(d, shifted, factor);
}

/*@ requires order(d) && \valid_read(a + CELLS(d, d));
    assigns \nothing;
    ensures \result == diagonal_sum(a, d, d) * scale; */
static double scaled_trace(size_t d, const double *a, double scale) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= d;
      loop invariant sum == diagonal_sum(a, d, i) * scale;
      loop assigns i, sum;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    //@ assert diagonal_sum(a, d, i + 1) == diagonal_sum(a, d, i) + AT(a, d, i, i);
    sum += a[idx(d, d, i, i)] * scale;
  }
  return sum;
}

/*@ assigns \nothing;
    ensures \result == rescaled(cell, step, divisor, to, last); */
static double rescaled(double cell, double step, double divisor, double to, double last) {
  return cell * step / divisor * to * last;
}

#define FACTOR trace_factor(trace, diagonal_sum{Pre}(a, d, d))

/* The ratio of the traces may not fit in a double, so it is applied in steps that do. */
/*@ requires order(d) && \valid_read(a + CELLS(d, d)) && \valid(scaled + CELLS(d, d));
    requires \separated(a + CELLS(d, d), scaled + CELLS(d, d));
    assigns scaled[CELLS(d, d)];
    ensures multiple: \result == ANISO_OK ==> is_multiple{Pre, Post}(scaled, FACTOR, a, d);
    ensures accepted: \result == ANISO_OK ==> diagonal_sum{Pre}(a, d, d) > 0;
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_ZERO_TRACE && diagonal_sum{Pre}(a, d, d) <= 0) ||
      (\result == ANISO_OVERFLOW && !in_range(FACTOR * largest));
    ensures untouched: \result != ANISO_OK ==>
      \forall integer e; 0 <= e < ix(d, d, 0) ==> scaled[e] == \old(scaled[e]); */
static aniso_status rescale(size_t d, const double *a, double largest, double trace,
                            double *scaled) {
  double from_scale = unit_root_scale(largest), to_scale = unit_root_scale(trace);
  double from = scaled_trace(d, a, from_scale * from_scale), to = trace * (to_scale * to_scale);
  double step = from_scale / to_scale;
  //@ assert prescaled(step, from, to, diagonal_sum(a, d, d), trace, from_scale, to_scale);
  if (from <= 0) return ANISO_ZERO_TRACE;
  /* A small step up may leave a cell subnormal, so both steps are taken before it is rounded. */
  bool folded = step > 1 && step < 0x1p500;
  double divisor = folded ? from / step : from, last = folded ? 1 : step;
  //@ assert takes_step(step, from, divisor, last);
  //@ assert rescales(step, divisor, to, last, FACTOR);
  if (!is_finite(rescaled(largest, step, divisor, to, last))) return ANISO_OVERFLOW;
  size_t count = cells(d, d);
  /*@ loop invariant 0 <= e <= count;
      loop invariant \forall integer p; 0 <= p < e ==> scaled[p] == FACTOR * \at(a[p], Pre);
      loop assigns e, scaled[CELLS(d, d)];
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) scaled[e] = rescaled(a[e], step, divisor, to, last);
  return ANISO_OK;
}

/* Only the zero matrix has no trace to scale, and it is its own multiple of trace 0. */
/*@ requires order(d) && trace >= 0 && \valid_read(SQUARE(a, d)) && \valid(SQUARE(scaled, d));
    requires \separated(SQUARE(a, d), SQUARE(scaled, d));
    assigns scaled[CELLS(d, d)];
    ensures multiple: \result == ANISO_OK ==> is_multiple{Pre, Post}(scaled, FACTOR, a, d);
    ensures accepted: \result == ANISO_OK ==> diagonal_sum{Pre}(a, d, d) > 0 || trace == 0;
    ensures cause: \result != ANISO_OK ==> scaling_refused{Pre}(\result, a, d, trace);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(scaled, ix(d, d, 0)); */
static aniso_status scale_admitted(size_t d, const double *a, double trace, double *scaled) {
  double largest = aniso_largest_magnitude(cells(d, d), a);
  if (largest > 0) return rescale(d, a, largest, trace, scaled);
  //@ assert zero: is_multiple{Pre, Pre}(a, 0.0, a, d);
  //@ assert no_trace: is_zero(diagonal_sum(a, d, d));
  if (trace > 0) return ANISO_ZERO_TRACE;
  aniso_fill(cells(d, d), 0, scaled);
  return ANISO_OK;
}

/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(work, scale_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, scale_work(d)));
    requires FINDING_BESIDE(finding, \union(SQUARE(a, d), SPAN(work, scale_work(d))));
    assigns *SPAN(work, scale_work(d)), *finding;
    ensures accepted: \result == ANISO_OK && tolerance >= 0 ==>
      nearly_symmetric{Pre}(a, d, tolerance);
    ensures cause: \result != ANISO_OK ==> not_admitted{Pre}(\result, a, d, tolerance) ||
      (\result == ANISO_INDEFINITE && tolerance >= 0 && !nearly_definite{Pre}(a, d, tolerance)); */
static aniso_status judge(size_t d, const double *a, aniso_precision precision, double tolerance,
                          aniso_finding *finding, double *work) {
  double *rest = work + cells(d, d);
  if (tolerance < 0) {
    aniso_mending admitted =
        aniso_admit(d, a, precision, tolerance, MEND_ONLY, finding, work, rest);
    return admitted.status;
  }
  if (!aniso_is_symmetric(d, a, tolerance)) return ANISO_ASYMMETRIC;
  double largest = aniso_largest_magnitude(cells(d, d), a);
  if (largest > 0 && !is_semidefinite(d, a, largest, tolerance, work, rest))
    return ANISO_INDEFINITE;
  return ANISO_OK;
}

aniso_status aniso_scale_rounded(size_t d, const double *a, aniso_precision precision, double trace,
                                 double tolerance, double *scaled, aniso_finding *finding,
                                 double *work, size_t work_size) {
  aniso_status status =
      aniso_check_matrix(d, a, tolerance, scaled, work, work_size, aniso_scale_workspace(d));
  status = aniso_check_precision(first_fault(status, aniso_check_scalar(trace)), precision);
  if (status != ANISO_OK) return status;
  if (trace < 0) return ANISO_BAD_ARGUMENT;
  /* Each cell is read just before it is written, so only a shifted overlap goes wrong. */
  const double *target = scaled;
  status = unless_overlapping(ANISO_OK, a, target == a ? 0 : cells(d, d), target, cells(d, d));
  if (status == ANISO_OK) status = judge(d, a, precision, tolerance, finding, work);
  if (status != ANISO_OK) return status;
  //@ assert kept: is_multiple{Pre, Here}(a, 1.0, a, d);
  //@ assert same_trace: diagonal_sum(a, d, d) == diagonal_sum{Pre}(a, d, d);
  //@ assert same_cells: \forall integer e; 0 <= e < ix(d, d, 0) ==> a[e] == \at(a[e], Pre);
  //@ assert same_overflow: scaling_overflows(a, d, trace) ==> scaling_overflows{Pre}(a, d, trace);
  /*@ assert same_refusal: \forall integer s;
        scaling_refused(s, a, d, trace) ==> scaling_refused{Pre}(s, a, d, trace); */
  return scale_admitted(d, a, trace, scaled);
}

aniso_status aniso_scale(size_t d, const double *a, double trace, double tolerance, double *scaled,
                         double *work, size_t work_size) {
  return aniso_scale_rounded(d, a, exact_doubles(), trace, tolerance, scaled, NULL, work,
                             work_size);
}
