/* A covariance, blended with the multiple of the identity that has its trace. */
#include "aniso/shrinkage.h"

#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#include "kernels/covariance/batch.h"
#include "kernels/covariance/intensity.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/batch.acsl"
#include "proofs/lemmas/covariance/packed.acsl"
#include "proofs/lemmas/covariance/shrinkage.acsl"
#include "proofs/lemmas/covariance/summarised.acsl"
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

aniso_status aniso_covariance_shrunk_weighted(size_t n, size_t d, const double *x,
                                              const double *weights, aniso_shrinkage method,
                                              double *cov, double *intensity, double *work,
                                              size_t work_size) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  bool known = method == ANISO_LEDOIT_WOLF || method == ANISO_OAS;
  aniso_status status = known ? ANISO_OK : ANISO_BAD_ARGUMENT;
  status = unless_overlapping(status, intensity, 1, cov, cells(d, d));
  if (status == ANISO_OK)
    status = aniso_summarise_batch(n, d, double_samples(x, d), weights, 0, cov, work, work_size);
  if (status != ANISO_OK) return status;
  //@ assert holds: stream_holds{Pre, Here}(work, x, weights, n, d);
  /*@ assert cells: \forall integer i, j; 0 <= j <= i < d ==>
        stream_covariance(work, d, 0, i, j) == sample_covariance{Pre}(x, weights, n, d, 0, i, j); */
  //@ assert samples: same_samples{Pre, Here}(x, weights, n, d);
  /* This is the last look at the samples, which cov may overwrite. */
  double found = aniso_find_intensity(n, d, x, weights, work, method);
  //@ assert found: is_intensity{Pre}(found, method, x, weights, n, d);
  status = aniso_read_covariance(d, work, 0, cov);
  //@ assert defined: status == ANISO_OK ==> is_covariance{Pre, Here}(cov, x, weights, n, d, 0);
  //@ assert overflow: status == ANISO_OVERFLOW ==> covariance_overflows{Pre}(x, weights, n, d, 0);
  if (status != ANISO_OK) return status;
  blend(d, found, mean_diagonal(d, cov), cov);
  //@ assert blended: is_shrunk{Pre, Here}(cov, x, weights, n, d, found) && symmetric(cov, d);
  if (intensity) *intensity = found;
  return ANISO_OK;
}

aniso_status aniso_covariance_shrunk(size_t n, size_t d, const double *x, aniso_shrinkage method,
                                     double *cov, double *intensity, double *work,
                                     size_t work_size) {
  return aniso_covariance_shrunk_weighted(n, d, x, NULL, method, cov, intensity, work, work_size);
}
