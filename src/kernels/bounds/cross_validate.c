/* Nested cross-validation. Each fit is handed a copy of the rows outside one fold, so that neither
   its directions nor its choice of rank and floor can see the rows it is judged on. */
#include "aniso/judge.h"
#include "kernels/common/arrays.h"
#include "kernels/common/misuse.h"
#include "kernels/noise/estimate.h"
#include "kernels/noise/rows.h"
#include "kernels/noise/step.h"
#include "kernels/noise/validate.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/bounds/folds.acsl"
#include "proofs/lemmas/common/extent.acsl"
#include "proofs/lemmas/noise/rows.acsl"

#define MODEST_INPUTS (modest_step(step) && is_modest(trace))
/* clang-format off */
#define MODEST_SAMPLER \
  (modest_cells(s->anchor, s->d, s->kept, s->k, s->diagonal ? 0 : s->k) && \
   modest_scalars(s->scale, larger_of(s->rest, s->tail), s->floor_level))
/* clang-format on */
#define MODEST_ROWS all_within(x, ix(s->d, h, 0), 0x1p30)
#endif

/* The workspace starts with the table of sums, and the KLs of one shape on one fold. A fold that
   overflows leaves the notes of spec/folds.acsl there. */
enum { TABLE = ANISO_NOISE_SHAPES * ANISO_KLS, SUMS = TABLE + ANISO_KLS, NOTES = 7 };

size_t aniso_cross_validate_workspace(size_t n, size_t d, aniso_fit fit) {
  size_t sampler = aniso_sampler_workspace(n, d, fit, 0);
  return sampler == 0 ? 0 : SUMS + d + cells(n, d) + sampler;
}

/*@ requires weight >= 0 && kl >= 0;
    assigns \nothing;
    ensures \result >= 0; */
static double weighted(double weight, double kl) { return weight * kl; }

/*@ requires shape < ANISO_NOISE_SHAPES && \valid(SPAN(sums, TABLE)) && no_negative(sums, TABLE);
    requires weight >= 0 && greedy >= 0 && posterior >= 0 && prior >= 0;
    assigns *SPAN(sums, TABLE);
    ensures no_negative(sums, TABLE); */
static void add_kls(size_t shape, double weight, double greedy, double posterior, double prior,
                    double *sums) {
  sums[ANISO_KLS * shape + ANISO_KL_GREEDY] += weighted(weight, greedy);
  sums[ANISO_KLS * shape + ANISO_KL_POSTERIOR_FROM_PRIOR] += weighted(weight, posterior);
  sums[ANISO_KLS * shape + ANISO_KL_PRIOR_FROM_POSTERIOR] += weighted(weight, prior);
}

/* About the mean of r other rows, a row has the second moment Σ (r + 1) / r. */
/*@ requires others > 0 && step.eta > 0;
    assigns \nothing;
    ensures \result.sigma == step.sigma && 0 < \result.eta <= step.eta; */
static aniso_step shorten(aniso_step step, size_t others) {
  aniso_step shortened = step;
  shortened.eta = step.eta * real_sqrt(greater((double)others / ((double)others + 1), 0));
  return shortened;
}

/*@ requires is_sampler(s) && shape < ANISO_NOISE_SHAPES && sound_step(step);
    requires shape == ANISO_NOISE_FIXED_PRIOR ==> step.sigma > 0 && trace > 0;
    assigns s->shaped, s->diagonal, s->k, s->floor_level, *SAMPLER_CELLS(s);
    ensures still: is_sampler(s);
    ensures cause: \result == ANISO_OVERFLOW ==> !(MODEST_INPUTS && modest_values(s)); */
static aniso_status give_shape(aniso_sampler *s, size_t shape, aniso_step step, double trace) {
  if (shape != ANISO_NOISE_FIXED_PRIOR)
    return aniso_sampler_shape(s, (aniso_noise_shape)shape, trace);
  //@ assert fits: MODEST_INPUTS && modest_values(s) ==> !prior_overflows(s, step, trace);
  aniso_status status = aniso_sampler_shape_for_prior(s, step, trace);
  //@ assert values: unchanged{Pre, Here}(s->values, s->kept);
  //@ assert scalars: same_fit{Pre, Here}(s);
  return status;
}

/*@ requires is_sampler(s) && \valid_read(x + CELLS(h, s->d)) && \valid(SPAN(kls, ANISO_KLS));
    requires h > 0 && APART(s->anchor, s->work_size, x, ix(s->d, h, 0));
    requires APART(s->anchor, s->work_size, kls, ANISO_KLS) && \separated(s, SPAN(kls, ANISO_KLS));
    requires APART(kls, ANISO_KLS, x, ix(s->d, h, 0));
    assigns *SAMPLER_SCRATCH(s), *SPAN(kls, ANISO_KLS);
    ensures signs: \result == ANISO_OK ==> step_kls(kls, step.sigma);
    ensures cause: \result == ANISO_OVERFLOW ==> !modest_judging(s, step, h, x); */
static aniso_status judge_noise(aniso_sampler *s, aniso_step step, size_t h, const double *x,
                                double *kls) {
  aniso_status status = aniso_sampler_kls(s, step, h, x, kls);
  //@ assert scalars: same_fit{Pre, Here}(s) && same_noise{Pre, Here}(s);
  //@ assert mean: unchanged{Pre, Here}(s->anchor, s->d) && unchanged{Pre, Here}(s->centre, s->d);
  //@ assert levels: unchanged{Pre, Here}(s->levels, s->k);
  //@ assert rows: unchanged{Pre, Here}(x, ix(s->d, h, 0));
  //@ assert directions: unchanged{Pre, Here}(s->directions, ix(s->d, s->capacity, 0));
  /*@ assert along: status == ANISO_OVERFLOW ==>
        part_of(s->diagonal ? 0 : s->k, s->d, s->capacity, s->d); */
  return status;
}

/* Judges every shape on the h rows x, out of n. */
/*@ requires is_sampler(s) && \valid_read(x + CELLS(h, s->d)) && \valid(SPAN(sums, SUMS));
    requires 0 < h < n && APART(s->anchor, s->work_size, x, ix(s->d, h, 0));
    requires APART(s->anchor, s->work_size, sums, SUMS) && \separated(s, SPAN(sums, SUMS));
    requires APART(sums, SUMS, x, ix(s->d, h, 0)) && no_negative(sums, TABLE);
    requires sound_step(step) && (step.sigma > 0 ==> trace > 0);
    assigns s->shaped, s->diagonal, s->k, s->floor_level, *SAMPLER_CELLS(s), *SPAN(sums, SUMS);
    ensures nonnegative: \result == ANISO_OK ==> no_negative(sums, TABLE);
    ensures cause: \result == ANISO_OVERFLOW ==>
      !(MODEST_INPUTS && MODEST_SAMPLER && MODEST_ROWS); */
static aniso_status judge_shapes(aniso_sampler *s, aniso_step step, double trace, size_t n,
                                 size_t h, const double *x, double *sums) {
  double weight = greater((double)h / (double)n, 0), *kls = sums + TABLE;
  aniso_step shortened = shorten(step, n - h);
  size_t shapes = step.sigma > 0 ? ANISO_NOISE_SHAPES : ANISO_NOISE_FIXED_PRIOR;
  /*@ loop invariant 0 <= shape <= shapes && is_sampler(s) && no_negative(sums, TABLE);
      loop assigns shape, s->shaped, s->diagonal, s->k, s->floor_level, *SAMPLER_CELLS(s),
        *SPAN(sums, SUMS);
      loop variant shapes - shape; */
  for (size_t shape = 0; shape < shapes; shape++) {
    aniso_status status = give_shape(s, shape, step, trace);
    if (status != ANISO_OK) return status;
    status = judge_noise(s, shortened, h, x, kls);
    if (status != ANISO_OK) return status;
    add_kls(shape, weight, kls[0], kls[1], kls[2], sums);
  }
  return ANISO_OK;
}

/* The sampler's arrays stay in the workspace, and this puts its other numbers there. */
/*@ requires \valid_read(s) && \valid(SPAN(work, NOTES)) && \separated(s, SPAN(work, NOTES));
    requires 0 <= ix(s->d, fitted, 0) && 0 <= ix(s->d, n, 0) && h == n - fitted;
    requires x == work + SUMS + s->d + ix(s->d, fitted, 0);
    requires s->anchor == work + SUMS + s->d + ix(s->d, n, 0);
    assigns *SPAN(work, NOTES);
    ensures fitted: fitted_rows(work) == fitted;
    ensures modest: modest_fold(work, n, s->d) ==> \old(MODEST_SAMPLER && MODEST_ROWS); */
static void note_fold(const aniso_sampler *s, size_t fitted, double *work)
/*@ ghost (size_t n, size_t h, const double *x) */ {
  size_t along = s->diagonal ? 0 : s->k;
  work[0] = (double)fitted;
  work[1] = (double)s->kept;
  work[2] = (double)s->k;
  work[3] = (double)along;
  work[4] = s->scale;
  work[5] = greater(s->rest, s->tail);
  work[6] = s->floor_level;
  /*@ assert counts: fitted_rows(work) == fitted && count_of(work[1]) == s->kept &&
        count_of(work[2]) == s->k && count_of(work[3]) == along; */
  //@ assert rows: unchanged{Pre, Here}(x, ix(s->d, h, 0));
  //@ assert anchor: unchanged{Pre, Here}(s->anchor, s->d);
  //@ assert centre: unchanged{Pre, Here}(s->anchor + s->d, s->d);
  //@ assert levels: unchanged{Pre, Here}(s->anchor + 3 * s->d, s->k);
  //@ assert values: unchanged{Pre, Here}(s->anchor + 4 * s->d, s->kept);
  //@ assert directions: unchanged{Pre, Here}(s->anchor + 5 * s->d, ix(s->d, along, 0));
  /*@ assert cells: modest_cells(s->anchor, s->d, s->kept, s->k, along) ==>
        \at(modest_cells(s->anchor, s->d, s->kept, s->k, s->diagonal ? 0 : s->k), Pre); */
}

/* After the sums and d cells, `work` holds the n rows, of which the first `fitted` shape the noise,
   and then the sampler. */
/*@ requires shape(n, d) && fitted < n && \valid(SPAN(work, work_size));
    requires work_size > SUMS + d + ix(d, n, 0) && no_negative(work, TABLE);
    requires sound_step(step) && (step.sigma > 0 ==> trace > 0);
    assigns *SPAN(work, work_size);
    ensures nonnegative: \result == ANISO_OK ==> no_negative(work, TABLE);
    ensures cause: \result != ANISO_OK ==> fold_refused(\result, work, n, d, fit, step, trace); */
static aniso_status judge_fold(size_t n, size_t d, size_t fitted, aniso_fit fit, double tolerance,
                               aniso_step step, double trace, double *work, size_t work_size) {
  //@ assert part_of(fitted, d, n, d);
  size_t used = SUMS + d + cells(n, d);
  double *rows = work + SUMS + d;
  if (fit.floor == ANISO_FLOOR_VALIDATED) tolerance = aniso_fold_tolerance(n, d, tolerance);
  if (aniso_check_fit(fitted, d, fit) == ANISO_TOO_FEW_SAMPLES) {
    work[0] = (double)fitted;
    return ANISO_TOO_FEW_SAMPLES;
  }
  aniso_sampler sampler;
  aniso_status status =
      aniso_sampler_fit(&sampler, fitted, d, rows, fit, tolerance, work + used, work_size - used);
  if (status != ANISO_OK) return ANISO_NOT_CONVERGED;
  const double *held_out = rows + cells(fitted, d);
  status = judge_shapes(&sampler, step, trace, n, n - fitted, held_out, work);
  if (status == ANISO_OVERFLOW)
    note_fold(&sampler, fitted, work) /*@ ghost (n, n - fitted, held_out) */;
  /* The arguments were sound and a fit scales its rows, so any other refusal is the fit's fault. */
  bool told = status == ANISO_OK || status == ANISO_OVERFLOW || status == ANISO_ZERO_TRACE;
  return told || status == ANISO_TRACE_OUT_OF_RANGE ? status : ANISO_NOT_CONVERGED;
}

/*@ requires shape(n, d) && \valid_read(x + CELLS(n, d)) && \valid(SPAN(work, work_size));
    requires work_size > SUMS + d + ix(d, n, 0) && APART(work, work_size, x, ix(d, n, 0));
    requires sound_step(step) && (step.sigma > 0 ==> trace > 0);
    assigns *SPAN(work, work_size);
    ensures \result == ANISO_OK ==> no_negative(work, TABLE);
    ensures cause: \result != ANISO_OK ==> fold_refused(\result, work, n, d, fit, step, trace); */
static aniso_status judge_folds(size_t n, size_t d, const double *x, aniso_fit fit,
                                double tolerance, aniso_step step, double trace, double *work,
                                size_t work_size) {
  double *ones = work + SUMS;
  aniso_fill(d, 1, ones);
  aniso_fill(TABLE, plus_infinity(), work);
  aniso_fill(step.sigma > 0 ? TABLE : TABLE - ANISO_KLS, 0, work);
  /*@ loop invariant 0 <= fold <= FOLDS && no_negative(work, TABLE);
      loop assigns fold, *SPAN(work, work_size);
      loop variant FOLDS - fold; */
  for (size_t fold = 0; fold < FOLDS; fold++) {
    size_t fitted = aniso_split_rows(n, d, double_samples(x, d), ones, fold, ones + d);
    if (fitted == n) continue;
    aniso_status status = judge_fold(n, d, fitted, fit, tolerance, step, trace, work, work_size);
    if (status != ANISO_OK) return status;
  }
  return ANISO_OK;
}

aniso_status aniso_cross_validate(size_t n, size_t d, const double *gradients, aniso_fit fit,
                                  double tolerance, aniso_step step, double trace, double *kls,
                                  double *work, size_t work_size) {
  size_t needed = aniso_cross_validate_workspace(n, d, fit);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (!kls || !work || is_missing(gradients, cells(n, d))) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  if (fit.extent == ANISO_FIT_VALUES || trace < 0 || (step.sigma > 0 && trace <= 0))
    return ANISO_BAD_ARGUMENT;
  aniso_status status = aniso_check_fit(n - (n + FOLDS - 1) / FOLDS, d, fit);
  status = first_fault(status, aniso_check_step(step));
  status = first_fault(status, aniso_check_scalar(tolerance));
  status = first_fault(status, aniso_check_scalar(trace));
  status = unless_overlapping(status, work, needed, gradients, cells(n, d));
  status = unless_overlapping(status, work, needed, kls, TABLE);
  if (status == ANISO_OK) status = aniso_check_finite(cells(n, d), gradients);
  if (status == ANISO_OK)
    status = judge_folds(n, d, gradients, fit, tolerance, step, trace, work, needed);
  if (status != ANISO_OK) return status;
  aniso_copy(TABLE, work, kls);
  return ANISO_OK;
}
