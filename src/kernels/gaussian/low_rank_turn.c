#include "kernels/gaussian/low_rank_turn.h"

/* What pairing leaves of the rows puts an error of about ε·unpaired/floor into the KL, and the
   rounding of a turn one of about ε·√KL·total/floor, these being sums of squared lengths. Returns
   the total, or 0 if the turn is not clearly better. */
/*@ requires order(n) && k + k < n && kl >= 0 && \valid_read(SQUARE(gram, n)) &&
      \valid_read(SPAN(signs, k));
    assigns \nothing; */
static double size_to_turn(size_t n, size_t k, const double *gram, const double *signs,
                           double floor_q, double kl) {
  double total = 0, unpaired = 0;
  /*@ loop invariant 0 <= i <= k;
      loop assigns i, total, unpaired;
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) {
    double length = gram[idx(n, n, i, i)];
    total += length;
    unpaired += (1 - real_abs(signs[i])) * length + gram[idx(n, n, k + i, k + i)];
  }
  return 8 * real_sqrt(kl) * (total + floor_q) < unpaired ? total : 0;
}

/* scale·F_q F_pᵀ. The ε on its diagonal settles the directions that either factor lacks. */
/*@ requires order(n) && order(k) && k + k < n && \valid_read(SQUARE(gram, n)) &&
      \valid_read(SPAN(signs, k)) && \valid(SQUARE(cross, k));
    assigns *SQUARE(cross, k); */
static void cross_products(size_t n, size_t k, const double *gram, const double *signs,
                           double scale, double *cross) {
  /*@ loop invariant 0 <= i <= k;
      loop assigns i, *SQUARE(cross, k);
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) {
    /*@ loop invariant 0 <= j <= k;
        loop assigns j, *SQUARE(cross, k);
        loop variant k - j; */
    for (size_t j = 0; j < k; j++)
      cross[idx(k, k, i, j)] =
          scale * (gram[idx(n, n, i, k + j)] + signs[j] * gram[idx(n, n, i, j)]);
    cross[idx(k, k, i, i)] += ANISO_EPSILON;
  }
}

/* A polar factor that leaves a direction out falls short of a rotation's k by 1. */
/*@ requires order(k) && \valid_read(SQUARE(turn, k));
    assigns \nothing; */
static bool keeps_every_direction(size_t k, const double *turn) {
  double squares = 0;
  /*@ loop invariant 0 <= i <= k;
      loop assigns i, squares;
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) squares += aniso_row_squares(k, k, turn, i, k);
  return squares > (double)k - 0.5;
}

bool aniso_find_turn(size_t n, size_t k, const double *gram, const double *signs, double floor_q,
                     double kl, double *turn, double *work) {
  double size = size_to_turn(n, k, gram, signs, floor_q, kl);
  if (size <= 0) return false;
  cross_products(n, k, gram, signs, unit_scale(size), turn);
  return aniso_polar(k, turn, work) && keeps_every_direction(k, turn);
}
