/* Sums the inequalities for the cells of a near pair over each row, and then over the rows. */
#include "proofs/theorems/near.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/certificate/near_steps.acsl"
#endif

#define CELL(a, j) PART(a, i, j)
#define CELL_SQUARE(a, j) (CELL(a, j) * CELL(a, j))
#define ROW_SO_FAR(a, j) PART_DOT(a, a, i, i, j)
#define RESIDUALS_SO_FAR row_residuals(w, p, q, g, n, i, j <= i ? j : i + 1)

/*@ ghost
  /@ requires NEAR_PAIR && i < n;
     assigns \nothing;
     ensures misses(MISSING(PART_ROW, i), row_residuals(w, p, q, g, n, i, i + 1),
                    LEFT_FACTORS(PART_ROW, i), RIGHT_FACTORS(PART_MASS, n)); @/
  static void row_from_residuals(NEAR_PARAMETERS, const double *p, const double *q, size_t i) {
    /@ loop invariant 0 <= j <= n;
       loop invariant misses(MISSING(ROW_SO_FAR, j), RESIDUALS_SO_FAR, LEFT_FACTORS(PART_ROW, i),
                             RIGHT_FACTORS(PART_MASS, j));
       loop assigns j;
       loop variant n - j; @/
    for (size_t j = 0; j < n; j++) {
      cell_from_residual(NEAR_ARGUMENTS, p, q, i, j);
      /@ assert \let r = j <= i ? near_residual(w, p, q, g, n, i, j) : 0.0;
           miss_along(LEFT_FACTORS(PART_ROW, i), MISSING(ROW_SO_FAR, j), RESIDUALS_SO_FAR,
                      RIGHT_FACTORS(PART_MASS, j), MISSING(CELL_SQUARE, j), r * r,
                      RIGHT_FACTORS(PART_ROW, j)); @/
    }
  }

  void parts_from_residuals(NEAR_PARAMETERS, const double *p, const double *q) {
    /@ loop invariant 0 <= i <= n;
       loop invariant misses(MISSING(PART_MASS, i), near_residuals(w, p, q, g, n, i),
                             LEFT_FACTORS(PART_MASS, i), RIGHT_FACTORS(PART_MASS, n));
       loop assigns i;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) {
      row_from_residuals(NEAR_ARGUMENTS, p, q, i);
      /@ assert miss_down(MISSING(PART_MASS, i), near_residuals(w, p, q, g, n, i),
           LEFT_FACTORS(PART_MASS, i), MISSING(PART_ROW, i), row_residuals(w, p, q, g, n, i, i + 1),
           LEFT_FACTORS(PART_ROW, i), RIGHT_FACTORS(PART_MASS, n)); @/
    }
  }

  /@ requires theta > 0;
     assigns \nothing;
     ensures balances(BALANCED(PART_ROW, i), theta); @/
  static void row_balances(NEAR_PARAMETERS, size_t i, double theta) {
    /@ loop invariant 0 <= j <= n && balances(BALANCED(ROW_SO_FAR, j), theta);
       loop assigns j;
       loop variant n - j; @/
    for (size_t j = 0; j < n; j++) {
      /@ assert cell_balances(BALANCED(CELL, j), theta); @/
      /@ assert both_balance(BALANCED(ROW_SO_FAR, j), BALANCED(CELL_SQUARE, j), theta); @/
    }
  }

  void parts_balance(NEAR_PARAMETERS, double theta) {
    /@ loop invariant 0 <= i <= n && balances(BALANCED(PART_MASS, i), theta);
       loop assigns i;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) {
      row_balances(NEAR_ARGUMENTS, i, theta);
      /@ assert both_balance(BALANCED(PART_MASS, i), BALANCED(PART_ROW, i), theta); @/
    }
  }
*/
