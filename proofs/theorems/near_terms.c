/* With Y = M - I, 2 KL = ‖z‖² + ‖Y‖² + 2 Σ (y_ii - ln(1 + y_ii)), in which nothing cancels. */
#include "proofs/theorems/near.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/excess.acsl"
#include "proofs/lemmas/certificate/near_excess.acsl"
#include "proofs/lemmas/certificate/near_sums.acsl"
#endif

#define DIAGONAL(a) PART(a, i, i)
#define ROW_SQUARES PART_ROW(PART_G, i), PART_ROW(PART_Z, i)
#define REST rebased(DIAGONAL(PART_G), DIAGONAL(PART_Z))
#define ROW_GAP (2 * (log_excess(DIAGONAL(PART_Y)) - log_excess(DIAGONAL(PART_G))))
#define TAME (PART_ROW(PART_G, i) <= 0x1p-10 && PART_ROW(PART_Z, i) <= 0x1p-10)
#define SO_FAR(k) EXCESS_GAP(k), PART_MASS(PART_G, k), PART_MASS(PART_Z, k)

/*@ ghost
  /@ requires theta > 0 && i < n;
     assigns \nothing;
     ensures excesses_follow(ROW_GAP, ROW_SQUARES, theta); @/
  static void excess_from_guess(NEAR_PARAMETERS, size_t i, double theta) {
    natural_logarithm();
    /@ assert tame: TAME ==> tame_cells(DIAGONAL(PART_G), DIAGONAL(PART_Z), ROW_SQUARES); @/
    /@ assert rest: TAME ==> is_offset(REST, 1 + REST) &&
         compounds(DIAGONAL(PART_Y), DIAGONAL(PART_G), REST); @/
    /@ assert moves: TAME ==>
         excess_moves(ROW_GAP, DIAGONAL(PART_G), REST, log_excess(REST), theta); @/
    /@ assert within: TAME ==> within_rows(ROW_GAP, DIAGONAL(PART_G) * DIAGONAL(PART_G),
                                           REST * REST, ROW_SQUARES, theta); @/
  }

  void terms_from_guess(NEAR_PARAMETERS, const double *z, double theta) {
    natural_logarithm();
    /@ loop invariant 0 <= i <= n && excesses_follow(SO_FAR(i), theta);
       loop assigns i;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) {
      excess_from_guess(NEAR_ARGUMENTS, i, theta);
      /@ assert column: ix(1, i, 0) == i; @/
      /@ assert square: is_square_of(AT(m, n, i, i) * AT(m, n, i, i), AT(m, n, i, i)); @/
      /@ assert term: row_term(row_dot(m, m, n, i, i, n), AT(m, n, i, i), z[i]) ==
           z[i] * z[i] + PART_ROW(PART_Y, i) + 2 * log_excess(DIAGONAL(PART_Y)); @/
      /@ assert both_follow(SO_FAR(i), ROW_GAP, ROW_SQUARES, theta); @/
    }
  }
*/
