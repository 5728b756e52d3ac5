#include "kernels/common/arrays.h"
#include "kernels/gaussian/routes.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/common/sizes.acsl"
#include "proofs/lemmas/gaussian/frames.acsl"
#include "proofs/lemmas/gaussian/ratio.acsl"
#endif

/* t² - 1 - log t² is split into two parts that are not negative. */
/*@ requires t > 0 && squares >= 0;
    assigns \nothing;
    ensures value: \result == row_term(mac(squares, t, t), t, z);
    ensures nonnegative: \result >= 0; */
static double ratio_term(double squares, double t, double z) {
  //@ assert \log(t * t) == 2 * \log(t);
  return squares + ((t - 1) * (t - 1) + 2 * aniso_variance_term(t, 1)) + z * z;
}

/*@ requires order(n) && \valid_read(SQUARE(m, n)) && \valid_read(SPAN(z, n)) && is_triangle(m, n);
    assigns \nothing;
    ensures value: \result == kl_terms(m, z, n, n);
    ensures nonnegative: \result >= 0; */
static double ratio_sum(size_t n, const double *m, const double *z) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= n && sum >= 0;
      loop invariant value: sum == kl_terms(m, z, n, i);
      loop assigns i, sum;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    //@ assert ends_at_diagonal(m, n, i);
    sum += ratio_term(aniso_row_squares(n, n, m, i, i), m[idx(n, n, i, i)], z[i]);
  }
  return sum;
}

/*@ requires order(n) && \valid_read(SQUARE(lp, n)) && \valid_read(SQUARE(lq, n)) &&
      \valid(SQUARE(m, n)) && \separated(\union(SQUARE(lp, n), SQUARE(lq, n)), SQUARE(m, n));
    requires is_triangle(lp, n) && is_triangle(lq, n);
    assigns *SQUARE(m, n);
    ensures ratio: is_ratio(m, lp, lq, n) && is_triangle(lq, n); */
static void divide_factors(size_t n, const double *lp, const double *lq, double *m) {
  aniso_copy(cells(n, n), lp, m);
  aniso_solve_triangular(n, lq, m);
  //@ assert kept: unchanged{Pre, Here}(lp, n, n) && unchanged{Pre, Here}(lq, n, n);
  //@ assert triangles: is_triangle(lp, n) && is_triangle(lq, n);
  //@ assert solved: divides(m, lp, lq, n);
}

double aniso_kl_ratio(size_t n, const double *lp, const double *lq, double *m, double *z) {
  divide_factors(n, lp, lq, m);
  //@ ghost Divided:;
  aniso_solve(n, 1, lq, z);
  //@ assert kept: ratio_kept{Divided, Here}(m, lp, lq, n);
  //@ assert ratio: is_ratio(m, lp, lq, n);
  return ratio_sum(n, m, z) / 2;
}
