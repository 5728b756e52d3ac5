/* A batch of KLs. Those of small pairs are found a group at a time, and each that the lanes cannot
   vouch for goes to the single kernel. */
#include "kernels/batch/lane_kls.h"
#include "kernels/common/divergence.h"
#include "kernels/common/misuse.h"
#include "kernels/precision/admit.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/batch/formula.acsl"
#include "proofs/lemmas/batch/formula_kept.acsl"
#include "proofs/lemmas/batch/group_items.acsl"
#include "proofs/lemmas/batch/inputs.acsl"
#include "proofs/lemmas/batch/items.acsl"
#include "proofs/lemmas/batch/pairs.acsl"
#include "proofs/lemmas/common/sizes.acsl"
#endif

#ifdef __FRAMAC__
// clang-format off
#define FOUND(L, j) \
  (is_nonnegative(found[(j)-first]) ==> is_formula{L}(found[(j)-first], PAIR_AT(j)))
#define GROUP_FOUND \
  (\forall integer j; first <= j<end ==> FOUND(Pre, j))
// clang-format on
#define ALL_INPUTS count, d, mean_p, cov_p, mean_q, cov_q
#define ROUNDING (precision_p.rounding + precision_q.rounding)
#endif
/* A group's KLs and their workspace, from the start of a line. */
#define GROUP_WORK (LANES + LANES + LANE_KL_WORK)

size_t aniso_kl_batch_workspace(size_t d) {
  return order_fits(d) ? aniso_kl_workspace(d) + GROUP_WORK : 0;
}

/* Half the asymmetry and twice the pivots that aniso/kl.h allows, for rounding not to matter. */
/*@ requires order(d);
    assigns \nothing; */
static lane_limits limits_for(size_t d, double tolerance, double rounding) {
  double noise = resolve_tolerance(ANISO_DEFAULT_TOLERANCE, d);
  lane_limits limits = {0.5 * resolve_tolerance(tolerance, d), 2 * real_sqrt(greater(tolerance, 0)),
                        greater(noise, 2 * rounding * real_sqrt((double)d))};
  return limits;
}

/*@ requires shape(count, d) && k < count;
    assigns \nothing;
    ensures \result == mean_of(means, d, k); */
static const double *mean_in(size_t count, size_t d, const double *means, size_t k) {
  return means ? input_at(count, d, means, k) : NULL;
}

/*@ requires order(d) && NULL_OR_READABLE(mean, d) && \valid_read(SQUARE(cov, d));
    assigns \nothing;
    ensures \result ==> finite_gaussian(d, mean, cov, ix(d, d, 0)); */
static bool is_finite_gaussian(size_t d, const double *mean, const double *cov) {
  return first_fault(aniso_check_mean(d, mean), aniso_check_finite(cells(d, d), cov)) == ANISO_OK;
}

/*@ requires order(d) && shape(count, ix(d, d, 0)) && shape(count, d) && 0 < d <= LANE_ORDER;
    requires first + LANES <= count && \valid(SPAN(found, LANES + LANE_KL_WORK));
    requires NULL_OR_READABLE(mean_p, ix(d, count, 0)) && NULL_OR_READABLE(mean_q, ix(d, count, 0));
    requires \valid_read(SPAN(cov_p, MATRICES(count, d))) && \valid_read(SPAN(cov_q, MATRICES(count, d)));
    requires \separated(ALL_PAIRS, SPAN(found, LANES + LANE_KL_WORK));
    assigns *SPAN(found, LANES + LANE_KL_WORK);
    ensures \let end = first + LANES; GROUP_FOUND; */
static void find_group(size_t count, size_t d, const double *mean_p, const double *cov_p,
                       const double *mean_q, const double *cov_q, lane_limits limits, size_t first,
                       double *found) {
  size_t square = cells(d, d);
  //@ assert in_group(square, first, LANES, first + LANES) && in_group(d, first, LANES, first + LANES);
  const double *of_p = mean_in(count, d, mean_p, first), *p = input_at(count, square, cov_p, first);
  const double *of_q = mean_in(count, d, mean_q, first), *q = input_at(count, square, cov_q, first);
  aniso_kl_lanes(d, of_p, p, of_q, q, limits, found, found + LANES);
  /*@ assert items: \forall integer k; first <= k < first + LANES ==>
        in_group(square, first, k - first, k) && in_group(d, first, k - first, k) &&
        MATRIX_AT(cov_p, d, k) == LANE_MATRIX(p, k - first) &&
        MATRIX_AT(cov_q, d, k) == LANE_MATRIX(q, k - first) &&
        mean_of(mean_p, d, k) == mean_of(of_p, d, k - first) &&
        mean_of(mean_q, d, k) == mean_of(of_q, d, k - first); */
}

/*@ requires order(d) && is_precision(precision_p) && is_precision(precision_q);
    requires !missing(p, ix(d, d, 0)) && !missing(q, ix(d, d, 0));
    requires READABLE_PAIR(d, mean_p, p, mean_q, q) && \valid(kl);
    requires work != \null && \valid(SPAN(work, work_size)) && work_size >= kl_work(d);
    requires \separated(PAIR_CELLS(d, mean_p, p, mean_q, q), kl, SPAN(work, work_size));
    requires is_nonnegative(found) ==> is_formula(found, d, mean_p, p, mean_q, q);
    assigns *kl, *SPAN(work, work_size);
    ensures \result == ANISO_OK ==> kl_of{Pre}(*kl, d, mean_p, p, mean_q, q, tolerance, ROUNDING);
    ensures \result != ANISO_OK ==> *kl == \old(*kl) &&
      kl_item_refused{Pre}(\result, d, mean_p, p, mean_q, q, tolerance); */
static aniso_status one_kl(size_t d, const double *mean_p, const double *p,
                           aniso_precision precision_p, const double *mean_q, const double *q,
                           aniso_precision precision_q, double tolerance, double found, double *kl,
                           double *work, size_t work_size) {
  if (found >= 0 && is_finite_gaussian(d, mean_p, p) && is_finite_gaussian(d, mean_q, q)) {
    *kl = found;
    return ANISO_OK;
  }
  aniso_status status = aniso_kl_rounded(d, mean_p, p, precision_p, mean_q, q, precision_q,
                                         tolerance, kl, NULL, NULL, NULL, work, work_size);
  //@ ghost natural_logarithm();
  //@ assert input: same_pair{Pre, Here}(d, mean_p, p, mean_q, q);
  /*@ assert value: status == ANISO_OK && ROUNDING == 0 && full_rank_pair{Pre}(p, q, d, tolerance) ==>
        is_formula{Pre}(*kl, d, mean_p, p, mean_q, q); */
  return status;
}

/*@ requires \separated(SPAN(x, size), SPAN(kls, count), SPAN(work, work_size));
    assigns \nothing;
    ensures \result == status; */
static aniso_status unless_written(aniso_status status, const double *x, size_t size,
                                   const double *kls, size_t count, const double *work,
                                   size_t work_size) {
  status = unless_overlapping(status, x, size, kls, count);
  return unless_overlapping(status, x, size, work, work_size);
}

aniso_status aniso_kl_batch(size_t count, size_t d, const double *mean_p, const double *cov_p,
                            aniso_precision precision_p, const double *mean_q, const double *cov_q,
                            aniso_precision precision_q, double tolerance, double *kls,
                            aniso_status *statuses, double *work, size_t work_size) {
  size_t needed = aniso_kl_batch_workspace(d);
  if (needed == 0) return ANISO_TOO_LARGE;
  size_t square = cells(d, d);
  aniso_status status =
      aniso_check_batch(count, cov_p, square, kls, 1, statuses, work, work_size, needed);
  if (status != ANISO_OK) return status;
  //@ assert means_fit: d <= square && shape(count, d);
  size_t covariances = cells(count, square), means = cells(count, d);
  if (is_missing(cov_q, covariances)) return ANISO_NULL_POINTER;
  status = unless_overlapping(status, cov_p, covariances, kls, count);
  status = unless_written(status, cov_q, covariances, kls, count, work, needed);
  status = unless_written(status, mean_p, means, kls, count, work, needed);
  status = unless_written(status, mean_q, means, kls, count, work, needed);
  status = aniso_check_precision(aniso_check_precision(status, precision_p), precision_q);
  if (status != ANISO_OK) return status;
  size_t single = needed - GROUP_WORK, first = 0, end = 0;
  double *found = line_after(work, single);
  bool lanes = fits_lanes(count, d) && is_finite(tolerance);
  lane_limits limits =
      limits_for(d, tolerance, greater(precision_p.rounding, precision_q.rounding));
  /*@ assert apart: \separated(ALL_PAIRS, SPAN(found, LANES + LANE_KL_WORK)) &&
        \separated(SPAN(kls, count), SPAN(work, single), SPAN(found, LANES + LANE_KL_WORK)); */
  /*@ loop invariant 0 <= first <= k <= count && end <= count;
      loop invariant lanes ==> k <= end <= first + LANES;
      loop invariant group: lanes ==> GROUP_FOUND;
      loop invariant accepted: \forall integer j; 0 <= j < k && statuses[j] == ANISO_OK ==>
        kl_of{Pre}(kls[j], PAIR_AT(j), tolerance, ROUNDING);
      loop invariant refused: \forall integer j; 0 <= j < k && statuses[j] != ANISO_OK ==>
        kl_item_refused{Pre}(statuses[j], PAIR_AT(j), tolerance);
      loop invariant untouched: \forall integer j; 0 <= j < count &&
        (k <= j || statuses[j] != ANISO_OK) ==> kls[j] == \at(kls[j], Pre);
      loop assigns k, first, end, *SPAN(kls, count), *SPAN(statuses, count), *SPAN(work, work_size);
      loop variant count - k; */
  for (size_t k = 0; k < count; k++) {
    //@ assert p_inputs: same_side{Pre, Here}(count, d, mean_p, cov_p);
    //@ assert q_inputs: same_side{Pre, Here}(count, d, mean_q, cov_q);
    //@ assert inputs: same_inputs{Pre, Here}(ALL_INPUTS);
    if (lanes && k == end) {
      first = group_start(count, k);
      end = first + LANES;
      find_group(count, d, mean_p, cov_p, mean_q, cov_q, limits, first, found);
    }
    //@ ghost Grouped:;
    //@ assert spared: unchanged{LoopCurrent, Here}(kls, count);
    //@ assert group: lanes ==> GROUP_FOUND;
    //@ assert p_inputs_kept: same_side{Pre, Here}(count, d, mean_p, cov_p);
    //@ assert q_inputs_kept: same_side{Pre, Here}(count, d, mean_q, cov_q);
    //@ assert inputs_kept: same_inputs{Pre, Here}(ALL_INPUTS);
    //@ assert input: same_pair{Pre, Here}(PAIR_AT(k));
    statuses[k] =
        one_kl(d, mean_in(count, d, mean_p, k), input_at(count, square, cov_p, k), precision_p,
               mean_in(count, d, mean_q, k), input_at(count, square, cov_q, k), precision_q,
               tolerance, lanes ? found[k - first] : -1, kls + k, work, single);
    /*@ assert item: statuses[k] == ANISO_OK ==>
          kl_of{Pre}(kls[k], PAIR_AT(k), tolerance, ROUNDING); */
    /*@ assert others: \forall integer j; 0 <= j < count && j != k ==>
          kls[j] == \at(kls[j], LoopCurrent) && statuses[j] == \at(statuses[j], LoopCurrent); */
    /*@ assert found: \forall integer j; first <= j < first + LANES ==>
          found[j - first] == \at(found[j - first], Grouped); */
  }
  return aniso_first_refusal(count, statuses);
}
