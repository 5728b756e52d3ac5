/* In the eigenbasis of the covariance midway between P and Q, with eigenvalues w, the square of
   their distance is exactly ½ Σ (Q - P)_ij² / (w_i + w_j). Its error is relative to Q - P. */
#include "kernels/matrix/near.h"

#include "kernels/matrix/norms.h"
#include "linalg/layout.h"
#include "linalg/scalar.h"

/* change = unit²·(Q - P), from the lower triangles. */
/*@ requires order(d) && \valid_read(p + CELLS(d, d)) && \valid_read(q + CELLS(d, d));
    requires \valid(change + CELLS(d, d));
    assigns change[CELLS(d, d)]; */
static void scaled_change(size_t d, const double *p, const double *q, double unit, double *change) {
  size_t count = cells(d, d);
  /*@ loop invariant 0 <= e <= count;
      loop assigns e, change[CELLS(d, d)];
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) change[e] = q[e] * unit * unit - p[e] * unit * unit;
  aniso_mirror_lower(d, change);
}

/* Replaces roots_p by the eigenvalues 4w on the diagonal of dd. Each is at least that of P and of
   Q, and is zero if both are, whatever rounding has made of it. */
/*@ requires order(d) && \valid_read(dd + CELLS(d, d));
    requires \valid(roots_p + (0 .. d - 1)) && \valid_read(roots_q + (0 .. d - 1));
    assigns roots_p[0 .. d - 1]; */
static void midway_levels(size_t d, const double *dd, double unit, double *roots_p,
                          const double *roots_q) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, roots_p[0 .. d - 1];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double root = unit * (roots_p[i] > roots_q[i] ? roots_p[i] : roots_q[i]);
    double least = root * root, level = dd[idx(d, d, i, i)];
    roots_p[i] = root > 0 && level > least ? level : least;
  }
}

/* A cell of Q - P in the eigenbasis, as a term of the distance. The levels are 4w. */
/*@ assigns \nothing;
    ensures row_level + column_level > 0 ==>
      \result * \result * (row_level + column_level) == 2 * cell * cell; */
ANISO_INLINE double whitened(double cell, double row_level, double column_level) {
  double level = (row_level + column_level) / 2;
  return level > 0 ? cell / real_sqrt(level) : 0;
}

/*@ requires order(d) && \valid_read(levels + (0 .. d - 1)) && \valid(change + CELLS(d, d));
    assigns change[CELLS(d, d)]; */
static void whiten_change(size_t d, const double *levels, double *change) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, change[CELLS(d, d)];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= j <= d;
        loop assigns j, change[CELLS(d, d)];
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      size_t e = idx(d, d, i, j);
      change[e] = whitened(change[e], levels[i], levels[j]);
    }
}

double aniso_near_distance(size_t d, const double *p, const double *q, double unit, double *roots_p,
                           const double *roots_q, double *sum, double *rest, double *spare,
                           double *work) {
  aniso_syrk_columns(d, d, sum, ANISO_STORE, spare);
  aniso_syrk_columns(d, d, rest, ANISO_ADD, spare);
  aniso_mirror_lower(d, spare);
  double *basis = sum, *change = rest;
  if (!aniso_eigen(d, spare, true, basis, work)) return -1;
  midway_levels(d, spare, unit, roots_p, roots_q);
  scaled_change(d, p, q, unit, change);
  aniso_gemm(d, d, d, basis, change, ANISO_STORE, spare);
  aniso_gemm_rows(d, d, d, spare, basis, ANISO_STORE, change);
  whiten_change(d, roots_p, change);
  return aniso_norm_of(d, d, change);
}
