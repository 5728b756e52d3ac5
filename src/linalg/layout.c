#include "linalg/layout.h"

#define MOVED(p, q) (AT(to, m, q, p) == \at(AT(from, n, p, q), Pre))

void aniso_transpose(size_t m, size_t n, const double *from, double *to) {
  /*@ loop invariant 0 <= first <= m;
      loop invariant bands: \forall integer p, q; 0 <= p < first && 0 <= q < n ==> MOVED(p, q);
      loop assigns first, to[CELLS(n, m)];
      loop variant m - first; */
  for (size_t first = 0; first < m;) {
    size_t end = band_end(first, m);
    /*@ loop invariant 0 <= j <= n;
        loop invariant columns: \forall integer p, q; 0 <= p < end && 0 <= q < n ==>
          p < first || q < j ==> MOVED(p, q);
        loop assigns j, to[CELLS(n, m)];
        loop variant n - j; */
    for (size_t j = 0; j < n; j++) {
      /*@ loop invariant first <= i <= end;
          loop invariant cells: \forall integer p, q; 0 <= p < end && 0 <= q < n ==>
            p < first || q < j || (q == j && p < i) ==> MOVED(p, q);
          loop assigns i, to[CELLS(n, m)];
          loop variant end - i; */
      for (size_t i = first; i < end; i++) to[idx(n, m, j, i)] = from[idx(m, n, i, j)];
    }
    first = end;
  }
}

#define MIRRORED(p, q) (AT(a, n, q, p) == \at(AT(a, n, p, q), Pre))
// clang-format off
#define LOWER_KEPT \
  (\forall integer p, q; 0 <= q <= p < n ==> AT(a, n, p, q) == \at(AT(a, n, p, q), Pre))
// clang-format on

void aniso_mirror_lower(size_t n, double *a) {
  /*@ loop invariant 0 <= first <= n;
      loop invariant kept: LOWER_KEPT;
      loop invariant bands: \forall integer p, q; 0 <= q < p < first ==> MIRRORED(p, q);
      loop assigns first, a[CELLS(n, n)];
      loop variant n - first; */
  for (size_t first = 0; first < n;) {
    size_t end = band_end(first, n);
    /*@ loop invariant 0 <= j <= end;
        loop invariant kept: LOWER_KEPT;
        loop invariant columns: \forall integer p, q; 0 <= q < p < end ==>
          p < first || q < j ==> MIRRORED(p, q);
        loop assigns j, a[CELLS(n, n)];
        loop variant end - j; */
    for (size_t j = 0; j < end; j++) {
      /*@ loop invariant first <= i <= end && j < i;
          loop invariant kept: LOWER_KEPT;
          loop invariant cells: \forall integer p, q; 0 <= q < p < end ==>
            p < first || q < j || (q == j && p < i) ==> MIRRORED(p, q);
          loop assigns i, a[CELLS(n, n)];
          loop variant end - i; */
      for (size_t i = j < first ? first : j + 1; i < end; i++) {
        a[idx(n, n, j, i)] = a[idx(n, n, i, j)];
      }
    }
    first = end;
  }
}
