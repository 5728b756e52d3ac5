#include "linalg/portable/dot.h"
#include "linalg/portable/portable.h"

size_t aniso_portable_cholesky_pivoted(size_t n, const double *a, double threshold, double *f,
                                       double *pivots, double *work) {
  double *left = work, *taken = work + n;
  for (size_t i = 0; i < n; i++) {
    left[i] = a[idx(n, n, i, i)];
    taken[i] = 0;
    for (size_t j = 0; j < n; j++) f[idx(n, n, i, j)] = 0;
  }
  for (size_t s = 0; s < n; s++) {
    size_t p = 0;
    for (size_t i = 1; i < n; i++) {
      if (left[i] > left[p]) p = i;
    }
    if (!(left[p] > threshold)) return s;
    double root = real_sqrt(left[p]);
    pivots[s] = (double)p;
    taken[p] = 1;
    left[p] = 0;
    f[idx(n, n, p, s)] = root;
    for (size_t i = 0; i < n; i++) {
      if (taken[i] > 0) continue;
      double cell = (a[idx(n, n, p, i)] - dot_rows(n, n, n, f, f, i, p, s)) / root;
      f[idx(n, n, i, s)] = cell;
      left[i] -= cell * cell;
    }
  }
  return n;
}
