/* With A = W L_q - I and B = W L_p - I, W (P - Q) Wᵀ = (B - A) + (B - A)ᵀ + B Bᵀ - A Aᵀ, so the
   residual of a guess G gives away B - A - G. And B - A = Y + A Y, for Y = M - I. */
#include "proofs/theorems/near.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/near_cells.acsl"
#include "proofs/lemmas/certificate/near_sums.acsl"
#include "proofs/lemmas/certificate/whitened_gram.acsl"
#include "proofs/lemmas/certificate/whitened_images.acsl"
#include "proofs/lemmas/certificate/whitened_rows.acsl"
#endif

#define ROWS(a, b) PART_DOT(a, b, i, j, n)
#define SPLIT(k)                                                           \
  (PART_DOT(PART_A, PART_A, i, j, k) + PART_DOT(PART_G, PART_G, i, j, k) + \
   PART_DOT(PART_U, PART_B, i, j, k) + PART_DOT(PART_G, PART_K, i, j, k) + \
   PART_DOT(PART_A, PART_X, i, j, k))
#define RESIDUAL (j <= i ? near_residual(w, p, q, g, n, i, j) : 0.0)

/*@ ghost
  /@ assigns \nothing;
     ensures ROWS(PART_B, PART_B) == SPLIT(n); @/
  static void split_rows(NEAR_PARAMETERS, size_t i, size_t j) {
    /@ loop invariant 0 <= t <= n;
       loop invariant PART_DOT(PART_B, PART_B, i, j, t) == SPLIT(t);
       loop assigns t;
       loop variant n - t; @/
    for (size_t t = 0; t < n; t++) {
      /@ assert splits_product(PART(PART_A, i, t), PART(PART_A, j, t), PART(PART_B, i, t),
                               PART(PART_B, j, t), PART(PART_G, i, t), PART(PART_G, j, t),
                               PART(PART_U, i, t), PART(PART_K, j, t), PART(PART_X, j, t)); @/
    }
  }

  void split_sandwich(size_t n, const double *w, const double *a, const double *l, size_t i,
                      size_t j) {
    /@ assert whitened_dot(w, l, n, i, j, j + 1, n) == sandwich(w, a, n, i, j); @/
  }

  /@ requires NEAR_PAIR && i < n && j < n;
     assigns \nothing;
     ensures four_terms(PART(PART_U, i, j), RESIDUAL, ROWS(PART_U, PART_B), ROWS(PART_G, PART_K),
                        ROWS(PART_A, PART_X)); @/
  static void cell_of_u(NEAR_PARAMETERS, const double *p, const double *q, size_t i, size_t j) {
    if (j <= i) {
      split_rows(NEAR_ARGUMENTS, i, j);
      split_sandwich(n, w, p, lp, i, j);
      split_sandwich(n, w, q, lq, i, j);
      /@ assert guess: ROWS(PART_G, PART_G) == row_dot(g, g, n, i, j, j + 1); @/
      /@ assert rest: \let products =
           ROWS(PART_U, PART_B) + ROWS(PART_G, PART_K) + ROWS(PART_A, PART_X);
           RESIDUAL - PART(PART_U, i, j) == (i == j ? products / 2 : products); @/
    }
    /@ assert above: j > i ==> PART(PART_U, i, j) == 0; @/
  }

  /@ requires is_ratio(m, lp, lq, n) && i < n && j < n;
     assigns \nothing;
     ensures PART(PART_T, i, j) == ROWS(PART_A, PART_YT); @/
  static void cell_of_t(NEAR_PARAMETERS, size_t i, size_t j) {
    /@ assert whitened_image(w, lq, n, m, n, i, j, i + 1, n) == whitened(w, lp, n, i, j); @/
    /@ assert whitened(w, lp, n, i, j) == drift_image(w, lq, n, m, n, i, j, n) + AT(m, n, i, j); @/
  }

  void cell_from_residual(NEAR_PARAMETERS, const double *p, const double *q, size_t i, size_t j) {
    cell_of_u(NEAR_ARGUMENTS, p, q, i, j);
    cell_of_t(NEAR_ARGUMENTS, i, j);
    /@ assert ub: gram_pair(PART_ROW(PART_U, i), ROWS(PART_U, PART_B), PART_ROW(PART_B, j)); @/
    /@ assert gk: gram_pair(PART_ROW(PART_G, i), ROWS(PART_G, PART_K), PART_ROW(PART_K, j)); @/
    /@ assert ax: gram_pair(PART_ROW(PART_A, i), ROWS(PART_A, PART_X), PART_ROW(PART_X, j)); @/
    /@ assert ay: gram_pair(PART_ROW(PART_A, i), ROWS(PART_A, PART_YT), PART_ROW(PART_YT, j)); @/
    /@ assert cell_misses(PART(PART_U, i, j), PART(PART_T, i, j), RESIDUAL,
         LEFT_FACTORS(PART_ROW, i), RIGHT_FACTORS(PART_ROW, j), ROWS(PART_U, PART_B),
         ROWS(PART_G, PART_K), ROWS(PART_A, PART_X)); @/
  }
*/
