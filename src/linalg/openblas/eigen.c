/* The symmetric eigenproblem through LAPACKE. */
#include <cblas.h>
#include <lapacke.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "linalg/portable/portable.h"

/* Up to this order Jacobi's method is faster. */
#define PORTABLE_ORDER 12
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

/* dormtr's work, v := Q v for the reflectors that dsytrd left in a, without its transposed copies.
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
  /* dsytrd narrows its blocks to fit the workspace that it is told of. */
  lapack_int panel_size = (order <= 256 ? 16 : 32) * order;
  LAPACKE_dsytrd_work(LAPACK_COL_MAJOR, 'L', order, a, order, values, beside, tau, rest,
                      panel_size);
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
    LAPACKE_dsyev_2stage_work(LAPACK_COL_MAJOR, 'N', 'U', order, a, order, values, &wanted, -1);
  }
  return wanted <= work_size;
}

bool aniso_eigenvalues(size_t n, double *a, double *values, double *work) {
  if (n <= PORTABLE_ORDER / 2) return aniso_portable_eigenvalues(n, a, values, work);
  lapack_int order = (lapack_int)n, size = ANISO_EIGENVALUES_WORK(order);
  lapack_int info =
      (suits_two_stages(order, a, values, size) ? LAPACKE_dsyev_2stage_work : LAPACKE_dsyev_work)(
          LAPACK_COL_MAJOR, 'N', 'U', order, a, order, values, work, size);
  for (size_t i = 0; i < n / 2; i++) {
    double low = values[i];
    values[i] = values[n - 1 - i];
    values[n - 1 - i] = low;
  }
  return info == 0;
}
