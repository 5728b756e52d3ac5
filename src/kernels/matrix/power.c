/* Any real power of a semidefinite matrix, as Vᵀ Λ^p V on its support. */
#include "aniso/root.h"
#include "kernels/common/guards.h"
#include "kernels/matrix/checked.h"
#include "kernels/matrix/decompose.h"
#include "kernels/matrix/diagonal.h"
#include "kernels/matrix/raise.h"
#include "kernels/matrix/ranking.h"
#include "kernels/precision/admit.h"
#include "kernels/precision/cells.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/decomposed.acsl"
#include "proofs/lemmas/matrix/ranking.acsl"
#include "proofs/lemmas/precision/repair.acsl"
#endif

size_t aniso_power_workspace(size_t d) {
  return order_fits(d) ? cells(d, d) + mend_work_size(d) + 1 : 0;
}

#define ROOM                                                                   \
  SQUARE(dd, d), SQUARE(v, d), SPAN(roots, d), SPAN(kept, d), SPAN(levels, d), \
      SPAN(work, eigen_work(d))
#define ARRAYS \
  (order(d) && \valid_read(SQUARE(a, d)) && \valid(SQUARE(result, d)) &&                   \
   \valid(SQUARE(dd, d)) && \valid(SQUARE(v, d)) && \valid(SPAN(roots, d)) &&              \
   \valid(SPAN(kept, d)) && \valid(SPAN(levels, d)) && \valid(SPAN(work, eigen_work(d))) && \
   \separated(SQUARE(a, d), SQUARE(result, d), ROOM))

/* The levels of the directions on the support, divided by the factor that is returned. */
/*@ requires order(d) && scale > 0 && \valid_read(SQUARE(a, d)) && \valid_read(SQUARE(dd, d));
    requires \valid_read(SQUARE(v, d)) && \valid_read(SPAN(roots, d));
    requires \valid(SPAN(kept, d)) && \valid(SPAN(levels, d));
    requires \separated(\union(SQUARE(a, d), SQUARE(dd, d), SQUARE(v, d), SPAN(roots, d)),
                        SPAN(kept, d), SPAN(levels, d));
    requires zero_or_roots(roots, d, scale * scale, dd);
    assigns *SPAN(kept, d), *SPAN(levels, d);
    ensures \result > 0 && all_at_least(levels, d, 0.0);
    ensures levels: \forall integer p; 0 <= p < d ==>
      is_level(with_room(\result, levels[p]), kept_root{Pre}(a, v, roots, d, rank, p), power); */
static double raise_support(size_t d, const double *a, double power, double scale, size_t rank,
                            const double *dd, const double *v, const double *roots, double *kept,
                            double *levels) {
  aniso_keep_support(d, a, v, roots, rank, kept, levels);
  //@ ghost Kept:;
  //@ assert values: unchanged{Pre, Here}(dd, d, d);
  /*@ assert some: \forall integer p; 0 <= p < d ==>
        is_zero(kept[p]) || kept[p] == \at(roots[p], Pre); */
  double room = aniso_raise_levels(d, dd, scale, kept, power, levels);
  //@ assert kept: unchanged{Kept, Here}(kept, d);
  return room;
}

/*@ requires ARRAYS && scale > 0;
    requires decomposes(v, roots, a, d, tolerance) && zero_or_roots(roots, d, scale * scale, dd);
    assigns *SQUARE(result, d), *SQUARE(dd, d), *SPAN(kept, d), *SPAN(levels, d),
            *SPAN(work, eigen_work(d));
    ensures symmetric: \result ==> symmetric(result, d);
    ensures semidefinite: \result ==> no_negative_form(result, d);
    ensures value: \result ==> is_ranked_power(result, a, d, power, tolerance, rank);
    ensures overflow: !\result ==> ranked_power_overflows(a, d, power, tolerance, rank);
    ensures untouched: !\result ==> unchanged{Pre, Post}(result, ix(d, d, 0)); */
static bool recompose(size_t d, const double *a, double power, double scale, size_t rank,
                      const double *v, const double *roots, double *result, double *dd,
                      double *kept, double *levels, double *work) /*@ ghost (double tolerance) */ {
  double room = raise_support(d, a, power, scale, rank, dd, v, roots, kept, levels);
  //@ ghost Raised:;
  bool fits = aniso_assemble_in_range(d, v, levels, room, result, dd, work);
  //@ assert a_kept: unchanged{Pre, Here}(a, ix(d, d, 0));
  //@ assert v_kept: unchanged{Pre, Here}(v, ix(d, d, 0));
  //@ assert roots_kept: unchanged{Pre, Here}(roots, d);
  //@ assert levels: unchanged{Raised, Here}(levels, d);
  //@ assert decomposition: same_decomposition{Pre, Here}(v, roots, a, d);
  //@ assert ranking: same_ranking{Pre, Here}(a, v, roots, d);
  /*@ assert through: ranked_through(fits ? result : work, a, v, roots, d, power, tolerance, rank,
                                     levels, room); */
  //@ assert found: is_ranked_power(fits ? result : work, a, d, power, tolerance, rank);
  return fits;
}

/*@ requires ARRAYS && tolerance >= 0 && cut >= 0;
    assigns *SQUARE(result, d), *SQUARE(dd, d), *SQUARE(v, d), *SPAN(roots, d), *SPAN(kept, d),
            *SPAN(levels, d), *SPAN(work, eigen_work(d));
    ensures symmetric: \result == ANISO_OK ==> symmetric(result, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(result, d);
    ensures value: \result == ANISO_OK ==> is_ranked_power(result, a, d, power, tolerance, rank);
    ensures overflow: \result == ANISO_OVERFLOW ==>
      ranked_power_overflows(a, d, power, tolerance, rank);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(result, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==>
      \result == ANISO_NOT_CONVERGED || \result == ANISO_OVERFLOW ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance)); */
static aniso_status raise_to(size_t d, const double *a, double power, double tolerance, double cut,
                             size_t rank, double *result, double *dd, double *v, double *roots,
                             double *kept, double *levels, double *work) {
  double scale = aniso_prescale(d, a);
  aniso_status status = aniso_decompose(d, a, tolerance, cut, scale, dd, v, roots, work);
  if (status != ANISO_OK) return status;
  //@ assert roots: zero_or_roots(roots, d, scale * scale, dd);
  bool fits = recompose(d, a, power, scale, rank, v, roots, result, dd, kept, levels, work)
      /*@ ghost (tolerance) */;
  return fits ? ANISO_OK : ANISO_OVERFLOW;
}

/* A matrix that the rule found to be of full rank may have its powers ±½ without eigenvectors. */
/*@ requires order(d) && tolerance >= 0 && cut >= 0 && \valid_read(SQUARE(a, d));
    requires \valid(SQUARE(result, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SQUARE(result, d), SPAN(work, mend_work(d)));
    requires definite ==> rank >= d;
    assigns *SQUARE(result, d), *SPAN(work, mend_work(d));
    ensures symmetric: \result == ANISO_OK ==> symmetric(result, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(result, d);
    ensures value: \result == ANISO_OK && rank >= d ==> is_power(result, a, d, power, tolerance);
    ensures overflow: \result == ANISO_OVERFLOW && rank >= d ==>
      power_overflows(a, d, power, tolerance);
    ensures ranked: \result == ANISO_OK && rank < d ==>
      is_ranked_power(result, a, d, power, tolerance, rank);
    ensures ranked_overflow: \result == ANISO_OVERFLOW ==>
      ranked_power_overflows(a, d, power, tolerance, rank);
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
  double *dd = work, *v = dd + cells(d, d), *roots = v + cells(d, d), *kept = roots + d;
  double *levels = kept + d;
  return raise_to(d, a, power, tolerance, cut, rank, result, dd, v, roots, kept, levels,
                  levels + d);
}

/* The eigensolver's proposal for the support is held to the distance that the contracts promise. */
/*@ requires order(d) && \valid_read(SQUARE(mended, d)) && \valid_read(SQUARE(a, d));
    assigns \nothing;
    ensures \result ==>
      is_repair(mended, a, d, flawed ? cut_coarseness(coarseness, d) : coarseness); */
static bool stays_close(size_t d, const double *mended, const double *a, double coarseness,
                        bool flawed) {
  if (d == 0) return false;
  /* Subnormal cells are too coarse to hold a repair, whose rounding would pass for directions. */
  if (flawed && aniso_diagonal_range(d, a).largest < 0x1p-1022) return false;
  double wider = flawed ? coarseness + 0x1p-13 / (double)d : coarseness;
  return aniso_is_repair(d, mended, a, wider);
}

aniso_status aniso_power_rounded(size_t d, const double *a, aniso_precision precision, double power,
                                 double tolerance, double *result, aniso_finding *finding,
                                 double *work, size_t work_size) {
  aniso_status status =
      aniso_check_matrix(d, a, tolerance, result, work, work_size, aniso_power_workspace(d));
  status = aniso_check_precision(first_fault(status, aniso_check_scalar(power)), precision);
  if (status != ANISO_OK) return status;
  bool may_overflow = power > 0 || tolerance >= 0 || aniso_support_can_overflow(d, a, power);
  double *mended = work, *rest = mended + cells(d, d);
  aniso_mending admitted = aniso_admit(d, a, precision, tolerance,
                                       power > 0 ? MEND_ONLY : MEND_SUPPORT, finding, mended, rest);
  if (admitted.status != ANISO_OK) return admitted.status;
  bool strayed = power <= 0 && admitted.finding.repaired &&
                 !stays_close(d, mended, a, precision.rounding + precision.leeway,
                              admitted.finding.flaw != ANISO_FLAW_NONE);
  if (strayed) return ANISO_NOT_CONVERGED;
  //@ ghost Admitted:;
  bool by_rank = tolerance < 0 && (power <= 0 || admitted.finding.rank == d);
  double cut = by_rank ? 0 : power > 0 ? aniso_rounding_share(d) : tolerance;
  status = raise_quickest(d, admitted.finding.repaired ? mended : a, power,
                          resolve_tolerance(tolerance, d), cut, by_rank ? admitted.finding.rank : d,
                          admitted.finding.rank == d, result, rest);
  //@ assert input: unchanged{Admitted, Here}(a, d, d);
  //@ assert repair: unchanged{Admitted, Here}(mended, d, d);
  //@ assert kept: both_unchanged{Admitted, Here}(mended, a, d);
  /*@ assert supported:
        is_as_ruled{Pre, Here}(admitted.finding.repaired ? mended : a, a, d,
                               precision.rounding + precision.leeway); */
  //@ assert rank: tolerance < 0 ==> reports_rank(finding, d, admitted.finding.rank);
  /*@ assert raised: status == ANISO_OK && tolerance < 0 && power <= 0 ==>
        pseudo_power_through(result, admitted.finding.repaired ? mended : a, d, power,
                             admitted.finding.rank); */
  /* An overflow that the rule's support cannot cause is the eigensolver's. */
  status = status == ANISO_OVERFLOW && !may_overflow ? ANISO_NOT_CONVERGED : status;
  /* A repair is semidefinite, so an eigensolver that denies it has failed. */
  return admitted.finding.repaired && status == ANISO_INDEFINITE ? ANISO_NOT_CONVERGED : status;
}

aniso_status aniso_power(size_t d, const double *a, double power, double tolerance, double *result,
                         double *work, size_t work_size) {
  return aniso_power_rounded(d, a, exact_doubles(), power, tolerance, result, NULL, work,
                             work_size);
}
