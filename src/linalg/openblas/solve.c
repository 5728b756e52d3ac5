/* Triangular solves through CBLAS. */
#include <cblas.h>

#include "linalg/openblas/entry.h"
#include "linalg/openblas/sizes.h"
#include "linalg/portable/portable.h"

/* Up to the multiplications of this order, a solve costs less than the call of trsm. */
#define PORTABLE_ORDER 32
#define PORTABLE_SOLVE_WORK ((uint64_t)PORTABLE_ORDER * PORTABLE_ORDER * PORTABLE_ORDER)
/* The same for trsv, whose call is cheap. */
#define PORTABLE_VECTOR_ORDER 12
/* Up to this many columns, threads cost a panel's solve more than they save. */
#define NARROW_SOLVE 128
/* A triangle is multiplied in strips of this many columns, each without the zeros above it. */
#define STRIP 128

/* L X = B, for B of n rows and m columns, which X replaces. */
typedef struct {
  size_t n, m;
  const double *l;
  double *b;
} equations;

/* Subtracts L times the solved rows [from, done) from the rows that follow, in some columns. */
static void update_rows(equations e, size_t from, size_t done, size_t column, size_t width) {
  size_t height = smaller(span_before(done), e.n - done);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)height, (int)width,
              (int)(done - from), -1, e.l + done * e.n + from, (int)e.n, e.b + from * e.m + column,
              (int)e.m, 1, e.b + done * e.m + column, (int)e.m);
}

static void solve_panel(equations e, size_t done, size_t width) {
  size_t at_once = width <= NARROW_SOLVE ? UNTHREADED_VECTORS : width;
  for (size_t j = 0; j < width; j += at_once) {
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit,
                (int)smaller(PANEL, e.n - done), (int)smaller(at_once, width - j), 1,
                e.l + done * e.n + done, (int)e.n, e.b + done * e.m + j, (int)e.m);
  }
}

void aniso_solve(size_t n, size_t m, const double *l, double *b) {
  bool small = m == 1 ? n <= PORTABLE_VECTOR_ORDER : (uint64_t)n * n * m <= PORTABLE_SOLVE_WORK;
  if (!suits_blas(n, m, n) || small || !aniso_enter_blas()) {
    aniso_portable_solve(n, m, l, b);
    return;
  }
  if (m == 1) {
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, (int)n, l, (int)n, b, 1);
  } else {
    equations e = {n, m, l, b};
    for (size_t done = 0; done < n; done += PANEL) {
      if (done > 0) update_rows(e, done - span_before(done), done, 0, m);
      solve_panel(e, done, m);
    }
  }
  aniso_leave_blas();
}

void aniso_solve_triangular(size_t n, const double *l, double *b) {
  if (n <= PORTABLE_ORDER || !aniso_enter_blas()) {
    aniso_portable_solve_triangular(n, l, b);
    return;
  }
  equations e = {n, n, l, b};
  for (size_t done = 0; done < n; done += PANEL) {
    size_t from = done - span_before(done);
    if (from > 0) update_rows(e, from, done, 0, from);
    for (size_t j = from; j < done; j += STRIP)
      update_rows(e, j, done, j, smaller(STRIP, done - j));
    solve_panel(e, done, smaller(done + PANEL, n));
  }
  aniso_leave_blas();
}
