/* Theorem 3 for what aniso_noise_fixed_prior returns: no positive levels along the same directions,
   with the same trace or less, make Σ (a / s + ln s) smaller. That sum is not convex, but
   ln(s / t) ≤ s / t - 1 shows that each term, plus μ s, is least where it is stationary.

   The functions are plain C, which nothing compiles, since they call the kernel and log_ratio. */
#include "aniso/noise.h"
#include "linalg/scalar.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/noise/prior_excess.acsl"
#endif

#define MEAN rest_mean(d, k, rest)
#define FLOOR_LOAD prior_load(kappa, sigma, MEAN, MEAN)
#define EXCESS excess_sum(kappa, sigma, values, MEAN, levels, rival, k)

/*@ requires \valid_read(levels + (0 .. k - 1)) && \valid_read(rival + (0 .. k - 1));
    requires \forall integer e; 0 <= e < k ==> is_positive(levels[e]) && is_positive(rival[e]);
    assigns \nothing;
    ensures all_below_tangent(levels, rival, k); */
void logarithms_are_natural(size_t k, const double *levels, const double *rival) {
  /*@ loop invariant 0 <= i <= k && all_below_tangent(levels, rival, i);
      loop assigns i;
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) log_ratio(levels[i], rival[i]);
}

/*@ requires \valid_read(values + (0 .. k - 1)) && \valid(levels + (0 .. k - 1));
    requires \valid(base) && \valid(mu) && \valid(work + (0 .. work_size - 1));
    requires \valid_read(rival + (0 .. k - 1));
    requires \separated(values + (0 .. k - 1), levels + (0 .. k - 1), base, mu,
                        work + (0 .. work_size - 1), rival + (0 .. k - 1));
    requires rival_base > 0 && \forall integer e; 0 <= e < k ==> is_positive(rival[e]);
    assigns levels[0 .. k - 1], *base, *mu, work[0 .. work_size - 1];
    ensures optimal: \result == ANISO_OK &&
      noise_trace(d, k, rival, rival_base) <= noise_trace(d, k, levels, *base) ==>
      EXCESS + (d - k) * direction_excess(FLOOR_LOAD, *base, rival_base) >= 0; */
aniso_status fixed_prior_is_optimal(size_t d, size_t k, const double *values, double rest,
                                    double kappa, double sigma, double trace, double *levels,
                                    double *base, double *mu, double *work, size_t work_size,
                                    const double *rival, double rival_base) {
  aniso_status status = aniso_noise_fixed_prior(d, k, values, rest, kappa, sigma, trace, levels,
                                                base, mu, work, work_size);
  if (status != ANISO_OK) return status;
  //@ assert kept: stationary_levels{Here, Here}(*mu, kappa, sigma, k, values, MEAN, levels);
  /*@ assert first: k > 0 ==>
        stationary(*mu, prior_load(kappa, sigma, values[0], MEAN), levels[0]); */
  logarithms_are_natural(k, levels, rival);
  if (k < d) log_ratio(*base, rival_base);
  /*@ assert floor: floor_beside(*mu, EXCESS, level_sum(levels, k), level_sum(rival, k), d - k,
                                 FLOOR_LOAD, *base, rival_base); */
  return ANISO_OK;
}
