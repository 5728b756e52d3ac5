#include "kernels/noise/floor.h"

#include "kernels/common/arrays.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/layered_trace.acsl"
#endif

/* A coordinate that the gradients happen to leave still gets this share of the mean variance. */
#define SHARED_VARIANCE 0.03
/* For gradients that the directions span, in the units of standardised rows. */
#define LEAST_VARIANCE 0x1p-64

/* to = factor·from - shift, row by row. The two may be the same array. */
/*@ requires shape(n, d) && \valid_read(from + CELLS(n, d)) && \valid_read(SPAN(shift, d));
    requires \valid(to + CELLS(n, d));
    assigns to[CELLS(n, d)]; */
ANISO_VECTORIZED static void scale_and_shift(size_t n, size_t d, const double *from, double factor,
                                             const double *shift, double *to) {
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, to[CELLS(n, d)];
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    /*@ loop invariant 0 <= j <= d;
        loop assigns j, to[CELLS(n, d)];
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) to[idx(n, d, i, j)] = factor * from[idx(n, d, i, j)] - shift[j];
}

/* The mean of factor·x. */
/*@ requires 0 < n && shape(n, d) && \valid_read(x + CELLS(n, d)) && \valid(SPAN(mean, d));
    assigns *SPAN(mean, d); */
ANISO_VECTORIZED static void scaled_mean(size_t n, size_t d, const double *x, double factor,
                                         double *mean) {
  double share = 1 / (double)n;
  aniso_fill(d, 0, mean);
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, *SPAN(mean, d);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    /*@ loop invariant 0 <= j <= d;
        loop assigns j, *SPAN(mean, d);
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) mean[j] += share * (factor * x[idx(n, d, i, j)]);
}

/* Gaps from the first row keep a large offset out of the mean. Cells shrink only if those could
   overflow, since a huge constant column would take the others' digits. */
bool aniso_standardise(size_t n, size_t d, const double *x, double *rows, double *scratch) {
  double largest = aniso_largest_magnitude(cells(n, d), x);
  double first_factor = largest > 0x1p1022 ? 0.5 : greater(unit_scale(largest), 1);
  aniso_copy_scaled(d, x + row_start(n, d, 0), first_factor, scratch);
  scale_and_shift(n, d, x, first_factor, scratch, rows);
  double spread = aniso_largest_magnitude(cells(n, d), rows), factor = unit_scale(spread);
  scaled_mean(n, d, rows, factor, scratch);
  scale_and_shift(n, d, rows, factor, scratch, rows);
  return spread > 0;
}

/*@ requires shape(n, d) && j < d && \valid_read(x + CELLS(n, d));
    assigns \nothing;
    ensures \result == col_dot(x, d, x, d, j, j, n) && \result >= 0; */
static double column_square(size_t n, size_t d, const double *x, size_t j) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= n && sum == col_dot(x, d, x, d, j, j, i) && sum >= 0;
      loop assigns i, sum;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) sum += x[idx(n, d, i, j)] * x[idx(n, d, i, j)];
  return sum;
}

/*@ assigns \nothing;
    ensures \result >= 0 && (x > 0 ==> \result > 0); */
static double fourth_root(double x) { return real_sqrt(real_sqrt(greater(x, 0))); }

/* The variance of coordinate j that the eigenpairs leave. */
/*@ requires 0 < n && j < d && shape(n, d) && shape(k, d) && \valid_read(rows + CELLS(n, d));
    requires \valid_read(SPAN(values, k)) && \valid_read(u + CELLS(k, d));
    assigns \nothing;
    ensures \result >= 0; */
static double variance_left(size_t n, size_t d, const double *rows, size_t k, const double *values,
                            const double *u, size_t j) {
  double variance = column_square(n, d, rows, j) / (double)n;
  /*@ loop invariant 0 <= t <= k;
      loop assigns t, variance;
      loop variant k - t; */
  for (size_t t = 0; t < k; t++) variance -= values[t] * u[idx(k, d, t, j)] * u[idx(k, d, t, j)];
  return greater(variance, 0);
}

/*@ requires shape(k, d) && \valid_read(SPAN(values, k)) && \valid(u + CELLS(k, d));
    requires \valid_read(SPAN(s, d)) && has_floor(s, d) && APART(s, d, u, ix(d, k, 0));
    assigns u[CELLS(k, d)]; */
ANISO_VECTORIZED static void lift_over_floor(size_t k, size_t d, const double *values,
                                             const double *s, double *u) {
  /*@ loop invariant 0 <= t <= k;
      loop assigns t, u[CELLS(k, d)];
      loop variant k - t; */
  for (size_t t = 0; t < k; t++) {
    double length = fourth_root(values[t]);
    /*@ loop invariant 0 <= j <= d;
        loop assigns j, u[CELLS(k, d)];
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) u[idx(k, d, t, j)] *= length / s[j];
  }
}

void aniso_fit_floor(size_t n, size_t d, const double *rows, size_t k, const double *values,
                     double *u, double *s) {
  double sum = 0;
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, sum, *SPAN(s, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    s[j] = variance_left(n, d, rows, k, values, u, j);
    sum += s[j];
  }
  double shared = SHARED_VARIANCE * sum / (double)d;
  /*@ loop invariant 0 <= j <= d && has_floor(s, j);
      loop assigns j, *SPAN(s, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) s[j] = fourth_root(greater(s[j] + shared, LEAST_VARIANCE));
  lift_over_floor(k, d, values, s, u);
}

/*@ requires 0 < d && shape(k, d) && \valid_read(f + CELLS(k, d));
    requires \valid_read(SPAN(s, d)) && has_floor(s, d);
    assigns \nothing;
    ensures \result == layered_trace(s, f, d, k, d) && \result > 0; */
static double trace_of(size_t d, size_t k, const double *f, const double *s) {
  double sum = 0;
  /*@ loop invariant 0 <= j <= d && sum == layered_trace(s, f, d, k, j);
      loop invariant sum >= 0 && (j > 0 ==> sum > 0);
      loop assigns j, sum;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double lift = column_square(k, d, f, j), variance = s[j] * s[j] * (1 + lift);
    //@ assert variance == layered_variance(s[j], lift);
    //@ assert is_positive(s[j]) && variance > 0;
    sum += variance;
  }
  return sum;
}

/* The roots are taken apart, so that no trace makes the quotient overflow or vanish. */
/*@ requires wanted > 0 && found > 0;
    assigns \nothing;
    ensures \result > 0 && stretched_twice(\result, found, wanted); */
static double root_ratio(double wanted, double found) {
  double above = real_sqrt(wanted), below = real_sqrt(found), ratio = above / below;
  //@ assert stretched(ratio, below, above);
  return ratio;
}

void aniso_set_trace(size_t d, size_t k, const double *f, double trace, double *s) {
  double ratio = root_ratio(trace, trace_of(d, k, f, s));
  /*@ loop invariant 0 <= j <= d && all_stretched{Pre, Here}(s, j, ratio);
      loop invariant \forall integer p; j <= p < d ==> s[p] == \at(s[p], Pre);
      loop assigns j, *SPAN(s, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) s[j] = ratio * s[j];
  //@ assert factor: unchanged{Pre, Here}(f, k, d);
  /*@ assert scaled: stretched_twice(ratio, layered_trace{Pre}(s, f, d, k, d),
                                     layered_trace(s, f, d, k, d)); */
}
