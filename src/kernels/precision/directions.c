/* Where some variances were cut to fewer digits than others, their coordinates are weighed down, so
   that their errors do not pass for those of the whole matrix. */
#include "kernels/precision/directions.h"

#include "kernels/common/assemble.h"
#include "kernels/precision/allowance.h"
#include "kernels/precision/correlations.h"
#include "linalg/layout.h"

/* Rounding errors of size r in the cells make eigenvalues of up to this many times r·√d. */
#define SPREAD 2
/* Cutting that explains more than this leaves nothing of a variance. */
#define WIDEST_CUT 0.75

/*@ requires order(d) && \valid_read(SPAN(values, d));
    assigns \nothing;
    ensures \result <= d; */
static size_t count_above(size_t d, const double *values, double threshold) {
  size_t count = 0;
  /*@ loop invariant count <= d;
      loop assigns count;
      loop variant d - count; */
  while (count < d && values[count] > threshold) count++;
  return count;
}

/* Turns b into the whole of diag(weights)·b·diag(weights). */
/*@ requires order(d) && \valid_read(SPAN(weights, d)) && \valid(SQUARE(b, d));
    assigns *SQUARE(b, d);
    ensures symmetric(b, d); */
static void weigh(size_t d, const double *weights, double *b) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *SQUARE(b, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= j <= i + 1;
        loop assigns j, *SQUARE(b, d);
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) {
      /* A variance near the largest double may round beyond it. */
      double cell = b[idx(d, d, i, j)] * weights[i] * weights[j];
      b[idx(d, d, i, j)] = greater(lesser(cell, ANISO_MAX_DOUBLE), -ANISO_MAX_DOUBLE);
    }
  aniso_mirror_lower(d, b);
}

/*@ requires order(d);
    assigns \nothing; */
static double cut_noise(size_t d, aniso_precision precision, double variance) {
  return lesser(SPREAD * real_sqrt((double)d) * cutting_allowance(precision, variance), WIDEST_CUT);
}

/*@ requires order(d);
    assigns \nothing; */
static double eigenvalue_allowance(size_t d, aniso_precision precision, double faint, double row,
                                   double variance) {
  if (variance <= 0) return 0;
  return arithmetic_allowance(precision, faint, variance) +
         greater(SPREAD * row * precision.rounding, cut_noise(d, precision, variance));
}

/* Whether the correlations are definite once each coordinate is raised by its allowance. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, mend_work(d)));
    assigns *SPAN(work, mend_work(d)); */
static bool is_excused(size_t d, const double *a, aniso_precision precision, double faint,
                       double row, double *work) {
  double *b = work + d;
  aniso_correlate(d, a, 0, work, b);
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *SQUARE(b, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    b[idx(d, d, i, i)] += eigenvalue_allowance(d, precision, faint, row, a[idx(d, d, i, i)]);
  return aniso_cholesky(d, b, b + cells(d, d));
}

/* Weights of at most 1, and 0 for a constant. Returns the least of those that vary. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(weights, d));
    assigns *SPAN(weights, d); */
static double choose_weights(size_t d, const double *a, aniso_precision precision, double noise,
                             double *weights) {
  double least = 1;
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, least, *SPAN(weights, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double variance = a[idx(d, d, i, i)];
    weights[i] = 0;
    if (variance <= 0) continue;
    weights[i] = real_sqrt(real_abs(noise / greater(noise, cut_noise(d, precision, variance))));
    least = lesser(least, weights[i]);
  }
  return least;
}

/* Describes the eigenvalue `value` of the weighed correlations, whose direction is u. */
/*@ requires order(d) && d > 0 && \valid_read(SPAN(u, d)) && \valid_read(SPAN(weights, d));
    assigns \nothing;
    ensures \result.row < d; */
static aniso_finding locate(size_t d, double value, const double *u, const double *weights) {
  size_t first = 0, second = d - 1;
  double squares = 0, largest = 0, next = 0;
  /*@ loop invariant 0 <= i <= d && first < d && second < d;
      loop assigns i, first, second, squares, largest, next;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double part = real_abs(u[i] * weights[i]);
    squares += part * part;
    if (part > next) second = part > largest ? first : i;
    next = greater(next, lesser(part, largest));
    if (part > largest) first = i;
    largest = greater(largest, part);
  }
  double size = value < 0 && squares > 0 ? -value / squares : 0;
  aniso_finding finding = {0, true, ANISO_FLAW_EIGENVALUE, first, second, size, 0};
  return finding;
}

/*@ requires order(d) && \valid_read(SQUARE(dd, d)) && \valid(SPAN(levels, d));
    assigns *SPAN(levels, d);
    ensures all_at_least(levels, d, 0.0); */
static void positive_levels(size_t d, const double *dd, double *levels) {
  /*@ loop invariant 0 <= i <= d && all_at_least(levels, i, 0.0);
      loop assigns i, *SPAN(levels, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) levels[i] = greater(dd[idx(d, d, i, i)], 0);
}

/* Replaces the weights by the factors that lead back to the matrix's own units. */
/*@ requires order(d) && \valid_read(SPAN(units, d)) && \valid(SPAN(weights, d));
    assigns *SPAN(weights, d); */
static void invert_weights(size_t d, const double *units, double *weights) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *SPAN(weights, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) weights[i] = units[i] > 0 ? 1 / (units[i] * weights[i]) : 0;
}

/* a = the first k directions v at their levels, in the matrix's own units. */
/*@ requires order(d) && k <= d && all_at_least(levels, d, 0.0);
    requires \valid_read(SQUARE(v, d)) && \valid_read(SPAN(levels, d)) && \valid(SQUARE(a, d));
    requires \valid_read(SPAN(units, d)) && \valid(SPAN(weights, d));
    requires \valid(SPAN(work, eigen_work(d)));
    requires \separated(SQUARE(v, d), SPAN(levels, d), SQUARE(a, d), SPAN(work, eigen_work(d)));
    assigns *SQUARE(a, d), *SPAN(weights, d), *SPAN(work, eigen_work(d)); */
static void rebuild(size_t d, size_t k, const double *v, const double *levels, const double *units,
                    double *weights, double *a, double *work) {
  //@ assert fewer_rows: 0 <= ix(d, k, 0) <= ix(d, d, 0);
  aniso_assemble(k, d, v, levels, 0, a, work);
  /* The exact eigenvectors of a rounded singular matrix may mix units that lie far apart. */
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *SQUARE(a, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) a[idx(d, d, i, i)] *= 1 + noise_of_doubles(d) / 4;
  invert_weights(d, units, weights);
  weigh(d, weights, a);
}

/* Among the subnormal numbers, the rounding of a rebuilt matrix could make it indefinite again. */
/*@ requires order(d) && \valid(SQUARE(a, d));
    assigns *SQUARE(a, d); */
static void cover_underflow(size_t d, double *a) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *SQUARE(a, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    if (a[idx(d, d, i, i)] > 0) a[idx(d, d, i, i)] += (double)d * SMALLEST_DOUBLE;
}

aniso_finding aniso_mend_directions(size_t d, double *a, aniso_precision precision, double faint,
                                    double noise, bool truncate, double *work) {
  double row = aniso_longest_row(d, a, work);
  bool excused = is_excused(d, a, precision, faint, row, work);
  double *units = work, *weights = units + d, *levels = weights + d, *dd = levels + d;
  double *v = dd + cells(d, d), *scratch = v + cells(d, d);
  double lightest = choose_weights(d, a, precision, noise, weights);
  aniso_correlate(d, a, 0, units, dd);
  weigh(d, weights, dd);
  bool converged = aniso_eigen(d, dd, false, v, scratch);
  double lowest = dd[idx(d, d, d - 1, d - 1)];
  aniso_finding finding = locate(d, lowest, v + row_start(d, d, d - 1), weights);
  double allowed =
      eigenvalue_allowance(d, precision, faint, row, a[idx(d, d, finding.row, finding.row)]);
  /* The verdict is Cholesky's, which weighs each coordinate's allowance. */
  finding.allowed = excused ? greater(allowed, finding.violation)
                            : lesser(allowed, finding.violation * (1 - ANISO_EPSILON));
  positive_levels(d, dd, levels);
  double least_variance = lightest * lightest;
  size_t rank = count_above(
      d, levels, lesser(greater(noise * least_variance, -4 * lowest), least_variance / 2));
  rebuild(d, truncate ? rank : d, v, levels, units, weights, a, scratch);
  if (!truncate) cover_underflow(d, a);
  finding.rank = converged ? rank : d + 1;
  return finding;
}

/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(weights, d));
    assigns *SPAN(weights, d); */
static void weigh_by_allowance(size_t d, const double *a, aniso_precision precision, double faint,
                               double row, double *weights) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *SPAN(weights, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double allowed = eigenvalue_allowance(d, precision, faint, row, a[idx(d, d, i, i)]);
    weights[i] = allowed > 0 ? 1 / real_sqrt(allowed) : 0;
  }
}

bool aniso_share_repair(size_t d, double *a, aniso_precision precision, double faint,
                        double *work) {
  double row = aniso_longest_row(d, a, work);
  double *units = work, *weights = units + d, *levels = weights + d, *dd = levels + d;
  double *v = dd + cells(d, d), *scratch = v + cells(d, d);
  weigh_by_allowance(d, a, precision, faint, row, weights);
  aniso_correlate(d, a, 0, units, dd);
  weigh(d, weights, dd);
  bool converged = aniso_eigen(d, dd, false, v, scratch);
  positive_levels(d, dd, levels);
  rebuild(d, d, v, levels, units, weights, a, scratch);
  cover_underflow(d, a);
  return converged;
}
