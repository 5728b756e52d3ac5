/* Steps on rows of a group, for the proposals. A row is `count` cells of LANES doubles each. */
#ifndef ANISO_KERNELS_BATCH_LANE_ROWS_H
#define ANISO_KERNELS_BATCH_LANE_ROWS_H

#include "kernels/batch/lanes.h"

#define LANE_CELL(x) SPAN(x, LANES)
#define LANE_ROW(x, count) SPAN(x, LANES *(count))
#define ROW_CELLS 128
#define ROW_OF(w, i) ((w) + spot_of(i, 0, 0))

/*@ requires count <= ROW_CELLS && \valid(SPAN(x, count));
    assigns *SPAN(x, count); */
ANISO_INLINE void fill_cells(size_t count, double value, double *x) {
  /*@ loop invariant 0 <= e <= count;
      loop assigns e, *SPAN(x, count);
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) x[e] = value;
}

/*@ requires \valid_read(LANE_CELL(from)) && \valid(LANE_CELL(to));
    assigns *LANE_CELL(to); */
ANISO_INLINE void copy_cell(const double *from, double *to) {
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, *LANE_CELL(to);
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) to[l] = from[l];
}

/*@ requires 0 < count <= LANE_ORDER && \valid(LANE_CELL(dots));
    requires \valid_read(LANE_ROW(x, count)) && \valid_read(LANE_ROW(y, count));
    assigns *LANE_CELL(dots); */
ANISO_INLINE void multiply_rows(size_t count, const double *x, const double *y, double *dots) {
  double sum[LANES];
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, sum[0 .. LANES - 1];
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) sum[l] = x[l] * y[l];
  /*@ loop invariant 1 <= t <= count;
      loop assigns t, sum[0 .. LANES - 1];
      loop variant count - t; */
  for (size_t t = 1; t < count; t++) {
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, sum[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) sum[l] += x[LANES * t + l] * y[LANES * t + l];
  }
  copy_cell(sum, dots);
}

/* y -= factors · x, for rows that do not overlap. */
/*@ requires count <= LANE_ORDER && \valid_read(LANE_CELL(factors));
    requires \valid_read(LANE_ROW(x, count)) && \valid(LANE_ROW(y, count));
    requires \separated(LANE_ROW(x, count), LANE_ROW(y, count));
    assigns *LANE_ROW(y, count); */
ANISO_INLINE void subtract_row(size_t count, const double *factors, const double *x, double *y) {
  double factor[LANES];
  copy_cell(factors, factor);
  /*@ loop invariant 0 <= t <= count;
      loop assigns t, *LANE_ROW(y, count);
      loop variant count - t; */
  for (size_t t = 0; t < count; t++) {
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, *LANE_ROW(y, count);
        loop variant LANES - l; */
    ANISO_INDEPENDENT
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) y[LANES * t + l] -= factor[l] * x[LANES * t + l];
  }
}

/*@ requires count <= LANE_ORDER && \valid_read(LANE_CELL(factors)) && \valid(LANE_ROW(x, count));
    assigns *LANE_ROW(x, count); */
ANISO_INLINE void scale_row(size_t count, const double *factors, double *x) {
  double factor[LANES];
  copy_cell(factors, factor);
  /*@ loop invariant 0 <= t <= count;
      loop assigns t, *LANE_ROW(x, count);
      loop variant count - t; */
  for (size_t t = 0; t < count; t++) {
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, *LANE_ROW(x, count);
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) x[LANES * t + l] *= factor[l];
  }
}

/* Lanes are chosen by a 1, and left out by a 0. */
/*@ requires \valid_read(LANE_CELL(chosen));
    assigns \nothing; */
ANISO_INLINE bool any_lane(const double *chosen) {
  return ((chosen[0] + chosen[1]) + (chosen[2] + chosen[3])) +
             ((chosen[4] + chosen[5]) + (chosen[6] + chosen[7])) >
         0;
}

/* 1, or 0 for a negative slack. */
/*@ assigns \nothing; */
ANISO_INLINE double unless_negative(double slack) { return 0.5 + with_sign_of(0.5, slack); }

#endif
