/* The theorems about the parts, and the bound for a close pair, as ghost functions. */
#ifndef ANISO_THEOREMS_NEAR_H
#define ANISO_THEOREMS_NEAR_H

#include <stddef.h>

#ifdef __FRAMAC__
#include "proofs/lemmas/certificate/near_parts.acsl"
#include "spec/kl_error.acsl"
#endif

#define NEAR_PARAMETERS \
  size_t n, const double *w, const double *lp, const double *lq, const double *m, const double *g
#define NEAR_ARGUMENTS n, w, lp, lq, m, g
#define NEAR_PAIR (has_factor(p, lp, n) && has_factor(q, lq, n) && is_ratio(m, lp, lq, n))

/* Sums of squares of the parts, in the order of `misses`. */
#define MISSING(of, at) of(PART_U, at), of(PART_T, at)
#define LEFT_FACTORS(of, at) of(PART_U, at), of(PART_G, at), of(PART_A, at)
#define RIGHT_FACTORS(of, at) of(PART_B, at), of(PART_K, at), of(PART_X, at), of(PART_YT, at)

#define MASS(a) PART_MASS(PART_##a, n)
#define NORM(a) \sqrt(MASS(a))
#define TRIANGLE(sum, a, b) triangle_of_parts(NEAR_ARGUMENTS, PART_##sum, PART_##a, PART_##b)
#define Z_SQUARES col_dot(z, 1, z, 1, 0, 0, n)

/* Twice the excesses of Y's diagonal over k rows, and how far those of G and of B are from them. */
#define EXCESSES(k) (kl_terms(m, z, n, k) - col_dot(z, 1, z, 1, 0, 0, k) - PART_MASS(PART_Y, k))
#define GUESS_GAP(k) (EXCESSES(k) - 2 * excesses(g, n, k))
#define WHITENED_GAP(k) (whitened_terms(w, p, lp, n, k) - PART_MASS(PART_B, k) - EXCESSES(k))

/*@ ghost
  /@ requires NEAR_PAIR && i < n && j < n;
     assigns \nothing;
     ensures \let r = j <= i ? near_residual(w, p, q, g, n, i, j) : 0.0;
       misses(PART(PART_U, i, j) * PART(PART_U, i, j), PART(PART_T, i, j) * PART(PART_T, i, j),
              r * r, LEFT_FACTORS(PART_ROW, i), RIGHT_FACTORS(PART_ROW, j)); @/
  void cell_from_residual(NEAR_PARAMETERS, const double *p, const double *q, size_t i, size_t j);

  /@ requires has_factor(a, l, n) && j <= i < n;
     assigns \nothing;
     ensures sandwich(w, a, n, i, j) == drift_dot(w, l, n, i, j, n) +
       (i == j ? 2 * drift(w, l, n, i, j) + 1 : drift(w, l, n, i, j)); @/
  void split_sandwich(size_t n, const double *w, const double *a, const double *l, size_t i,
                      size_t j);

  /@ requires \forall integer i, j; mag(PART(sum, i, j)) <= mag(PART(a, i, j)) + mag(PART(b, i, j));
     assigns \nothing;
     ensures within_two(PART_MASS(sum, n), PART_MASS(a, n), PART_MASS(b, n)); @/
  void triangle_of_parts(NEAR_PARAMETERS, int sum, int a, int b);

  /@ requires NEAR_PAIR;
     assigns \nothing;
     ensures misses(MISSING(PART_MASS, n), near_residuals(w, p, q, g, n, n),
                    LEFT_FACTORS(PART_MASS, n), RIGHT_FACTORS(PART_MASS, n)); @/
  void parts_from_residuals(NEAR_PARAMETERS, const double *p, const double *q);

  /@ requires theta > 0 && positive_diagonal(m, n);
     requires PART_MASS(PART_G, n) <= 0x1p-4 && PART_MASS(PART_Z, n) <= 0x1p-10;
     assigns \nothing;
     ensures excesses_follow(GUESS_GAP(n), PART_MASS(PART_G, n), 1.78 * PART_MASS(PART_Z, n),
                             theta); @/
  void terms_from_guess(NEAR_PARAMETERS, const double *z, double theta);

  /@ requires theta > 0 && has_factor(p, lp, n) && lower_triangular(lq, n);
     requires diagonals_multiply(m, lp, lq, n) && PART_MASS(PART_A, n) <= 0.25;
     assigns \nothing;
     ensures excesses_follow(WHITENED_GAP(n), PART_MASS(PART_Y, n), PART_MASS(PART_A, n), theta); @/
  void terms_from_whitening(NEAR_PARAMETERS, const double *p, const double *z, double theta);

  /@ requires WITNESSED(n, p, q) && positive_diagonal(w, n);
     requires small_misfit(misfit(w, q, n, n), phi) && has_norm(drift_mass(w, lp, n, n), chi);
     requires has_norm(triangle_squares(g, n, n), size) && size <= chi <= 0.25;
     requires has_norm(near_residuals(w, p, q, g, n, n), rho);
     requires guess_miss(rho, phi, size, chi) <= miss <= 0x1p-5;
     assigns \nothing;
     ensures \let gap = gap_squares(w, mean_p, mean_q, n, n);
       mag(2 * exact - near_estimate(gap, g, n)) <= near_error(gap, phi, size, miss); @/
  void kl_near_guess(size_t n, const double *mean_p, const double *p, const double *mean_q,
                     const double *q, const double *w, const double *g, double phi, double chi,
                     double size, double rho, double miss, KL_WITNESSES);
*/

#endif
