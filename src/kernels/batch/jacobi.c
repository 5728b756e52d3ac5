/* One-sided Jacobi on Cholesky's factor, which keeps the digits of a graded matrix (Demmel and
   Veselić, "Jacobi's method is more accurate than QR", 1992). With A = Wᵀ W, rotations make the
   rows of W orthogonal. Dividing each by the root of its length then gives B. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "kernels/batch/jacobi.h"

#define MOST_SWEEPS 16

/*@ requires d <= LANE_ORDER && p < d && q < d && \valid(GROUP(w));
    requires \valid_read(SPAN(cosines, LANES)) && \valid_read(SPAN(sines, LANES));
    assigns *GROUP(w); */
ANISO_INLINE void rotate_rows(size_t d, double *w, size_t p, size_t q, const double *cosines,
                              const double *sines) {
  double c[LANES], s[LANES];
  copy_cell(cosines, c);
  copy_cell(sines, s);
  /*@ loop invariant 0 <= t <= d;
      loop assigns t, *GROUP(w);
      loop variant d - t; */
  for (size_t t = 0; t < d; t++) {
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, *GROUP(w);
        loop variant LANES - l; */
    ANISO_INDEPENDENT
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) {
      size_t upper = spot_of(p, t, l), lower = spot_of(q, t, l);
      double x = w[upper], y = w[lower];
      w[upper] = c[l] * x - s[l] * y;
      w[lower] = s[l] * x + c[l] * y;
    }
  }
}

/* Round r pairs the rows whose numbers add up to r, modulo d, so its pairs share no row. */
typedef struct {
  size_t p, q;
} row_pair;

/*@ requires round < d <= LANE_ORDER && k < LANE_ORDER && k + k + 2 <= d;
    assigns \nothing;
    ensures \result.p < d && \result.q < d; */
ANISO_INLINE row_pair pair_of(size_t d, size_t round, size_t k) {
  size_t q = round / 2 + 1 + k;
  row_pair pair = {q <= round ? round - q : round + d - q, q};
  return pair;
}

#define ANGLES squares[0..127], cosines[0..63], sines[0..63]

/* One sweep over all pairs. A lane whose `active` is 0 keeps its bits. It becomes 0 once the
   rotations were so slight that their own effects on other pairs are rounding. A round takes three
   passes, so that the roots and quotients of one pair do not hold up the next. */
/*@ requires 0 < d <= LANE_ORDER && \valid(GROUP(w)) && \valid(SPAN(active, LANES));
    assigns *GROUP(w), *SPAN(active, LANES); */
ANISO_INLINE void sweep(size_t d, double *w, double *active) {
  double squares[LANE_ORDER * LANES], cosines[LANES * LANES], sines[LANES * LANES], excess[LANES];
  double slight = (double)d * (double)d * 0x1p-102;
  fill_cells(LANES, 0, excess);
  /*@ loop invariant 0 <= p <= d;
      loop assigns p, ANGLES;
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) multiply_rows(d, ROW_OF(w, p), ROW_OF(w, p), squares + LANES * p);
  /*@ loop invariant 0 <= round <= d;
      loop assigns round, *GROUP(w), excess[0 .. LANES - 1], ANGLES;
      loop variant d - round; */
  for (size_t round = 0; round < d; round++) {
    size_t pairs = (d - 1 + round % 2) / 2;
    //@ assert pairs + pairs <= d;
    /*@ loop invariant 0 <= k <= pairs;
        loop assigns k, ANGLES;
        loop variant pairs - k; */
    for (size_t k = 0; k < pairs; k++) {
      row_pair rows = pair_of(d, round, k);
      multiply_rows(d, ROW_OF(w, rows.p), ROW_OF(w, rows.q), sines + LANES * k);
    }
    /*@ loop invariant 0 <= k <= pairs;
        loop assigns k, excess[0 .. LANES - 1], ANGLES;
        loop variant pairs - k; */
    for (size_t k = 0; k < pairs; k++) {
      row_pair rows = pair_of(d, round, k);
      size_t upper = LANES * rows.p, lower = LANES * rows.q, angle = LANES * k;
      /*@ loop invariant 0 <= l <= LANES;
          loop assigns l, excess[0 .. LANES - 1], ANGLES;
          loop variant LANES - l; */
      ANISO_INDEPENDENT
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) {
        double first = squares[upper + l], second = squares[lower + l], gap = second - first;
        double twice = 2 * sines[angle + l] * active[l], size = twice * twice;
        double radius = real_sqrt(real_abs(gap * gap + size)), sign = with_sign_of(1, gap);
        double side = real_abs(gap) + radius + 0x1p-500;
        double length = real_sqrt(real_abs(side * side + size));
        double sine = sign * twice / length, turn = sine * sine, shift = sign * turn * radius;
        cosines[angle + l] = side / length;
        sines[angle + l] = sine;
        squares[upper + l] = first - shift;
        squares[lower + l] = second + shift;
        excess[l] = greater(size * (turn + 0x1p-50) - slight * (first * second), excess[l]);
      }
    }
    /*@ loop invariant 0 <= k <= pairs;
        loop assigns k, *GROUP(w);
        loop variant pairs - k; */
    for (size_t k = 0; k < pairs; k++) {
      row_pair rows = pair_of(d, round, k);
      rotate_rows(d, w, rows.p, rows.q, cosines + LANES * k, sines + LANES * k);
    }
  }
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, *SPAN(active, LANES);
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) active[l] = 0.5 - with_sign_of(0.5, 0 - excess[l]);
}

/*@ requires 0 < d <= LANE_ORDER && \valid_read(LANE_CELL(chosen)) && \valid(GROUP(w));
    assigns *GROUP(w); */
ANISO_VECTORIZED static void orthogonalise(size_t d, const double *chosen, double *w) {
  double active[LANES], scale[LANES];
  /* Without its first column, Bᵀ B is the root of no definite matrix. */
  if (!any_lane(chosen)) {
    /*@ loop invariant 0 <= p <= d;
        loop assigns p, *GROUP(w);
        loop variant d - p; */
    for (size_t p = 0; p < d; p++) fill_cells(LANES, 0, ROW_OF(w, p));
    return;
  }
  copy_cell(chosen, active);
  /*@ loop invariant 0 <= p <= d;
      loop assigns p, *GROUP(w);
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) fill_cells(LANES * p, 0, ROW_OF(w, p));
  /*@ loop assigns sweeps, *GROUP(w), active[0 .. LANES - 1];
      loop variant sweeps; */
  for (size_t sweeps = MOST_SWEEPS; sweeps > 0 && any_lane(active); sweeps--) sweep(d, w, active);
  /*@ loop invariant 0 <= p <= d;
      loop assigns p, *GROUP(w), scale[0 .. LANES - 1];
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) {
    multiply_rows(d, ROW_OF(w, p), ROW_OF(w, p), scale);
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, scale[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++)
      scale[l] = chosen[l] / real_sqrt(real_sqrt(real_abs(scale[l])));
    scale_row(d, scale, ROW_OF(w, p));
  }
}

void aniso_jacobi_lanes(size_t d, const double *chosen, double *w) { orthogonalise(d, chosen, w); }
