#include "kernels/matrix/norms.h"

#include "kernels/common/arrays.h"
#include "linalg/scalar.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/lengths.acsl"
#endif

/* The norm of cells whose squares sum to `squares` once each is multiplied by `unit`. */
/*@ requires unit > 0;
    assigns \nothing;
    ensures nonnegative: \result >= 0;
    ensures value: \forall real exact; squares_in(unit, exact, squares) ==>
      \result == \sqrt(exact); */
static double unscaled_norm(double squares, double unit) {
  double root = real_sqrt(real_abs(squares));
  /*@ assert \forall real exact; squares_in(unit, exact, squares) ==>
        length_in(unit, exact, squares, root); */
  return root / unit;
}

/* Summing run by run keeps the rounding error to that of a short sum. */
double aniso_norm_of(size_t rows, size_t columns, const double *x) {
  double unit = unit_scale(aniso_largest_magnitude(cells(rows, columns), x)), sum = 0;
  /*@ loop invariant 0 <= i <= rows && squares_in(unit, squared_rows(x, columns, i), sum);
      loop assigns i, sum;
      loop variant rows - i; */
  for (size_t i = 0; i < rows; i++) {
    double run = 0;
    /*@ loop invariant 0 <= j <= columns && squares_in(unit, row_dot(x, x, columns, i, i, j), run);
        loop assigns j, run;
        loop variant columns - j; */
    for (size_t j = 0; j < columns; j++) {
      double cell = unit * x[idx(rows, columns, i, j)];
      /*@ assert next_square_in(unit, row_dot(x, x, columns, i, i, j), run, AT(x, columns, i, j),
                                cell); */
      run += cell * cell;
    }
    /*@ assert both_squares_in(unit, squared_rows(x, columns, i), sum,
                               row_dot(x, x, columns, i, i, columns), run); */
    sum += run;
  }
  return unscaled_norm(sum, unit);
}

double aniso_hypotenuse(double x, double y) {
  double unit = unit_scale(x > y ? x : y), across = unit * x, along = unit * y;
  double squares = across * across + along * along;
  //@ assert squares_in(unit, x * x + y * y, squares);
  return unscaled_norm(squares, unit);
}
