/* Any real power of a semidefinite matrix, as Vᵀ Λ^p V on its support. */
#include "aniso/root.h"
#include "kernels/common/arrays.h"
#include "kernels/common/assemble.h"
#include "kernels/common/guards.h"
#include "kernels/matrix/decompose.h"
#include "kernels/precision/admit.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/eigenbasis_frame.acsl"
#include "proofs/lemmas/matrix/scaled_form.acsl"
#include "proofs/theorems/roots.h"
#endif

#define SMALLEST_NORMAL 0x1p-1022

size_t aniso_power_workspace(size_t d) {
  return order_fits(d) ? cells(d, d) + mend_work_size(d) + 1 : 0;
}

/* The root of an eigenvalue, beside the deviations along its direction, row p of v. */
/*@ requires order(d) && p < d && \valid_read(SQUARE(v, d)) && \valid_read(SPAN(deviations, d));
    assigns \nothing; */
static double prominence(size_t d, const double *v, size_t p, const double *deviations,
                         double root) {
  double reach = 0, on_constants = 0;
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, reach, on_constants;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double component = v[idx(d, d, p, i)];
    reach = greater(reach, real_abs(component) * deviations[i]);
    if (deviations[i] <= 0) on_constants += component * component;
  }
  return on_constants < 0.5 ? root / reach : 0;
}

/* Zeroes all but `rank` roots. In mixed units, rounding's are not the smallest but the least
   prominent. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid_read(SQUARE(v, d));
    requires \valid(SPAN(roots, d)) && \valid(SPAN(work, 2 * d));
    assigns *SPAN(roots, d), *SPAN(work, 2 * d); */
static void keep_support(size_t d, const double *a, const double *v, size_t rank, double *roots,
                         double *work) {
  double *deviations = work, *scores = work + d;
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *SPAN(deviations, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) deviations[i] = real_sqrt(real_abs(a[idx(d, d, i, i)]));
  /*@ loop invariant 0 <= p <= d;
      loop assigns p, *SPAN(scores, d);
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) scores[p] = prominence(d, v, p, deviations, roots[p]);
  /*@ loop invariant 0 <= p <= d;
      loop assigns p, *SPAN(roots, d);
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) {
    size_t ahead = 0;
    /*@ loop invariant 0 <= ahead <= q <= d;
        loop assigns q, ahead;
        loop variant d - q; */
    for (size_t q = 0; q < d; q++)
      if (scores[q] > scores[p]) ahead++;
    if (ahead >= rank) roots[p] = 0;
  }
}

/* An eigenvalue of the result can be d times its largest cell. This factor keeps it in range. */
/*@ requires \valid_read(roots + (0 .. d - 1));
    assigns \nothing;
    ensures \result > 0; */
static double headroom(size_t d, const double *roots, double power) {
  /*@ loop invariant 0 <= p <= d;
      loop assigns p;
      loop variant d - p; */
  for (size_t p = 0; p < d; p++)
    if (roots[p] > 0 && real_pow(roots[p], power) > 0x1p500) return 2.0 * ANISO_MAX_ORDER;
  return 1;
}

/* value^power / room. The eigenvalue's root stands in where it, or its power, is out of range. */
/*@ requires room > 0;
    assigns \nothing;
    ensures \result >= 0; */
static double level_of(double value, double root, double power, double room) {
  if (root <= 0) return 0;
  if (value >= SMALLEST_NORMAL && is_finite(value)) {
    double level = real_pow(value, power);
    if (is_finite(level)) return level / room;
  }
  double half = real_pow(root, power);
  return half / room * half;
}

/*@ requires order(d) && room > 0 && \valid_read(dd + CELLS(d, d));
    requires \valid(roots + (0 .. d - 1));
    assigns roots[0 .. d - 1];
    ensures all_at_least(roots, d, 0.0); */
static void roots_to_levels(size_t d, const double *dd, double scale, double power, double room,
                            double *roots) {
  /*@ loop invariant 0 <= p <= d && all_at_least(roots, p, 0.0);
      loop assigns p, roots[0 .. d - 1];
      loop variant d - p; */
  for (size_t p = 0; p < d; p++)
    roots[p] = level_of(dd[idx(d, d, p, p)] / scale / scale, roots[p], power, room);
}

/* result = room · Vᵀ diag(levels) V, unless that overflows. */
/*@ requires order(d) && room > 0 && all_at_least(levels, d, 0.0);
    requires \valid_read(v + CELLS(d, d)) && \valid_read(levels + (0 .. d - 1));
    requires \valid(result + CELLS(d, d)) && \valid(trial + CELLS(d, d));
    requires \valid(work + (0 .. eigen_work(d) - 1));
    requires \separated(result + CELLS(d, d), trial + CELLS(d, d), v + CELLS(d, d),
                        levels + (0 .. d - 1), work + (0 .. eigen_work(d) - 1));
    assigns result[CELLS(d, d)], trial[CELLS(d, d)], work[0 .. eigen_work(d) - 1];
    ensures symmetric: \result ==> symmetric(result, d);
    ensures semidefinite: \result ==> no_negative_form(result, d);
    ensures untouched: !\result ==> unchanged{Pre, Post}(result, ix(d, d, 0)); */
static bool assemble_in_range(size_t d, const double *v, const double *levels, double room,
                              double *result, double *trial, double *work) {
  size_t count = cells(d, d);
  aniso_assemble(d, d, v, levels, 0, trial, work);
  if (aniso_check_finite(count, trial) != ANISO_OK) return false;
  if (!is_finite(room * aniso_largest_magnitude(count, trial))) return false;
  //@ ghost Assembled:;
  aniso_copy_scaled(count, trial, room, result);
  //@ assert vectors: unchanged{Pre, Here}(v, d, d);
  //@ assert spectrum: same_spectrum{Pre, Here}(v, d, levels);
  //@ assert kept: unchanged{Assembled, Here}(trial, d, d);
  /*@ assert cells: \forall integer i, j; 0 <= i < d && 0 <= j < d ==>
        AT(result, d, i, j) == room * AT(trial, d, i, j); */
  //@ ghost assembled_semidefinite(d, trial, v, levels);
  //@ assert scaled: scaled_matrix(trial, d, room, result);
  return true;
}

/*@ requires order(d) && tolerance >= 0 && cut >= 0 && \valid_read(a + CELLS(d, d));
    requires \valid(result + CELLS(d, d)) && \valid(dd + CELLS(d, d)) && \valid(v + CELLS(d, d));
    requires \valid(roots + (0 .. d - 1)) && \valid(work + (0 .. eigen_work(d) - 1));
    requires \separated(a + CELLS(d, d), result + CELLS(d, d), dd + CELLS(d, d), v + CELLS(d, d),
                        roots + (0 .. d - 1), work + (0 .. eigen_work(d) - 1));
    assigns result[CELLS(d, d)], dd[CELLS(d, d)], v[CELLS(d, d)], roots[0 .. d - 1],
            work[0 .. eigen_work(d) - 1];
    ensures symmetric: \result == ANISO_OK ==> symmetric(result, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(result, d);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(result, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==>
      \result == ANISO_NOT_CONVERGED || \result == ANISO_OVERFLOW ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance)); */
static aniso_status raise_to(size_t d, const double *a, double power, double tolerance, double cut,
                             size_t rank, double *result, double *dd, double *v, double *roots,
                             double *work) {
  double scale = aniso_prescale(d, a);
  aniso_status status = aniso_decompose(d, a, tolerance, cut, scale, dd, v, roots, work);
  if (status != ANISO_OK) return status;
  if (rank < d) keep_support(d, a, v, rank, roots, work);
  double room = headroom(d, roots, power);
  roots_to_levels(d, dd, scale, power, room, roots);
  return assemble_in_range(d, v, roots, room, result, dd, work) ? ANISO_OK : ANISO_OVERFLOW;
}

aniso_status aniso_power_rounded(size_t d, const double *a, aniso_precision precision, double power,
                                 double tolerance, double *result, aniso_finding *finding,
                                 double *work, size_t work_size) {
  aniso_status status =
      aniso_check_matrix(d, a, tolerance, result, work, work_size, aniso_power_workspace(d));
  status = aniso_check_precision(first_fault(status, aniso_check_scalar(power)), precision);
  if (status != ANISO_OK) return status;
  double *mended = work, *dd = mended + cells(d, d), *v = dd + cells(d, d),
         *roots = v + cells(d, d);
  aniso_mending admitted = aniso_admit(d, a, precision, tolerance,
                                       power > 0 ? MEND_ONLY : MEND_SUPPORT, finding, mended, dd);
  if (admitted.status != ANISO_OK) return admitted.status;
  bool by_rank = tolerance < 0 && (power <= 0 || admitted.finding.rank == d);
  double cut = by_rank ? 0 : power > 0 ? aniso_rounding_share(d) : tolerance;
  status =
      raise_to(d, admitted.finding.repaired ? mended : a, power, resolve_tolerance(tolerance, d),
               cut, by_rank ? admitted.finding.rank : d, result, dd, v, roots, roots + d);
  /* A repair is semidefinite, so an eigensolver that denies it has failed. */
  return admitted.finding.repaired && status == ANISO_INDEFINITE ? ANISO_NOT_CONVERGED : status;
}

aniso_status aniso_power(size_t d, const double *a, double power, double tolerance, double *result,
                         double *work, size_t work_size) {
  return aniso_power_rounded(d, a, exact_doubles(), power, tolerance, result, NULL, work,
                             work_size);
}
