/* Sums the inequalities for the cells of the parts over each row, and then over the rows. */
#include "proofs/theorems/near.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/near_steps.acsl"
#endif

#define CELL(a, j) PART(a, i, j)
#define CELL_SQUARE(a, j) (CELL(a, j) * CELL(a, j))
#define ROW_SO_FAR(a, j) PART_DOT(a, a, i, i, j)
#define SIDES(of, at) of(sum, at), of(a, at), of(b, at)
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

  void triangle_of_parts(NEAR_PARAMETERS, int sum, int a, int b) {
    /@ loop invariant 0 <= i <= n && within_two(SIDES(PART_MASS, i));
       loop assigns i;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) {
      /@ loop invariant 0 <= j <= n && within_two(SIDES(ROW_SO_FAR, j));
         loop assigns j;
         loop variant n - j; @/
      for (size_t j = 0; j < n; j++) {
        /@ assert cell_within(SIDES(CELL, j), SIDES(ROW_SO_FAR, j)); @/
      }
      /@ assert row_within(SIDES(PART_MASS, i), SIDES(PART_ROW, i)); @/
    }
  }
*/
