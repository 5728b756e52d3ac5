#include "kernels/gaussian/low_rank_solve.h"

#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/gaussian/substitution.acsl"
#endif

#define SOLUTION l, x, n, m, CAPACITANCE, side, side_unit(c, u)
#define SOLVED (holds_factor(l, n, CAPACITANCE, c) && column_solved(SOLUTION, j))
#define PIVOT capacitance_left(CAPACITANCE, k, k, k)
#define TOP side_left(CAPACITANCE, side, k, j, k)

/* One step of elimination in column j, which gives the k-th cell of the solution. */
/*@ ghost
  /@ requires k < n && u > 0;
     requires SOLVED ==> \forall integer i; k <= i < n ==> row_eliminated(SOLUTION, i, j, k);
     assigns \nothing;
     ensures rows: SOLVED ==> \forall integer i; k < i < n ==>
       row_eliminated(SOLUTION, i, j, k + 1);
     ensures square: SOLVED ==>
       mac(product_of(u, inverse_form(CAPACITANCE, side, j, k)), AT(x, m, k, j), AT(x, m, k, j)) ==
       product_of(u, inverse_form(CAPACITANCE, side, j, k + 1)); @/
  static void follow_elimination(size_t n, size_t m, const double *l, const double *x, size_t j,
                                 size_t k, GHOST_CAPACITANCE, int side, double u) {
    /@ assert row: SOLVED ==> row_eliminated(SOLUTION, k, j, k) &&
         mat_dot(l, n, x, m, k, j, n) == mat_dot(l, n, x, m, k, j, k + 1); @/
    /@ assert cell: SOLVED ==>
         substituted(c, side_unit(c, u), PIVOT, TOP, AT(l, n, k, k), AT(x, m, k, j)); @/
    /@ assert square: SOLVED ==>
         next_square(c, side_unit(c, u), u, inverse_form(CAPACITANCE, side, j, k), PIVOT, TOP,
                     AT(l, n, k, k), AT(x, m, k, j)); @/
    /@ loop invariant k < i <= n;
       loop invariant rows: SOLVED ==> \forall integer p; k < p < i ==>
         row_eliminated(SOLUTION, p, j, k + 1);
       loop assigns i;
       loop variant n - i; @/
    for (size_t i = k + 1; i < n; i++) {
      /@ assert step: SOLVED ==> row_eliminated(SOLUTION, i, j, k) &&
           next_row(c, side_unit(c, u), side_left(CAPACITANCE, side, i, j, k),
                    capacitance_left(CAPACITANCE, i, k, k), TOP, PIVOT, AT(l, n, k, k),
                    AT(x, m, k, j), AT(l, n, i, k)); @/
      /@ assert next: SOLVED ==> row_eliminated(SOLUTION, i, j, k + 1); @/
    }
  }
*/

/*@ requires shape(n, m) && j < m && \valid_read(x + CELLS(n, m)) && u > 0;
    assigns \nothing;
    ensures value: SOLVED ==> \result == product_of(u, inverse_form(CAPACITANCE, side, j, n)); */
static double column_squares(size_t n, size_t m, const double *x, size_t j)
/*@ ghost (const double *l, GHOST_CAPACITANCE, int side, double u) */ {
  double sum = 0;
  /*@ loop invariant 0 <= k <= n;
      loop invariant rows: SOLVED ==> \forall integer i; k <= i < n ==>
        row_eliminated(SOLUTION, i, j, k);
      loop invariant value: SOLVED ==> sum == product_of(u, inverse_form(CAPACITANCE, side, j, k));
      loop assigns k, sum;
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    //@ ghost follow_elimination(n, m, l, x, j, k, CAPACITANCE, c, side, u);
    double cell = x[idx(n, m, k, j)];
    sum += cell * cell;
  }
  return sum;
}

double aniso_whitened_squares(size_t n, size_t m, const double *l, double *a)
/*@ ghost (GHOST_CAPACITANCE, int side, double u) */ {
  aniso_solve(n, m, l, a);
  //@ assert kept: unchanged{Pre, Here}(l, n, n);
  //@ assert factor: holds_factor{Pre}(l, n, CAPACITANCE, c) ==> holds_factor(l, n, CAPACITANCE, c);
  double sum = 0;
  /*@ loop invariant 0 <= j <= m;
      loop invariant value: holds_factor(l, n, CAPACITANCE, c) &&
        holds_side{Pre}(a, n, m, CAPACITANCE, side, side_unit(c, u)) ==>
        sum == product_of(u, inverse_forms(CAPACITANCE, side, n, j));
      loop assigns j, sum;
      loop variant m - j; */
  for (size_t j = 0; j < m; j++) {
    /*@ assert column: holds_side{Pre}(a, n, m, CAPACITANCE, side, side_unit(c, u)) ==>
          column_solved(l, a, n, m, CAPACITANCE, side, side_unit(c, u), j); */
    /*@ assert next: is_sum_of(inverse_forms(CAPACITANCE, side, n, j + 1),
          inverse_forms(CAPACITANCE, side, n, j), inverse_form(CAPACITANCE, side, j, n)); */
    sum += column_squares(n, m, a, j) /*@ ghost (l, CAPACITANCE, c, side, u) */;
  }
  return sum;
}
