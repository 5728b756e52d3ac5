/* A batch of square roots. Those of small matrices are proposed a group at a time, and each
   that fails its check goes to the single kernel. */
#include "kernels/batch/proposal.h"
#include "kernels/batch/root_check.h"
#include "kernels/common/misuse.h"
#include "kernels/precision/admit.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/batch/group_items.acsl"
#include "proofs/lemmas/batch/groups.acsl"
#include "proofs/lemmas/batch/items.acsl"
#include "proofs/lemmas/batch/roots.acsl"
#endif

#define MATRIX(k) MATRIX_AT(a, d, k)
#define ROOT(k) MATRIX_AT(roots, d, k)
#define BESIDE(v) beside_batch(v, d, roots, count, work, work_size)

/* B, S and T of root_check.h, from the start of a line. */
#define GROUPS_WORK (LANES + GROUP_CELLS + GROUP_CELLS + GROUP_CELLS)

size_t aniso_sqrt_batch_workspace(size_t d) {
  return order_fits(d) ? aniso_power_workspace(d) + GROUPS_WORK : 0;
}

/*@ requires shape(count, ix(d, d, 0)) && 0 < d <= LANE_ORDER && first + LANES <= count;
    requires \valid_read(SPAN(a, MATRICES(count, d)));
    requires \valid(GROUP(b)) && \valid(GROUP(s)) && \valid(GROUP(t));
    requires \separated(SPAN(a, MATRICES(count, d)), GROUP(b), GROUP(s), GROUP(t));
    requires s == b + GROUP_CELLS && t == s + GROUP_CELLS;
    assigns *SPAN(b, GROUPS_WORK - LANES);
    ensures are_grams(s, b, d) && are_grams(t, s, d); */
static void square_group(size_t count, size_t d, const double *a, double tolerance, size_t first,
                         double *b, double *s, double *t) {
  //@ assert order(d) && in_group(ix(d, d, 0), first, LANES, first + LANES);
  const double *group = input_at(count, cells(d, d), a, first);
  aniso_propose_roots(d, group, 0.5 * resolve_tolerance(tolerance, d), b);
  aniso_gram_lanes(d, b, s);
  //@ ghost Formed:;
  aniso_gram_lanes(d, s, t);
  //@ assert kept: same_groups{Formed, Here}(s, b);
}

/*@ requires order(d) && is_precision(precision);
    requires !missing(a, ix(d, d, 0)) && !missing(root, ix(d, d, 0));
    requires \valid_read(SQUARE(a, d)) && \valid(SQUARE(root, d));
    requires work != \null && \valid(SPAN(work, work_size)) && work_size >= power_work(d);
    requires \separated(SQUARE(a, d), SQUARE(root, d), SPAN(work, work_size));
    assigns *SQUARE(root, d), *SPAN(work, work_size);
    ensures \result == ANISO_OK ==> is_root{Pre, Post}(root, a, d, tolerance);
    ensures \result == ANISO_OK ==> \forall double *v; row_form(root, v, d, 0, d) >= 0;
    ensures \result != ANISO_OK ==> root_refused{Pre}(\result, a, d, tolerance);
    ensures \result != ANISO_OK ==> unchanged{Pre, Post}(root, ix(d, d, 0)); */
static aniso_status one_root(size_t d, const double *a, aniso_precision precision, double tolerance,
                             double *root, double *work, size_t work_size) {
  return aniso_sqrt_rounded(d, a, precision, tolerance, root, NULL, work, work_size);
}

/*@ requires order(d) && is_precision(precision);
    requires !missing(a, ix(d, d, 0)) && !missing(root, ix(d, d, 0));
    requires \valid_read(SQUARE(a, d)) && \valid(SQUARE(root, d));
    requires work != \null && \valid(SPAN(work, work_size)) && work_size >= power_work(d);
    requires \separated(SQUARE(a, d), SQUARE(root, d), SPAN(work, work_size));
    requires lane < LANES ==> 0 < d <= LANE_ORDER && are_grams(s, b, d) && are_grams(t, s, d);
    requires \valid_read(GROUP(s)) && \valid_read(GROUP(t));
    requires \separated(SQUARE(root, d), GROUP(s));
    assigns *SQUARE(root, d), *SPAN(work, work_size);
    ensures \result == ANISO_OK ==> is_root{Pre, Post}(root, a, d, tolerance);
    ensures \result == ANISO_OK ==> \forall double *v; row_form(root, v, d, 0, d) >= 0;
    ensures \result != ANISO_OK ==> root_refused{Pre}(\result, a, d, tolerance);
    ensures \result != ANISO_OK ==> unchanged{Pre, Post}(root, ix(d, d, 0)); */
static aniso_status any_root(size_t d, const double *a, aniso_precision precision, double tolerance,
                             const double *s, const double *t, size_t lane, double *root,
                             double *work, size_t work_size) /*@ ghost (const double *b) */ {
  if (lane < LANES && aniso_accept_root(d, a, tolerance, s, t, lane, root) /*@ ghost (b) */)
    return ANISO_OK;
  //@ assert input: same_matrix{Pre, Here}(a, d);
  return one_root(d, a, precision, tolerance, root, work, work_size);
}

aniso_status aniso_sqrt_batch(size_t count, size_t d, const double *a, aniso_precision precision,
                              double tolerance, double *roots, aniso_status *statuses, double *work,
                              size_t work_size) {
  size_t needed = aniso_sqrt_batch_workspace(d);
  if (needed == 0) return ANISO_TOO_LARGE;
  size_t square = cells(d, d);
  aniso_status status =
      aniso_check_batch(count, a, square, roots, square, statuses, work, work_size, needed);
  if (status == ANISO_OK && (const double *)roots != a)
    status = unless_overlapping(status, a, cells(count, square), roots, cells(count, square));
  status = aniso_check_precision(status, precision);
  if (status != ANISO_OK) return status;
  size_t single = needed - GROUPS_WORK, first = 0, end = 0;
  double *b = line_after(work, single), *s = b + GROUP_CELLS, *t = s + GROUP_CELLS;
  bool lanes = fits_lanes(count, d) && is_finite(tolerance);
  /*@ loop invariant 0 <= first <= k <= count && (lanes ==> k <= end <= first + LANES);
      loop invariant group: lanes && k < end ==> are_grams(s, b, d) && are_grams(t, s, d);
      loop invariant accepted: \forall integer j; 0 <= j < k && statuses[j] == ANISO_OK ==>
        is_root{Pre, Here}(ROOT(j), MATRIX(j), d, tolerance);
      loop invariant semidefinite: \forall integer j, double *v; 0 <= j < k &&
        statuses[j] == ANISO_OK && BESIDE(v) ==> row_form(ROOT(j), v, d, 0, d) >= 0;
      loop invariant refused: \forall integer j; 0 <= j < k && statuses[j] != ANISO_OK ==>
        root_refused{Pre}(statuses[j], MATRIX(j), d, tolerance);
      loop invariant untouched: \forall integer j; 0 <= j < count &&
        (k <= j || statuses[j] != ANISO_OK) ==> unchanged{Pre, Here}(ROOT(j), ix(d, d, 0));
      loop assigns k, first, end, *SPAN(roots, MATRICES(count, d)), *SPAN(statuses, count),
        *SPAN(work, work_size);
      loop variant count - k; */
  for (size_t k = 0; k < count; k++) {
    if (lanes && k == end) {
      first = group_start(count, k);
      end = first + LANES;
      square_group(count, d, a, tolerance, first, b, s, t);
    }
    //@ ghost Grouped:;
    //@ assert matrices: unchanged{Pre, Here}(a, MATRICES(count, d));
    //@ assert roots: unchanged{LoopCurrent, Here}(roots, MATRICES(count, d));
    //@ assert vectors: \forall double *v; BESIDE(v) ==> unchanged{LoopCurrent, Here}(v, d);
    //@ assert input: same_matrix{Pre, Here}(MATRIX(k), d);
    //@ assert output: unchanged{Pre, Here}(ROOT(k), ix(d, d, 0));
    statuses[k] = any_root(d, input_at(count, square, a, k), precision, tolerance, s, t,
                           lanes ? k - first : LANES, output_at(count, square, roots, k), work,
                           single) /*@ ghost (b) */;
    //@ assert groups: same_groups{Grouped, Here}(s, b) && same_groups{Grouped, Here}(t, s);
    //@ assert all_matrices: unchanged{LoopCurrent, Here}(a, MATRICES(count, d));
    /*@ assert other_roots: \forall integer j; 0 <= j < count && j != k ==>
          same_matrix{LoopCurrent, Here}(ROOT(j), d); */
    //@ assert all_vectors: \forall double *v; BESIDE(v) ==> unchanged{LoopCurrent, Here}(v, d);
    /*@ assert others: \forall integer j; 0 <= j < count && j != k ==>
          same_root{LoopCurrent, Here}(ROOT(j), MATRIX(j), d); */
    /*@ assert forms: \forall integer j, double *v; 0 <= j < k && BESIDE(v) ==>
          same_form{LoopCurrent, Here}(ROOT(j), v, d); */
  }
  return aniso_first_refusal(count, statuses);
}
