/* Theorem 3's noise. With T the largest load a = σ + κ ω and c the trace, each level is c·y, where
   m y² + g y = r², r² = a / T, g = c / T and m = μ c² / T. In these units 0 < r ≤ 1, g ≤ d and
   m ≤ d², whatever the scale of the input, and m is the root of Σ y = 1. */
#include "aniso/noise.h"
#include "kernels/common/arrays.h"
#include "kernels/common/misuse.h"
#include "kernels/noise/checks.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/fixed_prior.acsl"
#endif

#define MAX_NEWTON_STEPS 64

/*@ requires kappa >= 0 && sigma > 0 && mean >= 0;
    assigns \nothing;
    ensures \result == prior_load(kappa, sigma, value, mean) && \result > 0; */
static double load_of(double kappa, double sigma, double value, double mean) {
  return sigma + kappa * (value < mean ? mean : value);
}

/*@ requires load > 0 && top > 0;
    assigns \nothing;
    ensures relative_root(top, load, \result); */
static double relative_root_of(double load, double top) {
  double above = real_sqrt(load), below = real_sqrt(top);
  //@ assert roots_of(load, above, top, below);
  return above / below;
}

/* Stores each r, and returns Σ r². */
/*@ requires kappa >= 0 && sigma > 0 && mean >= 0 && top > 0;
    requires \valid_read(values + (0 .. k - 1)) && \valid(r + (0 .. k - 1));
    requires \separated(values + (0 .. k - 1), r + (0 .. k - 1));
    assigns r[0 .. k - 1];
    ensures roots: \forall integer e; 0 <= e < k ==>
      relative_root(top, prior_load(kappa, sigma, \old(values[e]), mean), r[e]);
    ensures sum: relative(top, load_sum{Pre}(kappa, sigma, values, mean, k), \result); */
static double relative_roots(size_t k, const double *values, double mean, double kappa,
                             double sigma, double top, double *r) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= k;
      loop invariant roots: \forall integer e; 0 <= e < i ==>
        relative_root(top, prior_load(kappa, sigma, \at(values[e], Pre), mean), r[e]);
      loop invariant sum: relative(top, load_sum{Pre}(kappa, sigma, values, mean, i), sum);
      loop assigns i, sum, r[0 .. k - 1];
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) {
    double load = load_of(kappa, sigma, values[i], mean), root = relative_root_of(load, top);
    //@ assert one_more_load(top, load_sum{Pre}(kappa, sigma, values, mean, i), sum, load, root);
    r[i] = root;
    sum += root * root;
  }
  return sum;
}

/* Every operation here is monotone in r, so rounding keeps the order of the levels too. */
/*@ requires is_positive(r) && g > 0 && m >= 0;
    assigns \nothing;
    ensures balanced(m, g, r, \result); */
static double fraction_of(double r, double g, double m) {
  double half = g / (2 * r);
  //@ assert half > 0 && half * half >= 0;
  double radical = real_sqrt(half * half + m);
  //@ assert quadratic_formula(m, g, r, half, radical);
  return r / (half + radical);
}

/*@ requires g > 0 && m >= 0 && all_positive(r, k);
    requires \valid_read(r + (0 .. k - 1)) && \valid(y + (0 .. k - 1));
    requires \separated(r + (0 .. k - 1), y + (0 .. k - 1));
    assigns y[0 .. k - 1];
    ensures \forall integer e; 0 <= e < k ==> balanced(m, g, \old(r[e]), y[e]); */
static void fractions(size_t k, const double *r, double g, double m, double *y) {
  /*@ loop invariant 0 <= i <= k;
      loop invariant \forall integer e; 0 <= e < i ==> balanced(m, g, \at(r[e], Pre), y[e]);
      loop assigns i, y[0 .. k - 1];
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) y[i] = fraction_of(r[i], g, m);
}

/*@ requires \valid_read(y + (0 .. k - 1));
    assigns \nothing;
    ensures \result == level_sum(y, k); */
static double sum_of(size_t k, const double *y) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= k && sum == level_sum(y, i);
      loop assigns i, sum;
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) sum += y[i];
  return sum;
}

/* Newton's step for m on (Σ y)^-2 = 1. That function is concave and rising, with a slope that
   varies little, so the steps climb to the root from below in a few turns. */
/*@ requires g > 0 && m >= 0 && is_positive(floor_r) && all_positive(r, k);
    requires \valid_read(r + (0 .. k - 1));
    assigns \nothing; */
static double newton_step(size_t k, const double *r, double floor_r, double others, double g,
                          double m) {
  double y = fraction_of(floor_r, g, m);
  double sum = others * y, slope = others * y * y / (2 * m * y + g);
  /*@ loop invariant 0 <= i <= k;
      loop assigns i, y, sum, slope;
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) {
    y = fraction_of(r[i], g, m);
    sum += y;
    slope += y * y / (2 * m * y + g);
  }
  return sum * (sum - 1) * (sum + 1) / (2 * slope);
}

/*@ requires g > 0 && is_positive(floor_r) && all_positive(r, k) && \valid_read(r + (0 .. k - 1));
    assigns \nothing;
    ensures \result >= 0; */
static double solve_multiplier(size_t k, const double *r, double floor_r, double others, double g) {
  double m = g < 1 ? 1 - g : 0; /* The largest y is at most 1. */
  /*@ loop invariant 0 <= turn <= MAX_NEWTON_STEPS && m >= 0;
      loop assigns turn, m;
      loop variant MAX_NEWTON_STEPS - turn; */
  for (int turn = 0; turn < MAX_NEWTON_STEPS; turn++) {
    double next = m + newton_step(k, r, floor_r, others, g, m);
    if (!(next > m)) break;
    m = next;
  }
  return m;
}

/*@ requires k <= ANISO_MAX_CELLS;
    assigns \nothing;
    ensures \result == trace_tolerance(k); */
static double tolerance_of(size_t k) { return (double)(k + 8) * 0x1p-50; }

/* Turns the fractions y into the outputs. */
/*@ requires \valid_read(y + (0 .. k - 1)) && \valid(levels + (0 .. k - 1)) && \valid(floor_level);
    requires multiplier == \null || \valid(multiplier);
    requires \separated(y + (0 .. k - 1), levels + (0 .. k - 1), floor_level, multiplier);
    assigns levels[0 .. k - 1], *floor_level, *multiplier;
    ensures levels: scaled_levels{Pre, Post}(k, y, trace, levels);
    ensures floor: *floor_level == base;
    ensures multiplier: multiplier != \null ==> *multiplier == mu; */
static void publish(size_t k, const double *y, double trace, double base, double mu, double *levels,
                    double *floor_level, double *multiplier) {
  aniso_copy_scaled(k, y, trace, levels);
  *floor_level = base;
  if (multiplier) *multiplier = mu;
}

/*@ requires k <= d <= ANISO_MAX_CELLS && top > 0 && trace > 0 && is_positive(floor_r);
    requires all_positive(r, k) && \valid_read(r + (0 .. k - 1)) && \valid(y + (0 .. k - 1));
    requires \valid(levels + (0 .. k - 1)) && \valid(floor_level);
    requires multiplier == \null || \valid(multiplier);
    requires \separated(r + (0 .. k - 1), y + (0 .. k - 1), levels + (0 .. k - 1), floor_level,
                        multiplier);
    assigns y[0 .. k - 1], levels[0 .. k - 1], *floor_level, *multiplier;
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_OVERFLOW && multiplier != \null && \exists real mu, floor_y;
       !in_range(mu) && solved_shares{Pre, Post}(mu, top, d, k, r, floor_r, trace, y, floor_y));
    ensures stationary: \result == ANISO_OK ==> \exists real mu;
      solved_levels{Pre, Post}(mu, top, k, r, levels) &&
      (multiplier != \null ==> *multiplier == mu) &&
      (k < d ? solved(mu, top, floor_r, *floor_level) : is_zero(*floor_level));
    ensures trace: \result == ANISO_OK ==>
      near_trace(noise_trace(d, k, levels, *floor_level), trace, trace_tolerance(k));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(levels, k) &&
      *floor_level == \old(*floor_level) && *multiplier == \old(*multiplier); */
static aniso_status solve_levels(size_t d, size_t k, const double *r, double floor_r, double top,
                                 double trace, double *y, double *levels, double *floor_level,
                                 double *multiplier) {
  double others = (double)(d - k), g = trace / top;
  //@ assert g > 0;
  double m = solve_multiplier(k, r, floor_r, others, g), mu = m / g / trace;
  //@ assert in_prior_units(top, trace, g, m, mu);
  double floor_y = k < d ? fraction_of(floor_r, g, m) : 0;
  fractions(k, r, g, m, y);
  double sum = sum_of(k, y);
  if (!(real_abs(sum + others * floor_y - 1) <= tolerance_of(k))) return ANISO_NOT_CONVERGED;
  //@ assert shares: solved_shares{Pre, Here}(mu, top, d, k, r, floor_r, trace, y, floor_y);
  if (multiplier && !is_finite(mu)) return ANISO_OVERFLOW;
  publish(k, y, trace, trace * floor_y, mu, levels, floor_level, multiplier);
  //@ assert solved: solved_levels{Pre, Here}(mu, top, k, r, levels);
  /*@ assert sum: fractions_of(trace, trace_tolerance(k), sum, d - k, floor_y,
                               level_sum(levels, k), *floor_level); */
  return ANISO_OK;
}

/*@ requires k <= d <= ANISO_MAX_CELLS && rest >= 0 && kappa >= 0 && sigma > 0 && trace > 0;
    requires \valid_read(values + (0 .. k - 1)) && all_at_least(values, k, 0.0);
    requires \valid(levels + (0 .. k - 1));
    requires \valid(floor_level) && (multiplier == \null || \valid(multiplier));
    requires \valid(r + (0 .. k - 1)) && \valid(y + (0 .. k - 1));
    requires \separated(values + (0 .. k - 1), levels + (0 .. k - 1), floor_level, multiplier,
                        r + (0 .. k - 1), y + (0 .. k - 1));
    assigns levels[0 .. k - 1], *floor_level, *multiplier, r[0 .. k - 1], y[0 .. k - 1];
    ensures stationary: \result == ANISO_OK ==> \let mean = rest_mean(d, k, rest);
      \exists real mu; (multiplier != \null ==> *multiplier == mu) &&
        stationary_levels{Pre, Post}(mu, kappa, sigma, k, values, mean, levels) &&
        (k < d ? stationary(mu, prior_load(kappa, sigma, mean, mean), *floor_level)
               : is_zero(*floor_level));
    ensures trace: \result == ANISO_OK ==>
      near_trace(noise_trace(d, k, levels, *floor_level), trace, trace_tolerance(k));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(levels, k) &&
      *floor_level == \old(*floor_level) && *multiplier == \old(*multiplier);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_OVERFLOW && \let mean = rest_mean(d, k, rest);
       load_overflows{Pre}(kappa, sigma, k, values, mean) || (multiplier != \null &&
       multiplier_overflows{Pre, Post}(kappa, sigma, d, k, values, mean, trace, y))) ||
      (\result == ANISO_TRACE_OUT_OF_RANGE &&
       trace > total_load{Pre}(kappa, sigma, d, k, values, rest)); */
static aniso_status prior_levels(size_t d, size_t k, const double *values, double rest,
                                 double kappa, double sigma, double trace, double *levels,
                                 double *floor_level, double *multiplier, double *r, double *y) {
  double mean = aniso_rest_mean(d, k, rest);
  double top = load_of(kappa, sigma, aniso_largest_magnitude(k, values), mean);
  if (!is_finite(top)) return ANISO_OVERFLOW;
  double floor_load = load_of(kappa, sigma, mean, mean);
  double floor_r = relative_root_of(floor_load, top);
  double sum = relative_roots(k, values, mean, kappa, sigma, top, r);
  double room = sum + (double)(d - k) * (floor_r * floor_r), slack = 1 + tolerance_of(k) / 2;
  /*@ assert room: room_for(top, load_sum{Pre}(kappa, sigma, values, mean, k), sum, d - k,
                            floor_load, floor_r, room, slack, trace); */
  if (trace / top > room * slack) return ANISO_TRACE_OUT_OF_RANGE;
  //@ ghost Rooted:;
  aniso_status status =
      solve_levels(d, k, r, floor_r, top, trace, y, levels, floor_level, multiplier);
  /*@ assert loads: \forall real mu; solved_levels{Rooted, Here}(mu, top, k, r, levels) ==>
        stationary_levels{Pre, Here}(mu, kappa, sigma, k, values, mean, levels); */
  /*@ assert shares: \forall real mu, floor_y;
        solved_shares{Rooted, Here}(mu, top, d, k, r, floor_r, trace, y, floor_y) ==>
        optimal_shares{Pre, Here}(mu, kappa, sigma, d, k, values, mean, trace, y, floor_y); */
  return status;
}

aniso_status aniso_noise_fixed_prior(size_t d, size_t k, const double *values, double rest,
                                     double kappa, double sigma, double trace, double *levels,
                                     double *floor_level, double *multiplier, double *work,
                                     size_t work_size) {
  aniso_status status = aniso_check_spectrum(d, k, values, rest, trace, levels, work, work_size);
  status = unless_overlapping(status, levels, k, floor_level, 1);
  status = unless_overlapping(status, levels, k, multiplier, 1);
  status = unless_overlapping(status, floor_level, 1, multiplier, 1);
  if (status == ANISO_OK) status = aniso_check_scalar(kappa);
  if (status == ANISO_OK) status = aniso_check_scalar(sigma);
  if (status != ANISO_OK) return status;
  if (!floor_level) return ANISO_NULL_POINTER;
  if (kappa < 0 || sigma <= 0 || trace <= 0) return ANISO_BAD_ARGUMENT;
  return prior_levels(d, k, values, rest, kappa, sigma, trace, levels, floor_level, multiplier,
                      work, work + k);
}
