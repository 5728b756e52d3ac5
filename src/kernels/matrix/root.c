/* The root and the powers of a semidefinite matrix, from its eigenvectors. */
#include "aniso/root.h"

#include "kernels/common/arrays.h"
#include "kernels/common/assemble.h"
#include "kernels/common/guards.h"
#include "kernels/matrix/decompose.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/eigenbasis_frame.acsl"
#include "proofs/lemmas/matrix/scaled_form.acsl"
#include "proofs/theorems/roots.h"
#endif

#define SMALLEST_NORMAL 0x1p-1022

size_t aniso_power_workspace(size_t d) {
  return order_fits(d) ? 2 * cells(d, d) + d + eigen_work_size(d) + 1 : 0;
}

/*@ requires a == \null || \valid_read(a + CELLS(d, d));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> order(d) && work != \null &&
      (d == 0 || (a != \null && out != \null)) && work_size > 3 * ix(d, d, 0) + 65 * d &&
      all_finite(a, ix(d, d, 0)) && nearly_symmetric(a, d, tolerance_for(tolerance, d));
    ensures refusals: \result == ANISO_OK || (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER &&
       (work == \null || (d > 0 && (a == \null || out == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 3 * ix(d, d, 0) + 65 * d + 1) ||
      (not_finite_status(\result) && !finite(tolerance)) ||
      (not_finite_status(\result) && !all_finite(a, ix(d, d, 0))) ||
      (\result == ANISO_ASYMMETRIC && !nearly_symmetric(a, d, tolerance_for(tolerance, d))); */
static aniso_status check_arguments(size_t d, const double *a, double tolerance, const double *out,
                                    const double *work, size_t work_size) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (!work || (d > 0 && !out)) return ANISO_NULL_POINTER;
  if (work_size < aniso_power_workspace(d)) return ANISO_WORKSPACE_TOO_SMALL;
  return aniso_check_symmetric(d, a, tolerance);
}

/*@ requires order(d) && tolerance >= 0 && \valid_read(a + CELLS(d, d));
    requires \valid(root + CELLS(d, d)) && \valid(dd + CELLS(d, d)) && \valid(v + CELLS(d, d));
    requires \valid(roots + (0 .. d - 1)) && \valid(work + (0 .. eigen_work(d) - 1));
    requires \separated(a + CELLS(d, d), root + CELLS(d, d), dd + CELLS(d, d), v + CELLS(d, d),
                        roots + (0 .. d - 1), work + (0 .. eigen_work(d) - 1));
    assigns root[CELLS(d, d)], dd[CELLS(d, d)], v[CELLS(d, d)], roots[0 .. d - 1],
            work[0 .. eigen_work(d) - 1];
    ensures symmetric: \result == ANISO_OK ==> symmetric(root, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(root, d);
    ensures square: \result == ANISO_OK ==> squares_to(root, a, d, tolerance);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(root, ix(d, d, 0));
    ensures refusals: \result == ANISO_OK || \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance)); */
static aniso_status square_root(size_t d, const double *a, double tolerance, double *root,
                                double *dd, double *v, double *roots, double *work) {
  double scale = aniso_prescale(d, a);
  aniso_status status = aniso_decompose(d, a, tolerance, false, scale, dd, v, roots, work);
  if (status != ANISO_OK) return status;
  //@ ghost Solved:;
  aniso_assemble(d, d, v, roots, 0, root, work);
  //@ assert input: unchanged{Solved, Here}(a, d, d);
  //@ assert values: unchanged{Solved, Here}(dd, d, d);
  //@ assert vectors: unchanged{Solved, Here}(v, d, d);
  //@ assert basis: same_basis{Solved, Here}(a, d, dd, v);
  //@ assert spectrum: same_spectrum{Solved, Here}(v, d, roots);
  //@ ghost clamping_residual(d, a, scale * scale, dd, v, roots, tolerance);
  //@ ghost assembled_square(d, root, v, roots);
  //@ ghost assembled_semidefinite(d, root, v, roots);
  return ANISO_OK;
}

aniso_status aniso_sqrt(size_t d, const double *a, double tolerance, double *root, double *work,
                        size_t work_size) {
  aniso_status status = check_arguments(d, a, tolerance, root, work, work_size);
  if (status != ANISO_OK) return status;
  double *v = work + cells(d, d), *roots = v + cells(d, d);
  return square_root(d, a, resolve_tolerance(tolerance, d), root, work, v, roots, roots + d);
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

/*@ requires order(d) && tolerance >= 0 && \valid_read(a + CELLS(d, d));
    requires \valid(result + CELLS(d, d)) && \valid(dd + CELLS(d, d)) && \valid(v + CELLS(d, d));
    requires \valid(roots + (0 .. d - 1)) && \valid(work + (0 .. eigen_work(d) - 1));
    requires \separated(a + CELLS(d, d), result + CELLS(d, d), dd + CELLS(d, d), v + CELLS(d, d),
                        roots + (0 .. d - 1), work + (0 .. eigen_work(d) - 1));
    assigns result[CELLS(d, d)], dd[CELLS(d, d)], v[CELLS(d, d)], roots[0 .. d - 1],
            work[0 .. eigen_work(d) - 1];
    ensures symmetric: \result == ANISO_OK ==> symmetric(result, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(result, d);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(result, ix(d, d, 0));
    ensures refusals:
      \result == ANISO_OK || \result == ANISO_NOT_CONVERGED || \result == ANISO_OVERFLOW ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance)); */
static aniso_status raise_to(size_t d, const double *a, double power, double tolerance,
                             double *result, double *dd, double *v, double *roots, double *work) {
  double scale = aniso_prescale(d, a);
  aniso_status status = aniso_decompose(d, a, tolerance, power <= 0, scale, dd, v, roots, work);
  if (status != ANISO_OK) return status;
  double room = headroom(d, roots, power);
  roots_to_levels(d, dd, scale, power, room, roots);
  return assemble_in_range(d, v, roots, room, result, dd, work) ? ANISO_OK : ANISO_OVERFLOW;
}

aniso_status aniso_power(size_t d, const double *a, double power, double tolerance, double *result,
                         double *work, size_t work_size) {
  aniso_status status = check_arguments(d, a, tolerance, result, work, work_size);
  if (status == ANISO_OK) status = aniso_check_scalar(power);
  if (status != ANISO_OK) return status;
  double *v = work + cells(d, d), *roots = v + cells(d, d);
  return raise_to(d, a, power, resolve_tolerance(tolerance, d), result, work, v, roots, roots + d);
}
