/* With Zolotarev's shifts s and weights w, T^½ ≈ Σ w (I - s G), where G = (T + s)⁻¹. Factor T + s
   from the bottom, with pivots q and ratios k_i = -T_i,i-1 / q_i. Then G_ij = k_i G_i-1,j below the
   diagonal, and G_ii = 1 / q_i + k_i² G_i-1,i-1. So a pole costs O(d²). */
#include "kernels/matrix/poles.h"

#include "kernels/common/guards.h"
#include "kernels/matrix/inverses.h"

#define LANES ((size_t)16)

#define VECTOR(x) SPAN(x, d)
#define POLES(x) SPAN(x, MOST_POLES)

/* Gershgorin's bound on the eigenvalues. */
/*@ requires order(d) && \valid_read(SPAN(bands, 2 * d));
    assigns \nothing; */
static double upper_end(size_t d, const double *bands) {
  double top = 0, before = 0;
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, top, before;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double after = i + 1 < d ? real_abs(bands[d + i]) : 0;
    top = greater(bands[i] + before + after, top);
    before = after;
  }
  return top;
}

/* The bands of unit·J T J. Cell i of `beside` joins rows i - 1 and i. */
/*@ requires order(d) && \valid_read(SPAN(bands, 2 * d));
    requires \valid(VECTOR(diagonal)) && \valid(VECTOR(beside));
    assigns *VECTOR(diagonal), *VECTOR(beside); */
static void reverse_bands(size_t d, const double *bands, double unit, double *diagonal,
                          double *beside) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *VECTOR(diagonal), *VECTOR(beside);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double cell = i > 0 ? unit * bands[2 * d - 1 - i] : 0;
    diagonal[i] = unit * bands[d - 1 - i];
    beside[i] = real_abs(cell) > NEGLIGIBLE ? cell : 0;
  }
}

/* The fewest groups of poles that reach below the least eigenvalue, or more than MOST_GROUPS. Each
   lane factors T less the lower end of one interval. */
/*@ requires \valid_read(VECTOR(diagonal)) && \valid_read(VECTOR(beside));
    assigns \nothing;
    ensures \result >= FEWEST_GROUPS; */
ANISO_VECTORIZED static size_t groups_needed(size_t d, const double *diagonal, const double *beside,
                                             double top) {
  double ends[LANES], pivots[LANES], least[LANES], end = FIRST_RATIO * top;
  /*@ loop invariant 0 <= l <= 16;
      loop assigns l, end, ends[0 .. 15], pivots[0 .. 15], least[0 .. 15];
      loop variant 16 - l; */
  for (size_t l = 0; l < LANES; l++) {
    ends[l] = end;
    pivots[l] = least[l] = 1;
    end /= GROUP_GAIN;
  }
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, pivots[0 .. 15], least[0 .. 15];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double cell = diagonal[i], square = beside[i] * beside[i];
    /*@ loop invariant 0 <= l <= 16;
        loop assigns l, pivots[0 .. 15], least[0 .. 15];
        loop variant 16 - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) {
      pivots[l] = (cell - ends[l]) - square / pivots[l];
      least[l] = lesser(pivots[l], least[l]);
    }
  }
  size_t failed = LANES;
  /*@ loop invariant 0 <= failed <= 16;
      loop assigns failed;
      loop variant failed; */
  while (failed > 0 && least[failed - 1] > 0) failed--;
  return FEWEST_GROUPS + failed;
}

/* Factors each T + s from the bottom, into pivots q and ratios k. Stores k and -w s / q, and in
   `middle` Σ w (q - s) / q, which as a difference would cancel. */
/*@ requires order(d) && groups <= MOST_GROUPS;
    requires \valid_read(POLES(shifts)) && \valid_read(POLES(weights));
    requires \valid_read(VECTOR(diagonal)) && \valid_read(VECTOR(beside));
    requires \valid(TABLE(ratios)) && \valid(TABLE(terms)) && \valid(VECTOR(middle));
    requires \separated(TABLE(ratios), TABLE(terms), \union(POLES(shifts), POLES(weights),
                        VECTOR(diagonal), VECTOR(beside), VECTOR(middle)));
    assigns *TABLE(ratios), *TABLE(terms), *VECTOR(middle); */
ANISO_VECTORIZED static void eliminate(size_t d, size_t groups, const double *diagonal,
                                       const double *beside, const double *shifts,
                                       const double *weights, double *restrict ratios,
                                       double *restrict terms, double *middle) {
  double taken[MOST_POLES] = {0};
  /*@ loop invariant 0 <= left <= d;
      loop assigns left, taken[0 .. MOST_POLES - 1], *TABLE(ratios), *TABLE(terms), *VECTOR(middle);
      loop variant left; */
  for (size_t left = d; left > 0; left--) {
    size_t i = left - 1;
    double cell = diagonal[i], link = beside[i], sums[POLE_GROUP] = {0};
    /*@ loop invariant 0 <= g <= groups;
        loop assigns g, taken[0 .. MOST_POLES - 1], sums[0 .. 3], *TABLE(ratios), *TABLE(terms);
        loop variant groups - g; */
    for (size_t g = 0; g < groups; g++) {
      /*@ loop invariant 0 <= l <= POLE_GROUP;
          loop assigns l, taken[0 .. MOST_POLES - 1], sums[0 .. 3], *TABLE(ratios), *TABLE(terms);
          loop variant POLE_GROUP - l; */
      for (size_t l = 0; l < POLE_GROUP; l++) {
        size_t p = POLE_GROUP * g + l;
        double rest = cell + taken[p], inverse = 1 / (rest + shifts[p]);
        double share = weights[p] * inverse, ratio = -link * inverse;
        sums[l] += share * rest;
        terms[MOST_POLES * i + p] = -share * shifts[p];
        ratios[MOST_POLES * i + p] = ratio;
        taken[p] = link * ratio;
      }
    }
    middle[i] = (sums[0] + sums[2]) + (sums[1] + sums[3]);
  }
}

/* Turns the terms into the diagonals of -w s (T + s)⁻¹, and `middle` into the root's. */
/*@ requires order(d) && groups <= MOST_GROUPS && \valid_read(TABLE(ratios));
    requires \valid(TABLE(terms)) && \valid(VECTOR(middle));
    requires \separated(TABLE(ratios), TABLE(terms), VECTOR(middle));
    assigns *TABLE(terms), *VECTOR(middle); */
ANISO_VECTORIZED static void finish_diagonals(size_t d, size_t groups, const double *ratios,
                                              double *restrict terms, double *middle) {
  double above[MOST_POLES] = {0};
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, above[0 .. MOST_POLES - 1], *TABLE(terms), *VECTOR(middle);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double sums[POLE_GROUP] = {0};
    /*@ loop invariant 0 <= g <= groups;
        loop assigns g, above[0 .. MOST_POLES - 1], sums[0 .. 3], *TABLE(terms);
        loop variant groups - g; */
    for (size_t g = 0; g < groups; g++) {
      /*@ loop invariant 0 <= l <= POLE_GROUP;
          loop assigns l, above[0 .. MOST_POLES - 1], sums[0 .. 3], *TABLE(terms);
          loop variant POLE_GROUP - l; */
      for (size_t l = 0; l < POLE_GROUP; l++) {
        size_t p = POLE_GROUP * g + l, e = MOST_POLES * i + p;
        double carried = ratios[e] * ratios[e] * above[p];
        sums[l] += carried;
        above[p] = terms[e] += carried;
      }
    }
    middle[i] += (sums[0] + sums[2]) + (sums[1] + sums[3]);
  }
}

bool aniso_tridiagonal_root(size_t d, const double *bands, double *root, double *work) {
  double *diagonal = work, *beside = diagonal + d, *middle = beside + d, *ratios = middle + d,
         *diagonals = ratios + MOST_POLES * d, *sums = diagonals + MOST_POLES * d,
         *shifts = sums + 8 * d, *weights = shifts + MOST_POLES;
  double top = upper_end(d, bands), scale = unit_root_scale(top), unit = scale * scale;
  reverse_bands(d, bands, unit, diagonal, beside);
  size_t groups = groups_needed(d, diagonal, beside, unit * top);
  if (groups > MOST_GROUPS) return false;
  aniso_zolotarev(groups, unit * top, shifts, weights);
  eliminate(d, groups, diagonal, beside, shifts, weights, ratios, diagonals, middle);
  finish_diagonals(d, groups, ratios, diagonals, middle);
  aniso_sum_inverses(d, groups, ratios, diagonals, middle, 1 / scale, root, sums);
  return true;
}
