/* Which matrices of a group the single kernels would take as they are. The rank is judged as the
   dense KL judges it, by LINPACK's estimate of the inverse of the correlations. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "kernels/batch/lanes.h"

/* Twice what the dense KL allows for the estimate to fall short, so that the two agree. */
#define UNDERESTIMATE 512

/*@ requires READABLE_GROUP(a) && \valid_read(GROUP(w)) && \valid(SPAN(slack, LANES));
    assigns *SPAN(slack, LANES); */
ANISO_VECTORIZED static void screen_lanes(size_t d, const double *a, const double *w,
                                          lane_limits limits, double *slack) {
  double deviations[LANE_ORDER][LANES], y[LANE_ORDER][LANES], cell[LANES], sum[LANES];
  double least[LANES], squares[LANES];
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, least[0 .. LANES - 1], squares[0 .. LANES - 1];
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) least[l] = squares[l] = 0;
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, deviations[0 .. LANE_ORDER - 1][0 .. LANES - 1], y[0 .. LANE_ORDER - 1][0 .. LANES - 1],
        cell[0 .. LANES - 1], sum[0 .. LANES - 1], least[0 .. LANES - 1], squares[0 .. LANES - 1];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, cell[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) cell[l] = item_cell(d, d, a, i, i, l);
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, deviations[0 .. LANE_ORDER - 1][0 .. LANES - 1], sum[0 .. LANES - 1], least[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) {
      double root = w[spot_of(i, i, l)], range = lesser(cell[l] - 0x1p-200, 0x1p200 - cell[l]);
      double pivot = root * real_abs(root) - limits.pivot * cell[l];
      least[l] = lesser(lesser(range, pivot), least[l]);
      deviations[i][l] = real_sqrt(real_abs(cell[l]));
      sum[l] = 0;
    }
    /*@ loop invariant 0 <= j <= i;
        loop assigns j, cell[0 .. LANES - 1], sum[0 .. LANES - 1], least[0 .. LANES - 1];
        loop variant i - j; */
    for (size_t j = 0; j < i; j++) {
      /*@ loop invariant 0 <= l <= LANES;
          loop assigns l, cell[0 .. LANES - 1];
          loop variant LANES - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++)
        cell[l] = item_cell(d, d, a, i, j, l) - item_cell(d, d, a, j, i, l);
      /*@ loop invariant 0 <= l <= LANES;
          loop assigns l, sum[0 .. LANES - 1], least[0 .. LANES - 1];
          loop variant LANES - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) {
        double allowed = limits.asymmetry * (deviations[i][l] * deviations[j][l]);
        least[l] = lesser(allowed - real_abs(cell[l]), least[l]);
        sum[l] += w[spot_of(j, i, l)] * y[j][l];
      }
    }
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, y[0 .. LANE_ORDER - 1][0 .. LANES - 1], squares[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) {
      double grown = sum[l] + with_sign_of(real_abs(deviations[i][l]), sum[l]);
      y[i][l] = -grown * w[spot_of(LAST_ROW, i, l)];
      squares[l] += y[i][l] * y[i][l];
    }
  }
  /* The KL sums the estimates of two matrices, so each may have half. */
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, *SPAN(slack, LANES);
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++)
    slack[l] = lesser(lesser(0.5 - squares[l] * limits.noise * UNDERESTIMATE, least[l]), slack[l]);
}

void aniso_screen_lanes(size_t d, const double *a, const double *w, lane_limits limits,
                        double *slack) {
  screen_lanes(d, a, w, limits, slack);
}
