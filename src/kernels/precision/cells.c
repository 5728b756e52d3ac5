#include "kernels/precision/cells.h"

#include "kernels/common/arrays.h"
#include "kernels/precision/allowance.h"
#include "kernels/precision/correlations.h"

/* A symmetric matrix is cut alike on both sides, so short text excuses only six digits' rounding. */
#define SIX_DIGITS 5e-6
/* Cutting stays just short of lifting a correlation by a whole last digit. */
#define NEARLY_ALL 0.99
/* Errors of ε in a variance and a covariance make a correlation of about √ε. */
#define RESIDUE 1e-4
/* This share of `faint`, over d, is ε / 64 of the largest variance. */
#define LEAST_RESIDUE 0x1p-10
/* A cut of more than this many times the largest variance explains no further covariance. */
#define WIDEST_LOSS 8

/* The larger magnitude of cell (i, j) and its mirror image. */
/*@ requires order(d) && i < d && j < d && \valid_read(SQUARE(a, d));
    assigns \nothing;
    ensures \result >= 0;
    ensures is_zero(AT(a, d, i, j)) && is_zero(AT(a, d, j, i)) ==> \result == 0; */
static double pair_size(size_t d, const double *a, size_t i, size_t j) {
  return greater(real_abs(a[idx(d, d, i, j)]), real_abs(a[idx(d, d, j, i)]));
}

bool aniso_has_sound_variances(size_t d, const double *a) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    if (a[idx(d, d, i, i)] > 0) continue;
    /*@ loop invariant 0 <= j <= d;
        loop assigns j;
        loop variant d - j; */
    for (size_t j = 0; j < d; j++)
      if (pair_size(d, a, i, j) > 0) return false;
  }
  return true;
}

size_t aniso_count_varying(size_t d, const double *a) {
  size_t count = 0;
  /*@ loop invariant 0 <= count <= i <= d && (positive_diagonal(a, d) ==> count == i);
      loop assigns i, count;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    if (a[idx(d, d, i, i)] > 0) count++;
  return count;
}

size_t aniso_widest_coordinate(size_t d, const double *a) {
  size_t widest = 0;
  /*@ loop invariant 0 <= widest < i <= d;
      loop assigns i, widest;
      loop variant d - i; */
  for (size_t i = 1; i < d; i++)
    if (a[idx(d, d, i, i)] > a[idx(d, d, widest, widest)]) widest = i;
  return widest;
}

bool aniso_has_faint_variance(size_t d, const double *a, double faint) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    if (a[idx(d, d, i, i)] > 0 && a[idx(d, d, i, i)] <= faint) return true;
  return false;
}

/* Whether row i is what conditioning leaves: its covariances with the coordinates that are not faint
   are far below any real correlation, yet of the size of the largest variance's rounding. */
/*@ requires order(d) && i < d && \valid_read(SQUARE(a, d));
    assigns \nothing; */
static bool holds_only_residue(size_t d, const double *a, size_t i, double faint) {
  double own = a[idx(d, d, i, i)], strongest = 0, largest = 0;
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, strongest, largest;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double variance = a[idx(d, d, j, j)];
    if (variance <= faint) continue;
    largest = greater(largest, pair_size(d, a, i, j));
    strongest = greater(strongest, pair_size(d, a, i, j) / real_sqrt(real_abs(variance)));
  }
  bool uncorrelated = own <= 0 || strongest < RESIDUE * real_sqrt(real_abs(own));
  return uncorrelated && largest <= faint && largest > LEAST_RESIDUE * faint / (double)d;
}

bool aniso_shows_conditioning(size_t d, const double *a, double faint) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    if (a[idx(d, d, i, i)] <= faint && holds_only_residue(d, a, i, faint)) return true;
  return false;
}

/* Of two findings, one that is refused, or else the larger violation of the earlier kind. */
/*@ assigns \nothing; */
static aniso_finding worse(aniso_finding old, aniso_finding next) {
  if (is_refused(old) != is_refused(next)) return is_refused(old) ? old : next;
  if (old.violation <= 0 || (next.violation > 0 && next.flaw < old.flaw)) return next;
  return next.flaw == old.flaw && next.violation > old.violation ? next : old;
}

/*@ assigns \nothing; */
static aniso_finding flaw_at(aniso_flaw flaw, size_t i, size_t j, double size, double allowed) {
  aniso_finding finding = {0, true, flaw, i, j, size, allowed};
  return finding;
}

/* How far row i is from a constant's. A variance that was cut to zero may leave covariances. */
/*@ requires order(d) && i < d && \valid_read(SQUARE(a, d));
    assigns \nothing; */
static aniso_finding as_constant(size_t d, const double *a, size_t i, aniso_precision precision,
                                 double faint) {
  double variance = a[idx(d, d, i, i)];
  aniso_finding worst = flaw_at(ANISO_FLAW_VARIANCE, i, i, real_abs(variance), faint);
  if (is_refused(worst)) return worst;
  size_t widest = aniso_widest_coordinate(d, a);
  double cut = lesser(precision.absolute, WIDEST_LOSS * a[idx(d, d, widest, widest)]);
  double lost = greater(precision.leeway >= 0.5 ? cut : 0, SMALLEST_DOUBLE);
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, worst;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double left = real_sqrt(real_abs(lost)) * real_sqrt(real_abs(a[idx(d, d, j, j)])) + lost;
    double allowed = variance < 0 ? faint : greater(faint, left);
    worst = worse(worst, flaw_at(ANISO_FLAW_VARIANCE, i, j, pair_size(d, a, i, j), allowed));
  }
  return worst;
}

/* Zeroes the variance in `tidy` of each constant, and returns the worst of their cells. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SQUARE(tidy, d));
    assigns *SQUARE(tidy, d); */
static aniso_finding mark_constants(size_t d, const double *a, aniso_precision precision,
                                    double faint, bool all_faint, double *tidy) {
  aniso_finding worst = flaw_at(ANISO_FLAW_NONE, 0, 0, 0, 0);
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, worst, *SQUARE(tidy, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    bool varies = a[idx(d, d, i, i)] > 0;
    if (varies && !all_faint) continue;
    aniso_finding found = as_constant(d, a, i, precision, faint);
    if (varies && is_refused(found)) continue;
    tidy[idx(d, d, i, i)] = 0;
    worst = worse(worst, found);
  }
  return worst;
}

/* The flaw of cell (i, j), for two coordinates that vary. */
/*@ requires order(d) && i < d && j < d && \valid_read(SQUARE(a, d)) && \valid_read(SPAN(units, d));
    assigns \nothing; */
static aniso_finding pair_flaw(size_t d, const double *a, const double *units, size_t i, size_t j,
                               aniso_precision precision, double faint) {
  double first = a[idx(d, d, i, i)], second = a[idx(d, d, j, j)];
  double below = a[idx(d, d, i, j)] * units[i] * units[j];
  double above = a[idx(d, d, j, i)] * units[i] * units[j];
  double allowed =
      arithmetic_allowance(precision, faint, lesser(first, second)) + 2 * precision.rounding;
  double cut = cutting_allowance(precision, first) + cutting_allowance(precision, second);
  double excess = greater(real_abs(below), real_abs(above)) - 1;
  aniso_finding correlation =
      flaw_at(ANISO_FLAW_CORRELATION, i, j, excess, allowed + NEARLY_ALL * cut);
  aniso_finding asymmetry = flaw_at(ANISO_FLAW_ASYMMETRY, i, j, real_abs(below - above),
                                    allowed + real_sqrt((double)d) * lesser(cut, 2 * SIX_DIGITS));
  return is_refused(correlation) && !is_refused(asymmetry) ? correlation : asymmetry;
}

aniso_finding aniso_tidy(size_t d, const double *a, aniso_precision precision, double faint,
                         bool all_faint, double *tidy, double *units) {
  aniso_copy(cells(d, d), a, tidy);
  aniso_finding worst = mark_constants(d, a, precision, faint, all_faint, tidy);
  aniso_inverse_deviations(d, tidy, units);
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, worst, *SQUARE(tidy, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= j <= i;
        loop assigns j, worst, *SQUARE(tidy, d);
        loop variant i - j; */
    for (size_t j = 0; j < i; j++) {
      double below = a[idx(d, d, i, j)], above = a[idx(d, d, j, i)], mean = 0;
      if (units[i] > 0 && units[j] > 0) {
        worst = worse(worst, pair_flaw(d, a, units, i, j, precision, faint));
        mean = below + (above - below) / 2;
      }
      tidy[idx(d, d, i, j)] = tidy[idx(d, d, j, i)] = mean;
    }
  return worst;
}

bool aniso_cells_are_close(size_t d, const double *m, const double *a, double limit) {
  /*@ loop invariant 0 <= i <= d && cells_close(m, a, d, limit, i);
      loop assigns i;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double moved = 0;
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant \forall integer q; 0 <= q < j ==>
          \abs(AT(m, d, i, q) - AT(a, d, i, q)) <= moved;
        loop assigns j, moved;
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++)
      moved = greater(moved, real_abs(m[idx(d, d, i, j)] - a[idx(d, d, i, j)]));
    if (moved > limit) return false;
  }
  return true;
}

/*@ requires order(d);
    assigns \nothing;
    ensures \result == repair_limit(coarseness, d, variance); */
static double largest_repair(double coarseness, size_t d, double variance) {
  double drift = lesser(4 * real_sqrt(real_abs(coarseness)), 0x1p-10);
  return (0x1p-24 + drift + 16 * (double)d * coarseness) * variance + 0x1p-1050;
}

bool aniso_is_repair(size_t d, const double *m, const double *a, double coarseness) {
  size_t widest = aniso_widest_coordinate(d, a);
  double limit = largest_repair(coarseness, d, a[idx(d, d, widest, widest)]);
  return aniso_cells_are_close(d, m, a, limit);
}
