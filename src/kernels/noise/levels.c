/* Isotropic, EC, SREC and diagonal noise: the trace is shared out in proportion to weights. */
#include "aniso/noise.h"
#include "kernels/common/arrays.h"
#include "kernels/common/misuse.h"
#include "kernels/noise/checks.h"
#ifdef __FRAMAC__
#include "proofs/theorems/shares.h"
#endif

/*@ requires mean >= 0;
    assigns \nothing;
    ensures \result == noise_weight(shape, value, mean) && \result >= 0; */
static double weight_of(aniso_noise_shape shape, double value, double mean) {
  if (shape == ANISO_NOISE_ISOTROPIC) return 1;
  double variance = value < mean ? mean : value;
  return shape == ANISO_NOISE_EC ? variance : real_sqrt(variance);
}

/* Stores the weights, and returns their sum. Both are in units that keep it from overflowing. */
/*@ requires mean >= 0 && \valid_read(values + (0 .. k - 1)) && \valid(weights + (0 .. k - 1));
    requires \separated(values + (0 .. k - 1), weights + (0 .. k - 1));
    assigns weights[0 .. k - 1];
    ensures weights: weighted_levels{Pre, Post}(shape, k, values, mean, unit, weights);
    ensures sum: \result == unit * shaped_sum{Pre}(shape, values, mean, k); */
static double weigh(aniso_noise_shape shape, size_t k, const double *values, double mean,
                    double unit, double *weights) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= k;
      loop invariant done: weighted_levels{Pre, Here}(shape, i, values, mean, unit, weights);
      loop invariant sum: sum == unit * shaped_sum{Pre}(shape, values, mean, i);
      loop assigns i, sum, weights[0 .. k - 1];
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) {
    double weight = unit * weight_of(shape, values[i], mean);
    weights[i] = weight;
    sum += weight;
  }
  return sum;
}

/* The quotient is at most 1, so no trace overflows. */
/*@ assigns \nothing;
    ensures \result == share(trace, weight, total); */
static double share_of(double trace, double weight, double total) {
  return total == 0 ? 0 : trace * (weight / total);
}

/*@ requires \valid_read(weights + (0 .. k - 1)) && \valid(levels + (0 .. k - 1));
    requires \separated(weights + (0 .. k - 1), levels + (0 .. k - 1));
    assigns levels[0 .. k - 1];
    ensures \forall integer e; 0 <= e < k ==> levels[e] == share(trace, \old(weights[e]), total); */
static void share_out(size_t k, const double *weights, double total, double trace, double *levels) {
  /*@ loop invariant 0 <= i <= k;
      loop invariant \forall integer e; 0 <= e < i ==>
        levels[e] == share(trace, \at(weights[e], Pre), total);
      loop assigns i, levels[0 .. k - 1];
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) levels[i] = share_of(trace, weights[i], total);
}

/*@ requires k <= d && rest >= 0 && trace >= 0 && \valid_read(values + (0 .. k - 1));
    requires \valid(levels + (0 .. k - 1)) && \valid(floor_level) && \valid(work + (0 .. k - 1));
    requires \separated(values + (0 .. k - 1), levels + (0 .. k - 1), floor_level,
                        work + (0 .. k - 1));
    assigns levels[0 .. k - 1], *floor_level, work[0 .. k - 1];
    ensures trace: \result ==> noise_trace(d, k, levels, *floor_level) == trace;
    ensures proportional: \result ==>
      \let ratio = per_weight(trace, total_weight{Pre}(shape, d, k, values, rest));
      weighted_levels{Pre, Post}(shape, k, values, rest_mean(d, k, rest), ratio, levels) &&
      *floor_level == ratio * shaped(shape, rest_mean(d, k, rest));
    ensures above_floor: \result ==>
      is_nonnegative(*floor_level) && all_at_least(levels, k, *floor_level);
    ensures untouched: !\result ==>
      unchanged{Pre, Post}(levels, k) && *floor_level == \old(*floor_level);
    ensures nothing_to_scale: !\result ==>
      trace > 0 && is_zero(total_weight{Pre}(shape, d, k, values, rest)); */
static bool shape_levels(aniso_noise_shape shape, size_t d, size_t k, const double *values,
                         double rest, double trace, double *levels, double *floor_level,
                         double *work) {
  double mean = aniso_rest_mean(d, k, rest);
  double unit = unit_scale(weight_of(shape, aniso_largest_magnitude(k, values), mean));
  double floor_weight = unit * weight_of(shape, mean, mean);
  double total = weigh(shape, k, values, mean, unit, work) + (double)(d - k) * floor_weight;
  /*@ assert parts: in_units(unit, shaped_sum{Pre}(shape, values, mean, k), d - k,
        shaped(shape, mean), total, total_weight{Pre}(shape, d, k, values, rest)); */
  if (total == 0 && trace > 0) return false;
  share_out(k, work, total, trace, levels);
  *floor_level = share_of(trace, floor_weight, total);
  //@ assert values: unchanged{Pre, Here}(values, k);
  /*@ ghost shares_follow_weights(shape, d, k, values, rest, trace, unit, total, levels,
                                  *floor_level); */
  return true;
}

aniso_status aniso_noise_levels(aniso_noise_shape shape, size_t d, size_t k, const double *values,
                                double rest, double trace, double *levels, double *floor_level,
                                double *work, size_t work_size) {
  if (shape > ANISO_NOISE_SREC) return ANISO_BAD_ARGUMENT;
  aniso_status status = aniso_check_spectrum(d, k, values, rest, trace, levels, work, work_size);
  status = unless_overlapping(status, levels, k, floor_level, 1);
  if (status != ANISO_OK) return status;
  if (!floor_level) return ANISO_NULL_POINTER;
  return shape_levels(shape, d, k, values, rest, trace, levels, floor_level, work)
             ? ANISO_OK
             : ANISO_ZERO_TRACE;
}

aniso_status aniso_noise_diagonal(size_t d, const double *variances, double trace, double *levels,
                                  double *work, size_t work_size) {
  aniso_status status = aniso_check_spectrum(d, d, variances, 0, trace, levels, work, work_size);
  if (status != ANISO_OK) return status;
  return shape_levels(ANISO_NOISE_SREC, d, d, variances, 0, trace, levels, work + d, work)
             ? ANISO_OK
             : ANISO_ZERO_TRACE;
}
