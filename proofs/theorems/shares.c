/* Each share is one ratio times its weight, whatever the unit. The rest follows from that. */
#include "proofs/theorems/shares.h"

#define MEAN rest_mean(d, k, rest)
#define EXACT total_weight(kind, d, k, values, rest)

/*@ ghost
  void shares_follow_weights(aniso_noise_shape kind, size_t d, size_t k, const double *values,
                             double rest, double trace, double unit, double total,
                             const double *levels, double base) {
    /@ assert shares: \forall real weight;
         share(trace, unit * weight, total) == per_weight(trace, EXACT) * weight; @/
    /@ assert levels:
         weighted_levels{Here, Here}(kind, k, values, MEAN, per_weight(trace, EXACT), levels); @/
    /@ assert shared: shared_out(trace, EXACT, shaped_sum(kind, values, MEAN, k), d - k,
                                 shaped(kind, MEAN), level_sum(levels, k), base); @/
    /@ assert floor: weights_ordered(trace, EXACT, shaped(kind, MEAN), shaped(kind, MEAN)); @/
    /@ assert ordered: \forall integer i; 0 <= i < k ==>
         weights_ordered(trace, EXACT, shaped(kind, MEAN), noise_weight(kind, values[i], MEAN)) &&
         levels[i] >= base; @/
  }
*/
