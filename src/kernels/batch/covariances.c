/* A batch of covariances. Those of small tables are found a group at a time, and each that needs
   the single kernel's scaling or correction goes there. */
#include "kernels/batch/lane_covariances.h"
#include "kernels/common/misuse.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/batch/group_items.acsl"
#include "proofs/lemmas/batch/items.acsl"
#include "proofs/lemmas/batch/tables.acsl"
#endif

#define TABLE(k) TABLE_AT(x, n, d, k)
#define COV(k) MATRIX_AT(covs, d, k)

#ifdef __FRAMAC__
#define GROUP_HELD    \
  (\forall integer j; \
      first <= j<end ==> holds_covariance{Pre, Here}(w, j - first, TABLE(j), n, d, ddof))
#endif
#define GROUP_WORK (LANES + GROUP_CELLS)

size_t aniso_covariance_batch_workspace(size_t n, size_t d) {
  size_t single = aniso_covariance_workspace(n, d);
  return single == 0 ? 0 : single + GROUP_WORK;
}

/*@ requires shape(n, d) && shape(count, ix(d, n, 0)) && 0 < d <= LANE_ORDER && first + LANES <= count;
    requires ddof < n <= LANE_SAMPLES && \valid_read(SPAN(x, TABLES(count, n, d))) && \valid(GROUP(w));
    assigns *GROUP(w);
    ensures \forall integer k; first <= k < first + LANES ==>
      holds_covariance{Pre, Post}(w, k - first, TABLE(k), n, d, ddof); */
static void cover_group(size_t count, size_t n, size_t d, const double *x, size_t ddof,
                        size_t first, double *w) {
  //@ assert in_group(ix(d, n, 0), first, LANES, first + LANES);
  const double *group = input_at(count, cells(n, d), x, first);
  aniso_covariance_lanes(n, d, group, ddof, w);
  /*@ assert items: \forall integer k; first <= k < first + LANES ==>
        in_group(ix(d, n, 0), first, k - first, k) && TABLE(k) == LANE_TABLE(group, n, k - first); */
}

/* Whether no variance is near the ends of the range, and the square of each mean's rounding, which
   is at most n·ε of it, is rounding to the variance. */
/*@ requires d <= LANE_ORDER && l < LANES && \valid_read(GROUP(w));
    assigns \nothing; */
static bool needs_no_care(size_t n, size_t d, const double *w, size_t l) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double variance = w[spot_of(i, i, l)], total = (double)n * w[spot_of(LAST_ROW, i, l)];
    if (!(total * total * ANISO_EPSILON + 0x1p-900 < variance && variance < 0x1p900)) return false;
  }
  return true;
}

/*@ requires order(d) && shape(n, d) && d <= LANE_ORDER && l < LANES && ddof < n;
    requires \valid_read(x + CELLS(n, d)) && \valid_read(GROUP(w)) && \valid(SQUARE(cov, d));
    requires \separated(SQUARE(cov, d), GROUP(w)) && holds_covariance{Here, Here}(w, l, x, n, d, ddof);
    assigns *SQUARE(cov, d);
    ensures \result ==> covariance_of{Pre, Post}(cov, x, n, d, ddof);
    ensures !\result ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
static bool accept_covariance(size_t n, size_t d, const double *x, const double *w, size_t l,
                              double *cov) /*@ ghost (size_t ddof) */ {
  if (!needs_no_care(n, d, w, l) || aniso_check_finite(cells(n, d), x) != ANISO_OK) return false;
  copy_lane(d, w, l, cov);
  return true;
}

/*@ requires order(d) && shape(n, d) && !missing(x, ix(d, n, 0)) && !missing(cov, ix(d, d, 0));
    requires \valid_read(x + CELLS(n, d)) && \valid(SQUARE(cov, d));
    requires work != \null && \valid(SPAN(work, work_size)) && work_size >= covariance_work(d);
    requires APART(work, work_size, x, ix(d, n, 0)) && APART(work, work_size, cov, ix(d, d, 0));
    assigns *SQUARE(cov, d), *SPAN(work, work_size);
    ensures \result == ANISO_OK ==> covariance_of{Pre, Post}(cov, x, n, d, ddof);
    ensures \result != ANISO_OK ==> table_refused{Pre}(\result, x, n, d, ddof);
    ensures \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
static aniso_status one_covariance(size_t n, size_t d, const double *x, size_t ddof, double *cov,
                                   double *work, size_t work_size) {
  return aniso_covariance(n, d, x, ddof, cov, work, work_size);
}

/*@ requires order(d) && shape(n, d) && !missing(x, ix(d, n, 0)) && !missing(cov, ix(d, d, 0));
    requires \valid_read(x + CELLS(n, d)) && \valid(SQUARE(cov, d));
    requires work != \null && \valid(SPAN(work, work_size)) && work_size >= covariance_work(d);
    requires APART(work, work_size, x, ix(d, n, 0)) && APART(work, work_size, cov, ix(d, d, 0));
    requires \valid_read(GROUP(w)) && \separated(SQUARE(cov, d), \union(GROUP(w), x + CELLS(n, d)));
    requires lane < LANES ==> d <= LANE_ORDER && ddof < n &&
      holds_covariance{Here, Here}(w, lane, x, n, d, ddof);
    assigns *SQUARE(cov, d), *SPAN(work, work_size);
    ensures \result == ANISO_OK ==> covariance_of{Pre, Post}(cov, x, n, d, ddof);
    ensures \result != ANISO_OK ==> table_refused{Pre}(\result, x, n, d, ddof);
    ensures \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
static aniso_status any_covariance(size_t n, size_t d, const double *x, size_t ddof,
                                   const double *w, size_t lane, double *cov, double *work,
                                   size_t work_size) {
  if (lane < LANES && accept_covariance(n, d, x, w, lane, cov) /*@ ghost (ddof) */) return ANISO_OK;
  //@ assert input: same_table{Pre, Here}(x, n, d);
  return one_covariance(n, d, x, ddof, cov, work, work_size);
}

aniso_status aniso_covariance_batch(size_t count, size_t n, size_t d, const double *x, size_t ddof,
                                    double *covs, aniso_status *statuses, double *work,
                                    size_t work_size) {
  size_t needed = aniso_covariance_batch_workspace(n, d);
  if (needed == 0) return ANISO_TOO_LARGE;
  size_t table = cells(n, d), square = cells(d, d);
  aniso_status status =
      aniso_check_batch(count, x, table, covs, square, statuses, work, work_size, needed);
  if (status == ANISO_OK)
    status = unless_overlapping(status, x, cells(count, table), covs, cells(count, square));
  if (status != ANISO_OK) return status;
  size_t single = needed - GROUP_WORK, first = 0, end = 0;
  double *w = line_after(work, single);
  bool lanes = fits_lanes(count, d) && ddof < n && n <= LANE_SAMPLES;
  /*@ loop invariant 0 <= first <= k <= count && end <= count;
      loop invariant lanes ==> k <= end <= first + LANES;
      loop invariant group: lanes ==> GROUP_HELD;
      loop invariant accepted: \forall integer j; 0 <= j < k && statuses[j] == ANISO_OK ==>
        covariance_of{Pre, Here}(COV(j), TABLE(j), n, d, ddof);
      loop invariant refused: \forall integer j; 0 <= j < k && statuses[j] != ANISO_OK ==>
        table_refused{Pre}(statuses[j], TABLE(j), n, d, ddof);
      loop invariant untouched: \forall integer j; 0 <= j < count &&
        (k <= j || statuses[j] != ANISO_OK) ==> unchanged{Pre, Here}(COV(j), ix(d, d, 0));
      loop assigns k, first, end, *SPAN(covs, MATRICES(count, d)), *SPAN(statuses, count),
        *SPAN(work, work_size);
      loop variant count - k; */
  for (size_t k = 0; k < count; k++) {
    if (lanes && k == end) {
      /*@ assert tables: \forall integer j; 0 <= j < count ==> same_table{Pre, Here}(TABLE(j), n, d); */
      first = group_start(count, k);
      end = first + LANES;
      cover_group(count, n, d, x, ddof, first, w);
    }
    //@ ghost Grouped:;
    //@ assert covariances: unchanged{LoopCurrent, Here}(covs, MATRICES(count, d));
    //@ assert group: lanes ==> GROUP_HELD;
    //@ assert input: same_table{Pre, Here}(TABLE(k), n, d);
    //@ assert output: unchanged{Pre, Here}(COV(k), ix(d, d, 0));
    statuses[k] =
        any_covariance(n, d, input_at(count, table, x, k), ddof, w, lanes ? k - first : LANES,
                       output_at(count, square, covs, k), work, single);
    //@ assert kept: same_lanes{Grouped, Here}(w);
    /*@ assert others: \forall integer j; 0 <= j < count && j != k ==>
          unchanged{LoopCurrent, Here}(COV(j), ix(d, d, 0)); */
  }
  return aniso_first_refusal(count, statuses);
}
