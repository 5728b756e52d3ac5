#include "kernels/common/guards.h"

#include "linalg/layout.h"

bool aniso_fits(size_t m, size_t n) {
  if (m > ANISO_MAX_CELLS || n > ANISO_MAX_CELLS) return false;
  if (n == 0) return true;
  size_t most = (size_t)ANISO_MAX_CELLS / n;
  //@ assert ix(n, most, 0) <= ANISO_MAX_CELLS < ix(n, most, 0) + n;
  return m <= most;
}

bool aniso_is_symmetric(size_t n, const double *a, double tolerance) {
  /*@ loop invariant 0 <= first <= n;
      loop invariant bands: \forall integer p, q; 0 <= q < p < first ==>
        symmetric_at(a, n, p, q, tolerance);
      loop assigns first;
      loop variant n - first; */
  for (size_t first = 0; first < n;) {
    size_t end = band_end(first, n);
    /*@ loop invariant 0 <= j <= end;
        loop invariant columns: \forall integer p, q; first <= p < end && 0 <= q < p && q < j ==>
          symmetric_at(a, n, p, q, tolerance);
        loop assigns j;
        loop variant end - j; */
    for (size_t j = 0; j < end; j++) {
      /*@ loop invariant first <= i <= end && j < i;
          loop invariant cells: \forall integer p; first <= p < i && j < p ==>
            symmetric_at(a, n, p, j, tolerance);
          loop assigns i;
          loop variant end - i; */
      for (size_t i = j < first ? first : j + 1; i < end; i++) {
        double gap = a[idx(n, n, i, j)] - a[idx(n, n, j, i)];
        bool close = is_negligible(gap, a[idx(n, n, i, i)], a[idx(n, n, j, j)], tolerance);
        //@ assert close <==> symmetric_at(a, n, i, j, tolerance);
        if (!close) return false;
      }
    }
    first = end;
  }
  return true;
}
