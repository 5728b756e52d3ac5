/* The eigenproblem of a matrix whose diagonal may span any range. */
#ifndef ANISO_LINALG_OPENBLAS_GRADED_H
#define ANISO_LINALG_OPENBLAS_GRADED_H

#include <stdbool.h>

/* Up to this order Jacobi's method is faster. */
#define JACOBI_ORDER 12

/* Whether Jacobi's method is both faster and as accurate as the next. `work` holds n² cells. */
bool aniso_suits_jacobi(int n, const double *a, double *work);

/* As aniso_tridiagonal_eigen, but the error in cell (i, j) of a semidefinite matrix is
   relative to √(aᵢᵢ aⱼⱼ). `work` holds n² + 56n cells. */
bool aniso_relative_eigen(int n, double *a, double *v, double *work);

#endif
