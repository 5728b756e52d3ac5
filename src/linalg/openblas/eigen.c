/* The symmetric eigenproblem through LAPACKE. */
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

/* The three steps of dsyevd, called apart: that saves a copy of the vectors, and the workspace
   stays within a 32-bit count at every order. */
bool aniso_eigen(size_t n, double *a, bool relative, double *v, double *work) {
  if (n <= PORTABLE_ORDER || (relative && is_graded(n, a))) {
    return aniso_portable_eigen(n, a, relative, v, work);
  }
  double *values = work, *beside = work + n, *tau = work + 2 * n, *rest = work + 9 * n;
  lapack_int *integers = (lapack_int *)(work + 3 * n);
  lapack_int order = (lapack_int)n, rest_size = at_most_int(eigen_work_size(n) - 9 * n);
  LAPACKE_dsytrd_work(LAPACK_COL_MAJOR, 'L', order, a, order, values, beside, tau, rest, rest_size);
  /* LAPACK sorts upward, so it is given the negative. */
  for (size_t i = 0; i < n; i++) values[i] = -values[i];
  for (size_t i = 0; i + 1 < n; i++) beside[i] = -beside[i];
  lapack_int info = LAPACKE_dstedc_work(LAPACK_COL_MAJOR, 'I', order, values, beside, v, order,
                                        rest, rest_size, integers, 6 * order);
  LAPACKE_dormtr_work(LAPACK_COL_MAJOR, 'L', 'L', 'N', order, order, a, order, tau, v, order, rest,
                      rest_size);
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
