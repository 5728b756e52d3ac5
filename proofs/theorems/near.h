/* The theorems on which the bound for a nearly equal pair rests, as ghost functions. */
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

/* Sums of squares of the parts, in the orders of `misses` and `balances`. */
#define MISSING(of, at) of(PART_U, at), of(PART_Z, at)
#define LEFT_FACTORS(of, at) of(PART_U, at), of(PART_G, at), of(PART_A, at)
#define RIGHT_FACTORS(of, at) of(PART_B, at), of(PART_K, at), of(PART_X, at), of(PART_YT, at)
#define BALANCED(of, at)                                                                          \
  of(PART_A, at), of(PART_U, at), of(PART_K, at), of(PART_X, at), of(PART_G, at), of(PART_Z, at), \
      of(PART_Y, at)

/* What k rows of the sum for 2 KL hold beyond ‖z‖², ‖Y‖² and the excesses of G. */
#define EXCESS_GAP(k)                                                           \
  (kl_terms(m, z, n, k) - col_dot(z, 1, z, 1, 0, 0, k) - PART_MASS(PART_Y, k) - \
   2 * excesses(g, n, k))

/*@ ghost
  /@ requires NEAR_PAIR && i < n && j < n;
     assigns \nothing;
     ensures \let r = j <= i ? near_residual(w, p, q, g, n, i, j) : 0.0;
       misses(PART(PART_U, i, j) * PART(PART_U, i, j), PART(PART_Z, i, j) * PART(PART_Z, i, j),
              r * r, LEFT_FACTORS(PART_ROW, i), RIGHT_FACTORS(PART_ROW, j)); @/
  void cell_from_residual(NEAR_PARAMETERS, const double *p, const double *q, size_t i, size_t j);

  /@ requires theta > 0;
     assigns \nothing;
     ensures balances(BALANCED(PART_MASS, n), theta); @/
  void parts_balance(NEAR_PARAMETERS, double theta);

  /@ requires NEAR_PAIR;
     assigns \nothing;
     ensures misses(MISSING(PART_MASS, n), near_residuals(w, p, q, g, n, n),
                    LEFT_FACTORS(PART_MASS, n), RIGHT_FACTORS(PART_MASS, n)); @/
  void parts_from_residuals(NEAR_PARAMETERS, const double *p, const double *q);

  /@ requires theta > 0 && positive_diagonal(m, n);
     assigns \nothing;
     ensures excesses_follow(EXCESS_GAP(n), PART_MASS(PART_G, n), PART_MASS(PART_Z, n), theta); @/
  void terms_from_guess(NEAR_PARAMETERS, const double *z, double theta);

  /@ requires WITNESSED(n, p, q) && positive_diagonal(w, n);
     requires small_misfit(misfit(w, q, n, n), phi) && small_misfit(misfit(w, p, n, n), chi);
     requires small_misfit(triangle_squares(g, n, n), size);
     requires small_misfit(miss_squares(near_residuals(w, p, q, g, n, n), phi, size), miss);
     assigns \nothing;
     ensures \let gap = gap_squares(w, mean_p, mean_q, n, n);
       mag(2 * exact - near_estimate(gap, g, n)) <= near_error(gap, phi, size, miss); @/
  void kl_near_guess(size_t n, const double *mean_p, const double *p, const double *mean_q,
                     const double *q, const double *w, const double *g, double phi, double chi,
                     double size, double miss, KL_WITNESSES);
*/

#endif
