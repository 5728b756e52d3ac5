/* The theorem that the noise's levels call on, as a ghost function. */
#ifndef ANISO_THEOREMS_SHARES_H
#define ANISO_THEOREMS_SHARES_H

#include "aniso/noise.h"

#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/noise/levels.acsl"
#endif

/* Shares of a trace, in whatever unit the weights had, follow them and sum to the trace. */
/*@ ghost
  /@ requires k <= d && rest_mean(d, k, rest) >= 0 && trace >= 0 && (total == 0 ==> trace == 0);
     requires rescaled(unit, total_weight(kind, d, k, values, rest), total);
     requires \forall integer e; 0 <= e < k ==> levels[e] ==
       share(trace, unit * noise_weight(kind, values[e], rest_mean(d, k, rest)), total);
     requires base == share(trace, unit * shaped(kind, rest_mean(d, k, rest)), total);
     assigns \nothing;
     ensures trace: noise_trace(d, k, levels, base) == trace;
     ensures proportional: \let ratio = per_weight(trace, total_weight(kind, d, k, values, rest));
       weighted_levels{Here, Here}(kind, k, values, rest_mean(d, k, rest), ratio, levels) &&
       base == ratio * shaped(kind, rest_mean(d, k, rest));
     ensures above_floor: base >= 0 && all_at_least(levels, k, base); @/
  void shares_follow_weights(aniso_noise_shape kind, size_t d, size_t k, const double *values,
                             double rest, double trace, double unit, double total,
                             const double *levels, double base);
*/

#endif
