#include "kernels/candidate/whitening.h"

#include "kernels/common/arrays.h"
#include "linalg/linalg.h"
#include "linalg/scalar.h"

/*@ requires order(n) && \valid(SQUARE(w, n));
    assigns *SQUARE(w, n);
    ensures lower_triangular(w, n); */
static void store_identity(size_t n, double *w) {
  aniso_fill(cells(n, n), 0, w);
  /*@ loop invariant 0 <= i <= n && lower_triangular(w, n);
      loop assigns i, *SQUARE(w, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) w[idx(n, n, i, i)] = 1;
}

void aniso_guess_whitening(size_t n, const double *a, double *w, double *scratch) {
  bool definite = aniso_cholesky(n, a, scratch);
  store_identity(n, w);
  if (definite) aniso_solve_triangular(n, scratch, w);
}

double aniso_guess_log_ratio(double x, double y) { return x > 0 && y > 0 ? log_ratio(x, y) : 0; }
