/* The three steps of dsyevd, called apart: Householder's reduction, divide and conquer, and the
   reflectors applied to its vectors. That saves a copy of the vectors, and the workspace stays
   within a 32-bit count at every order. */
#include "linalg/openblas/tridiagonal.h"

#include <cblas.h>
#include <lapacke.h>

#include "linalg/layout.h"
#include "linalg/openblas/entry.h"
#include "linalg/reflectors.h"

/* Up to these orders the portable routines are faster. */
#define PORTABLE_REDUCTION 448
#define PORTABLE_REFLECTION 320

/* How many reflectors are handled at once. LAPACK's 32 is too many for a small matrix, and too few
   to keep the products of a large one at full speed. */
static int reflector_block(int n) { return n < 16 ? n : n <= 256 ? 16 : n <= 512 ? 32 : 64; }

static void reduce_by_blocks(int n, double *a, double *bands, double *work) {
  double *beside = bands + n, *tau = beside + n;
  LAPACKE_dsytrd_work(LAPACK_COL_MAJOR, 'L', n, a, n, bands, beside, tau, work, 32 * n);
}

void aniso_reduce(int n, double *a, double *work) {
  double *rest = work + 3 * (size_t)n;
  if (n <= PORTABLE_REDUCTION) {
    aniso_portable_tridiagonalize((size_t)n, a, a[cblas_idamax(n * n, a, 1)], work, rest);
  } else {
    reduce_by_blocks(n, a, work, rest);
  }
}

void aniso_tridiagonalize(size_t n, double *a, double largest, double *bands, double *work) {
  if (n <= PORTABLE_REDUCTION || !aniso_enter_blas()) {
    aniso_portable_tridiagonalize(n, a, largest, bands, work);
    return;
  }
  reduce_by_blocks((int)n, a, bands, work);
  aniso_leave_blas();
}

/* dormtr's work, v := Q v for the reflectors that are left in a, without its transposed copies.
   Each block of reflectors is I - H T Hᵀ. `work` holds (n + 2 block) × block cells. In a
   `triangle`, column j ends with j zeros. */
static void apply_reflectors(int n, double *a, const double *tau, bool triangle, double *v,
                             double *work) {
  int block = reflector_block(n);
  double *t = work + (size_t)block * (size_t)n, *kept = t + (size_t)block * (size_t)block;
  for (int first = (n - 2) / block * block; first >= 0; first -= block) {
    int length = n - 1 - first, count = length < block ? length : block;
    int width = triangle ? length : n;
    double *h = a + (size_t)first * (size_t)(n + 1) + 1, *rows = v + first + 1;
    LAPACKE_dlarft_work(LAPACK_COL_MAJOR, 'F', 'C', length, count, h, n, tau + first, t, count);
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', count, count, h, n, kept, count);
    LAPACKE_dlaset_work(LAPACK_COL_MAJOR, 'U', count, count, 0, 1, h, n);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, count, width, length, 1, h, n, rows, n, 0,
                work, count);
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, count, width, 1,
                t, count, work, count);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, length, width, count, -1, h, n, work,
                count, 1, rows, n);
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
  apply_reflectors(n, a, tau, false, v, rest);
  return info == 0;
}

void aniso_reflect_factor(size_t n, double *a, const double *tau, const double *l, double *x,
                          double *work) {
  if (n <= PORTABLE_REFLECTION || !aniso_enter_blas()) {
    aniso_portable_reflect_factor(n, a, tau, l, x, work);
    return;
  }
  aniso_transpose(n, n, l, x);
  for (size_t j = 0; j < n; j++) cblas_dswap((int)n / 2, x + j * n, 1, x + j * n + (n + 1) / 2, -1);
  apply_reflectors((int)n, a, tau, true, x, work);
  aniso_leave_blas();
}
