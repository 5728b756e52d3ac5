/* From per-example gradients to noise: fit, give the noise a shape and a trace, then draw.

     aniso_fit fit = {0};
     size_t size = aniso_sampler_workspace(n, d, fit, 1);
     aniso_sampler sampler;
     aniso_sampler_fit(&sampler, n, d, gradients, fit, ANISO_DEFAULT_TOLERANCE, work, size);
     aniso_sampler_shape(&sampler, ANISO_NOISE_SREC, trace);
     aniso_sampler_draw(&sampler, 1, z, z_floor, noise);

   The gradients may have any scale and offset, and are not read after the fit. The sampler lives in
   `work`, which must last as long as it does. Every call writes there, so one sampler serves one
   thread at a time. */
#ifndef ANISO_SAMPLER_H
#define ANISO_SAMPLER_H

#include <stdbool.h>

#include "aniso/noise.h"

/* The variance that a fit assumes outside the directions it keeps, which gives noise its floor. */
typedef enum {
  /* What rows that did not shape the directions have there, and never zero. Such rows also choose
     the rank, unless one is given, and the least variance that diagonal noise assumes. */
  ANISO_FLOOR_VALIDATED = 0,
  /* The mean of Σ's other eigenvalues: right when the rows are all the gradients there are. */
  ANISO_FLOOR_POPULATION = 1,
  ANISO_FLOOR_NONE = 2
} aniso_floor;

/* A fit saves time and memory by finding less. */
typedef enum {
  ANISO_FIT_DIRECTIONS = 0,
  ANISO_FIT_VALUES = 1, /* no directions: enough for the levels, and for KLs on the same rows */
  ANISO_FIT_AXES = 2    /* no spectrum: enough for isotropic and diagonal noise */
} aniso_fit_extent;

/* All zeros give the noise that does best on gradients it has not seen. */
typedef struct {
  size_t rank; /* the most directions to keep; 0 leaves it to validation, or else keeps all */
  aniso_floor floor;
  aniso_fit_extent extent;
  size_t ddof;      /* Σ has the divisor n - ddof */
  double precision; /* of the cells, as for aniso_spectrum_leading; 0 for doubles */
} aniso_fit;

/* One step of SGLD, as in aniso/bounds.h. */
typedef struct {
  double eta;
  size_t batch, samples;
  size_t group; /* a row is the mean of this many gradients, which multiplies Σ; 0 counts as 1 */
  double sigma; /* the variance of the fixed prior's noise, or 0 for no fixed prior */
} aniso_step;

/* Read it freely, and change it only through the calls below. */
typedef struct {
  /* The fit, of the rows times `scale`: a power of two, and 1 unless their squares need another.
     Their mean is anchor·scale + centre. `values` holds `rank` eigenvalues that are not zero, and
     `directions` (kept×d) the first of their eigenvectors. The other eigenvalues sum to `tail`,
     and all to `total`. The fit assumes the sum `rest` in place of `tail`. When n ≤ d, `rank` may
     be too high if that does not bear on the directions kept, as in aniso_spectrum_leading. */
  size_t d, rank, kept;
  double scale, total, tail, rest;
  double *anchor, *centre, *variances, *values, *directions;
  /* The noise, as in aniso/noise.h, with k ≤ kept. Diagonal noise has k = d, along the axes. */
  bool shaped, diagonal;
  size_t k;
  double *levels, floor_level;
  /* The layout of `work`. */
  size_t capacity, block, work_size, scratch_size;
  double *scratch;
} aniso_sampler;

#ifdef __FRAMAC__
#include "spec/sampler.acsl"
#include "spec/step.acsl"
#endif

/* For fits to n×d gradients, and up to m draws a call. It holds the directions, the workspace of
   aniso_spectrum, and a copy of the gradients, which only validation or a `scale` touches. */
ANISO_API size_t aniso_sampler_workspace(size_t n, size_t d, aniso_fit fit, size_t m);

/* `tolerance` is aniso_spectrum's. Validation takes up to five more spectra, on folds that are the
   same on every call; it needs two rows, and is a bad argument with ANISO_FIT_VALUES. So is d = 0. An
   earlier fit of the same sizes in `work` outlives any refusal but ANISO_NOT_CONVERGED. */
/*@ behavior promise:
    ensures fitted: \result == ANISO_OK ==> is_sampler(sampler) && sampler->d == d &&
      sampler->anchor == work && sampler->work_size == work_size && !sampler->shaped;
    ensures variances: \result == ANISO_OK && is_same(sampler->scale, 1.0) &&
      fit.floor != ANISO_FLOOR_VALIDATED ==> \forall integer j; 0 <= j < d ==>
        sampler->variances[j] == sample_covariance{Pre}(gradients, \null, n, d, fit.ddof, j, j);
    ensures sorted: \result == ANISO_OK ==> descending(sampler->values, sampler->rank);
    ensures kept: \result == ANISO_OK && (fit.rank > 0 || fit.floor != ANISO_FLOOR_VALIDATED) ==>
      sampler->kept == smaller_side(sampler->rank, most_kept(n, d, fit));
    ensures tail: \result == ANISO_OK && sampler->kept > 0 ==>
      sampler->tail == span_sum(sampler->values, sampler->kept, sampler->rank);
    ensures rest: \result == ANISO_OK ==> follows_floor(fit.floor, sampler->tail, sampler->rest); */
ANISO_API aniso_status aniso_sampler_fit(aniso_sampler *sampler, size_t n, size_t d,
                                         const double *gradients, aniso_fit fit, double tolerance,
                                         double *work, size_t work_size);

/* The same for floats whose rows lie `stride` ≥ d cells apart, in double arithmetic and in the same
   workspace. A precision below 2^-24, such as 0, counts as 2^-24. The scale is 1. */
/*@ behavior promise:
    ensures fitted: \result == ANISO_OK ==> is_sampler(sampler) && sampler->d == d &&
      sampler->anchor == work && sampler->work_size == work_size && !sampler->shaped;
    ensures scale: \result == ANISO_OK ==> is_same(sampler->scale, 1.0);
    ensures variances: \result == ANISO_OK && fit.floor != ANISO_FLOOR_VALIDATED ==>
      \forall integer j; 0 <= j < d ==> sampler->variances[j] ==
        strided_covariance{Pre}(FLOATS(gradients, stride), \null, n, fit.ddof, j, j);
    ensures sorted: \result == ANISO_OK ==> descending(sampler->values, sampler->rank);
    ensures kept: \result == ANISO_OK && (fit.rank > 0 || fit.floor != ANISO_FLOOR_VALIDATED) ==>
      sampler->kept == smaller_side(sampler->rank, most_kept(n, d, fit));
    ensures tail: \result == ANISO_OK && sampler->kept > 0 ==>
      sampler->tail == span_sum(sampler->values, sampler->kept, sampler->rank);
    ensures rest: \result == ANISO_OK ==> follows_floor(fit.floor, sampler->tail, sampler->rest); */
ANISO_API aniso_status aniso_sampler_fit_f32(aniso_sampler *sampler, size_t n, size_t d,
                                             const float *gradients, size_t stride, aniso_fit fit,
                                             double tolerance, double *work, size_t work_size);

/* Any shape but ANISO_NOISE_FIXED_PRIOR, as often as needed. Unless the floor is validated, rows
   that all agree give only isotropic noise a shape, and the others are ANISO_ZERO_TRACE. */
/*@ behavior promise:
    ensures count: \result == ANISO_OK ==> sampler->shaped &&
      sampler->k == level_count(sampler, shape) &&
      (sampler->diagonal <==> shape == ANISO_NOISE_DIAGONAL);
    ensures trace: \result == ANISO_OK ==> sampler_trace(sampler) == trace;
    ensures proportional: \result == ANISO_OK ==>
      \let kind = weight_kind(shape); \let k = \old(level_count(sampler, shape));
      \let source = \old(weight_source(sampler, shape)); \let rest = \old(sampler->rest);
      \let ratio = per_weight(trace, total_weight{Pre}(kind, sampler->d, k, source, rest));
      \let mean = rest_mean(sampler->d, k, rest);
      weighted_levels{Pre, Post}(kind, k, source, mean, ratio, sampler->levels) &&
      sampler->floor_level == ratio * shaped(kind, mean); */
ANISO_API aniso_status aniso_sampler_shape(aniso_sampler *sampler, aniso_noise_shape shape,
                                           double trace);

/* Theorem 3's noise, as from aniso_noise_fixed_prior. It always has a floor. A step, trace and
   sigma whose lengths lie over 2^1000 apart are ANISO_OVERFLOW. */
/*@ behavior promise:
    ensures count: \result == ANISO_OK ==>
      sampler->shaped && !sampler->diagonal && sampler->k == sampler->kept;
    ensures trace: \result == ANISO_OK ==> sampler_trace(sampler) == trace;
    ensures above_floor: \result == ANISO_OK ==> is_nonnegative(sampler->floor_level) &&
      all_at_least(sampler->levels, sampler->k, sampler->floor_level); */
ANISO_API aniso_status aniso_sampler_shape_for_prior(aniso_sampler *sampler, aniso_step step,
                                                     double trace);

/* m draws (m×d) from the caller's standard normals, z (m×k) and z_floor (m×d), as from
   aniso_noise_draw. z_floor may be null if the floor is 0, and may be `draws` itself. A sampler
   that has no shape yet, or lacks the directions, is a bad argument. */
/*@ behavior promise:
    ensures image: \result == ANISO_OK && !sampler->diagonal ==>
      \forall integer i, j; 0 <= i < m && 0 <= j < sampler->d ==> AT(draws, sampler->d, i, j) ==
        \old(\sqrt(sampler->floor_level) * AT(z_floor, sampler->d, i, j) +
             factor_image(sampler->directions, sampler->d, sampler->levels, sampler->floor_level,
                          z, sampler->k, i, j, sampler->k));
    ensures covariance: \result == ANISO_OK && !sampler->diagonal ==> \old(factors_noise(
      sampler->directions, sampler->d, sampler->levels, sampler->floor_level, sampler->k));
    ensures diagonal: \result == ANISO_OK && sampler->diagonal ==>
      \forall integer i, j; 0 <= i < m && 0 <= j < sampler->d ==> AT(draws, sampler->d, i, j) ==
        \old(\sqrt(sampler->levels[j]) * AT(z, sampler->d, i, j)); */
ANISO_API aniso_status aniso_sampler_draw(aniso_sampler *sampler, size_t m, const double *z,
                                          const double *z_floor, double *draws);

#ifdef __FRAMAC__
#include "spec/calls/sampler.h"
#endif

#endif
