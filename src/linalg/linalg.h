/* The seam: all cubic work of the kernels goes through the routines of linalg/routines.h, declared
   here as aniso_gemm and so on. They are products, Cholesky's factors, triangular solves and the
   symmetric eigenproblem, as in Golub and Van Loan, Matrix Computations.

   The contracts are exact, and portable/ is proved against them over the reals. The five products
   also have a contract that floating point meets, which portable/ is proved against with rounding.
   openblas/ is trusted, and tested against both. The routines check nothing: for the exact
   contracts, callers pass finite cells, scaled so that sums of products do not overflow. */
#ifndef ANISO_LINALG_LINALG_H
#define ANISO_LINALG_LINALG_H

#include "linalg/index.h"
#ifdef __FRAMAC__
#include "spec/rounding.acsl"
#endif

/* What a product promises of a cell. `exact` has k terms, whose magnitudes sum to `size`. */
#ifdef ANISO_ROUNDING
#define PRODUCT_CELL(after, mode, before, exact, size, k) \
  rounded_update(mode, before, exact, size, k, after)
#else
#define PRODUCT_CELL(after, mode, before, exact, size, k) ((after) == updated(mode, before, exact))
#endif

/* What a product does to its destination. ANISO_STORE never reads it. */
#define ANISO_STORE 0
#define ANISO_ADD 1
#define ANISO_SUBTRACT (-1)

/* What aniso_eigen may leave off the diagonal, relative to the two diagonal cells. */
#define ANISO_EIGEN_TOLERANCE 0x1p-52

/* Workspaces in doubles, for code and for contracts. In a contract the square is ix(n, n, 0). */
#define ANISO_PIVOTED_WORK(n) (3 * (n))
#define ANISO_EIGENVALUES_WORK(n) (512 * (n))
#define ANISO_EIGEN_EXTRA_WORK(n) (64 * (n))

/*@ logic integer eigen_work(integer n) = ix(n, n, 0) + ANISO_EIGEN_EXTRA_WORK(n); */

/*@ requires order(n);
    assigns \nothing;
    ensures \result == eigen_work(n); */
static inline size_t eigen_work_size(size_t n) { return cells(n, n) + ANISO_EIGEN_EXTRA_WORK(n); }

/* Reads an entry of a list of pivots. */
/*@ requires n <= ANISO_MAX_ORDER && is_index(x, n);
    assigns \nothing;
    ensures \result == as_index(x) && \result < n; */
static inline size_t to_index(double x, size_t n) {
  (void)n;
  return (size_t)x;
}

#define SEAM(name) aniso_##name
#include "linalg/routines.h"
#undef SEAM

#endif
