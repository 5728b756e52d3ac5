/* The route of matrix/rational.c, across lanes. Reduce A = Q T Qᵀ, take T's root (lane_poles.c),
   and factor that as Uᵀ U. Then B is U Qᵀ. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "kernels/batch/lane_rational.h"

#include "kernels/batch/lane_poles.h"

/* A cell of the residual can be a few times ε‖A‖, and must pass beside the least variance. So ‖A‖
   may be this many times d variances. */
#define SPREAD 1.5

/* Leaves out the lanes whose ‖A‖² is too large for their variances, and tells if any is left. */
/*@ requires \valid_read(LANE_CELL(squares)) && \valid_read(LANE_CELL(least));
    requires \valid(LANE_CELL(chosen));
    assigns *LANE_CELL(chosen); */
ANISO_INLINE bool keep_alike(size_t d, const double *squares, const double *least, double *chosen) {
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, *LANE_CELL(chosen);
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) {
    double most = SPREAD * (double)d * least[l];
    chosen[l] *= unless_negative(most * most - squares[l]);
  }
  return any_lane(chosen);
}

/*@ requires READABLE_GROUP(a) && i < d && j < d && \valid(GROUP(w));
    assigns *GROUP(w); */
ANISO_INLINE void load_cell(size_t d, const double *a, size_t i, size_t j, double *restrict w) {
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, *GROUP(w);
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) w[spot_of(i, j, l)] = item_cell(d, d, a, i, j, l);
}

/* Copies the lower triangles, if a lane suits. The diagonals alone rule out most that do not. */
/*@ requires READABLE_GROUP(a) && \valid(LANE_CELL(chosen)) && \valid(GROUP(w));
    assigns *LANE_CELL(chosen), *GROUP(w); */
ANISO_INLINE bool load_lower(size_t d, const double *a, double *chosen, double *w) {
  double row[LANES], least[LANES], squares[LANES] = {0};
  fill_cells(LANES, ANISO_MAX_DOUBLE, least);
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, least[0 .. LANES - 1], squares[0 .. LANES - 1], *GROUP(w);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    load_cell(d, a, i, i, w);
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, least[0 .. LANES - 1], squares[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) {
      double variance = w[spot_of(i, i, l)];
      squares[l] += variance * variance;
      least[l] = lesser(variance, least[l]);
    }
  }
  if (!keep_alike(d, squares, least, chosen)) return false;
  /*@ loop invariant 1 <= i <= d;
      loop assigns i, row[0 .. LANES - 1], squares[0 .. LANES - 1], *GROUP(w);
      loop variant d - i; */
  for (size_t i = 1; i < d; i++) {
    /*@ loop invariant 0 <= j <= i;
        loop assigns j, *GROUP(w);
        loop variant i - j; */
    for (size_t j = 0; j < i; j++) load_cell(d, a, i, j, w);
    multiply_rows(i, ROW_OF(w, i), ROW_OF(w, i), row);
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, squares[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) squares[l] += 2 * row[l];
  }
  return keep_alike(d, squares, least, chosen);
}

/* Turns `count` cells into the v of Householder's I - gain · v vᵀ, which leaves only the last of
   them, `beside`. Cells that are all zero give the identity. */
/*@ requires 0 < count <= LANE_ORDER && \valid(LANE_ROW(v, count));
    requires \valid(LANE_CELL(gain)) && \valid(LANE_CELL(beside));
    assigns *LANE_ROW(v, count), *LANE_CELL(gain), *LANE_CELL(beside); */
ANISO_INLINE void make_reflector(size_t count, double *v, double *gain, double *beside) {
  double squares[LANES], *last = v + LANES * (count - 1);
  multiply_rows(count, v, v, squares);
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, *LANE_ROW(v, count), *LANE_CELL(gain), *LANE_CELL(beside);
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) {
    double length = with_sign_of(real_sqrt(real_abs(squares[l])), last[l]);
    gain[l] = 1 / (squares[l] + length * last[l] + 0x1p-900);
    beside[l] = -length;
    last[l] += length;
  }
}

/* Reflects both sides of the block before row i, by the vector in that row. */
/*@ requires 0 < i < LANE_ORDER && \valid_read(LANE_CELL(gain)) && \valid(GROUP(w));
    assigns *GROUP(w); */
ANISO_INLINE void reflect_block(size_t i, const double *gain, double *w) {
  double change[ROW_CELLS], factor[LANES];
  const double *v = ROW_OF(w, i);
  multiply_rows(1, w, v, change);
  /*@ loop invariant 1 <= r <= i;
      loop assigns r, change[0 .. ROW_CELLS - 1], factor[0 .. LANES - 1];
      loop variant i - r; */
  for (size_t r = 1; r < i; r++) {
    multiply_rows(r + 1, ROW_OF(w, r), v, change + LANES * r);
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, factor[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) factor[l] = -v[LANES * r + l];
    subtract_row(r, factor, ROW_OF(w, r), change);
  }
  scale_row(i, gain, change);
  multiply_rows(i, change, v, factor);
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, factor[0 .. LANES - 1];
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) factor[l] *= 0.5 * gain[l];
  subtract_row(i, factor, v, change);
  /*@ loop invariant 0 <= r <= i;
      loop assigns r, *GROUP(w);
      loop variant i - r; */
  for (size_t r = 0; r < i; r++) {
    subtract_row(r + 1, v + LANES * r, change, ROW_OF(w, r));
    subtract_row(r + 1, change + LANES * r, v, ROW_OF(w, r));
  }
}

/* Turns the upper triangle of u into its Cholesky factor. */
/*@ requires d <= LANE_ORDER && \valid(GROUP(u));
    assigns *GROUP(u); */
ANISO_INLINE void factor_upper(size_t d, double *u) {
  double unit[LANES];
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, unit[0 .. LANES - 1], *GROUP(u);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double *row = u + spot_of(i, i, 0);
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, unit[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) unit[l] = 1 / real_sqrt(real_abs(row[l]));
    scale_row(d - i, unit, row);
    /*@ loop invariant i < r <= d;
        loop assigns r, *GROUP(u);
        loop variant d - r; */
    for (size_t r = i + 1; r < d; r++)
      subtract_row(d - r, u + spot_of(i, r, 0), u + spot_of(i, r, 0), u + spot_of(r, r, 0));
  }
}

/* Reflects the rows of b before row i, by the vector v of i cells. Those below are zero there. */
/*@ requires 0 < i < LANE_ORDER && \valid_read(LANE_ROW(v, i)) && \valid_read(LANE_CELL(gain));
    requires \valid(GROUP(b)) && \separated(LANE_ROW(v, i), GROUP(b));
    assigns *GROUP(b); */
ANISO_INLINE void reflect_rows(size_t i, const double *v, const double *gain, double *b) {
  double factor[LANES];
  /*@ loop invariant 0 <= r <= i;
      loop assigns r, factor[0 .. LANES - 1], *GROUP(b);
      loop variant i - r; */
  for (size_t r = 0; r < i; r++) {
    multiply_rows(i, ROW_OF(b, r), v, factor);
    scale_row(1, gain, factor);
    subtract_row(i, factor, v, ROW_OF(b, r));
  }
}

/*@ requires READABLE_GROUP(a) && d > 2 && \valid(LANE_CELL(chosen));
    requires \valid(GROUP(b)) && \valid(GROUP(w)) && \separated(GROUP(b), GROUP(w));
    assigns *LANE_CELL(chosen), *GROUP(b), *GROUP(w); */
ANISO_VECTORIZED static void rational_lanes(size_t d, const double *a, double *chosen, double *b,
                                            double *w) {
  double diagonal[ROW_CELLS], beside[ROW_CELLS], gains[ROW_CELLS];
  if (!load_lower(d, a, chosen, w)) return;
  /*@ loop invariant 1 <= i < d;
      loop assigns i, beside[0 .. ROW_CELLS - 1], gains[0 .. ROW_CELLS - 1], *GROUP(w);
      loop variant i; */
  for (size_t i = d - 1; i > 1; i--) {
    make_reflector(i, ROW_OF(w, i), gains + LANES * i, beside + LANES * i);
    reflect_block(i, gains + LANES * i, w);
  }
  copy_cell(ROW_OF(w, 1), beside + LANES);
  fill_cells(LANES, 0, beside);
  copy_cell(w, diagonal);
  /*@ loop invariant 1 <= i <= d;
      loop assigns i, diagonal[0 .. ROW_CELLS - 1];
      loop variant d - i; */
  for (size_t i = 1; i < d; i++) copy_cell(w + spot_of(i, i, 0), diagonal + LANES * i);
  aniso_tridiagonal_roots(d, diagonal, beside, chosen, b);
  factor_upper(d, b);
  /*@ loop invariant 2 <= i <= d;
      loop assigns i, *GROUP(b);
      loop variant d - i; */
  for (size_t i = 2; i < d; i++) reflect_rows(i, ROW_OF(w, i), gains + LANES * i, b);
}

void aniso_rational_lanes(size_t d, const double *a, double *chosen, double *b, double *work) {
  rational_lanes(d, a, chosen, b, work);
}
