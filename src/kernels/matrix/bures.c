/* The Bures-Wasserstein distance. With P = FᵀF and Q = GᵀG, the covariances are ‖F - W G‖ apart,
   W being the polar factor of F Gᵀ. Unlike the trace formula, this does not cancel before it is
   squared, so its error is of order ε‖F‖. For a near pair even that is too much, and the distance
   is found again from Q - P itself: in the eigenbasis of the covariance midway between the two,
   with eigenvalues w, its square is exactly ½ Σ (Q - P)_ij² / (w_i + w_j). */
#include "kernels/matrix/bures.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/matrix/decompose.h"
#include "linalg/polar.h"

/* A pair is near if its distance is below this, when the largest root is about 1. */
#define NEAR 0x1p-5

/* The norm of cells whose squares sum to `squares` once each is multiplied by `unit`. */
/*@ requires unit > 0;
    assigns \nothing;
    ensures \result >= 0; */
static double unscaled_norm(double squares, double unit) {
  return real_sqrt(real_abs(squares)) / unit;
}

/* The Euclidean norm of `rows` runs of `columns` finite cells. Summing run by run keeps the rounding
   error to that of a short sum. */
/*@ requires shape(rows, columns) && \valid_read(x + CELLS(rows, columns));
    assigns \nothing;
    ensures \result >= 0; */
static double norm_of(size_t rows, size_t columns, const double *x) {
  double unit = unit_scale(aniso_largest_magnitude(cells(rows, columns), x)), sum = 0;
  /*@ loop invariant 0 <= i <= rows;
      loop assigns i, sum;
      loop variant rows - i; */
  for (size_t i = 0; i < rows; i++) {
    double run = 0;
    /*@ loop invariant 0 <= j <= columns;
        loop assigns j, run;
        loop variant columns - j; */
    for (size_t j = 0; j < columns; j++) {
      double cell = unit * x[idx(rows, columns, i, j)];
      run += cell * cell;
    }
    sum += run;
  }
  return unscaled_norm(sum, unit);
}

/*@ assigns \nothing;
    ensures \result >= 0; */
static double hypotenuse(double x, double y) {
  double unit = unit_scale(x > y ? x : y), across = unit * x, along = unit * y;
  return unscaled_norm(across * across + along * along, unit);
}

/* Turns eigenvectors into the factor unit·diag(roots)·V. */
/*@ requires order(d) && \valid_read(roots + (0 .. d - 1)) && \valid(v + CELLS(d, d));
    assigns v[CELLS(d, d)]; */
static void to_factor(size_t d, const double *roots, double unit, double *v) {
  /*@ loop invariant 0 <= p <= d;
      loop assigns p, v[CELLS(d, d)];
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) {
    double root = unit * roots[p];
    /*@ loop invariant 0 <= j <= d;
        loop assigns j, v[CELLS(d, d)];
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) v[idx(d, d, p, j)] *= root;
  }
}

/* Replaces f by f + g, and g by f - g. */
/*@ requires \valid(f + (0 .. count - 1)) && \valid(g + (0 .. count - 1));
    assigns f[0 .. count - 1], g[0 .. count - 1]; */
static void sum_and_difference(size_t count, double *f, double *g) {
  /*@ loop invariant 0 <= e <= count;
      loop assigns e, f[0 .. count - 1], g[0 .. count - 1];
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) {
    double x = f[e], y = g[e];
    f[e] = x + y;
    g[e] = x - y;
  }
}

/* The distance of the factors f and g, or a negative number if the polar factor is not found.
   Leaves F + W G in f, and in g the part of G that W does not carry over. */
/*@ requires order(d) && \valid(f + CELLS(d, d)) && \valid(g + CELLS(d, d));
    requires \valid(w + CELLS(d, d)) && \valid(work + (0 .. polar_work(d) - 1));
    requires \separated(f + CELLS(d, d), g + CELLS(d, d), w + CELLS(d, d),
                        work + (0 .. polar_work(d) - 1));
    assigns f[CELLS(d, d)], g[CELLS(d, d)], w[CELLS(d, d)], work[0 .. polar_work(d) - 1]; */
static double aligned_distance(size_t d, double *f, double *g, double *w, double *work) {
  aniso_gemm_rows(d, d, d, f, g, ANISO_STORE, w);
  bool converged = aniso_polar(d, w, work);
  aniso_gemm(d, d, d, w, g, ANISO_STORE, work);
  aniso_gemm_columns(d, d, d, w, work, ANISO_SUBTRACT, g);
  sum_and_difference(cells(d, d), f, work);
  return converged ? hypotenuse(norm_of(d, d, work), norm_of(d, d, g)) : -1;
}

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
      double level = (levels[i] + levels[j]) / 2;
      size_t e = idx(d, d, i, j);
      change[e] = level > 0 ? change[e] / real_sqrt(level) : 0;
    }
}

/* The distance of a near pair, from what aligned_distance left in f and g and its `estimate`. A
   clamped eigenvalue is in Q - P but in neither factor, so the estimate stands if the two results
   differ by more than rounding could make them. */
/*@ requires order(d) && estimate >= 0;
    requires \valid_read(p + CELLS(d, d)) && \valid_read(q + CELLS(d, d));
    requires \valid(roots_p + (0 .. d - 1)) && \valid_read(roots_q + (0 .. d - 1));
    requires \valid(f + CELLS(d, d)) && \valid(g + CELLS(d, d)) && \valid(w + CELLS(d, d));
    requires \valid(work + (0 .. eigen_work(d) - 1));
    requires \separated(f + CELLS(d, d), g + CELLS(d, d), w + CELLS(d, d),
                        work + (0 .. eigen_work(d) - 1));
    assigns roots_p[0 .. d - 1], f[CELLS(d, d)], g[CELLS(d, d)], w[CELLS(d, d)],
            work[0 .. eigen_work(d) - 1];
    ensures \result >= 0; */
static double near_distance(size_t d, const double *p, const double *q, double unit,
                            double estimate, double *roots_p, const double *roots_q, double *f,
                            double *g, double *w, double *work) {
  aniso_syrk_columns(d, d, f, ANISO_STORE, w);
  aniso_syrk_columns(d, d, g, ANISO_ADD, w);
  aniso_mirror_lower(d, w);
  bool converged = aniso_eigen(d, w, true, f, work);
  midway_levels(d, w, unit, roots_p, roots_q);
  scaled_change(d, p, q, unit, g);
  aniso_gemm(d, d, d, f, g, ANISO_STORE, w);
  aniso_gemm_rows(d, d, d, w, f, ANISO_STORE, g);
  whiten_change(d, roots_p, g);
  double distance = norm_of(d, d, g), doubt = 0x1p-23 * real_sqrt((double)d);
  return converged && real_abs(distance - estimate) <= doubt ? distance : estimate;
}

/* The distance of two covariances from their eigenvectors f and g and their roots, or a negative
   number if an iteration does not converge. */
/*@ requires order(d) && \valid_read(p + CELLS(d, d)) && \valid_read(q + CELLS(d, d));
    requires \valid(roots_p + (0 .. d - 1)) && \valid_read(roots_q + (0 .. d - 1));
    requires \valid(f + CELLS(d, d)) && \valid(g + CELLS(d, d)) && \valid(w + CELLS(d, d));
    requires \valid(work + (0 .. polar_work(d) - 1));
    requires \separated(f + CELLS(d, d), g + CELLS(d, d), w + CELLS(d, d),
                        work + (0 .. polar_work(d) - 1));
    assigns roots_p[0 .. d - 1], f[CELLS(d, d)], g[CELLS(d, d)], w[CELLS(d, d)],
            work[0 .. polar_work(d) - 1]; */
static double factor_distance(size_t d, const double *p, const double *q, double *roots_p,
                              const double *roots_q, double *f, double *g, double *w,
                              double *work) {
  double top_p = aniso_largest_magnitude(d, roots_p), top_q = aniso_largest_magnitude(d, roots_q);
  double unit = unit_scale(top_p > top_q ? top_p : top_q);
  to_factor(d, roots_p, unit, f);
  to_factor(d, roots_q, unit, g);
  double distance = aligned_distance(d, f, g, w, work);
  if (distance >= 0 && distance < NEAR)
    distance = near_distance(d, p, q, unit, distance, roots_p, roots_q, f, g, w, work);
  return distance / unit;
}

/*@ requires \valid_read(x + (0 .. count - 1)) && \valid_read(y + (0 .. count - 1));
    assigns \nothing;
    ensures \result <==> same_cells(x, y, count); */
static bool are_equal(size_t count, const double *x, const double *y) {
  /*@ loop invariant 0 <= e <= count && same_cells(x, y, e);
      loop assigns e;
      loop variant count - e; */
  for (size_t e = 0; e < count; e++)
    if (x[e] != y[e]) return false;
  return true;
}

/* Leaves the distance of the covariances in roots[0]. */
/*@ requires order(d) && tolerance >= 0;
    requires \valid_read(p + CELLS(d, d)) && \valid_read(q + CELLS(d, d));
    requires \valid(roots + (0 .. 2 * d)) && \valid(work + (0 .. polar_work(d) - 1));
    requires \valid(f + CELLS(d, d)) && \valid(g + CELLS(d, d)) && \valid(w + CELLS(d, d));
    requires \separated(p + CELLS(d, d), roots + (0 .. 2 * d), f + CELLS(d, d), g + CELLS(d, d),
                        w + CELLS(d, d), work + (0 .. polar_work(d) - 1));
    requires \separated(q + CELLS(d, d), roots + (0 .. 2 * d), f + CELLS(d, d), g + CELLS(d, d),
                        w + CELLS(d, d), work + (0 .. polar_work(d) - 1));
    assigns roots[0 .. 2 * d], f[CELLS(d, d)], g[CELLS(d, d)], w[CELLS(d, d)],
            work[0 .. polar_work(d) - 1];
    ensures equal: \result == ANISO_OK && same_cells{Pre}(p, q, ix(d, d, 0)) ==> is_zero(roots[0]);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_INDEFINITE &&
       (indefinite_beyond(p, d, tolerance) || indefinite_beyond(q, d, tolerance))); */
static aniso_status covariance_distance(size_t d, const double *p, const double *q,
                                        double tolerance, double *roots, double *f, double *g,
                                        double *w, double *work) {
  double cut = aniso_rounding_share(d);
  bool equal = are_equal(cells(d, d), p, q);
  aniso_status status =
      aniso_decompose(d, p, tolerance, cut, aniso_prescale(d, p), w, f, roots, work);
  if (status == ANISO_OK && !equal)
    status = aniso_decompose(d, q, tolerance, cut, aniso_prescale(d, q), w, g, roots + d, work);
  if (status != ANISO_OK) return status;
  double distance = equal ? 0 : factor_distance(d, p, q, roots, roots + d, f, g, w, work);
  roots[0] = distance;
  return distance >= 0 ? ANISO_OK : ANISO_NOT_CONVERGED;
}

/* The distance of the means, which may be infinite. */
/*@ requires order(d) && \valid(gap + (0 .. d - 1));
    requires p == \null || \valid_read(p + (0 .. d - 1));
    requires q == \null || \valid_read(q + (0 .. d - 1));
    assigns gap[0 .. d - 1]; */
static double mean_distance(size_t d, const double *p, const double *q, double *gap) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, gap[0 .. d - 1];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) gap[i] = (p ? p[i] : 0) - (q ? q[i] : 0);
  return aniso_check_finite(d, gap) == ANISO_OK ? norm_of(1, d, gap) : plus_infinity();
}

aniso_status aniso_bures(size_t d, const double *mean_p, const double *p, const double *mean_q,
                         const double *q, double tolerance, double *distance, double *work) {
  double means = mean_distance(d, mean_p, mean_q, work);
  double *f = work + 2 * d + 1, *g = f + cells(d, d), *w = g + cells(d, d);
  aniso_status status = covariance_distance(d, p, q, tolerance, work, f, g, w, w + cells(d, d));
  if (status != ANISO_OK) return status;
  double total = hypotenuse(means, work[0]);
  if (!is_finite(total)) return ANISO_OVERFLOW;
  *distance = total;
  return ANISO_OK;
}
