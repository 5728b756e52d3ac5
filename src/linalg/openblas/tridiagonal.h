/* The eigenproblem through a tridiagonal matrix. Its errors are relative to the largest cell.
   Matrices are column-major, so the rows that the seam speaks of are columns here. */
#ifndef ANISO_LINALG_OPENBLAS_TRIDIAGONAL_H
#define ANISO_LINALG_OPENBLAS_TRIDIAGONAL_H

#include <stdbool.h>

/* How many reflectors are handled at once. LAPACK's 32 is too many for a small matrix, and too few
   to keep the products of a large one at full speed. */
static inline int reflector_block(int n) { return n < 16 ? n : n <= 256 ? 16 : n <= 512 ? 32 : 64; }

/* Finds T for `count` reflectors as I - H T Hᵀ. Ones and zeros overwrite the top of H. */
void aniso_form_block(int n, int length, int count, const double *tau, double *h, double *t);

/* Both steps take the same `work`, of n² + 48n cells, and n > 1. */
void aniso_reduce(int n, double *a, double *work);
/* Puts the eigenvalues at the start of `work`, largest first, and their vectors in v. The upper
   triangle of a, with its diagonal, is neither needed nor changed. */
bool aniso_solve_reduced(int n, double *a, double *v, double *work);

static inline bool aniso_tridiagonal_eigen(int n, double *a, double *v, double *work) {
  aniso_reduce(n, a, work);
  return aniso_solve_reduced(n, a, v, work);
}

#endif
