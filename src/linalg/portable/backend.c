/* The seam of the portable build: each entry point is the portable routine. Those are the textbook
   methods (Golub and Van Loan, Matrix Computations): sums of products, Cholesky a column at a time,
   forward substitution, and Jacobi's rotations for eigenvalues and the polar factor. */
#include "linalg/polar.h"
#include "linalg/portable/portable.h"
#include "linalg/reflectors.h"

const char *aniso_backend(void) { return "portable"; }

void aniso_gemm(size_t m, size_t n, size_t k, const double *a, const double *b, int mode,
                double *c) {
  aniso_portable_gemm(m, n, k, a, b, mode, c);
}

void aniso_gemm_rows(size_t m, size_t n, size_t k, const double *a, const double *b, int mode,
                     double *c) {
  aniso_portable_gemm_rows(m, n, k, a, b, mode, c);
}

void aniso_gemm_columns(size_t m, size_t n, size_t k, const double *a, const double *b, int mode,
                        double *c) {
  aniso_portable_gemm_columns(m, n, k, a, b, mode, c);
}

void aniso_syrk_rows(size_t n, size_t k, const double *x, int mode, double *c) {
  aniso_portable_syrk_rows(n, k, x, mode, c);
}

void aniso_syrk_columns(size_t n, size_t k, const double *x, int mode, double *c) {
  aniso_portable_syrk_columns(n, k, x, mode, c);
}

bool aniso_cholesky(size_t n, const double *a, double *l) {
  return aniso_portable_cholesky(n, a, l);
}

size_t aniso_cholesky_pivoted(size_t n, const double *a, double threshold, double *f,
                              double *pivots, double *work) {
  return aniso_portable_cholesky_pivoted(n, a, threshold, f, pivots, work);
}

void aniso_solve(size_t n, size_t m, const double *l, double *b) {
  aniso_portable_solve(n, m, l, b);
}

void aniso_solve_triangular(size_t n, const double *l, double *b) {
  aniso_portable_solve_triangular(n, l, b);
}

bool aniso_eigen(size_t n, double *a, bool relative, double *v, double *work) {
  return aniso_portable_eigen(n, a, relative, v, work);
}

bool aniso_eigenvalues(size_t n, double *a, double *values, double *work) {
  return aniso_portable_eigenvalues(n, a, values, work);
}

bool aniso_polar(size_t n, double *m, double *work) { return aniso_portable_polar(n, m, work); }

bool aniso_singular_values(size_t n, double *m, double *values, double *work) {
  return aniso_portable_singular_values(n, m, values, work);
}

void aniso_tridiagonalize(size_t n, double *a, double largest, double *bands, double *work) {
  aniso_portable_tridiagonalize(n, a, largest, bands, work);
}

/* In plain loops, aniso_reflect_factor and a product are as quick. */
/* NOLINTBEGIN(readability-non-const-parameter): the other back end writes to them. */
bool aniso_reflect_both_sides(size_t n, double *a, const double *tau, const double *l, double *x,
                              double *work) {
  (void)n, (void)a, (void)tau, (void)l, (void)x, (void)work;
  return false;
}
/* NOLINTEND(readability-non-const-parameter) */
