/* With Y = M - I, 2 KL = ‖z‖² + ‖Y‖² + 2 Σ (y_ii - ln(1 + y_ii)), in which nothing cancels.
   The last sum changes little if a guess G, or B = W L_p - I, takes the place of Y. */
#include "proofs/theorems/near.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/excess.acsl"
#include "proofs/lemmas/certificate/near_excess.acsl"
#include "proofs/lemmas/certificate/near_sums.acsl"
#include "proofs/lemmas/certificate/whitened_rows.acsl"
#endif

#define DIAGONAL(a) PART(a, i, i)
#define CELL(a) AT(a, n, i, i)
#define EXCESS(a) log_excess(DIAGONAL(a))
#define REST rebased(DIAGONAL(PART_G), DIAGONAL(PART_Z))
#define SQUARED(x) mac(0.0, x, x)
#define GUESS_ROW \
  2 * (EXCESS(PART_Y) - EXCESS(PART_G)), PART_ROW(PART_G, i), 1.78 * PART_ROW(PART_Z, i)
#define GUESS_ROWS(k) GUESS_GAP(k), PART_MASS(PART_G, k), 1.78 * PART_MASS(PART_Z, k)
#define WHITENED_ROW 2 * (EXCESS(PART_B) - EXCESS(PART_Y)), PART_ROW(PART_Y, i), PART_ROW(PART_A, i)
#define WHITENED_ROWS(k) WHITENED_GAP(k), PART_MASS(PART_Y, k), PART_MASS(PART_A, k)

/*@ ghost
  /@ requires positive_diagonal(m, n) && i < n;
     assigns \nothing;
     ensures EXCESSES(i + 1) == EXCESSES(i) + 2 * EXCESS(PART_Y); @/
  static void excess_of_ratio(NEAR_PARAMETERS, const double *z, size_t i) {
    natural_logarithm();
    /@ assert column: ix(1, i, 0) == i; @/
    /@ assert square: is_square_of(CELL(m) * CELL(m), CELL(m)); @/
    /@ assert term: row_term(row_dot(m, m, n, i, i, n), CELL(m), z[i]) ==
         z[i] * z[i] + PART_ROW(PART_Y, i) + 2 * EXCESS(PART_Y); @/
  }

  /@ requires theta > 0 && i < n;
     requires PART_MASS(PART_G, n) <= 0x1p-4 && PART_MASS(PART_Z, n) <= 0x1p-10;
     assigns \nothing;
     ensures excesses_follow(GUESS_ROW, theta); @/
  static void excess_from_guess(NEAR_PARAMETERS, size_t i, double theta) {
    natural_logarithm();
    /@ assert tame: tame_cells(DIAGONAL(PART_G), DIAGONAL(PART_Z), PART_ROW(PART_G, i),
                               PART_ROW(PART_Z, i)); @/
    /@ assert rest: is_offset(REST, 1 + REST) &&
         compounds(DIAGONAL(PART_Y), DIAGONAL(PART_G), REST); @/
    /@ assert moves: excess_moves(2 * (EXCESS(PART_Y) - EXCESS(PART_G)), DIAGONAL(PART_G), REST,
                                  log_excess(REST), theta); @/
    /@ assert within: within_rows(GUESS_ROW, SQUARED(DIAGONAL(PART_G)), SQUARED(REST), theta); @/
  }

  void terms_from_guess(NEAR_PARAMETERS, const double *z, double theta) {
    /@ loop invariant 0 <= i <= n && excesses_follow(GUESS_ROWS(i), theta);
       loop assigns i;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) {
      excess_of_ratio(NEAR_ARGUMENTS, z, i);
      excess_from_guess(NEAR_ARGUMENTS, i, theta);
      /@ assert both_follow(GUESS_ROWS(i), GUESS_ROW, theta); @/
    }
  }

  /@ requires theta > 0 && i < n && lower_triangular(lp, n) && lower_triangular(lq, n);
     requires diagonals_multiply(m, lp, lq, n) && PART_MASS(PART_A, n) <= 0.25;
     assigns \nothing;
     ensures excesses_follow(WHITENED_ROW, theta); @/
  static void excess_from_whitening(NEAR_PARAMETERS, size_t i, double theta) {
    natural_logarithm();
    /@ assert cells: diagonals_of(CELL(w), CELL(lp), CELL(lq), CELL(m), DIAGONAL(PART_B),
                                  DIAGONAL(PART_A), DIAGONAL(PART_Y)); @/
    /@ assert tame: tame_rest(DIAGONAL(PART_Y), DIAGONAL(PART_A), PART_ROW(PART_Y, i),
                              PART_ROW(PART_A, i)); @/
    /@ assert rest: compounds(DIAGONAL(PART_B), DIAGONAL(PART_Y), DIAGONAL(PART_A)); @/
    /@ assert moves: excess_moves(2 * (EXCESS(PART_B) - EXCESS(PART_Y)), DIAGONAL(PART_Y),
                                  DIAGONAL(PART_A), EXCESS(PART_A), theta); @/
    /@ assert within:
         within_rows(WHITENED_ROW, SQUARED(DIAGONAL(PART_Y)), SQUARED(DIAGONAL(PART_A)), theta); @/
  }

  void terms_from_whitening(NEAR_PARAMETERS, const double *p, const double *z, double theta) {
    /@ loop invariant 0 <= i <= n && excesses_follow(WHITENED_ROWS(i), theta);
       loop assigns i;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) {
      excess_of_ratio(NEAR_ARGUMENTS, z, i);
      excess_from_whitening(NEAR_ARGUMENTS, i, theta);
      split_sandwich(n, w, p, lp, i, i);
      /@ assert term: whitened_terms(w, p, lp, n, i + 1) ==
           whitened_terms(w, p, lp, n, i) + PART_ROW(PART_B, i) + 2 * EXCESS(PART_B); @/
      /@ assert both_follow(WHITENED_ROWS(i), WHITENED_ROW, theta); @/
    }
  }
*/
