/* The symmetric eigenproblem through LAPACKE. */
#include <cblas.h>
#include <lapacke.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "linalg/layout.h"
#include "linalg/portable/portable.h"

/* Up to this order Jacobi's method is faster. */
#define PORTABLE_ORDER 12
/* Up to this order gemv and gemm stay on one thread. */
#define UNTHREADED_ORDER 96
/* From this order the reduction in two stages is faster, when no vectors are wanted. */
#define TWO_STAGE_ORDER 1500

/* A tridiagonal solver's errors are relative to the largest cell, so the smallest part of a graded
   matrix loses as many bits as the diagonal spans. Jacobi's method loses none, but its cost in time
   grows with the order, and so does the span that is worth it. */
static bool is_graded(size_t n, const double *a) {
  double largest = 0, smallest = INFINITY;
  for (size_t i = 0; i < n; i++) {
    double cell = fabs(a[idx(n, n, i, i)]);
    if (cell > largest) largest = cell;
    if (cell > 0 && cell < smallest) smallest = cell;
  }
  return largest > smallest * (n <= 256 ? 0x1p10 : 0x1p26);
}

static lapack_int at_most_int(size_t count) {
  return count < INT_MAX ? (lapack_int)count : INT_MAX;
}

/* How many reflectors are handled at once. LAPACK's 32 is too many for a small matrix, and too few
   to keep the products of a large one at full speed. */
static int reflector_block(int n) { return n <= 256 ? 16 : n <= 512 ? 32 : 64; }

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

/* To tridiagonal form, with the reflectors left in a. `work` holds 32n cells. */
static void reduce(int n, double *a, double *diagonal, double *beside, double *tau, double *work) {
  if (n <= UNTHREADED_ORDER) {
    reduce_small(n, a, diagonal, beside, tau, work);
  } else {
    /* dsytrd narrows its blocks to fit the workspace that it is told of. */
    LAPACKE_dsytrd_work(LAPACK_COL_MAJOR, 'L', n, a, n, diagonal, beside, tau, work,
                        (n <= 256 ? 16 : 32) * n);
  }
}

/* dormtr's work, v := Q v for the reflectors that are left in a, without its transposed copies.
   Each block of reflectors is I - H T Hᵀ. `work` holds (n + block) × block cells. */
static void apply_reflectors(int n, double *a, const double *tau, double *v, double *work) {
  int block = reflector_block(n);
  double *t = work + (size_t)block * (size_t)n;
  for (int first = (n - 2) / block * block; first >= 0; first -= block) {
    int length = n - 1 - first, count = length < block ? length : block;
    double *h = a + (size_t)first * (size_t)(n + 1) + 1, *rows = v + first + 1;
    LAPACKE_dlarft_work(LAPACK_COL_MAJOR, 'F', 'C', length, count, h, n, tau + first, t, count);
    LAPACKE_dlaset_work(LAPACK_COL_MAJOR, 'U', count, count, 0, 1, h, n);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, count, n, length, 1, h, n, rows, n, 0,
                work, count);
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, count, n, 1, t,
                count, work, count);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, length, n, count, -1, h, n, work, count,
                1, rows, n);
  }
}

/* The three steps of dsyevd, called apart: that saves a copy of the vectors, and the workspace
   stays within a 32-bit count at every order. */
bool aniso_eigen(size_t n, double *a, bool relative, double *v, double *work) {
  if (n <= PORTABLE_ORDER || (relative && is_graded(n, a))) {
    return aniso_portable_eigen(n, a, relative, v, work);
  }
  double *values = work, *beside = work + n, *tau = work + 2 * n, *rest = work + 9 * n;
  lapack_int *integers = (lapack_int *)(work + 3 * n);
  lapack_int order = (lapack_int)n, rest_size = at_most_int(eigen_work_size(n) - 9 * n);
  reduce(order, a, values, beside, tau, rest);
  /* LAPACK sorts upward, so it is given the negative. */
  for (size_t i = 0; i < n; i++) values[i] = -values[i];
  for (size_t i = 0; i + 1 < n; i++) beside[i] = -beside[i];
  lapack_int info = LAPACKE_dstedc_work(LAPACK_COL_MAJOR, 'I', order, values, beside, v, order,
                                        rest, rest_size, integers, 6 * order);
  apply_reflectors(order, a, tau, v, rest);
  memset(a, 0, cells(n, n) * sizeof *a);
  for (size_t i = 0; i < n; i++) a[idx(n, n, i, i)] = -values[i];
  return info == 0;
}

/* dsyev_2stage does the same work through matrix products, if the workspace suits its blocks. */
static bool suits_two_stages(lapack_int order, double *a, double *values, lapack_int work_size) {
  double wanted = INFINITY;
  if (order >= TWO_STAGE_ORDER) {
    LAPACKE_dsyev_2stage_work(LAPACK_COL_MAJOR, 'N', 'L', order, a, order, values, &wanted, -1);
  }
  return wanted <= work_size;
}

bool aniso_eigenvalues(size_t n, double *a, double *values, double *work) {
  if (n <= PORTABLE_ORDER / 2) return aniso_portable_eigenvalues(n, a, values, work);
  /* LAPACK is faster on the other triangle, whose reflectors lie along memory. */
  aniso_mirror_lower(n, a);
  lapack_int order = (lapack_int)n, size = ANISO_EIGENVALUES_WORK(order);
  lapack_int info =
      (suits_two_stages(order, a, values, size) ? LAPACKE_dsyev_2stage_work : LAPACKE_dsyev_work)(
          LAPACK_COL_MAJOR, 'N', 'L', order, a, order, values, work, size);
  for (size_t i = 0; i < n / 2; i++) {
    double low = values[i];
    values[i] = values[n - 1 - i];
    values[n - 1 - i] = low;
  }
  return info == 0;
}
