/* The sampler's fit. The noise of Wang et al. (NeurIPS 2021) follows the covariance Σ of the
   per-example gradients, so a fit is Σ's diagonal, its leading eigenpairs, and one variance for all
   other directions:

   1. scale the rows by a power of two, if their squares would leave the range of doubles;
   2. unless the rows are the whole population, choose the rank and that variance on folds that are
      left out in turn (validate.c): few rows understate it, down to zero past their own span;
   3. estimate Σ from all the rows (estimate.c).

   sampler.c shares a trace out over the fit (levels.c, fixed_prior.c), and draws (draw.c). */
#include "aniso/covariance.h"
#include "aniso/sampler.h"
#include "aniso/spectrum.h"
#include "kernels/common/arrays.h"
#include "kernels/common/misuse.h"
#include "kernels/noise/estimate.h"
#include "kernels/noise/float_rows.h"
#include "kernels/noise/rows.h"
#include "kernels/noise/validate.h"
#include "kernels/spectrum/floats.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/common/extent.acsl"
#include "proofs/lemmas/noise/floats.acsl"
#include "proofs/lemmas/noise/rows.acsl"
#include "proofs/lemmas/noise/span.acsl"
#endif

#define BLOCK_ROWS 64

#ifdef __FRAMAC__
/* Floats, or packed doubles. */
/* clang-format off */
#define ARE_GRADIENTS \
  (samples_readable(VIEW(x), n, s->d) && (x.floats == \null ==> x.stride == s->d) && \
   apart_from_samples(s->anchor, s->work_size, VIEW(x), n, s->d))
#define FLOAT_VARIANCES \
  (\forall integer j; 0 <= j < s->d ==> \
     s->variances[j] == strided_covariance{Pre}(VIEW(x), \null, n, fit.ddof, j, j))
/* clang-format on */
#endif

/*@ assigns \nothing;
    ensures \result == wanted_rank(n, d, fit); */
static size_t rank_wanted(size_t n, size_t d, aniso_fit fit) {
  return fit.rank == 0 ? fewer_of(n, d) : fewer_of(fit.rank, fewer_of(n, d));
}

/*@ assigns \nothing;
    ensures \result == fit_capacity(n, d, fit) && \result <= n && \result <= d; */
static size_t capacity_for(size_t n, size_t d, aniso_fit fit) {
  return fit.extent == ANISO_FIT_DIRECTIONS ? rank_wanted(n, d, fit) : 0;
}

size_t aniso_sampler_workspace(size_t n, size_t d, aniso_fit fit, size_t m) {
  size_t k = capacity_for(n, d, fit), block = fewer_of(n, BLOCK_ROWS);
  bool spectral = fit.extent != ANISO_FIT_AXES;
  if (!aniso_fits(n, d) || !aniso_fits(m, k) || (spectral && !order_fits(fewer_of(n, d)))) return 0;
  //@ assert part_of(k, d, n, d) && part_of(block, d, n, d) && part_of(block, k, n, d);
  size_t state = 5 * d + cells(k, d), folds = cells(n, d) + 4 * d + 24;
  size_t estimate =
      aniso_variances_workspace(d) + (spectral ? aniso_spectrum_workspace(n, d, k) : 0);
  return state + folds + estimate + cells(block, d) + cells(block, k) +
         aniso_noise_draw_workspace(m, k);
}

/*@ requires \valid(s) && d > 0 && 0 < block <= n && k <= n && k <= d && shape(n, d);
    requires \valid(SPAN(work, work_size)) && \separated(s, SPAN(work, work_size));
    requires work_size >= sampler_state(d, k) + folds_work(n, d) + moments_work(block, d, k);
    assigns *s;
    ensures kept: unchanged{Pre, Post}(s->scratch, d);
    ensures laid_out(s) && s->d == d && s->capacity == k && s->block == block;
    ensures s->anchor == work && s->work_size == work_size;
    ensures !s->shaped && !s->diagonal && s->k == 0; */
static void lay_out(aniso_sampler *s, size_t n, size_t d, size_t k, size_t block, double *work,
                    size_t work_size) {
  (void)n;
  //@ assert part_of(k, d, n, d) && part_of(block, d, n, d) && part_of(block, k, n, d);
  size_t state = 5 * d + cells(k, d);
  s->d = d;
  s->capacity = k;
  s->block = block;
  s->work_size = work_size;
  s->scratch_size = work_size - state;
  s->anchor = work;
  s->centre = work + d;
  s->variances = work + 2 * d;
  s->levels = work + 3 * d;
  s->values = work + 4 * d;
  s->directions = work + 5 * d;
  s->scratch = work + state;
  s->rank = s->kept = s->k = 0;
  s->shaped = s->diagonal = false;
  s->total = s->tail = s->rest = s->floor_level = 0;
  s->scale = 1;
}

/*@ requires \valid(SPAN(x, count));
    assigns *SPAN(x, count); */
static void raise_to(size_t count, double least, double *x) {
  /*@ loop invariant 0 <= e <= count;
      loop assigns e, *SPAN(x, count);
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) x[e] = greater(x[e], least);
}

/* Estimates from the rows times `scale`, and anchors that at the first row as it was given. */
/*@ requires laid_out(s) && n > 0 && shape(n, s->d) && k <= s->capacity;
    requires \valid_read(x + CELLS(n, s->d)) && \separated(x + CELLS(n, s->d), SAMPLER_CELLS(s));
    requires s->scratch_size >= ix(s->d, n, 0);
    assigns s->rank, *SAMPLER_CELLS(s);
    ensures rank: \result ==> s->rank <= s->d;
    ensures sorted: \result ==> descending(s->values, s->rank); */
static bool estimate_scaled(aniso_sampler *s, size_t n, const double *x, double scale,
                            aniso_fit fit, size_t k, double tolerance) {
  size_t d = s->d;
  if (scale == 1) return aniso_estimate(s, n, x, fit, k, tolerance, 0);
  aniso_column_factors(n, d, x, scale, s->levels);
  aniso_split_rows(n, d, double_samples(x, d), s->levels, FOLDS, s->scratch);
  bool done = aniso_estimate(s, n, s->scratch, fit, k, tolerance, cells(n, d));
  //@ assert part_of(n, d, n, d);
  aniso_copy(d, x, s->anchor);
  return done;
}

/* Keeps up to choice.rank directions, and settles what is assumed of the others. */
/*@ requires laid_out(s) && s->rank <= s->d && descending(s->values, s->rank);
    requires rule <= ANISO_FLOOR_NONE;
    assigns s->kept, s->scale, s->total, s->tail, s->rest, *SPAN(s->variances, s->d);
    ensures sorted: descending(s->values, s->rank);
    ensures kept: s->kept == smaller_side(s->rank, choice.rank);
    ensures tail: s->kept > 0 ==> s->tail == span_sum(s->values, s->kept, s->rank);
    ensures rest: follows_floor(rule, s->tail, s->rest);
    ensures still: laid_out(s) && s->scale == scale;
    ensures variances: rule != ANISO_FLOOR_VALIDATED ==>
      unchanged{Pre, Post}(s->variances, s->d); */
static void settle(aniso_sampler *s, size_t n, double scale, aniso_floor rule, validation choice) {
  size_t d = s->d, kept = fewer_of(s->rank, choice.rank);
  double total = aniso_span_sum(s->variances, 0, d);
  double tail = kept > 0 ? aniso_span_sum(s->values, kept, s->rank) : total;
  double rest = rule == ANISO_FLOOR_NONE ? 0 : tail;
  if (rule == ANISO_FLOOR_VALIDATED) {
    double least = aniso_least_variance(n, d, total);
    rest = greater(greater(tail, least), (double)(d - kept) * choice.variance);
    raise_to(d, greater(choice.axis_share * total / (double)d, least), s->variances);
  }
  s->kept = kept;
  s->scale = scale;
  s->total = total;
  s->tail = tail;
  s->rest = rest;
  //@ assert values: unchanged{Pre, Here}(s->values, s->rank);
}

/* For doubles at a scale of 1, the scratch starts with their variances, which spares a pass. */
/*@ requires laid_out(s) && n > fit.ddof && ARE_GRADIENTS && valid_fit(s->d, fit);
    requires s->capacity == fit_capacity(n, s->d, fit);
    requires s->scratch_size >= folds_work(n, s->d) + moments_work(s->block, s->d, s->capacity);
    assigns s->rank, s->kept, s->scale, s->total, s->tail, s->rest, *SAMPLER_CELLS(s);
    ensures still: laid_out(s);
    ensures rank: \result ==> s->kept <= s->rank <= s->d && is_same(s->scale, scale);
    ensures variances: \result && scale == 1 && fit.floor != ANISO_FLOOR_VALIDATED &&
      x.floats == \null ==> \forall integer j; 0 <= j < s->d ==>
        s->variances[j] == \old(s->scratch[j]);
    ensures floats: \result && fit.floor != ANISO_FLOOR_VALIDATED && x.floats != \null ==>
      FLOAT_VARIANCES;
    ensures sorted: \result ==> descending(s->values, s->rank);
    ensures kept: \result && (fit.rank > 0 || fit.floor != ANISO_FLOOR_VALIDATED) ==>
      s->kept == smaller_side(s->rank, most_kept(n, s->d, fit));
    ensures tail: \result && s->kept > 0 ==> s->tail == span_sum(s->values, s->kept, s->rank);
    ensures rest: \result ==> follows_floor(fit.floor, s->tail, s->rest); */
static bool fit_rows(aniso_sampler *s, size_t n, samples x, double scale, aniso_fit fit,
                     double tolerance) {
  size_t d = s->d;
  bool validated = fit.floor == ANISO_FLOOR_VALIDATED, done;
  validation choice = {true, rank_wanted(n, d, fit), 0, 0};
  if (validated) {
    if (x.floats)
      aniso_fill(d, 1, s->levels);
    else
      aniso_column_factors(n, d, x.doubles, scale, s->levels);
    choice = aniso_validate(s, n, x, fit, fewer_of(s->capacity, d - 1), tolerance);
    fit.rank = choice.rank > 0 ? choice.rank : 1;
  }
  //@ assert laid_out(s);
  size_t k = fewer_of(choice.rank, s->capacity);
  if (x.floats) {
    done = choice.converged && aniso_estimate_floats(s, n, x, fit, k, tolerance);
    //@ assert laid_out(s);
  } else if (scale == 1 && !validated) {
    aniso_copy(d, s->scratch, s->variances);
    done = aniso_estimate_spectrum(s, n, x.doubles, fit, k, tolerance, 0);
    //@ assert laid_out(s);
  } else {
    done = choice.converged && estimate_scaled(s, n, x.doubles, scale, fit, k, tolerance);
    //@ assert laid_out(s);
  }
  if (done) settle(s, n, scale, fit.floor, choice);
  return done;
}

typedef struct {
  aniso_status status;
  double scale;
} survey;

/* The pass that finds the variances also checks the rows, and mostly settles their scale. */
/*@ requires shape(n, d) && n > ddof && d > 0 && \valid_read(x + CELLS(n, d)) && x != \null;
    requires \valid(SPAN(variances, d + variances_work(d)));
    requires APART(x, ix(d, n, 0), variances, d + variances_work(d));
    assigns *SPAN(variances, d + variances_work(d));
    ensures accepted: \result.status == ANISO_OK ==> all_finite{Pre}(x, ix(d, n, 0));
    ensures cause: \result.status != ANISO_OK ==>
      not_finite_status(\result.status) && !all_finite{Pre}(x, ix(d, n, 0));
    ensures variances: \result.status == ANISO_OK && is_same(\result.scale, 1.0) ==>
      \forall integer j; 0 <= j < d ==>
        variances[j] == sample_covariance{Pre}(x, \null, n, d, ddof, j, j); */
static survey survey_rows(size_t n, size_t d, const double *x, size_t ddof, double *variances) {
  aniso_status status =
      aniso_variances(n, d, x, ddof, variances, variances + d, aniso_variances_workspace(d));
  //@ assert part_of(n, d, n, d) && unchanged{Pre, Here}(x, ix(d, n, 0));
  if (status == ANISO_OVERFLOW)
    return (survey){aniso_check_finite(cells(n, d), x),
                    lesser(aniso_scale_of_gaps(n, d, x, x), 0.5)};
  if (status != ANISO_OK) return (survey){status, 0};
  double total = aniso_span_sum(variances, 0, d);
  bool moderate = total >= 0x1p-64 && total <= 0x1p64;
  return (survey){ANISO_OK, moderate ? 1 : aniso_scale_of_gaps(n, d, x, x)};
}

/*@ requires apart_from_samples(work, work_size, VIEW(x), n, d);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> s != \null && work != \null &&
      (x.doubles != \null || x.floats != \null) && strided(n, d, x.stride) &&
      valid_fit(d, fit) && enough_rows(n, fit) && finite(tolerance) &&
      \let k = fit_capacity(n, d, fit); 0 <= ix(d, k, 0) && 0 <= ix(d, n, 0) &&
      0 <= moments_work(smaller_side(n, BLOCK_ROWS), d, k) &&
      work_size >= sampler_state(d, k) + folds_work(n, d) + variances_work(d) +
                   moments_work(smaller_side(n, BLOCK_ROWS), d, k);
    ensures cause: \result != ANISO_OK ==> layout_refused(\result, VIEW(x), n, d) ||
      fit_refused(\result, s, n, d, fit, tolerance, work, work_size); */
static aniso_status check_call(const aniso_sampler *s, size_t n, size_t d, samples x, aniso_fit fit,
                               double tolerance, const double *work, size_t work_size) {
  size_t needed = aniso_sampler_workspace(n, d, fit, 0);
  if (needed == 0) return ANISO_TOO_LARGE;
  aniso_status status = aniso_check_layout(n, d, x);
  if (status != ANISO_OK) return status;
  if (!s || !work) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  /*@ assert \let k = fit_capacity(n, d, fit); \let block = smaller_side(n, BLOCK_ROWS);
        part_of(k, d, n, d) && part_of(block, d, n, d) && part_of(block, k, n, d) &&
        part_of(n, d, n, d) && part_of(smaller_side(n, d), smaller_side(n, d), n, d); */
  status = unless_directed_rounding(aniso_check_fit(n, d, fit));
  status = aniso_unless_among_samples(status, work, work_size, n, d, x);
  return first_fault(status, aniso_check_scalar(tolerance));
}

aniso_status aniso_sampler_fit(aniso_sampler *sampler, size_t n, size_t d, const double *gradients,
                               aniso_fit fit, double tolerance, double *work, size_t work_size) {
  samples x = double_samples(gradients, d);
  aniso_status status = check_call(sampler, n, d, x, fit, tolerance, work, work_size);
  if (status != ANISO_OK) return status;
  size_t k = capacity_for(n, d, fit);
  //@ assert part_of(k, d, n, d);
  survey found = survey_rows(n, d, gradients, fit.ddof, work + (5 * d + cells(k, d)));
  //@ assert state: unchanged{Pre, Here}(work, sampler_state(d, k));
  //@ assert noise: same_noise{Pre, Here}(sampler);
  //@ assert fit: same_fit{Pre, Here}(sampler);
  if (found.status != ANISO_OK) return found.status;
  lay_out(sampler, n, d, k, fewer_of(n, BLOCK_ROWS), work, work_size);
  /*@ assert variances: is_same(found.scale, 1.0) ==> \forall integer j; 0 <= j < d ==>
        sampler->scratch[j] == sample_covariance{Pre}(gradients, \null, n, d, fit.ddof, j, j); */
  bool done = fit_rows(sampler, n, x, found.scale, fit, tolerance);
  return done ? ANISO_OK : ANISO_NOT_CONVERGED;
}

/*@ ghost
  /@ requires laid_out(s) && s->k == 0 && !s->diagonal && (done ==> s->kept <= s->rank <= s->d);
     assigns \nothing;
     ensures done ==> is_sampler(s); @/
  static void fit_is_sampler(const aniso_sampler *s, bool done) {}
*/

/* The squares of floats need no scale. */
aniso_status aniso_sampler_fit_f32(aniso_sampler *sampler, size_t n, size_t d,
                                   const float *gradients, size_t stride, aniso_fit fit,
                                   double tolerance, double *work, size_t work_size) {
  samples x = float_samples(gradients, stride);
  fit.precision = float_precision(fit.precision);
  aniso_status status = check_call(sampler, n, d, x, fit, tolerance, work, work_size);
  if (status != ANISO_OK) return status;
  status = aniso_check_cells(n, d, x);
  if (status != ANISO_OK) return status;
  lay_out(sampler, n, d, capacity_for(n, d, fit), fewer_of(n, BLOCK_ROWS), work, work_size);
  //@ assert floats: same_floats{Pre, Here}(gradients);
  bool done = fit_rows(sampler, n, x, 1, fit, tolerance);
  //@ ghost fit_is_sampler(sampler, done);
  return done ? ANISO_OK : ANISO_NOT_CONVERGED;
}
