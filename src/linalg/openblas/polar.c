/* The polar factor, through LAPACKE's singular value decomposition. */
#include "linalg/polar.h"

#include <lapacke.h>

#include "linalg/openblas/entry.h"

/* Up to this order Jacobi's method is no slower, and it resolves small singular values better. */
#define PORTABLE_ORDER 16
/* Beyond this order dgesdd's workspace does not fit a 32-bit count. */
#define LARGEST_LAPACK_ORDER 23000

/* LAPACK sees Mᵀ = V Σ Uᵀ, so its left vectors, read by rows, are Vᵀ and its right ones U. */
bool aniso_polar(size_t n, double *m, double *work) {
  if (n <= PORTABLE_ORDER || n > LARGEST_LAPACK_ORDER || !aniso_enter_blas()) {
    return aniso_portable_polar(n, m, work);
  }
  double *left = work, *right = left + cells(n, n), *values = right + cells(n, n);
  lapack_int *integers = (lapack_int *)(values + n), order = (lapack_int)n;
  lapack_int info =
      LAPACKE_dgesdd_work(LAPACK_COL_MAJOR, 'S', order, order, m, order, values, left, order, right,
                          order, values + 9 * n, (4 * order + 71) * order, integers);
  aniso_leave_blas();
  aniso_gemm(n, n, n, right, left, ANISO_STORE, m);
  return info == 0;
}
