/* The three steps of dsyevd, called apart: Householder's reduction, divide and conquer, and the
   reflectors applied to its vectors. That saves a copy of the vectors, and the workspace stays
   within a 32-bit count at every order. */
#include "linalg/openblas/tridiagonal.h"

#include <cblas.h>
#include <lapacke.h>

#include "linalg/openblas/entry.h"
#include "linalg/reflectors.h"

/* Up to this order the portable routine is faster. */
#define PORTABLE_REDUCTION 448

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

void aniso_form_block(int n, int length, int count, const double *tau, double *h, double *t) {
  LAPACKE_dlaset_work(LAPACK_COL_MAJOR, 'U', count, count, 0, 1, h, n);
  cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, count, length, 1, h, n, 0, t, count);
  for (int j = 0; j < count; j++) {
    double *column = t + (size_t)j * (size_t)count;
    cblas_dtrmv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, j, t, count, column, 1);
    cblas_dscal(j, -tau[j], column, 1);
    column[j] = tau[j];
  }
}

/* dormtr's work, v := Q v for the reflectors that are left in a, without its transposed copies.
   `work` holds (n + 2 block) × block cells. */
static void apply_reflectors(int n, double *a, const double *tau, double *v, double *work) {
  int block = reflector_block(n);
  double *t = work + (size_t)block * (size_t)n, *kept = t + (size_t)block * (size_t)block;
  for (int first = (n - 2) / block * block; first >= 0; first -= block) {
    int length = n - 1 - first, count = length < block ? length : block;
    double *h = a + (size_t)first * (size_t)(n + 1) + 1, *rows = v + first + 1;
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', count, count, h, n, kept, count);
    aniso_form_block(n, length, count, tau + first, h, t);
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
