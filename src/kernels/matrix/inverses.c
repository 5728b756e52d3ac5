/* A strip of columns at a time, a group of poles runs down the rows in registers. */

/* gcc would fuse two rows, and then fail to keep the cells in vectors. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "kernels/matrix/inverses.h"

#include "kernels/common/arrays.h"

#define LANES ((size_t)8)
#define STRIP SPAN(strip, 8 * d)
#define GROUP_CELLS SPAN(held, 32)

/* Moves a group down a row, and adds its cells to `row`. */
/*@ requires \valid_read(SPAN(ratios, 4)) && \valid(GROUP_CELLS) && \valid(SPAN(row, 8));
    assigns *GROUP_CELLS, *SPAN(row, 8); */
ANISO_INLINE void descend(const double *ratios, double *held, double *row) {
  double first = ratios[0], second = ratios[1], third = ratios[2], fourth = ratios[3];
  /*@ loop invariant 0 <= l <= 8;
      loop assigns l, *GROUP_CELLS, *SPAN(row, 8);
      loop variant 8 - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) {
    double a = held[l] * first, b = held[LANES + l] * second;
    double c = held[2 * LANES + l] * third, e = held[3 * LANES + l] * fourth;
    row[l] += (a + b) + (c + e);
    held[l] = a, held[LANES + l] = b, held[2 * LANES + l] = c, held[3 * LANES + l] = e;
  }
}

/* A group's diagonal cells enter in the lane where `entry` is 1. */
/*@ requires \valid_read(SPAN(diagonals, 4)) && \valid_read(SPAN(entry, 8)) && \valid(GROUP_CELLS);
    assigns *GROUP_CELLS; */
ANISO_INLINE void enter(const double *diagonals, const double *entry, double *held) {
  double first = diagonals[0], second = diagonals[1], third = diagonals[2], fourth = diagonals[3];
  /*@ loop invariant 0 <= l <= 8;
      loop assigns l, *GROUP_CELLS;
      loop variant 8 - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) {
    held[l] += first * entry[l];
    held[LANES + l] += second * entry[l];
    held[2 * LANES + l] += third * entry[l];
    held[3 * LANES + l] += fourth * entry[l];
  }
}

/* Zeroes the negligible cells, and returns whether any others are left. */
/*@ requires \valid(GROUP_CELLS);
    assigns *GROUP_CELLS; */
ANISO_INLINE bool prune(double *held) {
  size_t left = 0;
  /*@ loop invariant 0 <= left <= l <= 32;
      loop assigns l, left, *GROUP_CELLS;
      loop variant 32 - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < POLE_GROUP * LANES; l++) {
    left += (size_t)(real_abs(held[l]) > NEGLIGIBLE);
    held[l] = real_abs(held[l]) > NEGLIGIBLE ? held[l] : 0;
  }
  return left > 0;
}

/* Rows between two prunings. */
#define RUN 16

/* Adds the group from pole p on to the strip from column `first` on. */
/*@ requires order(d) && first + 8 <= d && p + 4 <= MOST_POLES && \valid(STRIP);
    requires \valid_read(TABLE(ratios)) && \valid_read(TABLE(diagonals));
    requires \separated(STRIP, \union(TABLE(ratios), TABLE(diagonals)));
    assigns *STRIP; */
ANISO_INLINE void add_group(size_t d, size_t first, size_t p, const double *ratios,
                            const double *diagonals, double *restrict strip) {
  static const double entries[2 * LANES] = {[LANES] = 1};
  double held[POLE_GROUP * LANES] = {0};
  size_t i = first;
  /*@ loop invariant first <= i <= first + 8;
      loop assigns i, held[0 .. 31], *STRIP;
      loop variant d - i; */
  for (; i < first + LANES; i++) {
    descend(ratios + MOST_POLES * i + p, held, strip + LANES * i);
    enter(diagonals + MOST_POLES * i + p, entries + (first + LANES - i), held);
  }
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, held[0 .. 31], *STRIP;
      loop variant d - i; */
  while (i < d) {
    size_t end = d - i < RUN ? d : i + RUN;
    /*@ loop invariant \at(i, LoopEntry) <= i <= end;
        loop assigns i, held[0 .. 31], *STRIP;
        loop variant end - i; */
    for (; i < end; i++) descend(ratios + MOST_POLES * i + p, held, strip + LANES * i);
    if (i < d && !prune(held)) return;
  }
}

/*@ requires order(d) && first + 8 <= d && groups <= MOST_GROUPS && \valid(STRIP);
    requires \valid_read(TABLE(ratios)) && \valid_read(TABLE(diagonals)) && \valid(SQUARE(sum, d));
    requires \separated(STRIP, SQUARE(sum, d), \union(TABLE(ratios), TABLE(diagonals)));
    assigns *STRIP, *SQUARE(sum, d); */
ANISO_VECTORIZED static void sum_strip(size_t d, size_t first, size_t groups, const double *ratios,
                                       const double *diagonals, double factor, double *restrict sum,
                                       double *restrict strip) {
  aniso_fill(LANES * (d - first), 0, strip + LANES * first);
  /*@ loop invariant 0 <= g <= groups;
      loop assigns g, *STRIP;
      loop variant groups - g; */
  for (size_t g = 0; g < groups; g++) add_group(d, first, POLE_GROUP * g, ratios, diagonals, strip);
  /*@ loop invariant first <= i <= d;
      loop assigns i, *SQUARE(sum, d);
      loop variant d - i; */
  for (size_t i = first; i < d; i++) {
    /*@ loop invariant 0 <= l <= 8;
        loop assigns l, *SQUARE(sum, d);
        loop variant 8 - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) {
      double cell = strip[LANES * i + l];
      sum[idx(d, d, i, first + l)] = cell * (real_abs(cell) > NEGLIGIBLE ? factor : 0);
    }
  }
}

void aniso_sum_inverses(size_t d, size_t groups, const double *ratios, const double *diagonals,
                        const double *middle, double factor, double *sum, double *work) {
  /* The last strip overlaps the one before. */
  /*@ loop invariant 0 <= first < d + 8;
      loop assigns first, *SPAN(work, 8 * d), *SQUARE(sum, d);
      loop variant d - first; */
  for (size_t first = 0; first < d; first += LANES)
    sum_strip(d, d - first < LANES ? d - LANES : first, groups, ratios, diagonals, factor, sum,
              work);
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *SQUARE(sum, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) sum[idx(d, d, i, i)] = factor * middle[i];
}
