#include "kernels/density/whiten.h"

#include "kernels/density/rows.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/density/white.acsl"
#endif

/* The difference of the halves cannot overflow. */
/*@ assigns \nothing;
    ensures \result == in_unit(x, mean, unit); */
ANISO_INLINE double in_unit(double x, double mean, double unit) {
  return (0.5 * x - 0.5 * mean) * (2 * unit);
}

#define DEPARTED(p, q) (AT(gaps, d, p, q) == \at(in_unit(AT(x, d, p, q), mean[q], units[q]), Pre))

/*@ requires shape(n, d) && \valid_read(SPAN(mean, d)) && \valid_read(SPAN(units, d));
    requires \valid_read(x + CELLS(n, d)) && \valid(gaps + CELLS(n, d));
    requires \separated(\union(SPAN(mean, d), SPAN(units, d), x + CELLS(n, d)), gaps + CELLS(n, d));
    assigns gaps[CELLS(n, d)];
    ensures \forall integer p, q; 0 <= p < n && 0 <= q < d ==> DEPARTED(p, q); */
ANISO_VECTORIZED static void depart(size_t n, size_t d, const double *mean, const double *units,
                                    const double *x, double *gaps) {
  /*@ loop invariant 0 <= k <= n;
      loop invariant \forall integer p, q; 0 <= p < k && 0 <= q < d ==> DEPARTED(p, q);
      loop assigns k, gaps[CELLS(n, d)];
      loop variant n - k; */
  for (size_t k = 0; k < n; k++)
    /*@ loop invariant 0 <= i <= d;
        loop invariant \forall integer p, q; 0 <= p <= k && 0 <= q < (p < k ? d : i) ==>
          DEPARTED(p, q);
        loop assigns i, gaps[CELLS(n, d)];
        loop variant d - i; */
    for (size_t i = 0; i < d; i++) {
      size_t e = idx(n, d, k, i);
      gaps[e] = in_unit(x[e], mean[i], units[i]);
    }
}

void aniso_whiten_rows(size_t n, size_t d, const double *g, const double *x, double *gaps,
                       double *z) {
  depart(n, d, MEAN(g), UNITS(g, d), x, gaps);
  //@ ghost Departed:;
  //@ assert ready: ready_to_whiten{Pre, Here}(gaps, g, x, n, d);
  aniso_gemm_rows(n, d, d, gaps, INVERSE(g, d), ANISO_STORE, z);
  //@ assert kept: unchanged{Departed, Here}(gaps, n, d);
}

aniso_status aniso_gaussian_whiten(size_t n, size_t d, const double *gaussian, const double *x,
                                   double *white, double *work, size_t work_size) {
  aniso_status status = aniso_check_on_rows(n, d, gaussian, x, white, d, work, work_size);
  if (status != ANISO_OK) return status;
  aniso_whiten_rows(n, d, gaussian, x, work + cells(n, d), work);
  return aniso_store_rows(n, d, work, white);
}
