#include "aniso/covariance.h"
#include "kernels/covariance/samples.h"
#include "kernels/covariance/summary.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/covariance/shrinkage.acsl"
#endif

/*@ requires order(d) && \valid_read(a + CELLS(d, d));
    assigns \nothing;
    ensures d > 0 ==> \result == per(diagonal_sum(a, d, d), d); */
static double mean_diagonal(size_t d, const double *a) {
  double mean = 0;
  /*@ loop invariant 0 <= i <= d;
      loop invariant d > 0 ==> mean == per(diagonal_sum(a, d, i), d);
      loop assigns i, mean;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double term = a[idx(d, d, i, i)] / (double)d;
    //@ assert term == per(AT(a, d, i, i), d);
    //@ assert sums_to(diagonal_sum(a, d, i), AT(a, d, i, i), diagonal_sum(a, d, i + 1));
    mean += term;
  }
  return mean;
}

/* ‖A - level·I‖², from the lower triangle. */
/*@ requires order(d) && \valid_read(a + CELLS(d, d));
    assigns \nothing; */
static double squared_distance(size_t d, const double *a, double level) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, sum;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double row = 0, gap = a[idx(d, d, i, i)] - level;
    /*@ loop invariant 0 <= j <= i;
        loop assigns j, row;
        loop variant i - j; */
    for (size_t j = 0; j < i; j++) row += a[idx(d, d, i, j)] * a[idx(d, d, i, j)];
    sum += 2 * row + gap * gap;
  }
  return sum;
}

/* Σ ‖y‖⁴ over the centred and scaled rows y. */
/*@ requires shape(n, d) && \valid_read(x + CELLS(n, d));
    requires \valid_read(centre + (0 .. d - 1)) && \valid_read(residual + (0 .. d - 1));
    assigns \nothing; */
static double sum_fourth_powers(size_t n, size_t d, const double *x, const double *centre,
                                const double *residual, double scale) {
  double sum = 0;
  /*@ loop invariant 0 <= k <= n;
      loop assigns k, sum;
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    double norm = 0;
    /*@ loop invariant 0 <= j <= d;
        loop assigns j, norm;
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      double y = (QUARTER * x[idx(n, d, k, j)] - centre[j] - residual[j]) * scale;
      norm += y * y;
    }
    sum += norm * norm;
  }
  return sum;
}

/*@ assigns \nothing;
    ensures 0 <= \result <= 1; */
static double capped_ratio(double error, double distance) {
  if (error >= distance) return 1;
  return error > 0 ? error / distance : 0;
}

/* Both formulas ignore the scale of the samples. The summary in `state` is used up. */
/*@ requires order(d) && shape(n, d) && \valid_read(x + CELLS(n, d));
    requires \valid(state + (0 .. stream_size(d) - 1));
    assigns state[0 .. stream_size(d) - 1];
    ensures 0 <= \result <= 1; */
static double find_intensity(size_t n, size_t d, const double *x, aniso_shrinkage method,
                             double *state) {
  if (d < 2) return 0;
  double *scatter = SCATTER(state, d);
  double scale = aniso_share_one_unit(d, UNIT(state, d), scatter);
  double level = mean_diagonal(d, scatter), trace = level * (double)d;
  double distance = squared_distance(d, scatter, level), norm = distance + trace * level;
  if (method == ANISO_OAS) return capped_ratio(norm + trace * trace, ((double)n + 1) * distance);
  if (distance <= 0) return 0;
  double fourth = sum_fourth_powers(n, d, x, CENTRE(state), RESIDUAL(state, d), scale);
  return capped_ratio(fourth - norm / (double)n, distance);
}

#define BLENDED(p, q) \
  (AT(cov, d, p, q) == shrunk(\at(AT(cov, d, p, q), Pre), intensity, (p) == (q) ? level : 0.0))
#define KEPT(p, q) (AT(cov, d, p, q) == \at(AT(cov, d, p, q), Pre))

/*@ assigns \nothing;
    ensures \result == shrunk(cell, intensity, target); */
static double shrunk(double cell, double intensity, double target) {
  return (1 - intensity) * cell + intensity * target;
}

/*@ requires order(d) && \valid(cov + CELLS(d, d));
    assigns cov[CELLS(d, d)];
    ensures \forall integer p, q; 0 <= p < d && 0 <= q < d ==> BLENDED(p, q); */
static void blend(size_t d, double intensity, double level, double *cov) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant done: \forall integer p, q; 0 <= p < i && 0 <= q < d ==> BLENDED(p, q);
      loop invariant kept: \forall integer p, q; i <= p < d && 0 <= q < d ==> KEPT(p, q);
      loop assigns i, cov[CELLS(d, d)];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= j <= d;
        loop invariant done: \forall integer p, q; 0 <= p < d && 0 <= q < d ==>
          p < i || (p == i && q < j) ==> BLENDED(p, q);
        loop invariant kept: \forall integer p, q; 0 <= p < d && 0 <= q < d ==>
          p > i || (p == i && q >= j) ==> KEPT(p, q);
        loop assigns j, cov[CELLS(d, d)];
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      size_t e = idx(d, d, i, j);
      cov[e] = shrunk(cov[e], intensity, i == j ? level : 0);
    }
}

aniso_status aniso_covariance_shrunk(size_t n, size_t d, const double *x, aniso_shrinkage method,
                                     double *cov, double *intensity, double *work,
                                     size_t work_size) {
  if (method != ANISO_LEDOIT_WOLF && method != ANISO_OAS) return ANISO_BAD_ARGUMENT;
  aniso_status status = aniso_covariance(n, d, x, 0, cov, work, work_size);
  if (status != ANISO_OK) return status;
  /* aniso_covariance has left the summary at the start of `work`. */
  double found = find_intensity(n, d, x, method, work);
  //@ assert plain: is_covariance{Pre, Here}(cov, x, \null, n, d, 0) && symmetric(cov, d);
  blend(d, found, mean_diagonal(d, cov), cov);
  //@ assert blended: is_shrunk{Pre, Here}(cov, x, n, d, found) && symmetric(cov, d);
  if (intensity) *intensity = found;
  return ANISO_OK;
}
