/* Order 2 has a closed form. Above it, a matrix of some size whose variances are alike takes the
   rational route, and any other Jacobi's method. A lane's route depends on its own matrix alone. */
#include "kernels/batch/proposal.h"

#include "kernels/batch/jacobi.h"
#include "kernels/batch/lane_rational.h"

/* Nearer to singular than this, the single kernel decides which eigenvalues are rounding. */
#define NOISE 0x1p-44
/* At order 2, the screen passes that noise where 1 - ρ² is at least this. */
#define LEAST_DETERMINANT 0x1p-31
/* Below this order, Jacobi's method is the quicker. */
#define RATIONAL_ORDER 6

/* With s = √det A and t = √(tr A + 2s), the root is (A + s) / t. B is its Cholesky factor, or zero
   for a matrix that aniso_screen_lanes might not pass. */
/*@ requires d == 2 && READABLE_GROUP(a) && \valid(GROUP(b));
    assigns *GROUP(b); */
ANISO_VECTORIZED static void solve_pairs(const double *a, double asymmetry, double *restrict b)
/*@ ghost (size_t d) */ {
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, *GROUP(b);
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) {
    double first = item_cell(2, 2, a, 0, 0, l), above = item_cell(2, 2, a, 0, 1, l);
    double below = item_cell(2, 2, a, 1, 0, l), second = item_cell(2, 2, a, 1, 1, l);
    double product = first * second, determinant = product - below * below;
    double range = lesser(lesser(first, second) - 0x1p-200, 0x1p200 - greater(first, second));
    double skew = asymmetry * real_sqrt(real_abs(product)) - real_abs(below - above);
    double slack = lesser(lesser(range, skew), determinant - LEAST_DETERMINANT * product);
    double s = real_sqrt(real_abs(determinant)), t = real_sqrt(real_abs(first + second + 2 * s));
    double unit = unless_negative(slack) / real_sqrt(real_abs((first + s) * t));
    b[spot_of(0, 0, l)] = (first + s) * unit;
    b[spot_of(0, 1, l)] = below * unit;
    b[spot_of(1, 0, l)] = 0;
    b[spot_of(1, 1, l)] = real_sqrt(s) * t * unit;
  }
}

/*@ requires d <= LANE_ORDER && \valid_read(LANE_CELL(chosen));
    requires \valid_read(GROUP(from)) && \valid(GROUP(to)) && \separated(GROUP(from), GROUP(to));
    assigns *GROUP(to); */
ANISO_VECTORIZED static void take_lanes(size_t d, const double *chosen, const double *from,
                                        double *restrict to) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *GROUP(to);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    /*@ loop invariant 0 <= j <= d;
        loop assigns j, *GROUP(to);
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      /*@ loop invariant 0 <= l <= LANES;
          loop assigns l, *GROUP(to);
          loop variant LANES - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) {
        double taken = from[spot_of(i, j, l)];
        to[spot_of(i, j, l)] = chosen[l] > 0 ? taken : to[spot_of(i, j, l)];
      }
    }
  }
}

void aniso_propose_roots(size_t d, const double *a, double asymmetry, double *b) {
  if (d == 2) {
    solve_pairs(a, asymmetry, b) /*@ ghost (d) */;
    return;
  }
  double sound[LANES] = {0}, served[LANES] = {0}, *rational = b + GROUP_CELLS;
  lane_limits limits = {asymmetry, 0, NOISE};
  aniso_factor_lanes(d, a, b);
  aniso_screen_lanes(d, a, b, limits, sound);
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, sound[0 .. LANES - 1];
      loop variant LANES - l; */
  for (size_t l = 0; l < LANES; l++) sound[l] = unless_negative(sound[l]);
  if (d >= RATIONAL_ORDER) {
    copy_cell(sound, served);
    aniso_rational_lanes(d, a, served, rational, rational + GROUP_CELLS);
  }
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, sound[0 .. LANES - 1];
      loop variant LANES - l; */
  for (size_t l = 0; l < LANES; l++) sound[l] -= served[l];
  aniso_jacobi_lanes(d, sound, b);
  if (any_lane(served)) take_lanes(d, served, rational, b);
}
