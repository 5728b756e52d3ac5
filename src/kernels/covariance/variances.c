#include "aniso/covariance.h"
#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#include "kernels/covariance/survey.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/variances.acsl"
#endif

size_t aniso_variances_workspace(size_t d) { return d <= ANISO_MAX_CELLS ? 4 * d + 1 : 0; }

#define SUM(q, rows) column_sum{Pre}(x, d, q, \at(centre[q], Pre), \at(scale[q], Pre), rows)
#define SQUARES(q, rows) column_squares{Pre}(x, d, q, \at(centre[q], Pre), \at(scale[q], Pre), rows)
#define SUMMED(q, rows) (sums[q] == SUM(q, rows) && squares[q] == SQUARES(q, rows))

/*@ requires shape(n, d) && \valid_read(x + CELLS(n, d));
    requires \valid_read(SPAN(centre, d)) && \valid_read(SPAN(scale, d));
    requires \valid(SPAN(sums, d)) && \valid(SPAN(squares, d));
    requires \separated(x + CELLS(n, d), SPAN(centre, d), SPAN(scale, d),
                        SPAN(sums, d), SPAN(squares, d));
    assigns sums[0 .. d - 1], squares[0 .. d - 1];
    ensures \forall integer q; 0 <= q < d ==> SUMMED(q, n); */
ANISO_VECTORIZED
static void sum_powers(size_t n, size_t d, const double *x, const double *centre,
                       const double *scale, double *restrict sums, double *restrict squares) {
  aniso_fill(d, 0, sums);
  aniso_fill(d, 0, squares);
  /*@ loop invariant 0 <= k <= n;
      loop invariant \forall integer q; 0 <= q < d ==> SUMMED(q, k);
      loop assigns k, sums[0 .. d - 1], squares[0 .. d - 1];
      loop variant n - k; */
  for (size_t k = 0; k < n; k++)
    /*@ loop invariant 0 <= j <= d;
        loop invariant added: \forall integer q; 0 <= q < j ==> SUMMED(q, k + 1);
        loop invariant waiting: \forall integer q; j <= q < d ==> SUMMED(q, k);
        loop assigns j, sums[0 .. d - 1], squares[0 .. d - 1];
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      double y = centred(x[idx(n, d, k, j)], centre[j], 1, scale[j]);
      /*@ assert \let p = k; \let q = j;
            y == \at(centred_cell(DOUBLES(x, d), \null, 1.0, p, q, centre[q], scale[q]), Pre); */
      double sum = sums[j] + y, square_sum = squares[j] + y * y;
      //@ assert \let q = j; sum == SUM(q, k + 1) && square_sum == SQUARES(q, k + 1);
      sums[j] = sum;
      squares[j] = square_sum;
    }
}

/*@ assigns \nothing;
    ensures \result == variance_of(sum, squares, total, divisor, scale); */
static double variance_of(double sum, double squares, double total, double divisor, double scale) {
  return unscaled(squares - sum / total * sum, divisor * (QUARTER * QUARTER), 1 / scale, 1 / scale);
}

/*@ requires shape(n, d) && n > ddof && \valid_read(x + CELLS(n, d));
    requires \valid_read(SPAN(centre, d)) && \valid_read(SPAN(scale, d));
    requires \valid(SPAN(sums, d)) && \valid(SPAN(squares, d));
    requires \separated(x + CELLS(n, d), SPAN(centre, d), SPAN(scale, d),
                        SPAN(sums, d), SPAN(squares, d));
    requires all_positive(scale, d);
    assigns sums[0 .. d - 1], squares[0 .. d - 1];
    ensures holds_variances{Pre, Post}(squares, x, n, d, ddof); */
static void take_variances(size_t n, size_t d, const double *x, size_t ddof, const double *centre,
                           const double *scale, double *sums, double *squares) {
  //@ assert weights_nonnegative(\null, n);
  sum_powers(n, d, x, centre, scale, sums, squares);
  /*@ loop invariant 0 <= j <= d;
      loop invariant done: \forall integer q; 0 <= q < j ==>
        squares[q] == sample_covariance{Pre}(x, \null, n, d, ddof, q, q);
      loop invariant waiting: \forall integer q; j <= q < d ==> squares[q] == SQUARES(q, n);
      loop assigns j, squares[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    //@ assert \let q = j; SUMMED(q, n) && scale[q] == \at(scale[q], Pre);
    double variance = variance_of(sums[j], squares[j], (double)n, (double)(n - ddof), scale[j]);
    //@ assert \let q = j; variance == sample_covariance{Pre}(x, \null, n, d, ddof, q, q);
    squares[j] = variance;
  }
}

/* Checks the arguments, and leaves the variances at the start of `work`. */
/*@ requires NULL_OR_READABLE(x, ix(d, n, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires APART(work, work_size, x, ix(d, n, 0)) && APART(work, work_size, result, count);
    assigns work[0 .. work_size - 1];
    ensures found: \result == ANISO_OK ==> holds_variances{Pre, Post}(work, x, n, d, ddof);
    ensures accepted: \result == ANISO_OK ==> n > ddof && all_finite{Pre}(x, ix(d, n, 0)) &&
      !missing(result, count) && work != \null && work_size >= variances_work(d);
    ensures cause: \result != ANISO_OK ==>
      variances_refused{Pre}(\result, n, d, x, ddof, result, count, work, work_size); */
static aniso_status find_variances(size_t n, size_t d, const double *x, size_t ddof,
                                   const double *result, size_t count, double *work,
                                   size_t work_size) {
  if (!aniso_fits(n, d)) return ANISO_TOO_LARGE;
  if (!work || is_missing(result, count) || is_missing(x, cells(n, d))) return ANISO_NULL_POINTER;
  size_t needed = aniso_variances_workspace(d);
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = aniso_check_finite(cells(n, d), x);
  status = unless_directed_rounding(unless_overlapping(status, work, needed, x, cells(n, d)));
  status = unless_overlapping(status, work, needed, result, count);
  if (status != ANISO_OK) return status;
  if (n <= ddof) return ANISO_TOO_FEW_SAMPLES;
  double *sums = work + d, *centre = work + 2 * d, *scale = work + 3 * d;
  aniso_choose_frame(n, d, double_samples(x, d), NULL, 0, 1, (double)n, false, centre, scale);
  //@ assert samples: same_samples{Pre, Here}(x, \null, n, d);
  take_variances(n, d, x, ddof, centre, scale, sums, work);
  return ANISO_OK;
}

aniso_status aniso_variances(size_t n, size_t d, const double *x, size_t ddof, double *variances,
                             double *work, size_t work_size) {
  aniso_status status = find_variances(n, d, x, ddof, variances, d, work, work_size);
  if (status != ANISO_OK) return status;
  if (aniso_check_finite(d, work) != ANISO_OK) return ANISO_OVERFLOW;
  aniso_copy(d, work, variances);
  return ANISO_OK;
}

/* Kahan's sum. Over the reals the excess is always zero. */
/*@ requires \valid_read(SPAN(terms, count));
    assigns \nothing;
    ensures \result == term_sum(terms, count); */
static double compensated_sum(size_t count, const double *terms) {
  double sum = 0, excess = 0;
  /*@ loop invariant 0 <= j <= count && excess == 0 && sum == term_sum(terms, j);
      loop assigns j, sum, excess;
      loop variant count - j; */
  for (size_t j = 0; j < count; j++) {
    double term = terms[j] - excess, next = sum + term;
    excess = (next - sum) - term;
    sum = next;
  }
  return sum;
}

aniso_status aniso_total_variance(size_t n, size_t d, const double *x, size_t ddof, double *trace,
                                  double *work, size_t work_size) {
  aniso_status status = find_variances(n, d, x, ddof, trace, 1, work, work_size);
  if (status != ANISO_OK) return status;
  double sum = compensated_sum(d, work);
  if (!is_finite(sum)) return ANISO_OVERFLOW;
  *trace = sum;
  return ANISO_OK;
}
