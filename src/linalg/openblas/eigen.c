/* The symmetric eigenproblem: the choice of a method. */
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "linalg/layout.h"
#include "linalg/openblas/entry.h"
#include "linalg/openblas/graded.h"
#include "linalg/openblas/tridiagonal.h"
#include "linalg/portable/portable.h"

/* From this order the reduction in two stages is faster, when no vectors are wanted. */
#define TWO_STAGE_ORDER 1500

bool aniso_eigen(size_t n, double *a, bool relative, double *v, double *work) {
  bool by_jacobi = relative ? aniso_suits_jacobi((int)n, a, work) : n <= JACOBI_ORDER;
  if (by_jacobi || !aniso_enter_blas()) return aniso_portable_eigen(n, a, relative, v, work);
  bool converged = (relative ? aniso_relative_eigen : aniso_tridiagonal_eigen)((int)n, a, v, work);
  aniso_leave_blas();
  memset(a, 0, cells(n, n) * sizeof *a);
  for (size_t i = 0; i < n; i++) a[idx(n, n, i, i)] = work[i];
  return converged;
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
  if (n <= JACOBI_ORDER / 2 || !aniso_enter_blas()) {
    return aniso_portable_eigenvalues(n, a, values, work);
  }
  /* LAPACK is faster on the other triangle, whose reflectors lie along memory. */
  aniso_mirror_lower(n, a);
  lapack_int order = (lapack_int)n, size = ANISO_EIGENVALUES_WORK(order);
  lapack_int info =
      (suits_two_stages(order, a, values, size) ? LAPACKE_dsyev_2stage_work : LAPACKE_dsyev_work)(
          LAPACK_COL_MAJOR, 'N', 'L', order, a, order, values, work, size);
  aniso_leave_blas();
  for (size_t i = 0; i < n / 2; i++) {
    double low = values[i];
    values[i] = values[n - 1 - i];
    values[n - 1 - i] = low;
  }
  return info == 0;
}
