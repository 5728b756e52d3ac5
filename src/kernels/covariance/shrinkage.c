/* The shrinkage of Ledoit and Wolf (2004), and that of Chen, Wiesel, Eldar and Hero (2010), each
   with the formula that scikit-learn uses. */
#include "aniso/covariance.h"
#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#include "kernels/covariance/batch.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/batch.acsl"
#include "proofs/lemmas/covariance/shrinkage.acsl"
#endif

/*@ requires order(d) && \valid_read(SQUARE(a, d));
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
/*@ requires order(d) && \valid_read(SQUARE(a, d));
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

/* Σ ‖y‖⁴ over the centred rows y, in the unit that aniso_share_one_unit chooses. */
/*@ requires order(d) && shape(n, d) && \valid_read(x + CELLS(n, d));
    requires \valid_read(SPAN(state, stream_size(d)));
    assigns \nothing; */
static double sum_fourth_powers(size_t n, size_t d, const double *x, const double *state) {
  const double *centre = CENTRE(state), *residual = RESIDUAL(state, d);
  double scale = unit_scale(aniso_largest_magnitude(d, UNIT(state, d)));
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
/*@ requires order(d) && \valid(SPAN(state, stream_size(d)));
    assigns state[0 .. stream_size(d) - 1];
    ensures 0 <= \result <= 1; */
static double find_intensity(size_t n, size_t d, aniso_shrinkage method, double fourth,
                             double *state) {
  if (d < 2) return 0;
  double *scatter = SCATTER(state, d);
  aniso_share_one_unit(d, UNIT(state, d), scatter);
  double level = mean_diagonal(d, scatter), trace = level * (double)d;
  double distance = squared_distance(d, scatter, level), norm = distance + trace * level;
  if (method == ANISO_OAS) return capped_ratio(norm + trace * trace, ((double)n + 1) * distance);
  if (distance <= 0) return 0;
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

/*@ requires order(d) && \valid(SQUARE(cov, d));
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
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  bool known = method == ANISO_LEDOIT_WOLF || method == ANISO_OAS;
  aniso_status status = known ? ANISO_OK : ANISO_BAD_ARGUMENT;
  status = unless_overlapping(status, intensity, 1, cov, cells(d, d));
  if (status == ANISO_OK) status = aniso_summarise_batch(n, d, x, NULL, 0, cov, work, work_size);
  if (status != ANISO_OK) return status;
  /* This is the last look at x, which cov may overwrite. */
  double fourth = method == ANISO_LEDOIT_WOLF ? sum_fourth_powers(n, d, x, work) : 0;
  status = aniso_read_covariance(d, work, 0, cov);
  //@ assert defined: status == ANISO_OK ==> is_covariance{Pre, Here}(cov, x, \null, n, d, 0);
  //@ assert overflow: status == ANISO_OVERFLOW ==> covariance_overflows{Pre}(x, \null, n, d, 0);
  if (status != ANISO_OK) return status;
  double found = find_intensity(n, d, method, fourth, work);
  //@ assert plain: is_covariance{Pre, Here}(cov, x, \null, n, d, 0) && symmetric(cov, d);
  blend(d, found, mean_diagonal(d, cov), cov);
  //@ assert blended: is_shrunk{Pre, Here}(cov, x, n, d, found) && symmetric(cov, d);
  if (intensity) *intensity = found;
  return ANISO_OK;
}
