/* One-sided Jacobi on Cholesky's factor, which keeps the digits of a graded matrix (Demmel and
   Veselić, "Jacobi's method is more accurate than QR", 1992). With A = Wᵀ W, rotations make the
   rows of W orthogonal. Dividing each by the root of its length then gives B. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "kernels/batch/jacobi.h"

#define MOST_SWEEPS 16
/* Nearer to singular than this, the single kernel decides which eigenvalues are rounding. */
#define NOISE 0x1p-44

/*@ requires d <= LANE_ORDER && p < d && q < d && \valid_read(GROUP(w)) && \valid(SPAN(dots, LANES));
    assigns *SPAN(dots, LANES); */
ANISO_INLINE void multiply_rows(size_t d, const double *w, size_t p, size_t q, double *dots) {
  double sum[LANES];
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, sum[0 .. LANES - 1];
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) sum[l] = w[spot_of(p, 0, l)] * w[spot_of(q, 0, l)];
  /*@ loop invariant 1 <= t <= d;
      loop assigns t, sum[0 .. LANES - 1];
      loop variant d - t; */
  for (size_t t = 1; t < d; t++) {
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, sum[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) sum[l] += w[spot_of(p, t, l)] * w[spot_of(q, t, l)];
  }
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, *SPAN(dots, LANES);
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) dots[l] = sum[l];
}

/*@ requires d <= LANE_ORDER && p < d && q < d && \valid(GROUP(w));
    requires \valid_read(SPAN(cosines, LANES)) && \valid_read(SPAN(sines, LANES));
    assigns *GROUP(w); */
ANISO_INLINE void rotate_rows(size_t d, double *w, size_t p, size_t q, const double *cosines,
                              const double *sines) {
  double c[LANES], s[LANES];
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, c[0 .. LANES - 1], s[0 .. LANES - 1];
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) {
    c[l] = cosines[l];
    s[l] = sines[l];
  }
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
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, excess[0 .. LANES - 1];
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) excess[l] = 0;
  /*@ loop invariant 0 <= p <= d;
      loop assigns p, ANGLES;
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) multiply_rows(d, w, p, p, squares + LANES * p);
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
      multiply_rows(d, w, rows.p, rows.q, sines + LANES * k);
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

/*@ requires \valid_read(SPAN(active, LANES));
    assigns \nothing; */
ANISO_INLINE bool any_active(const double *active) {
  return ((active[0] + active[1]) + (active[2] + active[3])) +
             ((active[4] + active[5]) + (active[6] + active[7])) >
         0;
}

/*@ requires 0 < d <= LANE_ORDER && \valid(GROUP(w)) && \valid_read(SPAN(slack, LANES));
    assigns *GROUP(w); */
ANISO_VECTORIZED static void orthogonalise(size_t d, double *w, const double *slack) {
  double sound[LANES], active[LANES], scale[LANES];
  /*@ loop invariant 0 <= l <= LANES;
      loop assigns l, sound[0 .. LANES - 1], active[0 .. LANES - 1];
      loop variant LANES - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) active[l] = sound[l] = 0.5 + with_sign_of(0.5, slack[l]);
  /*@ loop invariant 0 <= p <= d;
      loop assigns p, *GROUP(w);
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) {
    /*@ loop invariant 0 <= t <= p;
        loop assigns t, *GROUP(w);
        loop variant p - t; */
    for (size_t t = 0; t < p; t++) {
      /*@ loop invariant 0 <= l <= LANES;
          loop assigns l, *GROUP(w);
          loop variant LANES - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) w[spot_of(p, t, l)] = 0;
    }
  }
  /* One rotation is all that two rows need. */
  size_t sweeps = d > 2 ? MOST_SWEEPS : 1;
  /*@ loop assigns sweeps, *GROUP(w), active[0 .. LANES - 1];
      loop variant sweeps; */
  for (; sweeps > 0 && any_active(active); sweeps--) sweep(d, w, active);
  /*@ loop invariant 0 <= p <= d;
      loop assigns p, *GROUP(w), scale[0 .. LANES - 1];
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) {
    multiply_rows(d, w, p, p, scale);
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, scale[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++)
      scale[l] = sound[l] / real_sqrt(real_sqrt(real_abs(scale[l])));
    /*@ loop invariant 0 <= t <= d;
        loop assigns t, *GROUP(w);
        loop variant d - t; */
    for (size_t t = 0; t < d; t++) {
      /*@ loop invariant 0 <= l <= LANES;
          loop assigns l, *GROUP(w);
          loop variant LANES - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) w[spot_of(p, t, l)] *= scale[l];
    }
  }
}

void aniso_propose_roots(size_t d, const double *a, double asymmetry, double *b) {
  double slack[LANES] = {0};
  lane_limits limits = {asymmetry, 0, NOISE};
  aniso_factor_lanes(d, a, b);
  aniso_screen_lanes(d, a, b, limits, slack);
  orthogonalise(d, b, slack);
}
