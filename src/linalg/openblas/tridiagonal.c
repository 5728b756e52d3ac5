/* The three steps of dsyevd, called apart: Householder's reduction, divide and conquer, and the
   reflectors applied to its vectors. That saves a copy of the vectors, and the workspace stays
   within a 32-bit count at every order. */
#include "linalg/openblas/tridiagonal.h"

#include <cblas.h>
#include <lapacke.h>
#include <stddef.h>

/* Up to this order gemv and gemm stay on one thread. */
#define UNTHREADED_ORDER 96

/* How many reflectors are handled at once. LAPACK's 32 is too many for a small matrix, and too few
   to keep the products of a large one at full speed. */
static int reflector_block(int n) { return n < 16 ? n : n <= 256 ? 16 : n <= 512 ? 32 : 64; }

/* dsytd2's work through gemv and gemm, on both triangles. OpenBLAS starts threads for symv and syr2
   at any size, which makes a small reduction four times slower. `work` holds 3n cells. */
static void reduce_small(int n, double *a, double *diagonal, double *beside, double *tau,
                         double *work) {
  for (int i = 0; i < n - 1; i++) {
    int m = n - 1 - i;
    double *h = a + (size_t)i * (size_t)(n + 1) + 1, *rest = h + n, *w = work + m;
    LAPACKE_dlarfg_work(m, h, h + 1, 1, tau + i);
    beside[i] = h[0];
    h[0] = 1;
    cblas_dgemv(CblasColMajor, CblasNoTrans, m, m, tau[i], rest, n, h, 1, 0, w, 1);
    cblas_daxpy(m, -0.5 * tau[i] * cblas_ddot(m, w, 1, h, 1), h, 1, w, 1);
    /* With the columns h, w, h side by side, one product subtracts h wᵀ + w hᵀ. */
    cblas_dcopy(m, h, 1, work, 1);
    cblas_dcopy(m, h, 1, w + m, 1);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, m, m, 2, -1, work, m, w, m, 1, rest, n);
  }
  cblas_dcopy(n, a, n + 1, diagonal, 1);
}

void aniso_reduce(int n, double *a, double *work) {
  double *diagonal = work, *beside = diagonal + n, *tau = beside + n, *rest = tau + n;
  if (n <= UNTHREADED_ORDER) {
    reduce_small(n, a, diagonal, beside, tau, rest);
  } else {
    /* dsytrd narrows its blocks to fit the workspace that it is told of. */
    LAPACKE_dsytrd_work(LAPACK_COL_MAJOR, 'L', n, a, n, diagonal, beside, tau, rest,
                        (n <= 256 ? 16 : 32) * n);
  }
}

/* dormtr's work, v := Q v for the reflectors that are left in a, without its transposed copies.
   Each block of reflectors is I - H T Hᵀ. `work` holds (n + 2 block) × block cells. */
static void apply_reflectors(int n, double *a, const double *tau, double *v, double *work) {
  int block = reflector_block(n);
  double *t = work + (size_t)block * (size_t)n, *kept = t + (size_t)block * (size_t)block;
  for (int first = (n - 2) / block * block; first >= 0; first -= block) {
    int length = n - 1 - first, count = length < block ? length : block;
    double *h = a + (size_t)first * (size_t)(n + 1) + 1, *rows = v + first + 1;
    LAPACKE_dlarft_work(LAPACK_COL_MAJOR, 'F', 'C', length, count, h, n, tau + first, t, count);
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', count, count, h, n, kept, count);
    LAPACKE_dlaset_work(LAPACK_COL_MAJOR, 'U', count, count, 0, 1, h, n);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, count, n, length, 1, h, n, rows, n, 0,
                work, count);
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, count, n, 1, t,
                count, work, count);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, length, n, count, -1, h, n, work, count,
                1, rows, n);
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', count, count, kept, count, h, n);
  }
}

bool aniso_solve_reduced(int n, double *a, double *v, double *work) {
  double *values = work, *beside = values + n, *tau = beside + n, *integers = tau + n;
  double *rest = integers + 3 * (size_t)n;
  /* LAPACK sorts upward, so it is given the negative. */
  for (int i = 0; i < n; i++) values[i] = -values[i];
  for (int i = 0; i + 1 < n; i++) beside[i] = -beside[i];
  lapack_int info = LAPACKE_dstedc_work(LAPACK_COL_MAJOR, 'I', n, values, beside, v, n, rest,
                                        n * (n + 5), (lapack_int *)integers, 6 * n);
  for (int i = 0; i < n; i++) values[i] = -values[i];
  apply_reflectors(n, a, tau, v, rest);
  return info == 0;
}
