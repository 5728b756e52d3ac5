#include "kernels/density/factor.h"
#include "kernels/density/rows.h"
#include "linalg/linalg.h"

/*@ assigns \nothing;
    ensures \result == moved(mean, unit, step); */
ANISO_INLINE double moved(double mean, double unit, double step) {
  return mean + spread(unit) * step;
}

#define MOVED(p, q) (AT(steps, d, p, q) == \at(moved(mean[q], units[q], AT(steps, d, p, q)), Pre))
#define KEPT(p, q) (AT(steps, d, p, q) == \at(AT(steps, d, p, q), Pre))

/*@ requires shape(n, d) && \valid_read(SPAN(mean, d)) && \valid_read(SPAN(units, d));
    requires \valid(steps + CELLS(n, d));
    requires \separated(\union(SPAN(mean, d), SPAN(units, d)), steps + CELLS(n, d));
    assigns steps[CELLS(n, d)];
    ensures \forall integer p, q; 0 <= p < n && 0 <= q < d ==> MOVED(p, q); */
ANISO_VECTORIZED static void step_from(size_t n, size_t d, const double *mean, const double *units,
                                       double *steps) {
  /*@ loop invariant 0 <= k <= n;
      loop invariant done: \forall integer p, q; 0 <= p < k && 0 <= q < d ==> MOVED(p, q);
      loop invariant kept: \forall integer p, q; k <= p < n && 0 <= q < d ==> KEPT(p, q);
      loop assigns k, steps[CELLS(n, d)];
      loop variant n - k; */
  for (size_t k = 0; k < n; k++)
    /*@ loop invariant 0 <= i <= d;
        loop invariant done: \forall integer p, q; 0 <= p < n && 0 <= q < d ==>
          p < k || (p == k && q < i) ==> MOVED(p, q);
        loop invariant kept: \forall integer p, q; 0 <= p < n && 0 <= q < d ==>
          p > k || (p == k && q >= i) ==> KEPT(p, q);
        loop assigns i, steps[CELLS(n, d)];
        loop variant d - i; */
    for (size_t i = 0; i < d; i++) {
      size_t e = idx(n, d, k, i);
      steps[e] = moved(mean[i], units[i], steps[e]);
    }
}

aniso_status aniso_gaussian_draw(size_t n, size_t d, const double *gaussian, const double *normals,
                                 double *draws, double *work, size_t work_size) {
  aniso_status status = aniso_check_on_rows(n, d, gaussian, normals, draws, d, work, work_size);
  if (status != ANISO_OK) return status;
  aniso_gemm_rows(n, d, d, normals, FACTOR(gaussian, d), ANISO_STORE, work);
  /*@ assert kept: unchanged{Pre, Here}(MEAN_OF(gaussian), d) &&
        unchanged{Pre, Here}(UNITS_OF(gaussian, d), d); */
  step_from(n, d, MEAN(gaussian), UNITS(gaussian, d), work);
  /*@ assert drawn: \forall integer k, i; 0 <= k < n && 0 <= i < d ==>
        AT(work, d, k, i) == drawn{Pre}(gaussian, normals, d, k, i); */
  return aniso_store_rows(n, d, work, draws);
}
