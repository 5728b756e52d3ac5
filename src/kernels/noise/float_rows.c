/* One pass finds the mean and one the squares about it. No square of a float overflows or
   underflows in a double, so nothing is scaled. */
#include "kernels/noise/float_rows.h"

#include "aniso/spectrum.h"
#include "kernels/common/arrays.h"
#include "kernels/spectrum/frame.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/noise/floats.acsl"
#include "proofs/lemmas/noise/rows.acsl"
#endif

#define FLOAT_ROWS (x.floats != \null && samples_readable(VIEW(x), n, d))
#define MEAN(q) strided_mean{Pre}(VIEW(x), \null, n, q)
#define SCATTER(q, rows) strided_scatter{Pre}(VIEW(x), \null, n, q, q, rows)
#define VARIANCE(q) strided_covariance{Pre}(VIEW(x), \null, n, ddof, q, q)

/* The first row, and the mean gap from it. */
/*@ requires FLOAT_ROWS && n > 0 && \valid(SPAN(anchor, 2 * d)) && \valid(SPAN(room, 4 * d));
    requires OFF_SAMPLES(room, 4 * d) && APART(anchor, 2 * d, room, 4 * d);
    assigns *SPAN(anchor, 2 * d), *SPAN(room, 4 * d);
    ensures \forall integer q; 0 <= q < d ==> anchor[q] + anchor[d + q] == MEAN(q); */
static void find_mean(size_t n, size_t d, samples x, double *anchor, double *room) {
  (void)aniso_survey_frame(n, d, x, room);
  aniso_copy_scaled(2 * d, room, 1 / QUARTER, anchor);
}

/*@ requires FLOAT_ROWS && \valid_read(SPAN(anchor, 2 * d)) && \valid(SPAN(squares, d));
    requires APART(anchor, 2 * d, squares, d);
    requires \forall integer q; 0 <= q < d ==> anchor[q] + anchor[d + q] == MEAN(q);
    assigns *SPAN(squares, d);
    ensures \forall integer q; 0 <= q < d ==> squares[q] == SCATTER(q, n); */
ANISO_VECTORIZED static void sum_squares(size_t n, size_t d, samples x, const double *anchor,
                                         double *restrict squares) {
  aniso_fill(d, 0, squares);
  /*@ loop invariant 0 <= k <= n;
      loop invariant summed: \forall integer q; 0 <= q < d ==> squares[q] == SCATTER(q, k);
      loop assigns k, *SPAN(squares, d);
      loop variant n - k; */
  for (size_t k = 0; k < n; k++)
    /*@ loop invariant 0 <= j <= d;
        loop invariant added: \forall integer q; 0 <= q < j ==> squares[q] == SCATTER(q, k + 1);
        loop invariant waiting: \forall integer q; j <= q < d ==> squares[q] == SCATTER(q, k);
        loop assigns j, *SPAN(squares, d);
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      double gap = sample_at(x, n, d, k, j) - anchor[j] - anchor[d + j];
      //@ assert mean: anchor[j] + anchor[d + j] == MEAN(j);
      //@ assert gap: gap == strided_gap{Pre}(VIEW(x), \null, n, k, j);
      double sum = squares[j] + gap * gap;
      //@ assert sum: sum == SCATTER(j, k + 1);
      squares[j] = sum;
    }
}

/*@ requires FLOAT_ROWS && n > ddof && \valid(SPAN(anchor, 2 * d)) && \valid(SPAN(variances, d));
    requires \valid(SPAN(room, 4 * d)) && OFF_SAMPLES(room, 4 * d);
    requires \separated(SPAN(anchor, 2 * d), SPAN(variances, d), SPAN(room, 4 * d));
    assigns *SPAN(anchor, 2 * d), *SPAN(variances, d), *SPAN(room, 4 * d);
    ensures \forall integer q; 0 <= q < d ==> variances[q] == VARIANCE(q); */
static void find_moments(size_t n, size_t d, samples x, size_t ddof, double *anchor,
                         double *variances, double *room) {
  find_mean(n, d, x, anchor, room);
  //@ assert same_floats{Pre, Here}(x.floats);
  sum_squares(n, d, x, anchor, variances);
  double divisor = (double)(n - ddof);
  //@ assert divisor: sample_divisor{Pre}(\null, n, ddof) == divisor;
  /*@ loop invariant 0 <= j <= d;
      loop invariant done: \forall integer q; 0 <= q < j ==> variances[q] == VARIANCE(q);
      loop invariant ahead: \forall integer q; j <= q < d ==> variances[q] == SCATTER(q, n);
      loop assigns j, *SPAN(variances, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) variances[j] /= divisor;
}

bool aniso_estimate_floats(aniso_sampler *s, size_t n, samples x, aniso_fit fit, size_t k,
                           double tolerance) {
  size_t d = s->d;
  //@ assert part_of(k, d, s->capacity, d);
  find_moments(n, d, x, fit.ddof, s->anchor, s->variances, s->scratch);
  /*@ assert variances: \forall integer j; 0 <= j < d ==>
        s->variances[j] == strided_covariance{Pre}(VIEW(x), \null, n, fit.ddof, j, j); */
  //@ ghost Measured:;
  s->rank = 0;
  size_t leading = n > d ? 0 : fit.rank;
  bool done = fit.extent == ANISO_FIT_AXES ||
              aniso_spectrum_f32(n, d, x.floats, x.stride, fit.precision, fit.ddof, k, leading,
                                 tolerance, s->values, s->directions, &s->rank, s->scratch,
                                 s->scratch_size) == ANISO_OK;
  //@ assert kept: unchanged{Measured, Here}(s->variances, d);
  return done;
}
