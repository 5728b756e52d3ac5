/* Theorem 2 for what aniso_noise_levels returns: SREC costs (tr Σ^½)² / tr C, the least that
   optimal_matrix.c allows, and isotropic noise costs no less. With k < d, the other eigenvalues of
   Σ are taken to be equal. The two theorems call the kernel, so they are plain C, which nothing
   compiles. */
#include "aniso/noise.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/cost.acsl"
#endif

#define MEAN rest_mean(d, k, rest)
#define VARIANCE(i) noise_weight(ANISO_NOISE_EC, values[i], MEAN)
#define ROOT(i) noise_weight(ANISO_NOISE_SREC, values[i], MEAN)
#define FLOOR_ROOT shaped(ANISO_NOISE_SREC, MEAN)
/* The terms of tr(C⁻¹Σ), tr Σ^½ and tr C along the first i directions. */
#define SUMS(i)                                                                     \
  cost_sum(values, MEAN, levels, i), shaped_sum(ANISO_NOISE_SREC, values, MEAN, i), \
      level_sum(levels, i)

/*@ ghost
  /@ requires k <= d && rest >= 0 && base > 0 && all_at_least(levels, k, base);
     requires trace > 0 && noise_trace(d, k, levels, base) == trace;
     assigns \nothing;
     ensures bound:
       level_cost(d, k, values, rest, levels, base) >= least_cost(d, k, values, rest, trace); @/
  void no_spectrum_beats_the_root(size_t d, size_t k, const double *values, double rest,
                                  const double *levels, double base, double trace) {
    /@ assert mean: MEAN >= 0; @/
    /@ loop invariant 0 <= i <= k && gram_pair(SUMS(i));
       loop assigns i;
       loop variant k - i; @/
    for (size_t i = 0; i < k; i++) {
      /@ assert step: any_term(SUMS(i), VARIANCE(i), ROOT(i), levels[i]); @/
    }
    /@ assert floor: any_floor(SUMS(k), d - k, MEAN, FLOOR_ROOT, base, trace); @/
  }

  /@ requires k <= d && rest >= 0 && trace > 0 && noise_trace(d, k, levels, base) == trace;
     requires \exists real ratio; base == ratio * FLOOR_ROOT &&
       weighted_levels{Here, Here}(ANISO_NOISE_SREC, k, values, MEAN, ratio, levels);
     assigns \nothing;
     ensures attained:
       level_cost(d, k, values, rest, levels, base) == least_cost(d, k, values, rest, trace); @/
  void the_root_attains_the_bound(size_t d, size_t k, const double *values, double rest,
                                  const double *levels, double base, double trace) {
    /@ assert mean: MEAN >= 0; @/
    /@ assert floor: \forall real ratio; base == ratio * FLOOR_ROOT &&
         weighted_levels{Here, Here}(ANISO_NOISE_SREC, k, values, MEAN, ratio, levels) ==>
         tight_floor(ratio, SUMS(k), d - k, MEAN, FLOOR_ROOT, base, trace); @/
  }
*/

/*@ requires trace > 0 && \valid_read(values + (0 .. k - 1)) && \valid(levels + (0 .. k - 1));
    requires \valid(base) && \valid(work + (0 .. work_size - 1));
    requires \separated(values + (0 .. k - 1), levels + (0 .. k - 1), base,
                        work + (0 .. work_size - 1));
    assigns levels[0 .. k - 1], *base, work[0 .. work_size - 1];
    ensures attained: \result == ANISO_OK ==>
      level_cost(d, k, values, rest, levels, *base) == least_cost(d, k, values, rest, trace); */
aniso_status srec_is_optimal(size_t d, size_t k, const double *values, double rest, double trace,
                             double *levels, double *base, double *work, size_t work_size) {
  aniso_status status = aniso_noise_levels(ANISO_NOISE_SREC, d, k, values, rest, trace, levels,
                                           base, work, work_size);
  if (status != ANISO_OK) return status;
  /*@ assert proportional: weighted_levels{Here, Here}(ANISO_NOISE_SREC, k, values, MEAN,
        per_weight(trace, total_weight{Pre}(ANISO_NOISE_SREC, d, k, values, rest)), levels); */
  //@ ghost the_root_attains_the_bound(d, k, values, rest, levels, *base, trace);
  return ANISO_OK;
}

/*@ requires trace > 0 && \valid_read(values + (0 .. k - 1)) && \valid(levels + (0 .. k - 1));
    requires \valid(base) && \valid(work + (0 .. work_size - 1));
    requires \separated(values + (0 .. k - 1), levels + (0 .. k - 1), base,
                        work + (0 .. work_size - 1));
    assigns levels[0 .. k - 1], *base, work[0 .. work_size - 1];
    ensures no_better: \result == ANISO_OK ==>
      level_cost(d, k, values, rest, levels, *base) >= least_cost(d, k, values, rest, trace); */
aniso_status isotropic_is_no_better(size_t d, size_t k, const double *values, double rest,
                                    double trace, double *levels, double *base, double *work,
                                    size_t work_size) {
  aniso_status status = aniso_noise_levels(ANISO_NOISE_ISOTROPIC, d, k, values, rest, trace, levels,
                                           base, work, work_size);
  if (status != ANISO_OK) return status;
  //@ assert flat: all_equal(levels, k, *base);
  //@ ghost no_spectrum_beats_the_root(d, k, values, rest, levels, *base, trace);
  return ANISO_OK;
}
