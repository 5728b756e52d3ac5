/* Products and solves through CBLAS. */
#include <cblas.h>
#include <limits.h>

#include "linalg/portable/portable.h"

/* Up to this order gemm beats syrk, though it does twice the work: it has kernels for small
   matrices that skip the packing. */
#define SYRK_AS_GEMM_ORDER 32
/* Up to this many multiplications, a solve costs less than the call of trsm. */
#define PORTABLE_SOLVE_WORK 32768
/* The fewest and the most columns of a triangular right-hand side that are solved at once. trsm
   starts threads from 1024 cells, which the fewest stay under while threads would only cost. */
#define NARROWEST_SOLVE 12
#define WIDEST_SOLVE 96

const char *aniso_backend(void) { return "openblas"; }

/* BLAS counts in 32 bits, and refuses the leading dimension of an empty matrix. */
static bool suits_blas(size_t m, size_t n, size_t k) {
  return m - 1 < INT_MAX && n - 1 < INT_MAX && k - 1 < INT_MAX;
}

static double alpha(int mode) { return mode == ANISO_SUBTRACT ? -1 : 1; }
static double beta(int mode) { return mode == ANISO_STORE ? 0 : 1; }

void aniso_gemm(size_t m, size_t n, size_t k, const double *a, const double *b, int mode,
                double *c) {
  if (!suits_blas(m, n, k)) {
    aniso_portable_gemm(m, n, k, a, b, mode, c);
    return;
  }
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)m, (int)n, (int)k, alpha(mode), a,
              (int)k, b, (int)n, beta(mode), c, (int)n);
}

void aniso_gemm_rows(size_t m, size_t n, size_t k, const double *a, const double *b, int mode,
                     double *c) {
  if (!suits_blas(m, n, k)) {
    aniso_portable_gemm_rows(m, n, k, a, b, mode, c);
    return;
  }
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)m, (int)n, (int)k, alpha(mode), a,
              (int)k, b, (int)k, beta(mode), c, (int)n);
}

void aniso_gemm_columns(size_t m, size_t n, size_t k, const double *a, const double *b, int mode,
                        double *c) {
  if (!suits_blas(m, n, k)) {
    aniso_portable_gemm_columns(m, n, k, a, b, mode, c);
    return;
  }
  cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)m, (int)n, (int)k, alpha(mode), a,
              (int)m, b, (int)n, beta(mode), c, (int)n);
}

void aniso_syrk_rows(size_t n, size_t k, const double *x, int mode, double *c) {
  if (!suits_blas(n, n, k)) {
    aniso_portable_syrk_rows(n, k, x, mode, c);
  } else if (n <= SYRK_AS_GEMM_ORDER) {
    aniso_gemm_rows(n, n, k, x, x, mode, c);
  } else {
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)n, (int)k, alpha(mode), x, (int)k,
                beta(mode), c, (int)n);
  }
}

void aniso_syrk_columns(size_t n, size_t k, const double *x, int mode, double *c) {
  if (!suits_blas(n, n, k)) {
    aniso_portable_syrk_columns(n, k, x, mode, c);
  } else if (n <= SYRK_AS_GEMM_ORDER) {
    aniso_gemm_columns(n, n, k, x, x, mode, c);
  } else {
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, (int)n, (int)k, alpha(mode), x, (int)n,
                beta(mode), c, (int)n);
  }
}

static void trsm(size_t n, size_t m, const double *l, size_t l_stride, double *b, size_t b_stride) {
  cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, (int)n, (int)m, 1,
              l, (int)l_stride, b, (int)b_stride);
}

void aniso_solve(size_t n, size_t m, const double *l, double *b) {
  if (!suits_blas(n, m, n) || n * n * m <= PORTABLE_SOLVE_WORK) {
    aniso_portable_solve(n, m, l, b);
  } else if (m == 1) {
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, (int)n, l, (int)n, b, 1);
  } else {
    trsm(n, m, l, n, b, m);
  }
}

void aniso_solve_triangular(size_t n, const double *l, double *b) {
  if (n * n * n <= PORTABLE_SOLVE_WORK) {
    aniso_portable_solve_triangular(n, l, b);
    return;
  }
  /* Columns from j on are zero above row j, and stay so. */
  size_t width = NARROWEST_SOLVE;
  while (width < WIDEST_SOLVE && 8 * width < n) width *= 2;
  for (size_t j = 0; j < n; j += width) {
    size_t rest = n - j, corner = idx(n, n, j, j);
    trsm(rest, rest < width ? rest : width, l + corner, n, b + corner, n);
  }
}
