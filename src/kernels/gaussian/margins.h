/* How closely two supports must agree, in units of correlation. aniso/kl.h states the rules. */
#ifndef ANISO_KERNELS_GAUSSIAN_MARGINS_H
#define ANISO_KERNELS_GAUSSIAN_MARGINS_H

#include "aniso/kl.h"
#include "kernels/precision/allowance.h"

typedef struct {
  double tolerance; /* the caller's, or negative for the rule */
  double noise;     /* the error of a cell */
  double angle;     /* by which a vector may miss a span */
  double distance;  /* by which a mean may */
  double steady;    /* how closely two constants agree, relatively */
  double share;     /* of a variance, that the pivots may leave unexplained */
  double remainder; /* the most that they may leave of one that was cut to a few digits */
  double cut;       /* the error of a cell that was cut to some decimals, in its own units */
  double leeway;    /* and the most that this can be of the cell */
  bool accepted;    /* both matrices are known to be covariances */
} support_margins;

/*@ predicate are_margins(support_margins within, integer n) =
      within.noise >= 0 && within.remainder >= 0 &&
      within.angle >= least_angle(n, within.tolerance) >= 0 &&
      within.distance >= least_distance(n, within.tolerance) &&
      within.steady == steadiness(n, within.tolerance); */

/*@ requires order(n) && tolerance >= 0;
    assigns \nothing;
    ensures are_margins(\result, n);
    ensures \result.tolerance == tolerance && \result.remainder == tolerance;
    ensures \result.accepted == accepted; */
static inline support_margins margins_by_tolerance(size_t n, double tolerance, bool accepted) {
  double noise = tolerance + (double)n * ANISO_EPSILON;
  support_margins within = {tolerance, noise,     64 * noise, 0, 0,
                            tolerance, tolerance, 0,          0, accepted};
  return within;
}

/*@ requires order(n) && noise >= 0;
    assigns \nothing;
    ensures \result == remainder_limit(n, noise) >= 0; */
static inline double remainder_for(size_t n, double noise) {
  return real_sqrt(noise) + 16 * (double)n * noise;
}

/* For the rule's threshold of rank, and a `ceiling` on it that the contracts can name. */
/*@ requires order(n) && tolerance < 0 && ceiling >= 0;
    assigns \nothing;
    ensures are_margins(\result, n) && \result.accepted;
    ensures \result.tolerance == tolerance && \result.remainder == remainder_limit(n, ceiling); */
static inline support_margins margins_by_rule(size_t n, double tolerance, double threshold,
                                              double ceiling, double cut) {
  double exact = noise_of_doubles(n), noise = greater(threshold, exact);
  double root = greater(real_sqrt(noise), real_sqrt(exact));
  double share = remainder_for(n, ceiling);
  support_margins within = {
      tolerance, noise + (double)n * ANISO_EPSILON, root, root, exact, share, share, cut, 0, true};
  return within;
}

#endif
