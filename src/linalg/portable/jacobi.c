#include "linalg/layout.h"
#include "linalg/portable/portable.h"
#include "linalg/scalar.h"

#define MAX_SWEEPS 200

typedef struct {
  double c, s, pp, pq, qq;
} rotation;

ANISO_INLINE rotation annihilating(double pp, double pq, double qq) {
  double x = qq - pp, y = 2 * pq, size = real_abs(x) + real_abs(y);
  if (size < 0x1p-480 || size > 0x1p480) {
    double scale = unit_scale(size);
    x *= scale;
    y *= scale;
  }
  double r = with_sign_of(real_sqrt(x * x + y * y), x);
  double t = y / (x + r), c = real_sqrt((x + r) / (2 * r));
  return (rotation){c, t * c, pp - t * pq, 0, qq + t * pq};
}

ANISO_INLINE void rotate_rows(size_t n, size_t w, double *a, size_t p, size_t q, double c,
                              double s) {
  ANISO_INDEPENDENT
  for (size_t k = 0; k < w; k++) {
    size_t e = idx(n, w, p, k), f = idx(n, w, q, k);
    double x = a[e], y = a[f];
    a[e] = c * x - s * y;
    a[f] = s * x + c * y;
  }
}

ANISO_INLINE void step(size_t n, double *d, size_t w, double *v, size_t p, size_t q, rotation g) {
  rotate_rows(n, n, d, p, q, g.c, g.s);
  for (size_t k = 0; k < n; k++) {
    d[idx(n, n, k, p)] = d[idx(n, n, p, k)];
    d[idx(n, n, k, q)] = d[idx(n, n, q, k)];
  }
  d[idx(n, n, p, p)] = g.pp;
  d[idx(n, n, q, q)] = g.qq;
  d[idx(n, n, p, q)] = g.pq;
  d[idx(n, n, q, p)] = g.pq;
  rotate_rows(n, w, v, p, q, g.c, g.s);
}

ANISO_VECTORIZED static void sweep(size_t n, double *d, size_t w, double *v) {
  for (size_t round = 0; round < 2 * n; round++) {
    size_t sum = round / 2 + round % 2 * n;
    for (size_t p = sum < n ? 0 : sum - n + 1; 2 * p < sum; p++) {
      size_t q = sum - p;
      double pp = d[idx(n, n, p, p)], pq = d[idx(n, n, p, q)], qq = d[idx(n, n, q, q)];
      if (!is_negligible(pq, pp, qq, ANISO_EIGEN_TOLERANCE)) {
        step(n, d, w, v, p, q, annihilating(pp, pq, qq));
      }
    }
  }
}

static bool is_nearly_diagonal(size_t n, const double *d) {
  for (size_t p = 0; p < n; p++) {
    for (size_t q = 0; q < p; q++) {
      double pp = d[idx(n, n, p, p)], pq = d[idx(n, n, p, q)], qq = d[idx(n, n, q, q)];
      if (!is_negligible(pq, pp, qq, ANISO_EIGEN_TOLERANCE)) return false;
    }
  }
  return true;
}

ANISO_VECTORIZED static void sort(size_t n, double *d, size_t w, double *v) {
  for (size_t p = 0; p < n; p++) {
    size_t q = p;
    for (size_t k = p + 1; k < n; k++) {
      if (d[idx(n, n, k, k)] > d[idx(n, n, q, q)]) q = k;
    }
    if (q == p) continue;
    rotation swap = {0, 1, d[idx(n, n, q, q)], -d[idx(n, n, p, q)], d[idx(n, n, p, p)]};
    step(n, d, w, v, p, q, swap);
  }
}

static bool diagonalize(size_t n, double *d, size_t w, double *v) {
  for (int k = 0; k < MAX_SWEEPS && !is_nearly_diagonal(n, d); k++) sweep(n, d, w, v);
  sort(n, d, w, v);
  return is_nearly_diagonal(n, d);
}

bool aniso_portable_eigen(size_t n, double *a, bool relative, double *v, double *work) {
  (void)relative;
  (void)work;
  for (size_t p = 0; p < n; p++) {
    for (size_t q = 0; q < n; q++) v[idx(n, n, p, q)] = p == q ? 1.0 : 0.0;
  }
  return diagonalize(n, a, n, v);
}

bool aniso_portable_eigenvalues(size_t n, double *a, double *values, double *work) {
  aniso_mirror_lower(n, a);
  bool converged = diagonalize(n, a, 0, work);
  for (size_t i = 0; i < n; i++) values[i] = a[idx(n, n, i, i)];
  return converged;
}
