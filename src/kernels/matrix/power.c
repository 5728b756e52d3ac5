/* Any real power of a semidefinite matrix, as Vᵀ Λ^p V on its support. */
#include "aniso/root.h"
#include "kernels/common/guards.h"
#include "kernels/matrix/checked.h"
#include "kernels/matrix/decompose.h"
#include "kernels/matrix/raise.h"
#include "kernels/precision/admit.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/decomposed.acsl"
#include "proofs/lemmas/precision/repair.acsl"
#endif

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

/*@ logic integer ranking_work(integer d) = 2 * d; */

/* Zeroes all but `rank` roots. In mixed units, rounding's are not the smallest but the least
   prominent. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid_read(SQUARE(v, d));
    requires \valid(SPAN(roots, d)) && \valid(SPAN(work, ranking_work(d)));
    assigns *SPAN(roots, d), *SPAN(work, ranking_work(d)); */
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

#define ROOM SQUARE(dd, d), SQUARE(v, d), SPAN(roots, d), SPAN(levels, d), SPAN(work, eigen_work(d))
#define ARRAYS \
  (order(d) && \valid_read(SQUARE(a, d)) && \valid(SQUARE(result, d)) &&         \
   \valid(SQUARE(dd, d)) && \valid(SQUARE(v, d)) && \valid(SPAN(roots, d)) &&    \
   \valid(SPAN(levels, d)) && \valid(SPAN(work, eigen_work(d))) &&               \
   \separated(SQUARE(a, d), SQUARE(result, d), ROOM))

/*@ requires ARRAYS && scale > 0;
    requires whole ==> decomposes(v, roots, a, d, tolerance);
    requires whole ==> zero_or_roots(roots, d, scale * scale, dd);
    assigns *SQUARE(result, d), *SQUARE(dd, d), *SPAN(levels, d), *SPAN(work, eigen_work(d));
    ensures symmetric: \result ==> symmetric(result, d);
    ensures semidefinite: \result ==> no_negative_form(result, d);
    ensures value: \result && whole ==> is_spectral_power(result, a, d, power, tolerance);
    ensures overflow: !\result && whole ==> power_overflows(a, d, power, tolerance);
    ensures untouched: !\result ==> unchanged{Pre, Post}(result, ix(d, d, 0)); */
static bool recompose(size_t d, double power, double scale, const double *v, const double *roots,
                      double *result, double *dd, double *levels, double *work)
/*@ ghost (const double *a, double tolerance, bool whole) */ {
  double room = aniso_raise_levels(d, dd, scale, roots, power, levels);
  //@ ghost Raised:;
  //@ assert a_before: unchanged{Pre, Here}(a, ix(d, d, 0));
  //@ assert v_before: unchanged{Pre, Here}(v, ix(d, d, 0));
  //@ assert roots_before: unchanged{Pre, Here}(roots, d);
  //@ assert before: same_decomposition{Pre, Here}(v, roots, a, d);
  bool fits = aniso_assemble_in_range(d, v, levels, room, result, dd, work);
  //@ assert a_after: unchanged{Raised, Here}(a, ix(d, d, 0));
  //@ assert v_after: unchanged{Raised, Here}(v, ix(d, d, 0));
  //@ assert roots_after: unchanged{Raised, Here}(roots, d);
  //@ assert levels: unchanged{Raised, Here}(levels, d);
  //@ assert after: same_decomposition{Raised, Here}(v, roots, a, d);
  //@ assert powers: whole ==> are_levels(levels, room, roots, d, power);
  /*@ assert through: whole ==>
        power_through(fits ? result : work, a, d, power, tolerance, v, roots, levels, room); */
  //@ assert found: whole ==> is_spectral_power(fits ? result : work, a, d, power, tolerance);
  return fits;
}

/*@ requires ARRAYS && tolerance >= 0 && cut >= 0;
    assigns *SQUARE(result, d), *SQUARE(dd, d), *SQUARE(v, d), *SPAN(roots, d), *SPAN(levels, d),
            *SPAN(work, eigen_work(d));
    ensures symmetric: \result == ANISO_OK ==> symmetric(result, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(result, d);
    ensures value: \result == ANISO_OK && rank >= d ==>
      is_spectral_power(result, a, d, power, tolerance);
    ensures overflow: \result == ANISO_OVERFLOW && rank >= d ==>
      power_overflows(a, d, power, tolerance);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(result, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==>
      \result == ANISO_NOT_CONVERGED || \result == ANISO_OVERFLOW ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance)); */
static aniso_status raise_to(size_t d, const double *a, double power, double tolerance, double cut,
                             size_t rank, double *result, double *dd, double *v, double *roots,
                             double *levels, double *work) {
  double scale = aniso_prescale(d, a);
  aniso_status status = aniso_decompose(d, a, tolerance, cut, scale, dd, v, roots, work);
  if (status != ANISO_OK) return status;
  //@ assert roots: zero_or_roots(roots, d, scale * scale, dd);
  if (rank < d) keep_support(d, a, v, rank, roots, work);
  bool fits = recompose(d, power, scale, v, roots, result, dd, levels, work)
      /*@ ghost (a, tolerance, rank >= d) */;
  return fits ? ANISO_OK : ANISO_OVERFLOW;
}

/* A matrix that the rule found to be of full rank may have its powers ±½ without eigenvectors. */
/*@ requires order(d) && tolerance >= 0 && cut >= 0 && \valid_read(SQUARE(a, d));
    requires \valid(SQUARE(result, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SQUARE(result, d), SPAN(work, mend_work(d)));
    assigns *SQUARE(result, d), *SPAN(work, mend_work(d));
    ensures symmetric: \result == ANISO_OK ==> symmetric(result, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(result, d);
    ensures value: \result == ANISO_OK && rank >= d ==> is_power(result, a, d, power, tolerance);
    ensures overflow: \result == ANISO_OVERFLOW && rank >= d ==>
      power_overflows(a, d, power, tolerance);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(result, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==>
      \result == ANISO_NOT_CONVERGED || \result == ANISO_OVERFLOW ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance)); */
static aniso_status raise_quickest(size_t d, const double *a, double power, double tolerance,
                                   double cut, size_t rank, bool definite, double *result,
                                   double *work) {
  if (definite && power == 0.5 && aniso_checked_root(d, a, result, work)) return ANISO_OK;
  if (definite && power == -0.5 && aniso_checked_inverse_root(d, a, result, work)) return ANISO_OK;
  //@ assert spared: unchanged{Pre, Here}(result, ix(d, d, 0));
  double *dd = work, *v = dd + cells(d, d), *roots = v + cells(d, d), *levels = roots + d;
  return raise_to(d, a, power, tolerance, cut, rank, result, dd, v, roots, levels, levels + d);
}

aniso_status aniso_power_rounded(size_t d, const double *a, aniso_precision precision, double power,
                                 double tolerance, double *result, aniso_finding *finding,
                                 double *work, size_t work_size) {
  aniso_status status =
      aniso_check_matrix(d, a, tolerance, result, work, work_size, aniso_power_workspace(d));
  status = aniso_check_precision(first_fault(status, aniso_check_scalar(power)), precision);
  if (status != ANISO_OK) return status;
  double *mended = work, *rest = mended + cells(d, d);
  aniso_mending admitted = aniso_admit(d, a, precision, tolerance,
                                       power > 0 ? MEND_ONLY : MEND_SUPPORT, finding, mended, rest);
  if (admitted.status != ANISO_OK) return admitted.status;
  //@ ghost Admitted:;
  bool by_rank = tolerance < 0 && (power <= 0 || admitted.finding.rank == d);
  double cut = by_rank ? 0 : power > 0 ? aniso_rounding_share(d) : tolerance;
  status = raise_quickest(d, admitted.finding.repaired ? mended : a, power,
                          resolve_tolerance(tolerance, d), cut, by_rank ? admitted.finding.rank : d,
                          admitted.finding.rank == d, result, rest);
  //@ assert input: unchanged{Admitted, Here}(a, d, d);
  //@ assert repair: unchanged{Admitted, Here}(mended, d, d);
  //@ assert kept: both_unchanged{Admitted, Here}(mended, a, d);
  /* A repair is semidefinite, so an eigensolver that denies it has failed. */
  return admitted.finding.repaired && status == ANISO_INDEFINITE ? ANISO_NOT_CONVERGED : status;
}

aniso_status aniso_power(size_t d, const double *a, double power, double tolerance, double *result,
                         double *work, size_t work_size) {
  return aniso_power_rounded(d, a, exact_doubles(), power, tolerance, result, NULL, work,
                             work_size);
}
