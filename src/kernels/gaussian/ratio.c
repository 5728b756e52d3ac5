#include "kernels/common/arrays.h"
#include "kernels/gaussian/routes.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/common/sizes.acsl"
#include "proofs/lemmas/gaussian/frames.acsl"
#include "proofs/lemmas/gaussian/ratio.acsl"
#endif

/* Each term is halved before it is squared or summed, since twice the KL may not fit. */
/*@ assigns \nothing;
    ensures 2 * \result == mac(2 * sum, x, x) && \result >= sum; */
ANISO_INLINE double add_half_square(double sum, double x) { return sum + 0.5 * x * x; }

/* Four sums run side by side, as one would wait for each addition. */
/*@ requires order(n) && i < n && \valid_read(SQUARE(m, n));
    assigns \nothing;
    ensures value: 2 * \result == row_dot(m, m, n, i, i, i);
    ensures nonnegative: \result >= 0; */
static double half_squares_before_diagonal(size_t n, const double *m, size_t i) {
  double sum = 0, second = 0, third = 0, fourth = 0;
  size_t j = 0;
  /*@ loop invariant 0 <= j <= i && sum >= 0 && second >= 0 && third >= 0 && fourth >= 0;
      loop invariant value: 2 * (sum + second + third + fourth) == row_dot(m, m, n, i, i, j);
      loop assigns j, sum, second, third, fourth;
      loop variant i - j; */
  for (; j + 4 <= i; j += 4) {
    sum = add_half_square(sum, m[idx(n, n, i, j)]);
    //@ assert 2 * (sum + second + third + fourth) == row_dot(m, m, n, i, i, j + 1);
    second = add_half_square(second, m[idx(n, n, i, j + 1)]);
    //@ assert 2 * (sum + second + third + fourth) == row_dot(m, m, n, i, i, j + 2);
    third = add_half_square(third, m[idx(n, n, i, j + 2)]);
    //@ assert 2 * (sum + second + third + fourth) == row_dot(m, m, n, i, i, j + 3);
    fourth = add_half_square(fourth, m[idx(n, n, i, j + 3)]);
  }
  sum = (sum + second) + (third + fourth);
  /*@ loop invariant 0 <= j <= i && sum >= 0;
      loop invariant value: 2 * sum == row_dot(m, m, n, i, i, j);
      loop assigns j, sum;
      loop variant i - j; */
  for (; j < i; j++) sum = add_half_square(sum, m[idx(n, n, i, j)]);
  return sum;
}

/* t² - 1 - log t² is split into two parts that are not negative. */
/*@ requires t > 0 && half_squares >= 0;
    assigns \nothing;
    ensures value: 2 * \result == row_term(mac(2 * half_squares, t, t), t, z);
    ensures nonnegative: \result >= 0; */
static double ratio_term(double half_squares, double t, double z) {
  //@ assert \log(t * t) == 2 * \log(t);
  return add_half_square(half_squares + add_half_square(aniso_variance_term(t, 1), t - 1), z);
}

/*@ requires order(n) && \valid_read(SQUARE(m, n)) && \valid_read(SPAN(z, n)) && is_triangle(m, n);
    assigns \nothing;
    ensures value: 2 * \result == kl_terms(m, z, n, n);
    ensures nonnegative: \result >= 0; */
static double ratio_sum(size_t n, const double *m, const double *z) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= n && sum >= 0;
      loop invariant value: 2 * sum == kl_terms(m, z, n, i);
      loop assigns i, sum;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    //@ assert ends_at_diagonal(m, n, i);
    sum += ratio_term(half_squares_before_diagonal(n, m, i), m[idx(n, n, i, i)], z[i]);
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
  return ratio_sum(n, m, z);
}
