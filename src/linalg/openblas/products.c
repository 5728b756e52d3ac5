/* Products through CBLAS. */
#include <cblas.h>

#include "linalg/openblas/entry.h"
#include "linalg/openblas/sizes.h"
#include "linalg/portable/portable.h"

/* Up to this order gemm beats syrk, though it does twice the work. */
#define BAND 32
/* For AVX-512, OpenBLAS has gemm kernels that skip the packing of small matrices. With them, bands
   of rows that end at the diagonal beat the syrk of columns up to this order. */
#define BANDED_ORDER 96

static double alpha(int mode) { return mode == ANISO_SUBTRACT ? -1 : 1; }
static double beta(int mode) { return mode == ANISO_STORE ? 0 : 1; }

void aniso_gemm(size_t m, size_t n, size_t k, const double *a, const double *b, int mode,
                double *c) {
  if (!suits_blas(m, n, k) || !aniso_enter_blas()) {
    aniso_portable_gemm(m, n, k, a, b, mode, c);
    return;
  }
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)m, (int)n, (int)k, alpha(mode), a,
              (int)k, b, (int)n, beta(mode), c, (int)n);
  aniso_leave_blas();
}

void aniso_gemm_rows(size_t m, size_t n, size_t k, const double *a, const double *b, int mode,
                     double *c) {
  if (!suits_blas(m, n, k) || !aniso_enter_blas()) {
    aniso_portable_gemm_rows(m, n, k, a, b, mode, c);
    return;
  }
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)m, (int)n, (int)k, alpha(mode), a,
              (int)k, b, (int)k, beta(mode), c, (int)n);
  aniso_leave_blas();
}

void aniso_gemm_columns(size_t m, size_t n, size_t k, const double *a, const double *b, int mode,
                        double *c) {
  if (!suits_blas(m, n, k) || !aniso_enter_blas()) {
    aniso_portable_gemm_columns(m, n, k, a, b, mode, c);
    return;
  }
  cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)m, (int)n, (int)k, alpha(mode), a,
              (int)m, b, (int)n, beta(mode), c, (int)n);
  aniso_leave_blas();
}

static bool has_avx512(void) {
#if defined(__x86_64__) && defined(__GNUC__)
  return __builtin_cpu_supports("avx512vl");
#else
  return false;
#endif
}

void aniso_syrk_rows(size_t n, size_t k, const double *x, int mode, double *c) {
  if (!suits_blas(n, n, k) || !aniso_enter_blas()) {
    aniso_portable_syrk_rows(n, k, x, mode, c);
    return;
  }
  if (n <= BAND) {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)n, (int)n, (int)k, alpha(mode), x,
                (int)k, x, (int)k, beta(mode), c, (int)n);
  } else {
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)n, (int)k, alpha(mode), x, (int)k,
                beta(mode), c, (int)n);
  }
  aniso_leave_blas();
}

void aniso_syrk_columns(size_t n, size_t k, const double *x, int mode, double *c) {
  if (!suits_blas(n, n, k) || !aniso_enter_blas()) {
    aniso_portable_syrk_columns(n, k, x, mode, c);
    return;
  }
  if (n <= (has_avx512() ? BANDED_ORDER : BAND)) {
    for (size_t i = 0; i < n; i += BAND) {
      size_t height = smaller(BAND, n - i);
      cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)height, (int)(i + height), (int)k,
                  alpha(mode), x + i, (int)n, x, (int)n, beta(mode), c + i * n, (int)n);
    }
  } else {
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, (int)n, (int)k, alpha(mode), x, (int)n,
                beta(mode), c, (int)n);
  }
  aniso_leave_blas();
}
