#include "kernels/common/guards.h"

#include "linalg/layout.h"

#define BAND 8

bool aniso_fits(size_t m, size_t n) {
  if (m > ANISO_MAX_CELLS || n > ANISO_MAX_CELLS) return false;
  if (n == 0) return true;
  size_t most = (size_t)ANISO_MAX_CELLS / n;
  //@ assert ix(n, most, 0) <= ANISO_MAX_CELLS < ix(n, most, 0) + n;
  return m <= most;
}

/* Whether the BAND rows from `first` on equal their columns exactly, up to the diagonal, as they
   mostly do. With no branch in the loop, the columns' cache misses overlap. */
/*@ requires order(n) && \valid_read(a + CELLS(n, n)) && first + BAND <= n;
    assigns \nothing;
    ensures \result ==> \forall integer p, q; first <= p < first + BAND && 0 <= q < first + BAND ==>
      is_zero(AT(a, n, p, q) - AT(a, n, q, p)); */
ANISO_VECTORIZED static bool band_is_mirrored(size_t n, const double *a, size_t first) {
  size_t differing = 0;
  /*@ loop invariant 0 <= j <= first + BAND;
      loop invariant differing == 0 ==> \forall integer p, q;
        first <= p < first + BAND && 0 <= q < j ==> is_zero(AT(a, n, p, q) - AT(a, n, q, p));
      loop invariant differing <= BAND * j;
      loop assigns j, differing;
      loop variant first + BAND - j; */
  for (size_t j = 0; j < first + BAND; j++) {
    /*@ loop invariant 0 <= l <= BAND;
        loop invariant differing == 0 ==> \forall integer p, q;
          first <= p < first + BAND && 0 <= q <= j && (q < j || p < first + l) ==>
          is_zero(AT(a, n, p, q) - AT(a, n, q, p));
        loop invariant differing <= BAND * j + l;
        loop assigns l, differing;
        loop variant BAND - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < BAND; l++)
      differing += (size_t)(a[idx(n, n, first + l, j)] != a[idx(n, n, j, first + l)]);
  }
  return differing == 0;
}

bool aniso_is_symmetric(size_t n, const double *a, double tolerance) {
  /*@ loop invariant 0 <= first <= n;
      loop invariant bands: \forall integer p, q; 0 <= q < p < first ==>
        symmetric_at(a, n, p, q, tolerance);
      loop assigns first;
      loop variant n - first; */
  for (size_t first = 0; first < n;) {
    if (n - first >= BAND && band_is_mirrored(n, a, first)) {
      first += BAND;
      continue;
    }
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
